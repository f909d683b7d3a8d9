"""The caller's X and y: arrays, lists, data frames or tensors."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlfigs import limits
from mlfigs.arrays import Floats, Ints, Mask
from mlfigs.data.dataset import Dataset
from mlfigs.data.slices import sliced
from mlfigs.errors import InputError, listed, shortened
from mlfigs.inputs.features import Feature
from mlfigs.inputs.numbers import cell_number

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
# Unnamed columns whose ranges differ by less than this are taken to share a unit.
_ONE_UNIT = 3

Pair = tuple[Any, Any]


def is_torch(value: object, kind: str) -> bool:
    """Without importing torch, which a caller who uses it has done."""
    torch = sys.modules.get("torch")
    return torch is not None and isinstance(value, getattr(torch, kind, None) or torch.nn.Module)


def as_array(values: Any, name: str) -> NDArray[Any]:
    if is_torch(values, "Tensor"):
        values = values.detach().cpu()
        values = values.float() if values.is_floating_point() and values.itemsize < 4 else values
        return values.numpy()
    try:
        return np.asarray(values.toarray() if hasattr(values, "toarray") else values)
    except (ValueError, RuntimeError) as error:
        raise InputError(f"{name} is not an array: {shortened(str(error), 200)}") from None


class Columns:
    """X's features, and the way back from a model's inputs to the form that X came in."""

    def __init__(self, X: Any) -> None:
        self._like = X
        self._keys = list(X.columns) if hasattr(X, "columns") else None
        columns = self._split(X, "X")
        self._levels = [_levels(column) for column in columns]
        names = self._keys or ([getattr(X, "name", None)] if len(columns) == 1 else [])
        self.are_named = bool(names) and all(isinstance(name, str) and name for name in names)
        if not self.are_named:
            numbers = [str(at + 1).translate(_SUBSCRIPTS) for at in range(len(columns))]
            names = [f"x{number}" for number in numbers] if len(columns) > 1 else ["x"]
        self.features = [
            Feature(str(name), [str(level) for level in levels])
            for name, levels in zip(names, self._levels, strict=True)
        ]
        self._is_flat = self._keys is None and as_array(X, "X").ndim == 1
        is_single = self._keys is None and columns[0].dtype == np.float32
        self._precision = np.float32 if is_single else np.float64

    def points(self, X: Any, name: str, allows_gaps: bool = False) -> Floats:
        """(n, features), a copy."""
        columns = self._split(X, name)
        if len(columns) != len(self.features):
            raise InputError(f"{name} has {len(columns)} columns, but X has {len(self.features)}")
        numbers = []
        for feature, levels, column in zip(self.features, self._levels, columns, strict=True):
            if levels:
                index = {level: float(at) for at, level in enumerate(levels)}
                column = np.array([index.get(value, np.nan) for value in column.tolist()])
            numbers.append(_numbers(column, f"{name}, column {feature.name}", allows_gaps))
        return np.column_stack(numbers)

    def presented(self, rows: Floats, as_table: bool = True) -> Any:
        """(n, inputs) as X's own type. Unless `as_table`, a flat X stays flat."""
        if self._keys is not None:
            return self._frame(rows)
        rows = np.array(rows[:, 0] if self._is_flat and not as_table else rows, self._precision)
        if is_torch(self._like, "Tensor"):
            torch, like = sys.modules["torch"], self._like
            dtype = like.dtype if like.is_floating_point() else torch.get_default_dtype()
            return torch.as_tensor(rows, dtype=dtype, device=like.device)
        return rows

    def _frame(self, rows: Floats) -> Any:
        columns, start = {}, 0
        for key, feature, levels in zip(self._keys or [], self.features, self._levels, strict=True):
            own = rows[:, start : start + len(feature.input_names)]
            start += own.shape[1]
            columns[key] = own[:, 0].copy()
            if levels:
                chosen = own[:, 0] > 0.5 if len(levels) == 2 else own.argmax(axis=1)
                values = np.array([*levels, None], object)[
                    np.where(np.isnan(own[:, 0]), -1, chosen)
                ]
                columns[key] = type(self._like[key])(values.tolist(), dtype=self._like[key].dtype)
        return type(self._like)(columns)

    def _split(self, X: Any, name: str) -> list[NDArray[Any]]:
        if self._keys is not None and hasattr(X, "columns"):
            if len(set(self._keys)) < len(self._keys) or set(X.columns) != set(self._keys):
                raise InputError(
                    f"{name} needs the columns {listed(map(str, self._keys))}, once each"
                )
            table = [as_array(X[key], name) for key in self._keys]
        else:
            array = as_array(X, name)
            if array.ndim not in (1, 2):
                raise InputError(f"{name} must be (points, features), not of shape {array.shape}")
            table = [_numbers(one, name, allows_gaps=True) for one in np.atleast_2d(array.T)]
            table = (
                [one.astype(array.dtype) for one in table] if array.dtype == np.float32 else table
            )
        if not table or not len(table[0]):
            raise InputError(f"{name} is empty")
        limits.enforce("POINTS", len(table[0]))
        return table


