"""The caller's X as features, and points as X's own type again."""

import math
import re
import sys
from dataclasses import dataclass
from datetime import UTC, date, timedelta
from decimal import Decimal
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlfigs import limits
from mlfigs.api.arrays import as_array, as_numbers, is_gap, is_torch
from mlfigs.arrays import Floats, Ints
from mlfigs.errors import InputError, listed
from mlfigs.inputs.dates import day_text
from mlfigs.inputs.features import Feature
from mlfigs.inputs.labels import natural_order
from mlfigs.inputs.observations import read_feature
from mlfigs.inputs.table import Table

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d($|[ T]\d)")


@dataclass(frozen=True)
class _Column:
    feature: Feature
    values: Floats  # Of X's rows, and then of any test's
    levels: list[Any]  # Each category as the caller has it; of dates, the earliest and its day
    dtype: np.dtype[Any]

    def cells(self, inputs: Floats, is_exact: bool) -> NDArray[Any]:
        """The caller's own values for this feature's (n, inputs)."""
        first, is_missing = inputs[:, 0], np.isnan(inputs[:, 0])
        if self.feature.categories:
            chosen = first > 0.5 if len(self.levels) == 2 else inputs.argmax(axis=1)
            return np.array([*self.levels, None], object)[np.where(is_missing, -1, chosen)]
        if self.feature.first_day is not None:
            days, at = np.unique(first + self.feature.first_day, return_inverse=True)
            return np.array([self._date(day) for day in days.tolist()], object)[at]
        if self.dtype.kind == "f":
            return first.astype(self.dtype)
        if not (is_exact and self.dtype.kind in "iu"):
            return first.copy()
        ends = np.iinfo(self.dtype)
        return np.clip(np.rint(first), ends.min, ends.max).astype(self.dtype)

    def _date(self, day: float) -> Any:
        if math.isnan(day):
            return None
        earliest, its_day = self.levels
        if isinstance(earliest, str):
            return day_text(day if len(earliest) > len("2024-01-01") else math.floor(day + 1e-9))
        is_zoned = getattr(earliest, "tzinfo", None) is not None
        start = earliest.astimezone(UTC) if is_zoned else earliest
        return start + timedelta(seconds=round((day - its_day) * 86_400))


class Columns:
    """The features of X, and of any test's X, read as a config's table is."""

    def __init__(self, X: Any, *tests: Any) -> None:
        self._like = X
        self._keys = list(X.columns) if hasattr(X, "columns") else None
        self._array = None if self._keys is not None else as_array(X, "X")
        parts = [self._split(X, "X"), *(self._split(one, "test's X") for one in tests)]
        if (count := len(parts[-1])) != len(parts[0]):
            raise InputError(f"test's X has {count} columns, but X has {len(parts[0])}")
        self.sizes = [len(part[0]) for part in parts]
        names = self._keys or ([getattr(X, "name", None)] if count == 1 else [])
        self.are_named = bool(names) and all(isinstance(name, str) and name for name in names)
        if not self.are_named:
            numbers = [str(at + 1).translate(_SUBSCRIPTS) for at in range(count)]
            names = [f"x{number}" for number in numbers] if count > 1 else ["x"]
        self._columns = [_read(str(name), own) for name, *own in zip(names, *parts, strict=True)]
        self.features = [column.feature for column in self._columns]
        self.points = np.column_stack([column.values for column in self._columns])

    @property
    def has_integers(self) -> bool:
        return any(one.dtype.kind in "iu" and not one.levels for one in self._columns)

    def presented(self, rows: Floats, is_exact: bool = False) -> Any:
        """Convert (n, inputs) to X's own type. Integer columns are rounded only if exact."""
        cells, start = [], 0
        for column in self._columns:
            end = start + len(column.feature.input_names)
            cells.append(column.cells(rows[:, start:end], is_exact))
            start = end
        if self._keys is not None:
            series = map(partial(self._series, is_exact), self._keys, self._columns, cells)
            return type(self._like)(dict(zip(self._keys, series, strict=True)))
        assert self._array is not None
        array = np.column_stack(cells)
        return self._as_given(array.astype(self._array.dtype) if array.dtype == object else array)

    def own_rows(self, rows: Ints) -> Any:
        """A copy of some rows of X, untouched by our reading of it."""
        if self._array is not None:
            return self._as_given(self._array.reshape(len(self._array), -1)[rows])
        return self._like.iloc[rows] if hasattr(self._like, "iloc") else self._like[rows.tolist()]

    def for_function(self, table: Any) -> Any:
        """A function gets one column flat, if X was."""
        return table[:, 0] if self._array is not None and self._array.ndim == 1 else table

    def _as_given(self, array: NDArray[Any]) -> Any:
        if not is_torch(self._like, "Tensor"):
            return array
        torch, like = sys.modules["torch"], self._like
        is_widened = array.dtype.kind == "f" and not like.is_floating_point()
        dtype = torch.get_default_dtype() if is_widened else like.dtype
        return torch.as_tensor(array, dtype=dtype, device=like.device)

    def _series(self, is_exact: bool, key: Any, column: _Column, cells: NDArray[Any]) -> Any:
        if not (column.levels or is_exact):
            return cells
        like = self._like[key]
        return type(like)(cells.tolist(), dtype=like.dtype)

    def _split(self, X: Any, name: str) -> list[Any]:
        if self._keys is not None and hasattr(X, "columns"):
            if len(set(self._keys)) < len(self._keys) or set(X.columns) != set(self._keys):
                raise InputError(
                    f"{name} needs the columns {listed(map(str, self._keys))}, once each"
                )
            table = [X[key] for key in self._keys]
        else:
            array = as_array(X, name)
            if array.ndim not in (1, 2):
                raise InputError(f"{name} must be (points, features), not of shape {array.shape}")
            table = list(np.atleast_2d(array.T))
        if not table or not len(table[0]):
            raise InputError(f"{name} is empty")
        limits.enforce("POINTS", len(table[0]))
        return table


