"""The caller's y: labels, or numbers to predict."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlfigs.api.arrays import as_array, as_numbers, is_gap
from mlfigs.arrays import Floats, Ints, Mask
from mlfigs.errors import InputError, listed, shortened
from mlfigs.inputs.numbers import cell_number


@dataclass(frozen=True)
class Labels:
    """y's classes, sorted, or in the order of a categorical y."""

    values: NDArray[Any]
    names: list[str]

    @classmethod
    def of(cls, ys: Sequence[Any], known: Any = ()) -> "Labels":
        """Find y's classes. A model's `known` classes count too, if y's are all among them."""
        columns = [column[_is_present(column)] for column in map(_label_column, ys)]
        try:
            values = np.unique(np.concatenate(columns))
        except TypeError:
            raise InputError("y mixes text with numbers") from None
        if isinstance(known, np.ndarray) and set(values.tolist()) < set(known.ravel().tolist()):
            values = np.unique(known)
        if not len(values):
            raise InputError("every value of y is missing")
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
        return cls(values, [label_text(value) for value in values.tolist()])

    @property
    def are_signs(self) -> bool:
        return self.names == ["-1", "1"]

    def require_one_order(self) -> None:
        """Refuse unsorted categories, for a model that tells classes only by their positions."""
        if (self.values != np.sort(self.values)).any():
            raise InputError(
                f"y's categories ({listed(self.names)}) are not sorted, so the outputs could "
                "follow either order; pass y.cat.codes if it learnt those, or else list(y)"
            )

    def of_points(self, y: Any) -> Floats:
        """Each row's class, or NaN where its label is missing."""
        column = _label_column(y)
        found, is_present = np.full(len(column), np.nan), _is_present(column)
        found[is_present] = self.indices(column[is_present])
        return found

    def indices(self, answers: NDArray[Any]) -> Ints:
        """A model's answers as classes."""
        distinct, inverse = np.unique(answers, return_inverse=True)
        found = [self._index(answer) for answer in distinct.tolist()]
        if None in found:
            raise InputError(
                f"the model answers {shortened(str(distinct[found.index(None)]))}, but y's labels "
                f"are {listed(self.names)}; have it return those, or a score for each class"
            )
        return np.array(found, dtype=np.intp)[inverse]

    def knows(self, answers: NDArray[Any]) -> bool:
        return bool((answers % 1 == 0).all()) and all(
            self._index(answer) is not None for answer in np.unique(answers).tolist()
        )

    def _index(self, answer: Any) -> int | None:
        text = label_text(answer)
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
    return as_numbers(_one_column(as_array(y, "y")), "y")


def target_name(y: Any) -> str:
    name = next(iter(getattr(y, "columns", [getattr(y, "name", None)])))
    return name if isinstance(name, str) and name else "y"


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


def _is_present(column: NDArray[Any]) -> Mask:
    if column.dtype == object:
        return np.array([not is_gap(value) for value in column])
    return column == column


def label_text(value: Any) -> str:
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)
