"""What keeps a scikit-learn fit exact, repeatable and apart from its surroundings."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any, TypeVar

import numpy as np
from threadpoolctl import ThreadpoolController

from mlfigs import limits
from mlfigs.arrays import Floats
from mlfigs.errors import InputError
from mlfigs.models.estimators import last_step_of, transformed

SCALE_IT = "put StandardScaler before it in a Pipeline, or lower its learning rate"
# A fit whose training error is this many times that of predicting 0 has diverged.
_DIVERGED = 100


Extra = TypeVar("Extra")


def optional(find: Callable[..., Extra], *arguments: Any) -> Extra | None:
    """Call a function that looks inside a model, or give None: it must not cost the picture."""
    try:
        return find(*arguments)
    except Exception:  # Models wrap and replace scikit-learn's attributes in all kinds of ways.
        return None


def refuse_divergence(name: str, predictions: Floats, train_error: float, targets: Floats) -> None:
    """Wild predictions may be honest overfitting, but not on the fit's own training points."""
    if np.isnan(train_error) or (np.abs(predictions) >= float(limits.MAGNITUDE) ** 4).any():
        raise InputError(f"{name} diverged: some predictions are not finite; {SCALE_IT}")
    if name != "DummyRegressor" and 0 < _DIVERGED * np.mean(targets**2) < train_error:
        raise InputError(
            f"{name} diverged: its error on its own training set is {train_error:.2g}; {SCALE_IT}"
        )


@contextmanager
def quietly() -> Iterator[Callable[[], bool]]:
    """Run on one thread with warnings held back, and give a test for failure to converge."""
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


def has_lost_rank(estimator: Any, rows: Floats) -> bool:
    """Whether least squares dropped a direction of these training rows for being too small."""
    final = last_step_of(estimator)
    if type(final).__name__ != "LinearRegression" or not hasattr(final, "rank_"):
        return False
    if final.rank_ == len(final.singular_):
        return False
    design = np.asarray(transformed(estimator, rows), dtype=np.float64)
    if final.fit_intercept:
        design = design[:, np.ptp(design, axis=0) > 0]
    sizes = np.linalg.norm(design, axis=0)
    # Columns of one size, so that only those which truly repeat others count for nothing.
    design = design[:, sizes > 0] / sizes[sizes > 0]
    if final.fit_intercept:
        design = np.column_stack([design, np.full(len(design), len(design) ** -0.5)])
    return bool(design.size and np.linalg.matrix_rank(design) - final.fit_intercept > final.rank_)


def reason_of(error: Exception) -> str:
    return " ".join(str(error).split())[:400] or type(error).__name__


@cache
def _pools() -> ThreadpoolController:
    """Found once, which is slow, and after scikit-learn has loaded them."""
    return ThreadpoolController()
