"""A model's regions and its boundary, painted straight into palette indices.

The model is scored on a coarse grid. Only the cells along a boundary are worked out pixel
by pixel, where the distance to the boundary gives a smooth line.
"""

import math
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray

from mlfigs.arrays import Bytes, Floats, Ints, Mask, grid_points
from mlfigs.figure.marks import Regions, value_at
from mlfigs.film.palette import EDGE_SHADES, OPAQUE
from mlfigs.film.stage import Stage
from mlfigs.models.outlines import disagreeing
from mlfigs.models.scores import CONFIDENCE_LEVELS, winners
from mlfigs.render.regions import is_undecided, untied

_BANDS = len(CONFIDENCE_LEVELS) + 1
_LEVELS = [math.log(level / (1 - level)) for level in CONFIDENCE_LEVELS]
_FAR = 30.0  # Log odds beyond this are as good as certain.


class RegionPainter:
    def __init__(self, stage: Stage, axes: Axes, regions: Regions) -> None:
        sheet, palette = stage.sheet, stage.palette
        self._regions, self._box = regions, sheet.boxes[axes]
        self._half_width = max(regions.line_width * sheet.scale / 2, 0.6)
        self._cell = cell = max(round(3.4 * sheet.scale), 3)
        self._rows, self._columns = -(-self._box.height // cell), -(-self._box.width // cell)
        (left, right), (bottom, top) = axes.get_xlim(), axes.get_ylim()
        self._nodes = grid_points(
            left + (right - left) * np.arange(self._columns + 1) * cell / self._box.width,
            top + (bottom - top) * np.arange(self._rows + 1) * cell / self._box.height,
        )
        self._corner_offsets = np.array([0, 1, self._columns + 1, self._columns + 2])[:, None]
        down, across = (grid_points(*[(np.arange(cell) + 0.5) / cell] * 2))[::-1]
        # What each corner of a cell adds to each of its pixels, and to its two slopes.
        self._to_pixels = np.column_stack(
            [(1 - down) * (1 - across), (1 - down) * across, down * (1 - across), down * across]
        ).astype(np.float32)
        self._to_slopes = np.array([[-1, 1, -1, 1], [-1, -1, 1, 1]]) / (2 * cell)

        bands = range(_BANDS) if regions.has_bands else [1] * _BANDS
        self._tints = tints = np.array(
            [
                palette.index(sheet.theme.region(one, band))
                for one in regions.colours
                for band in bands
            ],
            np.uint8,
        )
        opacities = np.arange(EDGE_SHADES + 1) * OPAQUE // EDGE_SHADES
        ink = palette.index(sheet.theme.ink)
        self._shades = palette.blend(ink, opacities, tints[:, None]).ravel()
        self._neutral = palette.index(sheet.theme.neutral)
        # The line gives way to a label that it passes.
        is_open = np.ones((sheet.height + cell, sheet.width + cell), dtype=bool)
        for label in sheet.labels[axes]:
            is_open[label.region] = False
        grid = self._box._replace(width=self._columns * cell, height=self._rows * cell)
        self._is_open = is_open[grid.region].reshape(self._rows, cell, self._columns, cell)

    def __call__(self, canvas: Bytes, step: int) -> None:
        scores = value_at(self._regions.model, step)(self._nodes, True)
        winner, cell, box = winners(scores), self._cell, self._box
        if not winner.any() and is_undecided(scores):
            canvas[box.region] = self._neutral
            return
        shape = self._rows + 1, self._columns + 1
        confidence = _log_odds(scores) if self._regions.has_bands else np.zeros(len(winner))
        codes = (winner * np.uint8(_BANDS) + _band(confidence)).reshape(shape)
        pixels = self._tints.take(codes[:-1, :-1]).repeat(cell, axis=1).repeat(cell, axis=0)
        cells = pixels.reshape(self._rows, cell, self._columns, cell)
        is_near = _widened(disagreeing(winner.reshape(shape)))

        rows, columns, corners = self._cells_where(disagreeing(codes) & ~is_near)
        if len(rows):
            bands = _band(self._at_pixels(confidence.take(corners)))
            own = self._tints.take(winner.take(corners[0]) * np.uint8(_BANDS) + bands)
            cells[rows, :, columns] = own.T.reshape(-1, cell, cell)
        rows, columns, corners = self._cells_where(is_near)
        if len(rows):
            at_corners = untied(scores.take(corners.ravel(), axis=1)).reshape(-1, *corners.shape)
            is_open = self._is_open[rows, :, columns].reshape(len(rows), -1).T
            cells[rows, :, columns] = self._shaded(at_corners, is_open).T.reshape(-1, cell, cell)
        canvas[box.region] = pixels[: box.height, : box.width]

    def _cells_where(self, is_chosen: Mask) -> tuple[Ints, Ints, Ints]:
        """Their rows, their columns, and the nodes at their corners as (4, cells)."""
        rows, columns = np.divmod(np.flatnonzero(is_chosen), self._columns)
        return rows, columns, rows * (self._columns + 1) + columns + self._corner_offsets

    def _at_pixels(self, corners: Floats) -> NDArray[Any]:
        """Interpolate from cells' corners, (…, 4, cells), to (…, pixels in a cell, cells)."""
        # Not by BLAS, whose kernels round differently enough to change a pixel.
        return np.einsum("pk,...kc->...pc", self._to_pixels, corners.astype(np.float32))

    def _shaded(self, corners: Floats, is_open: Mask) -> Bytes:
        """Palette indices, (pixels in a cell, cells), from corner scores, (classes, 4, cells)."""
        if len(corners) == 2:
            gap = corners[1] - corners[0]
            steepness = self._steepness(gap)
            distance = self._at_pixels(gap / steepness)
            winner = (distance > 0).view(np.uint8)
            distance = np.abs(distance)
            confidence = distance * np.minimum(steepness, 1e30).astype(np.float32)
        else:
            # Hardly ever do more than three classes meet in a cell.
            rivals = np.argpartition(-corners.sum(axis=1), 2, axis=0)[:3]
            first, second, third = np.take_along_axis(corners, rivals[:, None], axis=0)
            ab, ac, bc = map(self._distance, (first - second, first - third, second - third))
            # How deep a pixel lies inside each rival's region; negative outside it.
            depths = np.minimum(ab, ac), np.minimum(-ab, bc), -np.maximum(ac, bc)
            distance = np.maximum(np.maximum(depths[0], depths[1]), depths[2])
            a, b, c = rivals.astype(np.uint8)
            winner = np.where(depths[0] == distance, a, np.where(depths[1] == distance, b, c))
            confidence = self._confidence(corners, rivals)
        shade = np.clip((self._half_width + 0.5 - distance) * EDGE_SHADES + 0.5, 0, EDGE_SHADES)
        codes = winner * np.uint8(_BANDS) + _band(confidence)
        return self._shades.take(
            codes * np.uint8(EDGE_SHADES + 1) + shade.astype(np.uint8) * is_open
        )

    def _distance(self, gap: Floats) -> NDArray[np.float32]:
        """The distance from each pixel to where a gap in scores is 0.

        Where that is outside the cell, the gentler of its slopes counts, or a kink would seem near.
        """
        slopes = np.minimum(np.abs(gap[[1, 2]] - gap[[0, 0]]), np.abs(gap[[3, 3]] - gap[[2, 1]]))
        gentle = np.hypot(*slopes) / self._cell + 1e-9 * np.abs(gap[0]) + 1e-200
        is_crossed = (gap.min(axis=0) <= 0) & (gap.max(axis=0) >= 0)
        steepness = np.where(is_crossed, self._steepness(gap), gentle)
        return self._at_pixels(gap / steepness)

    def _confidence(self, corners: Floats, rivals: Ints) -> Floats:
        """Each pixel's log odds, from the rivals' own, which vary evenly across a boundary."""
        logs = np.maximum(corners - corners.max(axis=0), -_FAR)
        odds = np.exp(logs)
        own, own_odds = (np.take_along_axis(one, rivals[:, None], axis=0) for one in (logs, odds))
        against = np.log(np.maximum(odds.sum(axis=0) - own_odds, 1e-13))
        return self._at_pixels(own - against).max(axis=0)

    def _steepness(self, gap: Floats) -> Floats:
        """How much a gap in scores changes over one pixel. Never 0, as it divides."""
        across, down = self._to_slopes @ gap
        return np.hypot(across, down) + 1e-9 * np.abs(gap[0]) + 1e-200


def _log_odds(scores: Floats) -> Floats:
    """The log odds of the winning class against all the rest."""
    if len(scores) == 2:
        return np.minimum(np.abs(scores[1] - scores[0]), _FAR).astype(np.float32)
    odds = np.exp(np.maximum(scores - scores.max(axis=0), -_FAR).astype(np.float32))
    return -np.log(np.maximum(odds.sum(axis=0) - 1, 1e-7))


def _band(log_odds: Floats) -> Bytes:
    lower, upper = _LEVELS
    return (log_odds >= lower).view(np.uint8) + (log_odds >= upper).view(np.uint8)


def _widened(crossed: Mask) -> Mask:
    """Add the neighbouring cells that a line's width reaches into."""
    near = crossed.copy()
    near[1:] |= crossed[:-1]
    near[:-1] |= crossed[1:]
    near[:, 1:] |= crossed[:, :-1]
    near[:, :-1] |= crossed[:, 1:]
    return near
