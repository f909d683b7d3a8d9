"""Differences between two pictures or animations, as a reader would see them."""

import base64
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

import imageio.v3 as iio
import numpy as np

from mlfigs.arrays import Bytes

# Another CPU may shade a few edge pixels one level differently, and no more.
_ROUNDING, _ONE_SHADE, _FEW_PIXELS = 2, 64, 12
# A lossy encoder spreads that one level, faintly, over its neighbours.
_LOSSY_ROUNDING = 24
_VECTOR_TOLERANCE = 0.002  # In points
_NUMBER = re.compile(rb"(?<![\w#.-])(-?\d+(?:\.\d+)?(?:e-?\d+)?)(?![\w.])")

TimedFrame = tuple[Bytes, int]  # Pixels, and milliseconds on screen


@dataclass(frozen=True)
class Mismatch:
    description: str
    pixels: tuple[Bytes, Bytes] | None = None  # The frames that differ most


def raster_mismatch(old: bytes, new: bytes) -> Mismatch | None:
    old_loop, new_loop = (iio.immeta(one, plugin="pillow").get("loop") for one in (old, new))
    if old_loop != new_loop:
        return Mismatch("whether it loops has changed")
    return _frames_mismatch(_frames(old), _frames(new), _ROUNDING)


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


def _frames_mismatch(
    old: Iterator[TimedFrame], new: Iterator[TimedFrame], rounding: int
) -> Mismatch | None:
    """Compare what is on screen at each moment, since an optimiser may have merged equal frames."""
    (before, old_end), (after, new_end), number = next(old), next(new), 0
    found, most = None, 0
    while True:
        if before.shape != after.shape:
            sizes = (f"{image.shape[1]}×{image.shape[0]}" for image in (before, after))
            return Mismatch("size " + " → ".join(sizes), (before, after))
        if not np.array_equal(before, after):
            gaps = difference(before, after)
            count = np.count_nonzero(gaps > rounding)
            if (count > _FEW_PIXELS or gaps.max() > _ONE_SHADE) and count > most:
                most = int(count)
                place = f"frame {number}: " if new_end else ""
                found = Mismatch(f"{place}{count:,} pixels differ", (before, after))
        now = min(old_end, new_end)
        old_next = next(old, None) if old_end == now else (before, 0)
        new_next = next(new, None) if new_end == now else (after, 0)
        if old_next is None or new_next is None:
            break
        number += new_end == now
        (before, old_extra), (after, new_extra) = old_next, new_next
        old_end, new_end = old_end + old_extra, new_end + new_extra
    old_end += sum(length for _, length in chain([old_next] if old_next else [], old))
    new_end += sum(length for _, length in chain([new_next] if new_next else [], new))
    if old_end != new_end:
        return Mismatch(
            f"timing: {old_end:,} ms → {new_end:,} ms in all", found.pixels if found else None
        )
    return found


def difference(old: Bytes, new: Bytes) -> Bytes:
    """For each pixel, the largest gap in any channel."""
    return (np.maximum(old, new) - np.minimum(old, new)).max(axis=2)


def _frames(content: bytes) -> Iterator[TimedFrame]:
    with iio.imopen(content, "r", plugin="pillow") as image:
        for at, pixels in enumerate(image.iter(mode="RGBA")):  # type: ignore[call-arg]
            yield pixels, round(image.metadata(index=at).get("duration", 0))


def _video_frames(video: bytes) -> Iterator[TimedFrame]:
    about = iio.immeta(video, plugin="FFMPEG", extension=".mp4")
    period, left = round(1000 / about["fps"]), round(1000 * about["duration"])
    for pixels in iio.imiter(video, plugin="FFMPEG", extension=".mp4"):
        yield pixels, period
        left -= period
    yield pixels, left + 2 * period  # The last frame may have been stretched.