@dataclass(frozen=True)
class Labels:
    """y's classes, sorted, or in the order of a categorical y."""

    values: NDArray[Any]
    names: list[str]

    @classmethod
    def of(cls, *ys: Any) -> "Labels":
        columns = [_label_column(y) for y in ys]
        try:
            values = np.unique(np.concatenate(columns))
        except TypeError:
            raise InputError("y mixes text with numbers or missing values") from None
        order = list(getattr(getattr(ys[0], "dtype", None), "categories", []))
        if set(values.tolist()) <= set(order):
            values = values[np.argsort([order.index(value) for value in values.tolist()])]
        if values.dtype.kind == "f" and not (values % 1 == 0).all():
            raise InputError(
                f"y holds {values[values % 1 != 0][0]:g}, which is no class label; "
                'to predict numbers, use mlfigs.fit or task="regression"'
            )
        if len(values) < 2:
            raise InputError(f"y has only the class {values[0]}; classification needs two or more")
        return cls(values, [_label_text(value) for value in values.tolist()])

    @property
    def are_signs(self) -> bool:
        return self.names == ["-1", "1"]

    def require_one_order(self) -> None:
        """For a model that tells classes only by their positions."""
        if (self.values != np.sort(self.values)).any():
            raise InputError(
                f"y's categories ({listed(self.names)}) are not sorted, so the outputs could "
                "follow either order; pass y.cat.codes if it learnt those, or else list(y)"
            )

    def of_points(self, y: Any) -> Ints:
        return self.indices(_label_column(y))

    def indices(self, answers: NDArray[Any]) -> Ints:
        """A model's answers as classes."""
        distinct, inverse = np.unique(answers, return_inverse=True)
        found = [self._index(answer) for answer in distinct.tolist()]
        if None in found:
            raise InputError(
                f"the model answers {shortened(str(distinct[found.index(None)]))}, but y's labels "
                f"are {listed(self.names)}; have it return those, or a score for each class"
            )
        return np.array(found)[inverse]

    def knows(self, answers: NDArray[Any]) -> bool:
        return bool((answers % 1 == 0).all()) and all(
            self._index(answer) is not None for answer in np.unique(answers).tolist()
        )

    def _index(self, answer: Any) -> int | None:
        text = _label_text(answer)
        if text in self.names:
            return self.names.index(text)
        if isinstance(answer, bool):
            return int(answer) if len(self.names) == 2 else None
        if self.are_signs and answer == 0:
            return 0
        # Only where no label is a number can a number safely be taken for a position.
        are_words = all(cell_number(name, ".") is None for name in self.names)
        if not (are_words and answer in range(len(self.names))):
            return None
        self.require_one_order()
        return int(answer)


def targets(y: Any) -> Floats:
    return _numbers(_one_column(as_array(y, "y")), "y", allows_gaps=False)


def target_name(y: Any) -> str:
    name = next(iter(getattr(y, "columns", [getattr(y, "name", None)])))
    return name if isinstance(name, str) and name else "y"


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
    def of(cls, X: Any, y: Any, test: Pair | None, plane: Sequence[Any] | None) -> "Labelled":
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
        return cls(columns, labels, sliced(dataset, plane))


def _levels(column: NDArray[Any]) -> list[str]:
    """The categories of a column of text; none for numbers."""
    if column.dtype.kind not in "OUT":
        return []
    levels = sorted({value for value in column.tolist() if isinstance(value, str)})
    limits.enforce("CATEGORIES", len(levels), "X")
    return levels


def _numbers(column: NDArray[Any], name: str, allows_gaps: bool) -> Floats:
    try:
        if column.dtype.kind in "mMc":
            raise TypeError
        numbers = column.astype(np.float64)
    except (TypeError, ValueError):
        raise InputError(
            f"{name} must hold numbers, not values such as {shortened(str(column[0]))}"
        ) from None
    is_bad = ~(np.abs(numbers) <= limits.MAGNITUDE) & ~(allows_gaps & np.isnan(numbers))
    if is_bad.any():
        row = int(is_bad.argmax())
        raise InputError(f"{name} holds {numbers[row]:g} in row {row}; drop or fill such rows")
    return numbers


def _one_column(array: NDArray[Any]) -> NDArray[Any]:
    if array.ndim not in (1, 2) or (array.ndim == 2 and 1 not in array.shape) or not array.size:
        hint = (
            "; points are rows, so transpose it"
            if array.ndim == 2 and len(array) < len(array.T)
            else ""
        )
        hint = hint if array.ndim else "; the arguments are the model, X and y, in that order"
        raise InputError(f"y must have one value for each point, not the shape {array.shape}{hint}")
    return array.ravel()


def _label_column(y: Any) -> NDArray[Any]:
    array = as_array(y, "y")
    is_one_hot = array.ndim == 2 and min(array.shape) > 1 and np.isin(array, [0, 1]).all()
    if is_one_hot and (array.sum(axis=1) == 1).all():
        return array.argmax(axis=1)
    return _one_column(array)


def _label_text(value: Any) -> str:
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)
