"""Arithmetic that gives the same bits on every CPU.

Descent at a high rate is chaotic: a difference in the last bit grows into another figure.
BLAS kernels and `np.exp` both vary in that bit, while +, −, × and ÷ do not.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from mlfigs.arrays import Floats

_COARSE_BITS = 20
_FEW_INPUTS = 4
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


def _coarse(values: Floats) -> Floats:
    """Round to 20 bits of the largest, so that sums of 8,192 products are exact in any order."""
    largest = max(float(values.max()), -float(values.min()))
    shift = 1.5 * math.ldexp(1.0, min(math.frexp(largest)[1], 900) + 52 - _COARSE_BITS)
    shifted = np.add(values, shift, dtype=np.float64)
    shifted -= shift
    return shifted


def _quick_matmul(left: Floats, right: Floats) -> Floats:
    if len(right) > _FEW_INPUTS:
        return _coarse(left) @ _coarse(right)
    product = left[:, :1] * right[0]  # The data's own features may differ too much in size.
    for weights, row in zip(left.T[1:], right[1:], strict=True):
        product += weights[:, None] * row
    return product


def _quick_row_products(left: Floats, right: Floats) -> Floats:
    if len(right) > _FEW_INPUTS:
        return _coarse(left) @ _coarse(right).T
    return _coarse(left) @ np.transpose([_coarse(row) for row in right])


def _quick_tanh(x: Floats) -> Floats:
    """A [9/8] Padé approximant in single precision, within 1e-5."""
    x = np.clip(x.astype(np.float32), -6.29, 6.29)
    square = x * x
    odd, even = square + 990, square * 45
    even += 13_860
    for above, below in ((135_135, 945_945), (4_729_725, 16_216_200), (34_459_425, 34_459_425)):
        odd *= square
        odd += above
        even *= square
        even += below
    odd *= x
    odd /= even
    return odd


class Arithmetic(NamedTuple):
    matmul: Callable[[Floats, Floats], Floats]
    row_products: Callable[[Floats, Floats], Floats]
    tanh: Callable[[Floats], Floats]


EXACT = Arithmetic(matmul, row_products, tanh)
# At the speed of BLAS and still the same everywhere, but right to only five or six digits.
QUICK = Arithmetic(_quick_matmul, _quick_row_products, _quick_tanh)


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
