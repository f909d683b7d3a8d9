"""Frames in palette space: a backdrop drawn once, layers that move, and a foreground over them."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import RendererAgg

from mlfigs.arrays import Bytes, Ints
from mlfigs.film.palette import EDGE_SHADES, Palette, solid_colours
from mlfigs.scene.panels import FOREGROUND
from mlfigs.scene.sheet import Sheet

# Paints one thing onto the canvas, as it is at a step.
Layer = Callable[[Bytes, int], None]
_LONGEST_BRIDGE = 80


class Update(NamedTuple):
    """The pixels in which a frame differs from the one before, and perhaps some between them."""

    positions: Ints  # Counted row by row
    colours: Bytes


class Stage:
    def __init__(self, sheet: Sheet, inks: Sequence[str], grounds: Sequence[str] = ()) -> None:
        self.sheet = sheet
        self.layers: list[Layer] = []
        everything = [
            *(a for axes in sheet.boxes for a in [*axes.lines, *axes.texts]),
            *sheet.figure.artists,
            *sheet.figure.texts,
        ]
        foreground = [artist for artist in everything if artist.get_zorder() >= FOREGROUND]
        for artist in foreground:
            artist.set_visible(False)
        backdrop = sheet.pixels()
        for artist in foreground:
            artist.set_visible(True)
        self._scratch = self.new_renderer()
        pixels = self.drawn(foreground).reshape(-1, 4)
        covered = np.flatnonzero(pixels[:, 3] > 0)
        inks = list(dict.fromkeys([sheet.theme.ink, *inks, *solid_colours(pixels[covered])]))
        self.palette = Palette(inks, [sheet.theme.paper, *grounds], backdrop)
        self.backdrop = self.palette.indices(backdrop)
        self._front, self._opacity = np.zeros((2, len(pixels)), dtype=np.uint8)
        self._front[covered], self._opacity[covered] = self.palette.split(pixels[covered])

    def new_renderer(self) -> RendererAgg:
        return RendererAgg(self.sheet.width, self.sheet.height, self.sheet.figure.dpi)

    def drawn(self, artists: Sequence[Artist], onto: RendererAgg | None = None) -> Bytes:
        """RGBA of these artists alone, or added to a renderer's. Valid until the next call."""
        if onto is None:
            onto = self._scratch
            onto.clear()
        for artist in artists:
            artist.draw(onto)
        return np.asarray(onto.buffer_rgba())

    def blend_into(self, pixels: Bytes, onto: Bytes, shades: int = EDGE_SHADES) -> None:
        """Blend RGBA pixels into an array of indices of the same size."""
        packed = np.ascontiguousarray(pixels.view("<u4")).ravel()
        at = np.flatnonzero(packed >= (128 // shades) << 24)
        top = self.palette.split(packed[at].view(np.uint8).reshape(-1, 4), shades)
        flat = onto.flatten()
        flat[at] = self.palette.blend(*top, flat[at])
        onto[:] = flat.reshape(onto.shape)

    def updates(self, steps: Sequence[int]) -> Iterator[Update]:
        """The work in each frame follows what moved, however many points lie over it."""
        canvas = self.backdrop.copy()
        painted = canvas.ravel()
        before, shown = np.full((2, canvas.size), 255, dtype=np.uint8)
        for step in steps:
            for layer in self.layers:
                layer(canvas, step)
            moved = np.flatnonzero(painted != before)
            colours = painted.take(moved)
            before[:] = painted
            covered = np.flatnonzero(self._opacity.take(moved) > 0)
            at = moved[covered]
            colours[covered] = self.palette.blend(
                self._front[at], self._opacity[at], colours[covered]
            )
            differs = colours != shown.take(moved)
            shown[moved] = colours
            yield _bridged(moved[differs], shown, self.sheet.width)


def _bridged(changed: Ints, shown: Bytes, width: int) -> Update:
    """With the short gaps of one colour, which cost less to repeat than to skip."""
    before = np.flatnonzero((changed[1:] - changed[:-1] - 2).view(np.uintp) < _LONGEST_BRIDGE)
    first, last = changed.take(before) + 1, changed.take(before + 1) - 1
    is_likely = shown.take(first) == shown.take(last)
    is_likely &= (first - 1) % width + last - first + 2 < width  # Within one row
    first, lengths = first[is_likely], (last - first + 1)[is_likely]
    starts = lengths.cumsum() - lengths
    gaps = np.arange(lengths.sum()) + np.repeat(first - starts, lengths)
    colours = shown.take(gaps)
    is_even = np.maximum.reduceat(colours, starts) == np.minimum.reduceat(colours, starts)
    positions = np.concatenate([changed, gaps[np.repeat(is_even, lengths)]])
    return Update(positions, shown.take(positions))
