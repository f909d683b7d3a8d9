"""Holding rows out, with the copies of a row always on one side."""

import numpy as np
from numpy.random import RandomState

from mlfigs.arrays import Floats, Ints, Mask
from mlfigs.data.dataset import Dataset
from mlfigs.errors import InputError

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
    """Choose that share of each class to hold out: at least one point, and never all."""
    held_out = np.zeros(len(labels), dtype=bool)
    if fraction:
        for label in np.unique(labels):
            rows = np.flatnonzero(labels == label)
            test, _ = split(originals[rows], max(round(fraction * len(rows)), 1), stream)
            held_out[rows[test]] = True
    return held_out


def folds_of(data: Dataset, folds: int, seed: int) -> Ints:
    """Each row's fold, as scikit-learn's shuffled splitters give them. Copies share a fold."""
    from sklearn.model_selection import KFold, StratifiedKFold

    distinct, rows = np.unique(originals(data.points, data.targets), return_inverse=True)
    own = data.targets[distinct] if data.classes else None
    if (most := len(distinct) if own is None else np.bincount(own)[np.unique(own)].min()) < folds:
        whose = "there are" if own is None else "the smallest class has"
        raise InputError(f"{whose} only {most} training points to split", "sweep", "folds")
    splitter = (KFold if own is None else StratifiedKFold)(folds, shuffle=True, random_state=seed)
    found = np.empty(len(distinct), dtype=np.intp)
    for fold, (_, judged) in enumerate(splitter.split(distinct, own)):
        found[judged] = fold
    return found[rows]