def _read(name: str, parts: list[Any]) -> _Column:
    """Read one column, from its part in X and any in the test's X."""
    arrays, order = [as_array(part, "X") for part in parts], _declared_order(parts[0])
    dtype, where = arrays[0].dtype, f"X, column {name}"
    if order is None and dtype.kind not in "bMOUT":
        values = np.concatenate([as_numbers(array, where) for array in arrays])
        return _Column(Feature(name), values, [], dtype)
    cells = [None if is_gap(cell) else cell for part in parts for cell in _as_list(part)]
    distinct = [cell for cell in dict.fromkeys(cells) if cell is not None]
    if order is None and all(
        isinstance(one, int | float | Decimal | np.number) and not isinstance(one, bool)
        for one in distinct
    ):
        return _Column(
            Feature(name), as_numbers(np.array(cells, object), where), [], np.dtype(float)
        )
    texts = {cell: str(cell) for cell in distinct} | {None: ""}
    table = Table("X", ",", range(len(cells)), {name: [texts[cell] for cell in cells]})
    is_dates = order is None and all(
        isinstance(cell, date) or _ISO_DATE.match(texts[cell]) for cell in distinct
    )
    if is_dates:
        feature, days = read_feature(table, name, "date")
        return _Column(feature, days, [cells[int(np.nanargmin(days))], np.nanmin(days)], dtype)
    levels = sorted(distinct, key=order.index if order else lambda cell: natural_order(str(cell)))
    feature, indices = read_feature(table, name, "text", order=[texts[one] for one in levels])
    return _Column(feature, indices, levels, dtype)


def _as_list(column: Any) -> list[Any]:
    if isinstance(column, np.ndarray):
        return column.astype("datetime64[us]" if column.dtype.kind == "M" else object).tolist()
    return column.to_list()


def _declared_order(column: Any) -> list[Any] | None:
    """The categories of a categorical column; empty if their order is none of the caller's."""
    dtype = column.dtype
    if type(dtype).__name__ not in ("CategoricalDtype", "Categorical", "Enum"):
        return None
    order = dtype.categories.to_list() if type(dtype).__name__ != "Categorical" else []
    is_default = not getattr(dtype, "ordered", True) and order == sorted(order, key=str)
    return [] if is_default else order
