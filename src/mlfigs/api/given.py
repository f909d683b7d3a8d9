"""The caller's X and y, and any test points, as one set."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlfigs import limits
from mlfigs.api.columns import Columns
from mlfigs.api.targets import Labels, label_text
from mlfigs.arrays import Floats, Mask
from mlfigs.data.dataset import Dataset
from mlfigs.data.slices import sliced
from mlfigs.errors import InputError

# Unnamed columns whose ranges differ by less than this are taken to share a unit.
_ONE_UNIT = 3

Pair = tuple[Any, Any]


def parts_of(X: Any, y: Any, test: Pair | None) -> list[Pair]:
    if test is not None and not (isinstance(test, tuple | list) and len(test) == 2):
        raise InputError("test must be a pair, as in test=(X_test, y_test)")
    return [(X, y)] if test is None else [(X, y), (test[0], test[1])]


def joined(
    columns: Columns, parts: list[Pair], ys: list[NDArray[Any]], allows_gaps: bool = False
) -> tuple[Floats, NDArray[Any], Mask]:
    """The points, their ys, and which are the test's."""
    points = []
    for name, (X, _), y in zip(("X", "test's X"), parts, ys, strict=False):
        points.append(columns.points(X, name, allows_gaps))
        if (rows := len(points[-1])) != len(y):
            hint = "; points are rows, so transpose it" if points[-1].shape[1] == len(y) else ""
            raise InputError(f"{name} has {rows:,} rows, but its y has {len(y):,}{hint}")
    held_out = np.arange(sum(map(len, ys))) >= len(ys[0])
    return np.vstack(points), np.concatenate(ys), held_out


@dataclass(frozen=True)
class Labelled:
    columns: Columns
    labels: Labels
    dataset: Dataset

    @classmethod
    def of(
        cls, X: Any, y: Any, test: Pair | None, plane: Sequence[Any] | None, positive: Any = None
    ) -> "Labelled":
        parts, columns = parts_of(X, y, test), Columns(X)
        labels = Labels.of(*(own for _, own in parts))
        limits.enforce("CLASSES", len(labels.names), "y")
        found = joined(columns, parts, [labels.of_points(own) for _, own in parts])
        spans = np.ptp(found[0], axis=0)
        is_plain = (
            not columns.are_named and len(spans) == 2 and spans.max() < _ONE_UNIT * spans.min()
        )
        if plane is not None:
            if isinstance(plane, str) or len(set(plane)) != 2 or len(spans) <= 2:
                raise InputError("names two different columns, of an X that has more", "plane")
            names = dict(enumerate(feature.name for feature in columns.features))
            plane = [str(names.get(name, name)) for name in plane]
        dataset = Dataset(*found, labels.names, [] if is_plain else columns.features)
        dataset = dataset.with_positive(None if positive is None else label_text(positive))
        return cls(columns, labels, sliced(dataset, plane))
