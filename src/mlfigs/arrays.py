"""Array types, and the rounding that keeps stored numbers the same on every CPU."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Mask = NDArray[np.bool_]
Bytes = NDArray[np.uint8]

DIGITS = ".10g"


def rounded(values: Floats) -> Floats:
    """To ten significant digits, below which `sin`, `log` and the like differ between CPUs."""
    digits = [float(format(value, DIGITS)) for value in values.ravel().tolist()]
    return np.array(digits).reshape(values.shape) + 0.0  # Adding 0 turns −0 into 0.


def reported(values: Any) -> Any:
    """A number or an array as it goes into metrics.json."""
    return rounded(np.asarray(values, dtype=np.float64)).tolist()
