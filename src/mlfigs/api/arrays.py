"""Arrays, lists, data frames and tensors, as NumPy arrays."""

import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlfigs import limits
from mlfigs.arrays import Floats
from mlfigs.errors import InputError, shortened


def is_torch(value: object, kind: str) -> bool:
    """Whether a value is of a torch class. A caller who uses torch has imported it."""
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


def is_gap(value: Any) -> bool:
    """Whether a cell is missing: None, NaN, or pandas' NA or NaT."""
    return value is None or type(value).__name__ == "NAType" or bool(value != value)


def as_numbers(column: NDArray[Any], name: str) -> Floats:
    """A column as floats, with NaN for a missing cell."""
    if column.dtype == object:
        column = np.where([is_gap(value) for value in column], np.nan, column)
    try:
        if column.dtype.kind in "mMc":
            raise TypeError
        numbers = column.astype(np.float64)
    except (TypeError, ValueError):
        raise InputError(
            f"{name} must hold numbers, not values such as {shortened(str(column[0]))}"
        ) from None
    if (is_bad := np.abs(numbers) > limits.MAGNITUDE).any():
        row = int(is_bad.argmax())
        raise InputError(f"{name} holds {numbers[row]:g} in row {row}; drop or fill such rows")
    return numbers
