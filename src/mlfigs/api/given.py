"""The caller's X and y, and any test points, as one set."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from mlfigs import limits
from mlfigs.api.columns import Columns
from mlfigs.api.targets import Labels, label_text
from mlfigs.arrays import Floats, Ints, Mask
from mlfigs.data.dataset import Dataset
from mlfigs.data.slices import sliced
from mlfigs.errors import InputError
from mlfigs.inputs.features import Feature, model_inputs
from mlfigs.inputs.observations import usable_rows

# Unnamed columns whose ranges differ by less than this are taken to share a unit.
_ONE_UNIT = 3

Pair = tuple[Any, Any]


@dataclass(frozen=True)
class CallersData:
    """The rows that lack no value. A classifier's targets are indices among its classes."""

    columns: Columns
    targets: Floats
    rows: Ints  # Among those of X and then the test's

    @classmethod
    def of(
        cls, parts: list[Pair], read_y: Callable[[Any], Floats], keeps_missing: bool = False
    ) -> "CallersData":
        columns, ys = Columns(*(X for X, _ in parts)), [read_y(y) for _, y in parts]
        for name, size, y in zip(("X", "test's X"), columns.sizes, ys, strict=False):
            if size != len(y):
                hint = (
                    "; points are rows, so transpose it" if len(columns.features) == len(y) else ""
                )
                raise InputError(f"{name} has {size:,} rows, but its y has {len(y):,}{hint}")
        y = np.concatenate(ys)
        rows = usable_rows("X", columns.features, columns.points, "y", y, keeps_missing)
        if rows[0] >= columns.sizes[0]:
            raise InputError("X: every row lacks a value")
        return cls(columns, y[rows], rows)

    @cached_property
    def points(self) -> Floats:
        return self.columns.points[self.rows]

    @property
    def held_out(self) -> Mask:
        return self.rows >= self.columns.sizes[0]

    @property
    def rows_left_out(self) -> int:
        return sum(self.columns.sizes) - len(self.rows)

    @cached_property
    def inputs(self) -> Floats:
        """The points as a model's (n, inputs)."""
        return np.ascontiguousarray(model_inputs(self.columns.features, self.points.T).T)


def parts_of(X: Any, y: Any, test: Pair | None) -> list[Pair]:
    if test is not None and not (isinstance(test, tuple | list) and len(test) == 2):
        raise InputError("test must be a pair, as in test=(X_test, y_test)")
    return [(X, y)] if test is None else [(X, y), (test[0], test[1])]


class Labelled(NamedTuple):
    given: CallersData
    labels: Labels
    dataset: Dataset

    @classmethod
    def of(
        cls, parts: list[Pair], plane: Sequence[Any] | None, positive: Any = None, model: Any = None
    ) -> "Labelled":
        """The classes are those of y, and any others that the model knows."""
        labels = Labels.of([y for _, y in parts], getattr(model, "classes_", ()))
        limits.enforce("CLASSES", len(labels.names), "y")
        given = CallersData.of(parts, labels.of_points)
        features, spans = given.columns.features, np.ptp(given.points, axis=0)
        is_plain = (
            not given.columns.are_named
            and features == [Feature("x₁"), Feature("x₂")]
            and spans.max() < _ONE_UNIT * spans.min()
        )
        if plane is not None:
            if isinstance(plane, str) or len(set(plane)) != 2 or len(spans) <= 2:
                raise InputError("names two different columns, of an X that has more", "plane")
            names = dict(enumerate(feature.name for feature in features))
            plane = [str(names.get(name, name)) for name in plane]
        dataset = Dataset(
            given.points,
            given.targets.astype(np.intp),
            given.held_out,
            labels.names,
            [] if is_plain else features,
            given.rows_left_out,
        )
        dataset = dataset.with_positive(None if positive is None else label_text(positive))
        return cls(given, labels, sliced(dataset, plane))
