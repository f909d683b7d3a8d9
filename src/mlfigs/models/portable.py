"""Arithmetic that gives the same bits on every CPU.

Descent at a high rate is chaotic: a difference in the last bit grows into another figure.
BLAS kernels and `np.exp` both vary in that bit, while +, −, × and ÷ do not.
"""

import numpy as np

from mlfigs.arrays import Floats

_INVERSE_LN2 = 1.4426950408889634
# ln 2 in two parts, the first short enough that its small multiples are exact.
_LN2_HIGH = 0.693145751953125
_LN2_LOW = 1.4286068203094173e-06


def exp(x: Floats) -> Floats:
    """e^x to within two ulps, as 2^k times a [6/6] Padé approximant. Saturates beyond ±200."""
    rest = np.minimum(np.maximum(x, -200.0), 200.0)
    twos = np.rint(rest * _INVERSE_LN2)
    rest -= twos * _LN2_HIGH
    rest -= twos * _LN2_LOW
    square = rest * rest
    even = ((square + 840.0) * square + 75600.0) * square + 665280.0
    odd = ((square * 42.0 + 10080.0) * square + 332640.0) * rest
    return np.ldexp((even + odd) / (even - odd), twos.astype(np.int32))


def tanh(x: Floats) -> Floats:
    return 1.0 - 2.0 / (exp(2.0 * x) + 1.0)


def matmul(left: Floats, right: Floats) -> Floats:
    return np.add.reduce(left[:, :, None] * right[None], axis=1)


def row_products(left: Floats, right: Floats) -> Floats:
    """left @ right.T"""
    return np.add.reduce(left[:, None] * right[None], axis=2)


def decorrelated(moments: Floats, tolerance: float = 0.0) -> tuple[Floats, Floats]:
    """Gram-Schmidt: `rows` and `variances` with rows · moments · rowsᵀ = diag(variances).

    A variance below that share of the variable's own is given as 0.
    """
    rest, rows = moments.copy(), np.eye(len(moments))
    variances = np.zeros(len(moments))
    for at in range(len(moments)):
        if rest[at, at] > tolerance * moments[at, at]:
            variances[at] = rest[at, at]
            slopes = rest[at + 1 :, at, None] / rest[at, at]
            rest[at + 1 :] -= slopes * rest[at]
            rows[at + 1 :] -= slopes * rows[at]
    return rows, variances


def inverse_root(moments: Floats) -> Floats:
    """R with R · moments · Rᵀ = I, so that Rᵀ · R is the inverse."""
    rows, variances = decorrelated(moments)
    return rows[variances > 0] / np.sqrt(variances[variances > 0, None])
