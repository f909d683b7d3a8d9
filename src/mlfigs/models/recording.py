"""What someone's own model predicted, at some of the steps of their loop."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from mlfigs.arrays import Floats, Ints
from mlfigs.data.dataset import Dataset
from mlfigs.models.classifier import Asked
from mlfigs.models.log import Log
from mlfigs.models.outlines import Window
from mlfigs.models.progression import Steps, Verdict, softmax, winners
from mlfigs.models.traced import Snapshot, Traced
from mlfigs.models.tracing import Tracer

Grid = NDArray[np.float16]  # (classes, rows, columns), evenly over the window from its lower left
_LOWEST = -60_000.0  # Within half precision
_SATURATED = 600  # A leap in log-probability that comes from a probability of exactly 0
_MOST_FLAT = 0.05  # Of a boundary's length


@dataclass(frozen=True)
class Frame:
    """Scores on a grid, or where those would jump, outlines."""

    accuracies: dict[str, float]
    scores: Grid | None = None
    snapshot: Snapshot | None = None


@dataclass(frozen=True)
class Recording:
    window: Window
    log: Log
    frames: list[Frame]  # At the steps where the model was seen
    verdict: Verdict
    are_margins: bool = False  # Whether the scores are no log-probabilities

    def progression(self, dataset: Dataset) -> "Sampled | Traced":
        steps = self.log.steps
        grids = [frame.scores for frame in self.frames if frame.scores is not None]
        curves = steps.at_every_step([frame.accuracies for frame in self.frames])
        if len(grids) == len(self.frames):
            return Sampled(grids, steps, self.window, curves, self.verdict, not self.are_margins)
        *earlier, last = (frame.snapshot or self._traced(frame, dataset) for frame in self.frames)
        return Traced([*earlier, replace(last, verdict=self.verdict)], steps, self.window, curves)

    def _traced(self, frame: Frame, dataset: Dataset) -> Snapshot:
        def scores(inputs: Floats) -> Floats:
            assert frame.scores is not None
            return _Bilinear(self.window, inputs[[0, -1]], frame.scores.shape)(frame.scores)

        asked = Asked.of(
            lambda inputs: winners(scores(inputs)).astype(np.intp),
            None if self.are_margins else lambda inputs: softmax(scores(inputs)),
            len(dataset.classes),
        )
        places = dataset.places[:, : 1 if dataset.is_line else 2]
        flat = replace(dataset, points=places, features=[], slice=None)
        snapshot = next(Tracer(flat, self.window).snapshots(asked, [], True, True))
        return replace(snapshot, verdict=None)


class Sampled:
    """Grids of scores as a `Smooth` progression."""

    is_pinned = False

    def __init__(
        self,
        grids: Sequence[Grid],
        steps: Steps,
        window: Window,
        curves: dict[str, Floats],
        verdict: Verdict,
        has_probabilities: bool,
    ) -> None:
        self._grids, self._verdict, self.has_probabilities = grids, verdict, has_probabilities
        self.steps, self.window, self.curves = steps, window, curves
        self._between: _Bilinear | None = None

    def log_probabilities(self, step: int, places: Floats, rough: bool = False) -> Floats:
        grid, last = self._grids[self.steps.frame(step)], self._between
        # An animation asks about the same places in every frame.
        if last is None or last.places is not places or last.shape != grid.shape:
            last = self._between = _Bilinear(self.window, places, grid.shape)
        return last(grid)

    def verdict(self) -> Verdict:
        return self._verdict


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

    def __call__(self, grid: Grid) -> Floats:
        rows = grid.reshape(len(grid), -1).astype(np.float32)
        scores = np.zeros((len(grid), self._corners.shape[1]))
        for own, row in zip(scores[1:], rows[1:] - rows[0], strict=True):
            own[:] = (row.take(self._corners) * self._weights).sum(axis=0)
        return scores


def compact(scores: Floats) -> Grid:
    """Less the best at each node, so that half precision is finest along the boundaries."""
    return np.maximum(scores - scores.max(axis=0), _LOWEST).astype(np.float32).astype(np.float16)


def is_smooth(scores: Floats) -> bool:
    """Whether a boundary can be placed between nodes: not if the scores are level beside it."""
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
