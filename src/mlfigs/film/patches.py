"""What each frame of an animation has to redraw."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from PIL import Image

from mlfigs.arrays import Bytes, Ints, Mask
from mlfigs.film.palette import TRANSPARENT

# An unchanged gap of one colour can cost less to repeat than to skip. How long it may be, in
# mean lengths of the changed runs, depends on the picture, so these are tried now and then.
_BRIDGES = (4, 16)
_TRIALS = {4**power for power in range(8)}  # By frame


class Patch(NamedTuple):
    """Some pixels of a rectangle, which is transparent elsewhere."""

    left: int
    top: int
    width: int
    height: int
    positions: Ints  # Counted row by row
    colours: Bytes

    def codes(self, indices: Bytes) -> bytes:
        """Encode as GIF's LZW data, given each colour's index in the file. 0 is transparent."""
        pixels = np.zeros((self.height, self.width), dtype=np.uint8)
        pixels.ravel()[self.positions] = own = indices.take(self.colours)
        bits = max(int(own.max()).bit_length(), 2)
        return bytes([bits]) + Image.fromarray(pixels).tobytes("gif", "L", bits) + b"\0"


def patches(frames: Iterable[Bytes]) -> Iterator[Patch]:
    """Yield what changes in each frame: all of the first, and one pixel of an unchanged one."""
    shown, bridge = np.array(TRANSPARENT, dtype=np.uint8), _BRIDGES[0]
    any_order = ~np.arange(256, dtype=np.uint8)
    for number, frame in enumerate(frames):
        is_changed, shown = frame != shown, frame
        if not len(rows := np.flatnonzero(is_changed.any(axis=1))):
            yield Patch(0, 0, 1, 1, np.zeros(1, dtype=np.intp), frame[0, :1].copy())
            continue
        band = slice(rows[0], rows[-1] + 1)
        columns = np.flatnonzero(is_changed[band].any(axis=0))
        region = band, slice(columns[0], columns[-1] + 1)
        box = int(columns[0]), int(rows[0]), *frame[region].shape[::-1]
        pixels, found = frame[region].ravel(), {}
        for own in _BRIDGES if number in _TRIALS else [bridge]:
            positions = np.flatnonzero(_bridged(is_changed[region].flatten(), pixels, own))
            found[own] = Patch._make([*box, positions, pixels.take(positions)])
        if len(found) > 1:
            bridge = min(found, key=lambda own: len(found[own].codes(any_order)))
        yield found[bridge]


def _bridged(is_changed: Mask, pixels: Bytes, bridge: int) -> Mask:
    edges = np.flatnonzero(is_changed[1:] != is_changed[:-1]) + 1
    edges = edges[int(not is_changed[0]) :]
    ends = edges[1::2]
    starts = edges[: 2 * len(ends) : 2]
    longest = bridge * np.count_nonzero(is_changed) // (len(ends) + 1)
    is_likely = (ends - starts <= longest) & (pixels.take(starts) == pixels.take(ends - 1))
    starts, lengths = starts[is_likely], (ends - starts)[is_likely]
    offsets = lengths.cumsum() - lengths
    gaps = np.arange(lengths.sum()) + np.repeat(starts - offsets, lengths)
    colours = pixels.take(gaps)
    is_even = np.maximum.reduceat(colours, offsets) == np.minimum.reduceat(colours, offsets)
    is_changed[gaps] = np.repeat(is_even, lengths)
    return is_changed
