"""Whether a model's outputs are labels, probabilities or logits."""

from typing import Any, Literal, get_args

import numpy as np
from numpy.typing import NDArray

from mlfigs.api.targets import Labels
from mlfigs.arrays import Floats, Ints
from mlfigs.errors import InputError, suggestion
from mlfigs.models.scores import winners

Reading = Literal["labels", "probabilities", "logits"]
_OR_LABELS = "for other scores, return labels, as in `scores > 0.5`"
_SLACK = 1e-3  # In a sum of probabilities, for half precision


class Readings:
    """Judged over all that a model has returned, as early logits can look like probabilities."""

    def __init__(self, labels: Labels, given: Reading | None) -> None:
        if given not in (None, *get_args(Reading)):
            raise InputError(suggestion(str(given), get_args(Reading)), "outputs")
        self._labels, self.is_given = labels, given is not None
        self.possible: list[Reading] = [given] if given else list(get_args(Reading))
        self._low, self._high, self._is_single = np.inf, -np.inf, True
        self._suits_a_half = False

    def narrow(self, values: NDArray[Any], truth: Ints) -> None:
        """The last of the values are for points of these classes."""
        fitting = self._fitting(values)
        if "labels" not in fitting:
            self._labels.require_one_order()
        if not (possible := [reading for reading in self.possible if reading in fitting]):
            source = "as outputs= says" if self.is_given else "as it did earlier"
            raise InputError(
                f"the model does not return {self.possible[0]}, {source}; {_OR_LABELS}"
            )
        self.possible, self._is_single = possible, values.ndim == 1
        if values.dtype.kind == "f":
            self._low, self._high = min(self._low, values.min()), max(self._high, values.max())
            # As least squares on 0 and 1 would: logits that small seldom stay so far off centre.
            own = values[-len(truth) :]
            self._suits_a_half = bool(
                values.ndim == 1
                and np.abs(own - 0.5).max() < 1.5
                and np.mean((own > 0.5) == truth) > np.mean((own > 0) == truth) + 0.15
            )

    def has_probabilities(self, reading: Reading) -> bool:
        """Scores for labels of ±1 are mostly margins, which say nothing of chances."""
        is_margin = reading == "logits" and self._labels.are_signs and not self.is_given
        return reading != "labels" and not is_margin

    def decided(self) -> Reading:
        likeliest = self.possible[0]
        if self.is_given or likeliest == "labels":
            return likeliest
        if self._is_single:  # Believed only if it tells the classes apart somewhere
            middle = 0.5 if likeliest == "probabilities" else 0.0
            is_clear = self._low < middle < self._high and not (middle == 0 and self._suits_a_half)
        else:
            is_clear = len(self.possible) == 1
        if not is_clear:
            raise InputError(
                f"the model returns values from {self._low:.3g} to {self._high:.3g}, which could "
                'be read in more than one way; say which with outputs="labels", '
                f'"probabilities" or "logits", or {_OR_LABELS}'
            )
        return likeliest

    def answers(self, values: NDArray[Any], reading: Reading) -> Ints:
        if reading == "labels":
            return self._labels.indices(values)
        return winners(logits(values, reading)).astype(np.intp)

    def _fitting(self, values: NDArray[Any]) -> list[Reading]:
        classes = len(self._labels.names)
        if values.ndim == 2 and values.shape[1] != classes:
            raise InputError(
                f"the model returns {values.shape[1]} columns, but y has {classes} classes"
            )
        if values.ndim == 1 and (values.dtype.kind != "f" or classes > 2):
            self._labels.indices(values)  # Names any that is no label.
            return ["labels"]
        fitting: list[Reading] = (
            ["labels"] if values.ndim == 1 and self._labels.knows(values) else []
        )
        if values.min() >= 0 and values.max() <= 1 + _SLACK:
            fitting.append("probabilities")
            is_sure = (
                values.ndim == 2 and (np.abs(values @ np.ones(classes) - 1) < 10 * _SLACK).all()
            )
            if is_sure and not self.is_given:
                return fitting
        return [*fitting, "logits"]


def logits(values: NDArray[Any], reading: Reading) -> Floats:
    """A model's outputs as logits, (classes, n)."""
    rows = np.ascontiguousarray(values.T, np.float64)
    if reading == "logits":
        return rows if rows.ndim == 2 else np.array([np.zeros(len(rows)), rows])
    return np.log(np.maximum(rows if rows.ndim == 2 else [1 - rows, rows], 1e-300))
