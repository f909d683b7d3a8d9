"""Holding rows out, with the copies of a row always on one side."""

import numpy as np
from numpy.random import RandomState

from mlfigs.arrays import Floats, Ints, Mask

_FEWEST_DISTINCT = 10


def originals(features: Floats, targets: Floats | Ints) -> Ints:
    """For each row, the index of the first row that it is a copy of, or else its own.

    Where a few coarse values make up the rows, equal rows are separate observations.
    """
    own = np.arange(len(targets))
    cells = np.zeros(len(targets), dtype=np.intp)
    for column in features.T:
        cells = _refined(cells, column)
        if cells.max() + 1 == len(own):
            return own
    _, firsts, rows = np.unique(_refined(cells, targets), return_index=True, return_inverse=True)
    is_fine_grained = max(cells.max() + 1, len(np.unique(targets))) >= 0.9 * len(firsts)
    return firsts[rows] if is_fine_grained and len(firsts) >= _FEWEST_DISTINCT else own


def split(originals: Ints, wanted: int, stream: np.random.RandomState) -> tuple[Ints, Ints]:
    """Positions, shuffled: about `wanted` to test on, but never all, and the rest to train on."""
    _, groups, sizes = np.unique(originals, return_inverse=True, return_counts=True)
    order = stream.permutation(len(sizes))
    # A row with far more copies than the others would be most of the test, so it is trained on.
    is_large = sizes > max(wanted / 4, 2 * np.quantile(sizes, 0.5, method="lower"))
    order = order[np.argsort(is_large[order], kind="stable")]
    taken = int(np.searchsorted(sizes[order].cumsum(), wanted)) + 1
    taken = min(taken, len(sizes) - max(int(is_large.sum()), 1))
    shuffled = np.argsort(np.argsort(order)[groups], kind="stable")
    test, training = np.split(shuffled, [sizes[order[:taken]].sum()])
    return test, training


def _refined(groups: Ints, values: Floats | Ints) -> Ints:
    """Groups, numbered from 0, split further by a column's values."""
    levels = np.unique(values, return_inverse=True)[1]
    return np.unique(groups * (levels.max() + 1) + levels, return_inverse=True)[1]


def hold_out(labels: Ints, originals: Ints, fraction: float, stream: RandomState) -> Mask:
    """That share of each class, but at least one point, and never all of them."""
    held_out = np.zeros(len(labels), dtype=bool)
    if fraction:
        for label in np.unique(labels):
            rows = np.flatnonzero(labels == label)
            test, _ = split(originals[rows], max(round(fraction * len(rows)), 1), stream)
            held_out[rows[test]] = True
    return held_out
