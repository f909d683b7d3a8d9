"""Known functions, and noisy points along them."""

from collections.abc import Callable

import numpy as np
from numpy.random import RandomState

from mlfigs.arrays import Floats, rounded
from mlfigs.settings.functions import Function

TRUTHS: dict[str, Callable[[Floats], Floats]] = {
    "two_bumps": lambda x: np.exp(-(x**2)) + 1.5 * np.exp(-((x - 2) ** 2)),
    "sine": np.sin,
    "step": lambda x: (x >= 0).astype(np.float64),
}


def true_values(function: Function, x: Floats, noise: float) -> Floats:
    if function.coefficients:  # Only + and ×, so the same on every CPU, however small
        return np.asarray(np.polyval(function.coefficients[::-1], x), np.float64)
    return on_grid(TRUTHS[function.kind](x), function, noise)


def uniform_x(function: Function, count: int, stream: RandomState) -> Floats:
    low, high = function.x_range
    return np.sort(stream.rand(count) * (high - low) + low)


def on_grid(values: Floats, function: Function, noise: float) -> Floats:
    """Without the last digits, which differ between CPUs and could tip a tree's split."""
    if function.coefficients:
        return rounded(values, 12)
    return np.round(values, 10 - len(str(int(noise))))
