"""A lossless WebP of the same patches as the GIF.

Pillow's animation writer would take whole frames and compare them again, so it encodes only each
patch, inside the few fixed chunks that WebP's container puts around it.
"""

import struct
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from io import BytesIO

import numpy as np
from PIL import Image

from mlfigs.arrays import Ints
from mlfigs.film.patches import Patch

_ANIMATED_WITH_ALPHA = 0x12
_MOST_WAITING = 4


class Webp:
    def __init__(self, palette: Ints) -> None:
        self._colours = (palette @ [1, 1 << 8, 1 << 16] + (0xFF << 24)).astype("<u4")
        self._frames: list[tuple[bytes, bytes]] = []  # Each one's rectangle, and its picture

    def passing(self, patches: Iterable[Patch]) -> Iterator[Patch]:
        """Yield each patch while a thread encodes it, which takes longer than painting it."""
        waiting: list[Future[tuple[bytes, bytes]]] = []
        with ThreadPoolExecutor(2) as pool:
            for patch in patches:
                waiting.append(pool.submit(self._encoded, patch))
                if len(waiting) > _MOST_WAITING:
                    self._frames.append(waiting.pop(0).result())
                yield patch
        self._frames += [one.result() for one in waiting]

    def file(self, size: tuple[int, int], durations: Sequence[int], loop: bool) -> bytes:
        chunks = [
            _chunk(
                b"VP8X", struct.pack("<I", _ANIMATED_WITH_ALPHA) + _threes(size[0] - 1, size[1] - 1)
            ),
            _chunk(b"ANIM", b"\xff" * 4 + struct.pack("<H", 0 if loop else 1)),
            *(
                _chunk(b"ANMF", place + _threes(duration) + b"\0" + picture)
                for (place, picture), duration in zip(self._frames, durations, strict=True)
            ),
        ]
        return _chunk(b"RIFF", b"WEBP" + b"".join(chunks))

    def _encoded(self, patch: Patch) -> tuple[bytes, bytes]:
        pixels = np.zeros((patch.height, patch.width), dtype="<u4")
        pixels.ravel()[patch.positions] = self._colours.take(patch.colours)
        pixels = np.pad(pixels, [(patch.top % 2, 0), (patch.left % 2, 0)])  # It must start evenly.
        (height, width), still = pixels.shape, BytesIO()
        image = Image.fromarray(pixels[..., None].view(np.uint8))
        # For lossless, quality is effort: at 30 it takes twice as long, to save a seventh.
        image.save(still, "webp", lossless=True, exact=True, quality=0, method=1)
        place = _threes(patch.left // 2, patch.top // 2, width - 1, height - 1)
        return place, still.getvalue()[len(_chunk(b"RIFF", b"WEBP")) :]


def _chunk(name: bytes, content: bytes) -> bytes:
    return name + struct.pack("<I", len(content)) + content + b"\0" * (len(content) % 2)


def _threes(*numbers: int) -> bytes:
    return b"".join(number.to_bytes(3, "little") for number in numbers)
