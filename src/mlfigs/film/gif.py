"""A GIF written a frame at a time, each holding only what changed.

Pillow's and imageio's writers keep every frame in memory, so only Pillow's LZW encoder is
used, inside the few fixed blocks that GIF89a puts around it.
"""

import struct
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import BinaryIO

import numpy as np
from PIL import Image

from mlfigs.arrays import Bytes, Ints
from mlfigs.film.palette import TRANSPARENT
from mlfigs.film.stage import Update

_GLOBAL_PALETTE_OF_256 = 0xF7
_LOOP_FOREVER = b"!\xff\x0bNETSCAPE2.0\x03\x01\x00\x00\x00"
# The changed pixels that are held back, to learn from them which colours are used most.
_MOST_HELD, _FRAME_OVERHEAD = 3_000_000, 500
_KEEP_PREVIOUS, _HAS_TRANSPARENCY = 0b100, 0b001


def write_gif(
    file: BinaryIO,
    size: tuple[int, int],
    palette: Ints,
    updates: Iterable[Update],
    durations: Iterable[int],
    loop: bool,
) -> None:
    """The first update covers every pixel. Durations are milliseconds, in tens."""
    rest = iter(updates)
    early = list(_within_budget(rest))
    order = _most_used_first(early[1:])
    ranks, pixels = np.argsort(order).astype(np.uint8), np.zeros(size[::-1], dtype=np.uint8)
    table = np.zeros((256, 3), dtype=np.uint8)
    table[: len(palette)] = palette
    file.write(b"GIF89a" + struct.pack("<HHBBB", *size, _GLOBAL_PALETTE_OF_256, 0, 0))
    file.write(table[order].tobytes() + (_LOOP_FOREVER if loop else b""))
    for number, (update, duration) in enumerate(zip(chain(early, rest), durations, strict=True)):
        flags = _KEEP_PREVIOUS | (_HAS_TRANSPARENCY if number else 0)
        file.write(b"!\xf9\x04" + struct.pack("<BHBB", flags, duration // 10, 0, 0))
        file.write(_image_block(pixels, update.positions, ranks.take(update.colours)))
    file.write(b";")


def _within_budget(updates: Iterator[Update]) -> Iterator[Update]:
    held = 0
    for update in updates:
        yield Update(update.positions.astype(np.uint32), update.colours)
        if (held := held + len(update.positions) + _FRAME_OVERHEAD) > _MOST_HELD:
            return


def _most_used_first(updates: list[Update]) -> Ints:
    """The palette's order in the file. A frame of low indices alone gets shorter codes."""
    uses = np.zeros(256)
    for update in updates:
        is_used = np.bincount(update.colours, minlength=256) > 0
        uses += is_used / max(is_used.sum(), 1) ** 2  # Frames with few colours gain the most.
    uses[TRANSPARENT] = np.inf
    return np.argsort(-uses, kind="stable")


def _image_block(blank: Bytes, positions: Ints, colours: Bytes) -> bytes:
    """The rectangle around these pixels, transparent elsewhere; one pixel if there are none."""
    if not len(positions):
        positions, colours = np.zeros(1, dtype=np.intp), np.zeros(1, dtype=np.uint8)
    width = np.uint32(blank.shape[1])
    columns = positions.astype(np.uint32, copy=False) % width
    left, top = columns.min(), positions.min() // width
    blank.ravel()[positions] = colours
    patch = blank[top : positions.max() // width + 1, left : columns.max() + 1]
    bits = max(int(colours.max()).bit_length(), 2)
    codes = Image.fromarray(patch).tobytes("gif", "L", bits)
    blank.ravel()[positions] = 0
    return b"," + struct.pack("<HHHHBB", left, top, *patch.shape[::-1], 0, bits) + codes + b"\0"
