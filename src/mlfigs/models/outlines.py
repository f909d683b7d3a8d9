"""The outline of the places where a test holds, from as few questions as will find it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from contourpy import contour_generator
from numpy.typing import NDArray

from mlfigs.arrays import Floats, Ints, Mask

Window = list[float]  # Left, right, bottom, top
Coder = Callable[[Floats], Ints]  # From (2, n) places to a small number at each
_COARSEST = 64  # Cells across the first grid
_BISECTIONS = 3
# An outline closes this share of the window beyond its edge, where it is not seen.
_BEYOND = 0.03


@dataclass(frozen=True)
class Outline:
    """Rings, wound so that holes cancel. Each starts at an offset, and returns to its start."""

    vertices: Floats  # (n, 2)
    offsets: Ints  # (rings + 1,)


@dataclass(frozen=True)
class Nodes:
    """Codes at the nodes of an even grid, and the function that gave them."""

    codes: NDArray[np.int8]
    window: Window
    coder: Coder

    @classmethod
    def sampled(cls, coder: Coder, window: Window, cells: int, anchors: Floats | None) -> Self:
        """Halves only cells along a border or around an island; with no anchors, asks everywhere.

        `anchors` are the (2, n) places where an island is likely: the data's points.
        """
        size = cells if anchors is None else _COARSEST
        rows, columns = np.indices((size + 1, size + 1)).reshape(2, -1)
        codes = coder(_places(window, columns / size, rows / size)).astype(np.int8)
        codes = codes.reshape(size + 1, size + 1)
        if anchors is None:
            return cls(codes, window, coder)
        low, high = np.reshape(window, (2, 2)).T[:, :, None]
        shares, anchor_codes = np.clip((anchors - low) / (high - low), 0, 1 - 1e-9), coder(anchors)
        while size < cells:
            is_mixed = disagreeing(codes)
            columns, rows = (shares * size).astype(int)
            is_island = codes[rows, columns] != anchor_codes
            is_mixed[rows[is_island], columns[is_island]] = True
            size *= 2
            codes = codes.repeat(2, axis=0).repeat(2, axis=1)[:-1, :-1]
            is_new = np.zeros(codes.shape, dtype=bool)
            is_new[1::2, 1::2] = _grown(is_mixed)
            is_new = _grown(is_new)
            is_new[::2, ::2] = False
            rows, columns = np.divmod(np.flatnonzero(is_new), size + 1)
            if len(rows):
                codes[rows, columns] = coder(_places(window, columns / size, rows / size))
        return cls(codes, window, coder)

    def outline(self, holds: Callable[[NDArray[Any]], Mask]) -> Outline:
        """The outline of where a test holds, with each vertex found by bisection to be smooth."""
        mask, size = holds(self.codes), len(self.codes) - 1
        vertices, offsets = _rings(mask)
        is_within = ((vertices >= 0) & (vertices <= size)).all(axis=1)
        low, high = np.floor(vertices[is_within]), np.ceil(vertices[is_within])
        holds_low = mask[low[:, 1].astype(int), low[:, 0].astype(int)]
        for _ in range(_BISECTIONS if len(low) else 0):
            middle = (low + high) / 2
            is_like_low = holds(self.coder(_places(self.window, *middle.T / size))) == holds_low
            low, high = (
                np.where(is_like_low[:, None], *ends) for ends in ((middle, low), (high, middle))
            )
        vertices[is_within] = (low + high) / 2
        shares = vertices / size
        shares += _BEYOND * (np.sign(shares - 0.5) * (np.abs(shares - 0.5) > 0.5))
        is_needed = np.ones(len(shares), dtype=bool)  # Not so within a level or upright stretch
        is_needed[1:-1] = ((shares[1:-1] != shares[2:]) | (shares[1:-1] != shares[:-2])).all(axis=1)
        is_needed[offsets[:-1]] = is_needed[offsets[1:] - 1] = True
        places = _places(self.window, *shares[is_needed].T).T
        return Outline(places, np.r_[0, is_needed.cumsum()][offsets])


@dataclass(frozen=True)
class Cells:
    """Codes that are constant within the cells of an uneven grid, as a tree's are."""

    codes: NDArray[np.int8]
    x: Floats  # The cells' edges
    y: Floats

    def outline(self, holds: Callable[[NDArray[Any]], Mask]) -> Outline:
        """The outline of where a test holds, as its sharp corners alone."""
        vertices, offsets = _rings(holds(self.codes))
        is_upright = vertices[:, 0] % 1 != 0  # On an edge between two columns
        turns = is_upright[:-1] != is_upright[1:]
        turns[offsets[1:-1] - 1] = False
        at = np.flatnonzero(turns)
        across = np.where(is_upright[at], vertices[at, 0], vertices[at + 1, 0])
        up = np.where(is_upright[at], vertices[at + 1, 1], vertices[at, 1])
        x, y = (_with_ends_beyond(edges) for edges in (self.x, self.y))
        corners = np.column_stack([x[(across + 0.5).astype(int)], y[(up + 0.5).astype(int)]])
        starts = np.searchsorted(at, offsets)
        closed = np.insert(corners, starts[1:], corners[starts[:-1]], axis=0)
        return Outline(closed, starts + np.arange(len(starts)))


def evenly(window: Window, count: int) -> Floats:
    """Evenly spaced places across the window and up it, as (2, count)."""
    return _places(window, *[np.linspace(0, 1, count)] * 2)


def level_line(values: Floats, window: Window, level: float) -> Outline:
    """The lines where values on an even, square grid cross a level. They need not close."""
    x, y = evenly(window, len(values))
    return Outline(*_lines(contour_generator(x, y, values, line_type="ChunkCombinedOffset"), level))


def _rings(mask: Mask) -> tuple[Floats, Ints]:
    """Rings around the true nodes, in grid units: each vertex is halfway between two nodes."""
    rows, columns = np.flatnonzero(mask.any(axis=1)), np.flatnonzero(mask.any(axis=0))
    if not len(rows):
        return np.empty((0, 2)), np.zeros(1, dtype=np.intp)
    padded = np.pad(mask[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1], 1)
    generator = contour_generator(z=padded, line_type="ChunkCombinedOffset", corner_mask=False)
    vertices, offsets = _lines(generator, 0.5)
    return vertices + np.array([columns[0] - 1, rows[0] - 1]), offsets


def _lines(generator: Any, level: float) -> tuple[Floats, Ints]:
    (vertices,), (offsets,) = generator.lines(level)
    if vertices is None:
        return np.empty((0, 2)), np.zeros(1, dtype=np.intp)
    return vertices, offsets.astype(np.intp)


def _places(window: Window, across: Floats, up: Floats) -> Floats:
    left, right, bottom, top = window
    return np.array([left + (right - left) * across, bottom + (top - bottom) * up])


def disagreeing(codes: NDArray[Any]) -> Mask:
    """The cells whose four corners do not all have one code."""
    corner = codes[:-1, :-1]
    return (corner != codes[1:, :-1]) | (corner != codes[:-1, 1:]) | (corner != codes[1:, 1:])


def _grown(mask: Mask) -> Mask:
    """A mask with the eight neighbours of each true cell added."""
    tall = mask.copy()
    tall[1:] |= mask[:-1]
    tall[:-1] |= mask[1:]
    grown = tall.copy()
    grown[:, 1:] |= tall[:, :-1]
    grown[:, :-1] |= tall[:, 1:]
    return grown


def _with_ends_beyond(edges: Floats) -> Floats:
    reach = _BEYOND * (edges[-1] - edges[0])
    return np.r_[edges[0] - reach, edges[1:-1], edges[-1] + reach]
