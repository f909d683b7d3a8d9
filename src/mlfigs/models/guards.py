"""What keeps a scikit-learn fit exact, repeatable and apart from its surroundings."""

import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import numpy as np
from threadpoolctl import ThreadpoolController

from mlfigs import limits
from mlfigs.arrays import Floats
from mlfigs.errors import InputError
from mlfigs.inputs.numbers import cell_number

SCALE_IT = "put StandardScaler before it in a Pipeline, or lower its learning rate"
# A fit whose training error is this many times that of predicting 0 has diverged.
_DIVERGED = 100


def refuse_divergence(name: str, predictions: Floats, train_error: float, targets: Floats) -> None:
    """Wild predictions may be honest overfitting, but not on the fit's own training points."""
    if not (np.abs(predictions) < float(limits.MAGNITUDE) ** 4).all():
        raise InputError(f"{name} diverged: some predictions are not finite; {SCALE_IT}")
    if name != "DummyRegressor" and 0 < _DIVERGED * np.mean(targets**2) < train_error:
        raise InputError(
            f"{name} diverged: its error on its own training set is {train_error:.2g}; {SCALE_IT}"
        )


@contextmanager
def quietly() -> Iterator[Callable[[], bool]]:
    """On one thread, with warnings held back. Gives a test of whether a fit failed to converge."""
    with warnings.catch_warnings(record=True, action="always") as caught, _pools().limit(limits=1):
        yield lambda: any(one.category.__name__ == "ConvergenceWarning" for one in caught)


@contextmanager
def global_stream(state: Any) -> Iterator[None]:
    """NumPy's global stream at a state of ours, and afterwards as it was."""
    before = np.random.get_state()
    np.random.set_state(state)
    try:
        yield
    finally:
        np.random.set_state(before)


def origin_of(values: Floats) -> float:
    """The lowest value, if an offset would cost a model the digits that tell values apart."""
    values = values[~np.isnan(values)]
    if not len(values) or not 0 < 10 * np.ptp(values) < np.abs(values).min():
        return 0.0
    is_lost = len(np.unique(values.astype(np.float32))) < len(np.unique(values))
    return float(values.min()) if is_lost or np.abs(values).min() > 1e4 * np.ptp(values) else 0.0


def tree_factors(features: Floats) -> Floats:
    """Trees never split a gap below 1e-7, and a power of two changes nothing else for them."""
    spans = np.ptp(features, axis=0)
    return np.where(spans < 1e-2, np.ldexp(1.0, -np.frexp(spans)[1]), 1.0)


def sorted_labels(labels: Iterable[str]) -> list[str]:
    """As scikit-learn would order them, which decides ties and lists such as `priors`."""
    numbers = {label: cell_number(label, ".") for label in labels}
    if None in numbers.values():
        return sorted(numbers)
    return sorted(numbers, key=lambda label: (numbers[label], label))


def reason_of(error: Exception) -> str:
    return " ".join(str(error).split())[:400] or type(error).__name__


@cache
def _pools() -> ThreadpoolController:
    """Found once, which is slow, and after scikit-learn has loaded them."""
    return ThreadpoolController()
