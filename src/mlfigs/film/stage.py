"""Frames in palette space: a backdrop drawn once, layers that move, and a foreground over them."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import RendererAgg

from mlfigs.arrays import Bytes
from mlfigs.film.palette import EDGE_SHADES, TRANSPARENT, Palette, solid_colours
from mlfigs.render.sheet import FOREGROUND, Sheet

# Paints one thing onto the canvas, as it is at a step.
Layer = Callable[[Bytes, int], None]


class Stage:
    def __init__(self, sheet: Sheet, inks: Sequence[str], grounds: Sequence[str] = ()) -> None:
        self.sheet = sheet
        self.layers: list[Layer] = []
        everything = [
            *(a for axes in sheet.boxes for a in axes.get_children()),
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
        self._covered = covered = np.flatnonzero(pixels[:, 3] > 0)
        inks = list(dict.fromkeys([sheet.theme.ink, *inks, *solid_colours(pixels[covered])]))
        self.palette = Palette(inks, [sheet.theme.paper, *grounds], backdrop)
        self.backdrop = self.palette.indices(backdrop)
        self._front, self._opacity = self.palette.split(pixels[covered])

    def new_renderer(self) -> RendererAgg:
        return RendererAgg(self.sheet.width, self.sheet.height, self.sheet.figure.dpi)

    def cleared_renderer(self) -> RendererAgg:
        """The same one each time."""
        self._scratch.clear()
        return self._scratch

    def drawn(self, artists: Sequence[Artist]) -> Bytes:
        """RGBA of these artists alone. Valid until the next call."""
        renderer = self.cleared_renderer()
        for artist in artists:
            artist.draw(renderer)
        return np.asarray(renderer.buffer_rgba())

    def blend_into(self, pixels: Bytes, onto: Bytes, shades: int = EDGE_SHADES) -> None:
        """Blend RGBA pixels into an array of indices of the same size."""
        packed = np.ascontiguousarray(pixels.view("<u4")).ravel()
        if packed.min() >> 24 == 255:  # Regions, which are long runs of a colour
            starts = np.append(0, np.flatnonzero(packed[1:] != packed[:-1]) + 1)
            runs = self.palette.rough_indices(packed.take(starts))
            onto[:] = runs.repeat(np.diff(starts, append=len(packed))).reshape(onto.shape)
            return
        at = np.flatnonzero(packed >= (128 // shades) << 24)
        top = self.palette.split(packed[at].view(np.uint8).reshape(-1, 4), shades)
        flat = onto.flatten()
        flat[at] = self.palette.blend(*top, flat[at])
        onto[:] = flat.reshape(onto.shape)

    def frames(self, steps: Sequence[int]) -> Iterator[Bytes]:
        """The foreground is blended anew only where something has moved under it."""
        # Once glibc has freed a block this large, it keeps each frame's memory for the next.
        np.empty(30_000_000, dtype=np.uint8)
        canvas = self.backdrop.copy()
        before, blended = np.full((2, len(self._covered)), TRANSPARENT, dtype=np.uint8)
        for step in steps:
            for layer in self.layers:
                layer(canvas, step)
            under = canvas.take(self._covered)
            moved, before = np.flatnonzero(under != before), under
            blended[moved] = self.palette.blend(
                self._front[moved], self._opacity[moved], under[moved]
            )
            frame = canvas.copy()
            frame.ravel()[self._covered] = blended
            yield frame
