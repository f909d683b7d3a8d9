"""Curves that grow: drawn whole, once, and uncovered as the steps pass."""

import math
from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes
from numpy.lib.stride_tricks import sliding_window_view

from mlfigs.arrays import Bytes, Floats, Ints
from mlfigs.figure.marks import Trail, Trails
from mlfigs.film.palette import EDGE_SHADES, OPAQUE
from mlfigs.film.stage import Stage
from mlfigs.render.artists import END_DOT_SIZE, draw

_NEVER = np.iinfo(np.int32).max


@dataclass(frozen=True)
class _Stroke:
    """A line's pixels, in the order that they appear."""

    steps: Ints
    positions: Ints  # In the canvas, counted row by row
    opacities: Bytes
    colour: int
    ends: Floats  # (steps, 2): where the dot is, in pixels from the panel's top left


class TrailPainter:
    def __init__(self, stage: Stage, axes: Axes, trails: Trails) -> None:
        self._stage, self._axes, self._box = stage, axes, stage.sheet.boxes[axes]
        self._strokes = [self._stroke(trail) for trail in trails.trails]
        self._disc = _disc(END_DOT_SIZE * stage.sheet.scale / 2)

    def __call__(self, canvas: Bytes, step: int) -> None:
        pixels, blend = canvas.ravel(), self._stage.palette.blend
        for stroke in self._strokes:
            count = np.searchsorted(stroke.steps, step, side="right")
            shown = stroke.positions[:count]
            pixels[shown] = blend(stroke.colour, stroke.opacities[:count], pixels[shown])
            x, y = stroke.ends[min(step, len(stroke.ends) - 1)].tolist()
            self._dot(canvas[self._box.region], x, y, stroke.colour)

    def _dot(self, panel: Bytes, x: float, y: float, colour: int) -> None:
        reach = len(self._disc) // 2
        if not (-reach < x < self._box.width + reach and -reach < y < self._box.height + reach):
            return
        top, left = int(y) - reach, int(x) - reach
        patch = panel[max(top, 0) : top + 2 * reach, max(left, 0) : left + 2 * reach]
        disc = self._disc[max(-top, 0) :, max(-left, 0) :][: patch.shape[0], : patch.shape[1]]
        patch[:] = self._stage.palette.blend(colour, disc, patch)

    def _stroke(self, trail: Trail) -> _Stroke:
        stage, box, sheet = self._stage, self._box, self._stage.sheet
        (line,) = draw([trail.until()], sheet, self._axes)
        alpha = stage.drawn([line])[box.region][..., 3].astype(np.uint16)
        line.remove()
        shades = (alpha * EDGE_SHADES + 127) // 255
        across, up = self._axes.transData.transform(trail.points).T
        ends = np.column_stack([across - box.left, sheet.height - up - box.top])
        reach = math.ceil(trail.style["linewidth"] * sheet.scale / 2 + 0.5)
        rows, columns = np.nonzero(shades)
        steps = self._first_visits(ends, np.append(trail.kept, len(ends) - 1), reach)[rows, columns]
        order = np.argsort(steps, kind="stable")
        return _Stroke(
            np.minimum(steps[order], len(ends) - 1),
            ((rows + box.top) * sheet.width + columns + box.left)[order],
            (shades[rows, columns][order] * (OPAQUE // EDGE_SHADES)).astype(np.uint8),
            stage.palette.index(trail.style["color"]),
            np.floor(ends + 0.5),  # Where Agg puts a marker
        )

    def _first_visits(self, ends: Floats, kept: Ints, reach: int) -> Ints:
        """For each pixel, the first step by which the line has come within reach of it."""
        kept = kept[np.isfinite(ends[kept]).all(axis=1)]
        along = np.r_[0, np.abs(np.diff(ends[kept], axis=0)).max(axis=1).cumsum()]
        samples = np.r_[np.arange(0, along[-1], max(1, along[-1] / 2e6)), along]
        columns, rows = (np.interp(samples, along, one) + reach for one in ends[kept].T)
        first = np.full((self._box.height + 2 * reach, self._box.width + 2 * reach), _NEVER)
        inside = (rows >= 0) & (rows < len(first)) & (columns >= 0) & (columns < first.shape[1])
        visited = rows[inside].astype(np.intp), columns[inside].astype(np.intp)
        np.minimum.at(first, visited, kept[np.searchsorted(along, samples[inside])])
        for axis in (0, 1):
            windows = sliding_window_view(first, 2 * reach + 1, axis=axis)
            first = np.minimum.reduce(np.moveaxis(windows, -1, 0))
        return first


def _disc(radius: float) -> Ints:
    """Opacities, around the corner of a pixel."""
    offsets = np.arange(-math.ceil(radius), math.ceil(radius)) + 0.5
    cover = np.clip(radius + 0.5 - np.hypot(offsets[:, None], offsets), 0, 1)
    return np.rint(cover * EDGE_SHADES).astype(np.intp) * (OPAQUE // EDGE_SHADES)
