"""How good a verdict is, on the held-out points where there are any."""

from dataclasses import dataclass

import numpy as np

from mlfigs.arrays import Floats, Ints, Mask
from mlfigs.data.dataset import Dataset
from mlfigs.models.progression import Verdict


def judged_points(dataset: Dataset) -> Mask:
    return dataset.held_out if dataset.held_out.any() else ~dataset.held_out


def confusion(dataset: Dataset, verdict: Verdict) -> Ints:
    """Rows are true classes. A point with no answer is in no column."""
    chosen, classes = judged_points(dataset) & (verdict.predicted >= 0), len(dataset.classes)
    pairs = dataset.labels[chosen] * classes + verdict.predicted[chosen]
    return np.bincount(pairs, minlength=classes**2).reshape(classes, classes)


@dataclass(frozen=True)
class Ranking:
    """One class against the rest, as the threshold falls past each distinct score."""

    hits: Ints
    false_alarms: Ints

    @property
    def roc(self) -> Floats:
        """(2, n): the false and the true positive rate."""
        return np.array([np.r_[0, one] / one[-1] for one in (self.false_alarms, self.hits)])

    @property
    def precision_recall(self) -> Floats:
        """(2, n): recall and precision."""
        precision = self.hits / (self.hits + self.false_alarms)
        return np.array([np.r_[0, self.hits / self.hits[-1]], np.r_[precision[0], precision]])

    @property
    def auc(self) -> float:
        return float(np.trapezoid(*self.roc[::-1]))

    @property
    def average_precision(self) -> float:
        recall, precision = self.precision_recall
        return float((np.diff(recall) * precision[1:]).sum())


def rankings(dataset: Dataset, verdict: Verdict) -> dict[int, Ranking]:
    """By class: the positive one of two, or else each that is among the points judged."""
    chosen, classes = judged_points(dataset), len(dataset.classes)
    found = {}
    for label in range(classes) if dataset.positive is None else [dataset.positive]:
        is_own = dataset.labels[chosen] == label
        if verdict.scores is not None and is_own.any() and not is_own.all():
            _, ranks = np.unique(-verdict.scores[label, chosen], return_inverse=True)
            counts = (
                np.bincount(ranks[one], minlength=ranks.max() + 1) for one in (is_own, ~is_own)
            )
            found[label] = Ranking(*(one.cumsum() for one in counts))
    return found
