"""A GIF written a frame at a time, each holding only what changed.

Pillow's and imageio's writers keep every frame in memory, so only Pillow's LZW encoder is
used, inside the few fixed blocks that GIF89a puts around it.
"""

import struct
from collections.abc import Iterable
from typing import BinaryIO

import numpy as np
from PIL import Image

from mlfigs.arrays import Bytes, Ints
from mlfigs.film.palette import TRANSPARENT
from mlfigs.film.stage import Update

_GLOBAL_PALETTE_OF_256 = 0xF7
_LOOP_FOREVER = b"!\xff\x0bNETSCAPE2.0\x03\x01\x00\x00\x00"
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
    file.write(b"GIF89a" + struct.pack("<HHBBB", *size, _GLOBAL_PALETTE_OF_256, 0, 0))
    file.write(palette.astype(np.uint8).tobytes().ljust(3 * 256, b"\0"))
    if loop:
        file.write(_LOOP_FOREVER)
    for number, (update, duration) in enumerate(zip(updates, durations, strict=True)):
        left, top, patch = _patch(update, size[0])
        flags = _KEEP_PREVIOUS | (_HAS_TRANSPARENCY if number else 0)
        file.write(b"!\xf9\x04" + struct.pack("<BHBB", flags, duration // 10, TRANSPARENT, 0))
        file.write(b"," + struct.pack("<HHHHBB", left, top, *patch.shape[::-1], 0, 8))
        file.write(Image.fromarray(patch).tobytes("gif", "L") + b"\0")
    file.write(b";")


def _patch(update: Update, width: int) -> tuple[int, int, Bytes]:
    """The rectangle around a update, transparent elsewhere; one pixel if nothing changed."""
    if not len(update.positions):
        return 0, 0, np.full((1, 1), TRANSPARENT, dtype=np.uint8)
    rows, columns = np.divmod(update.positions, width)
    left, top = columns.min(), rows[0]
    patch = np.full((rows[-1] - top + 1, columns.max() - left + 1), TRANSPARENT, dtype=np.uint8)
    patch[rows - top, columns - left] = update.colours
    return int(left), int(top), patch
