"""The caller's X."""

import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlfigs import limits
from mlfigs.api.arrays import as_array, as_numbers, is_torch
from mlfigs.arrays import Floats
from mlfigs.errors import InputError, listed
from mlfigs.inputs.features import Feature
from mlfigs.inputs.order import natural_order

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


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
            numbers.append(as_numbers(column, f"{name}, column {feature.name}", allows_gaps))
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
            table = [as_numbers(one, name, allows_gaps=True) for one in np.atleast_2d(array.T)]
            table = (
                [one.astype(array.dtype) for one in table] if array.dtype == np.float32 else table
            )
        if not table or not len(table[0]):
            raise InputError(f"{name} is empty")
        limits.enforce("POINTS", len(table[0]))
        return table


def _levels(column: NDArray[Any]) -> list[str]:
    """The categories of a column of text; none for numbers."""
    if column.dtype.kind not in "OUT":
        return []
    levels = sorted({one for one in column.tolist() if isinstance(one, str)}, key=natural_order)
    limits.enforce("CATEGORIES", len(levels), "X")
    return levels
