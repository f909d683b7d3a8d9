"""A GIF written a frame at a time, each holding only what changed.

Pillow's and imageio's writers keep every frame in memory, so only Pillow's LZW encoder is
used, inside the few fixed blocks that GIF89a puts around it.
"""

import struct
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import BinaryIO

import numpy as np

from mlfigs.arrays import Ints
from mlfigs.film.palette import TRANSPARENT
from mlfigs.film.patches import Patch

_GLOBAL_PALETTE_OF_256 = 0xF7
_LOOP_FOREVER = b"!\xff\x0bNETSCAPE2.0\x03\x01\x00\x00\x00"
# The changed pixels that are held back, to learn from them which colours are used most.
_MOST_HELD, _FRAME_OVERHEAD = 3_000_000, 500
_KEEP_PREVIOUS, _HAS_TRANSPARENCY = 0b100, 0b001


def write_gif(
    file: BinaryIO,
    size: tuple[int, int],
    palette: Ints,
    patches: Iterable[Patch],
    durations: Iterable[int],
    loop: bool,
) -> None:
    """Write the patches as an animated GIF. Durations are milliseconds, in tens."""
    rest = iter(patches)
    early = list(_within_budget(rest))
    order = _most_used_first(early[1:])
    indices = np.argsort(order).astype(np.uint8)
    table = np.zeros((256, 3), dtype=np.uint8)
    table[: len(palette)] = palette
    file.write(b"GIF89a" + struct.pack("<HHBBB", *size, _GLOBAL_PALETTE_OF_256, 0, 0))
    file.write(table[order].tobytes() + (_LOOP_FOREVER if loop else b""))
    for number, (patch, duration) in enumerate(zip(chain(early, rest), durations, strict=True)):
        flags = _KEEP_PREVIOUS | (_HAS_TRANSPARENCY if number else 0)
        file.write(b"!\xf9\x04" + struct.pack("<BHBB", flags, duration // 10, 0, 0))
        file.write(b"," + struct.pack("<HHHHB", *patch[:4], 0) + patch.codes(indices))
    file.write(b";")


def _within_budget(patches: Iterator[Patch]) -> Iterator[Patch]:
    held = 0
    for patch in patches:
        yield patch
        if (held := held + len(patch.positions) + _FRAME_OVERHEAD) > _MOST_HELD:
            return


def _most_used_first(patches: list[Patch]) -> Ints:
    """The palette's order in the file. A frame of low indices alone gets shorter codes."""
    uses = np.zeros(256)
    for patch in patches:
        is_used = np.bincount(patch.colours, minlength=256) > 0
        uses += is_used / is_used.sum() ** 2  # Frames with few colours gain the most.
    uses[TRANSPARENT] = np.inf
    return np.argsort(-uses, kind="stable")
