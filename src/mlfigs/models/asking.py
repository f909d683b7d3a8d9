"""Asking a model about many points, when it may have no answer at some of them.

A model says that it has none by returning NaN, or by raising an error for the whole batch.
"""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlfigs.arrays import Floats, Ints, Mask
from mlfigs.errors import InputError
from mlfigs.models.estimators import last_step_of, transformed

BATCH = 20_000  # Points asked at once; kernel methods hold a row of the training set for each.
_MOST_TRIED = 24  # Rows that are asked about one by one
_BISECTIONS = 30

Predict = Callable[[Floats], NDArray[Any]]  # From (n, inputs) to a row for each point


class Answers(NamedTuple):
    values: NDArray[Any]  # A row for each point; any value where there is no answer
    is_given: Mask

    def filled(self, absent: float) -> NDArray[Any]:
        """The values, with this one where there is no answer."""
        if self.is_given.all():
            return self.values
        return np.where(self.is_given, self.values.T, absent).T


class Asker:
    """Finds where one fitted model answers. Its error is raised only if it answers nowhere."""

    def __init__(self, own_rows: Floats, model: Any = None) -> None:
        self._own_rows, self._model = own_rows, model
        self._bounds: Floats | None = None  # (2, inputs), beyond which it is known to fail

    def __call__(self, predict: Predict, rows: Floats) -> Answers:
        batches = (rows[start : start + BATCH] for start in range(0, len(rows), BATCH))
        found = [self._batch(predict, batch) for batch in batches]
        values, is_given = (
            found[0] if len(found) == 1 else map(np.concatenate, zip(*found, strict=True))
        )
        if values.dtype.kind == "f" and np.isnan(values.sum()):
            is_given &= ~np.isnan(values.reshape(len(values), -1)).any(axis=1)
        return Answers(values, is_given)

    def _batch(self, predict: Predict, rows: Floats) -> Answers:
        is_given = np.ones(len(rows), dtype=bool)
        if self._bounds is None and (values := _tried(predict, rows)) is not None:
            return Answers(values, is_given)
        anchors = (row for row in _some(self._own_rows) if _tried(predict, row[None]) is not None)
        if (anchor := next(anchors, None)) is None:
            return Answers(predict(rows), is_given)
        found = list(_by_halves(predict, rows, np.flatnonzero(self._screen(predict, rows, anchor))))
        chosen = np.concatenate([np.empty(0, np.intp), *(at for at, _ in found)])
        values = np.concatenate([predict(anchor[None]), *(own for _, own in found)])
        position = np.zeros(len(rows), dtype=np.intp)
        position[chosen] = 1 + np.arange(len(chosen))
        return Answers(values[position], position > 0)

    def _screen(self, predict: Predict, rows: Floats, anchor: Floats) -> Mask:
        """The rows that may have an answer. To find each failure by itself would take long."""
        if hasattr(final := last_step_of(self._model), "radius_neighbors"):
            near = _tried(
                lambda own: final.radius_neighbors(transformed(self._model, own))[1], rows
            )
            if near is not None:
                return np.array([len(one) > 0 for one in near])
        if self._bounds is None:  # A logarithm and the like take a range of each input.
            ends = np.array([rows.min(axis=0), rows.max(axis=0)])
            self._bounds = np.array(
                [
                    _bounds(predict, anchor, end, side)
                    for end, side in zip(ends, (-1, 1), strict=True)
                ]
            )
        is_within = ((rows > self._bounds[0]) & (rows < self._bounds[1])).all(axis=1)
        if any(_tried(predict, row[None]) is not None for row in _some(rows[~is_within])):
            self._bounds[0], self._bounds[1], is_within[:] = -np.inf, np.inf, True
        return is_within


def _tried(predict: Predict, rows: Floats) -> NDArray[Any] | None:
    try:
        return predict(rows)
    except InputError:
        raise
    except Exception:  # Models raise all kinds.
        return None


def _some(rows: Floats) -> Floats:
    return rows[np.unique(np.linspace(0, len(rows) - 1, min(len(rows), _MOST_TRIED)).astype(int))]


def _bounds(predict: Predict, anchor: Floats, ends: Floats, side: int) -> Floats:
    """The nearest value at which the model fails, along each input from the anchor to its end."""

    def answers(at: int, value: float) -> bool:
        return (
            _tried(predict, np.where(np.arange(len(anchor)) == at, value, anchor)[None]) is not None
        )

    found = np.full(len(anchor), side * np.inf)
    for at, (good, bad) in enumerate(zip(anchor, ends, strict=True)):
        if side * (bad - good) > 0 and not answers(at, bad):
            for _ in range(_BISECTIONS):
                middle = (good + bad) / 2
                good, bad = (middle, bad) if answers(at, middle) else (good, middle)
            found[at] = bad
    return found


def _by_halves(predict: Predict, rows: Floats, at: Ints) -> Iterator[tuple[Ints, NDArray[Any]]]:
    """The groups of these rows that the model answers, each with its answers."""
    if len(at) and (values := _tried(predict, rows[at])) is not None:
        yield at, values
    elif len(at) > 1:
        for half in np.array_split(at, 2):
            yield from _by_halves(predict, rows, half)
