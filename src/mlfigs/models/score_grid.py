"""A classifier's scores on a grid: kept small, and read between the nodes."""

from dataclasses import replace
from typing import cast

import numpy as np
from numpy.typing import NDArray

from mlfigs.arrays import Floats, Ints
from mlfigs.data.dataset import Dataset
from mlfigs.models.fitted import AnyClassifier
from mlfigs.models.outlines import Window
from mlfigs.models.scores import softmax, winners
from mlfigs.models.snapshots import Outlines, ScoreGrid
from mlfigs.models.tracing import OutlineFinder

HalfScores = NDArray[
    np.float16
]  # (classes, rows, columns), evenly over the window from its lower left
_LOWEST = -60_000.0  # Within half precision
_SATURATED = 600  # A leap in log-probability that comes from a probability of exactly 0
_MOST_FLAT = 0.05  # Of a boundary's length


class GridReader:
    """Gives the scores at any places in a window."""

    def __init__(self, window: Window) -> None:
        self._window, self._last = window, cast(_Bilinear | None, None)

    def __call__(self, grid: HalfScores, places: Floats, rough: bool = False) -> Floats:
        # An animation asks about the same places in every frame.
        if self._last is None or self._last.places is not places or self._last.shape != grid.shape:
            self._last = _Bilinear(self._window, places, grid.shape)
        return self._last(grid)


def as_outlines(grid: ScoreGrid, dataset: Dataset, window: Window) -> Outlines:
    def scores(inputs: Floats) -> Floats:
        return GridReader(window)(grid.scores, inputs[[0, -1]])

    asked = AnyClassifier.of(
        lambda inputs: winners(scores(inputs)).astype(np.intp),
        (lambda inputs: softmax(scores(inputs))) if grid.has_probabilities else None,
        len(dataset.classes),
    )
    places = dataset.places[:, : 1 if dataset.is_line else 2]
    flat = replace(dataset, points=places, features=[], slice=None)
    return next(OutlineFinder(flat, window).outlines(asked, has_bands=True))


class _Bilinear:
    def __init__(self, window: Window, places: Floats, shape: tuple[int, ...]) -> None:
        self.places, self.shape = places, shape
        low, high = np.reshape(window, (2, 2)).T[:, :, None]
        cells = np.array([[shape[2] - 1], [shape[1] - 1]])
        at = (places - low) / (high - low) * cells
        corner = np.clip(np.floor(at), 0, cells - 1)
        across, up = (at - corner).astype(np.float32)
        first: Ints = (corner[1] * shape[2] + corner[0]).astype(np.intp)
        self._corners = first + np.array([0, 1, shape[2], shape[2] + 1])[:, None]
        self._weights = np.array(
            [(1 - up) * (1 - across), (1 - up) * across, up * (1 - across), up * across]
        )

    def __call__(self, grid: HalfScores) -> Floats:
        rows = grid.reshape(len(grid), -1).astype(np.float32)
        scores = np.zeros((len(grid), self._corners.shape[1]))
        for own, row in zip(scores[1:], rows[1:] - rows[0], strict=True):
            own[:] = (row.take(self._corners) * self._weights).sum(axis=0)
        return scores


def compact(scores: Floats) -> HalfScores:
    """Scores in half precision, less each node's best so that they are finest at boundaries."""
    return np.maximum(scores - scores.max(axis=0), _LOWEST).astype(np.float32).astype(np.float16)


def is_smooth(scores: Floats) -> bool:
    """Whether a boundary can be placed between nodes: not if the scores are level beside it."""
    gap = scores[-1] - scores[0]
    is_ever_level = (gap[1:] == gap[:-1]).any() or (gap[:, 1:] == gap[:, :-1]).any()
    if not is_ever_level and np.ptp(scores) < _SATURATED:  # As is usual, and quick to see
        return True
    winner = winners(scores.reshape(len(scores), -1)).reshape(scores.shape[1:])
    crossings = level = 0
    for own, values in ((winner, scores), (winner.T, scores.transpose(0, 2, 1))):
        is_crossed = own[:, 1:-2] != own[:, 2:-1]
        rows, columns = np.divmod(np.flatnonzero(is_crossed), max(is_crossed.shape[1], 1))
        around = values[:, rows, columns + np.arange(4)[:, None]]
        is_saturated = np.abs(around[:, 1] - around[:, 2]).max(axis=0) > _SATURATED
        around = np.maximum(around - around.max(axis=0), _LOWEST)
        is_level = (np.diff(around, axis=1) == 0).all(axis=0).any(axis=0)
        crossings, level = crossings + len(rows), level + int((is_level | is_saturated).sum())
    return level <= _MOST_FLAT * crossings
