"""Pixels as a PNG file.

Pillow filters every row. On flat colours that takes twice as long, and a quarter more room.
"""

import struct
import zlib
from io import BytesIO

from PIL import Image
from PIL.PngImagePlugin import putchunk

from mlfigs.arrays import Bytes

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_EIGHT_BIT_RGB = bytes([8, 2, 0, 0, 0])


def as_png(pixels: Bytes) -> bytes:
    """Encode RGB pixels, or opaque RGBA ones."""
    height, width, _ = pixels.shape
    # Each row is padded with a zero, which stands before the next one for "no filter".
    rows = b"\0" + Image.fromarray(pixels).tobytes("raw", "RGB", 3 * width + 1)[:-1]
    file = BytesIO()
    file.write(_SIGNATURE)
    putchunk(file, b"IHDR", struct.pack(">II", width, height), _EIGHT_BIT_RGB)
    putchunk(file, b"IDAT", zlib.compress(rows))
    putchunk(file, b"IEND")
    return file.getvalue()
