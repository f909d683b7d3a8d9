"""A model's regions and its boundary, painted straight into palette indices.

The model is scored on a coarse grid. Only the cells along a boundary are worked out pixel
by pixel, where the distance to the boundary gives a smooth line.
"""

import numpy as np
from matplotlib.axes import Axes

from mlfigs.arrays import Bytes, Floats, Mask, grid_points
from mlfigs.film.palette import EDGE_SHADES, OPAQUE
from mlfigs.film.stage import Stage
from mlfigs.models.progression import winners
from mlfigs.scene.regions import Regions, is_undecided, untied


class Field:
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
        )
        self._to_slopes = np.array([[-1, 1, -1, 1], [-1, -1, 1, 1]]) / (2 * cell)

        tints = np.array(
            [palette.index(sheet.theme.region(label)) for label in regions.colours], np.uint8
        )
        opacities = np.arange(EDGE_SHADES + 1) * OPAQUE // EDGE_SHADES
        self._tints = tints
        self._shades = palette.blend(
            palette.index(sheet.theme.ink), opacities, tints[:, None]
        ).ravel()
        self._neutral = palette.index(sheet.theme.neutral)

    def __call__(self, canvas: Bytes, step: int) -> None:
        scores = self._regions.scores(step, self._nodes, rough=True)
        winner = winners(scores).reshape(self._rows + 1, self._columns + 1)
        cell, box = self._cell, self._box
        if not winner.any() and is_undecided(scores):
            canvas[box.region] = self._neutral
            return
        pixels = self._tints.take(winner[:-1, :-1]).repeat(cell, axis=1).repeat(cell, axis=0)
        rows, columns = np.divmod(np.flatnonzero(_near_boundary(winner)), self._columns)
        if len(rows):
            corners = scores.take(
                rows * (self._columns + 1) + columns + self._corner_offsets, axis=1
            )
            corners = untied(corners.reshape(len(scores), -1)).reshape(corners.shape)
            cells = pixels.reshape(self._rows, cell, self._columns, cell)
            cells[rows, :, columns] = self._shaded(corners).T.reshape(-1, cell, cell)
        canvas[box.region] = pixels[: box.height, : box.width]

    def _shaded(self, corners: Floats) -> Bytes:
        """From scores at cells' corners, (classes, 4, cells), to (pixels in a cell, cells)."""
        if len(corners) == 2:
            gap = corners[1] - corners[0]
            distance = self._to_pixels @ (gap / self._steepness(gap))
            winner = (distance > 0).view(np.uint8)
            distance = np.abs(distance)
        else:
            # Hardly ever do more than three classes meet in a cell.
            rivals = np.argpartition(-corners.sum(axis=1), 2, axis=0)[:3]
            first, second, third = np.take_along_axis(corners, rivals[:, None], axis=0)
            ab, ac, bc = (
                (self._to_pixels @ (gap / self._steepness(gap))).astype(np.float32)
                for gap in (first - second, first - third, second - third)
            )
            # How deep a pixel lies inside each rival's region; negative outside it.
            depths = np.minimum(ab, ac), np.minimum(-ab, bc), -np.maximum(ac, bc)
            distance = np.maximum(np.maximum(depths[0], depths[1]), depths[2])
            a, b, c = rivals.astype(np.uint8)
            winner = np.where(depths[0] == distance, a, np.where(depths[1] == distance, b, c))
        shade = np.clip((self._half_width + 0.5 - distance) * EDGE_SHADES + 0.5, 0, EDGE_SHADES)
        return self._shades.take(winner * np.uint8(EDGE_SHADES + 1) + shade.astype(np.uint8))

    def _steepness(self, gap: Floats) -> Floats:
        """How much a gap in scores changes over one pixel. Never 0, as it divides."""
        across, down = self._to_slopes @ gap
        return np.hypot(across, down) + 1e-9 * np.abs(gap[0]) + 1e-200


def _near_boundary(winner: Bytes) -> Mask:
    """Cells whose corners disagree, and the neighbours that the line's width reaches into."""
    corner = winner[:-1, :-1]
    crossed = (corner != winner[1:, :-1]) | (corner != winner[:-1, 1:]) | (corner != winner[1:, 1:])
    near = crossed.copy()
    near[1:] |= crossed[:-1]
    near[:-1] |= crossed[1:]
    near[:, 1:] |= crossed[:, :-1]
    near[:, :-1] |= crossed[:, 1:]
    return near
