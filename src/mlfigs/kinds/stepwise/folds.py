"""Cross-validation of each value of a sweep."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from mlfigs.arrays import Floats, Ints, reported
from mlfigs.errors import InputError, Key, under
from mlfigs.kinds.stepwise.requests import Attempt
from mlfigs.outputs import Facts, File, Fitting, Output, Record


@dataclass(frozen=True)
class Validation:
    scores: Floats  # (values, folds)

    def curves(self, score: str) -> dict[str, Floats]:
        return {f"cv_{score}": self.scores.mean(axis=1), f"cv_{score}_std": self.scores.std(axis=1)}


def folds_of(originals: Ints, labels: Ints | None, folds: int, seed: int) -> Ints:
    """Each row's fold, as scikit-learn's shuffled splitters give them. Copies share a fold."""
    from sklearn.model_selection import KFold, StratifiedKFold

    distinct, rows = np.unique(originals, return_inverse=True)
    own = None if labels is None else labels[distinct]
    if (most := len(distinct) if own is None else np.bincount(own)[np.unique(own)].min()) < folds:
        whose = "there are" if own is None else "the smallest class has"
        raise InputError(f"{whose} only {most} training points to split", "sweep", "folds")
    splitter = (KFold if own is None else StratifiedKFold)(folds, shuffle=True, random_state=seed)
    found = np.empty(len(distinct), dtype=np.intp)
    for fold, (_, judged) in enumerate(splitter.split(distinct, own)):
        found[judged] = fold
    return found[rows]


def validated(
    name: str,
    score: Callable[[Attempt, int], float],
    attempts: Sequence[Attempt],
    fold_of: Ints,
    earlier: Mapping[str, Validation],
    origins: dict[str, Key],
    fitting: Fitting,
) -> Iterator[Output]:
    """`score` fits an attempt without one fold, and judges it on that."""
    rows = []
    for attempt in attempts:
        if attempt.id in earlier:
            rows.append(earlier[attempt.id].scores)
        else:
            scores = []
            for fold in range(fold_of.max() + 1):
                if not attempt.training:  # Descent has limits of its own.
                    fitting(origins[attempt.id])
                with under(*origins[attempt.id]):
                    scores.append(score(attempt, fold))
            rows.append(np.array([scores]))
        yield Record(Validation(rows[-1]), attempt.id)
    whole = Validation(np.vstack(rows))
    yield Record(whole)
    yield File("folds.csv", ["fold\n", *(f"{fold}\n" for fold in fold_of.tolist())])
    yield Facts({key: reported(values) for key, values in whole.curves(name).items()})
