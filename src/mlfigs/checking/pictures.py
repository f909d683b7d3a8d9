"""Differences between two pictures or animations, as a reader would see them."""

import base64
import re
import tempfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from io import BytesIO
from itertools import zip_longest
from pathlib import Path

import numpy as np
from PIL import Image, ImageSequence

from mlfigs.arrays import Bytes

# Another CPU may shade a few edge pixels one step differently, and no more.
_ROUNDING, _ONE_SHADE, _FEW_PIXELS = 2, 64, 12
# A lossy encoder spreads that one step, faintly, over its neighbours.
_LOSSY_ROUNDING = 24
_VECTOR_TOLERANCE = 0.002  # In points
_NUMBER = re.compile(rb"(?<![\w#.-])(-?\d+(?:\.\d+)?(?:e-?\d+)?)(?![\w.])")

Frame = tuple[Bytes, int]  # Pixels, and milliseconds on screen


@dataclass(frozen=True)
class Mismatch:
    description: str
    pixels: tuple[Bytes, Bytes] | None = None  # The first frames that differ


def raster_mismatch(old: bytes, new: bytes) -> Mismatch | None:
    with Image.open(BytesIO(old)) as before, Image.open(BytesIO(new)) as after:
        if before.info.get("loop") != after.info.get("loop"):
            return Mismatch("whether it loops has changed")
        return _frames_mismatch(_frames(before), _frames(after), _ROUNDING)


def video_mismatch(old: bytes, new: bytes) -> Mismatch | None:
    return _frames_mismatch(_video_frames(old), _video_frames(new), _LOSSY_ROUNDING)


def svg_mismatch(old: bytes, new: bytes) -> Mismatch | None:
    embedded = re.compile(rb"data:image/png;base64,([^\"]*)")
    for images in zip(embedded.findall(old), embedded.findall(new), strict=False):
        if mismatch := raster_mismatch(*map(base64.b64decode, images)):
            return mismatch
    # Ids are hashes of coordinates, down to their last digits.
    shapes = (
        re.sub(rb"\b(?:[pmh]|image)[0-9a-f]{10}\b|\r", b"", embedded.sub(b"", svg))
        for svg in (old, new)
    )
    return _shapes_mismatch(*shapes)


def pdf_mismatch(old: bytes, new: bytes) -> Mismatch | None:
    def unpacked(pdf: bytes) -> bytes:
        """Objects and inflated streams, without the byte counts that follow from them."""
        pieces = re.split(rb"(?s)\nstream\n(.*?)\nendstream", pdf.rpartition(b"\nxref\n")[0])
        pieces[1::2] = map(zlib.decompress, pieces[1::2])
        return re.sub(rb"/Length \d+|obj\n\d+\nendobj", b"", b"\n".join(pieces))

    return _shapes_mismatch(unpacked(old), unpacked(new))


def _shapes_mismatch(old: bytes, new: bytes) -> Mismatch | None:
    before, after = (_NUMBER.split(b" ".join(text.split())) for text in (old, new))
    if before[::2] != after[::2]:
        return Mismatch("its shapes or text differ")
    moves = np.abs(np.array(before[1::2], dtype=float) - np.array(after[1::2], dtype=float))
    if moved := np.count_nonzero(moves > _VECTOR_TOLERANCE):
        return Mismatch(f"{moved:,} coordinates differ, by up to {moves.max():.3g}")
    return None


def _frames_mismatch(old: Iterator[Frame], new: Iterator[Frame], rounding: int) -> Mismatch | None:
    for number, (before, after) in enumerate(zip_longest(old, new)):
        if before is None or after is None:
            return Mismatch(f"it has {'fewer' if before is None else 'more'} frames than it should")
        pixels = before[0], after[0]
        place = f"frame {number}: " if after[1] else ""
        if before[0].shape != after[0].shape:
            sizes = (f"{image.shape[1]}×{image.shape[0]}" for image in pixels)
            return Mismatch("size " + " → ".join(sizes), pixels)
        if not np.array_equal(*pixels):
            gaps = difference(*pixels)
            count = np.count_nonzero(gaps > rounding)
            if count > _FEW_PIXELS or gaps.max() > _ONE_SHADE:
                return Mismatch(f"{place}{count:,} pixels differ", pixels)
        if before[1] != after[1]:
            return Mismatch(f"{place}timing {before[1]} ms → {after[1]} ms")
    return None


def difference(old: Bytes, new: Bytes) -> Bytes:
    """For each pixel, the largest gap in any channel."""
    return (np.maximum(old, new) - np.minimum(old, new)).max(axis=2)


def _frames(image: Image.Image) -> Iterator[Frame]:
    """Runs of equal frames count as one, as an optimiser may have merged them."""
    held: Bytes | None = None
    milliseconds = 0
    for frame in ImageSequence.Iterator(image):
        pixels = np.asarray(frame.convert("RGBA"))
        if held is not None and not np.array_equal(held, pixels):
            yield held, milliseconds
            milliseconds = 0
        held, milliseconds = pixels, milliseconds + round(frame.info.get("duration", 0))
    assert held is not None
    yield held, milliseconds


def _video_frames(video: bytes) -> Iterator[Frame]:
    import imageio.v2 as imageio

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "video.mp4"
        path.write_bytes(video)
        with imageio.get_reader(path, format="FFMPEG") as reader:
            about = reader.get_meta_data()
            for pixels in reader.iter_data():
                yield np.asarray(pixels), round(1000 / about["fps"])
            yield np.zeros((1, 1, 3), np.uint8), round(1000 * about["duration"])
