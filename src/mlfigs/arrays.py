"""Array types, and the rounding that keeps stored numbers the same on every CPU."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Mask = NDArray[np.bool_]
Bytes = NDArray[np.uint8]

# Below this many significant digits, `sin`, `log` and the like differ between CPUs.
DIGITS = 10


def rounded(values: Floats, digits: int = DIGITS) -> Floats:
    kept = [float(f"{value:.{digits}g}") for value in values.ravel().tolist()]
    return np.array(kept).reshape(values.shape) + 0.0  # Adding 0 turns −0 into 0.


def reported(values: Any, digits: int = DIGITS) -> Any:
    """A number or an array, rounded and as plain Python values for metrics.json."""
    return rounded(np.asarray(values, dtype=np.float64), digits).tolist()


def digits_for(points: Floats) -> int:
    """How many significant digits to keep: more where all points share a large offset."""
    spans = np.ptp(points, axis=0)
    offset = (np.abs(points).max(axis=0)[spans > 0] / spans[spans > 0]).max(initial=1.0)
    return DIGITS if offset < 1000 else min(DIGITS + int(np.log10(offset)), 17)


def grid_points(x: Floats, y: Floats) -> Floats:
    """Every (x, y) of a grid, row by row, as a (2, n) array."""
    return np.array(np.meshgrid(x, y)).reshape(2, -1)


def positions_in(known: NDArray[Any], values: NDArray[Any]) -> Ints:
    """Each value's position among the known ones, or −1."""
    order = np.argsort(known)
    nearest = order[np.minimum(np.searchsorted(known, values, sorter=order), len(known) - 1)]
    return np.where(known[nearest] == values, nearest, -1)
