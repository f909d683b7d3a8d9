"""How good a classifier's predictions are, on the held-out points where there are any."""

from dataclasses import dataclass

import numpy as np

from mlfigs.arrays import Floats, Ints, Mask
from mlfigs.data.dataset import Dataset
from mlfigs.models.scores import Predictions


def judged_points(dataset: Dataset) -> Mask:
    return dataset.held_out if dataset.held_out.any() else ~dataset.held_out


def confusion(dataset: Dataset, predictions: Predictions) -> Ints:
    """The confusion matrix, with a row for each true class. Unanswered points are left out."""
    chosen, classes = judged_points(dataset) & (predictions.predicted >= 0), len(dataset.classes)
    pairs = dataset.targets[chosen] * classes + predictions.predicted[chosen]
    return np.bincount(pairs, minlength=classes**2).reshape(classes, classes)


@dataclass(frozen=True)
class Ranking:
    """Hits and false alarms of one class against the rest, at each distinct threshold."""

    hits: Ints
    false_alarms: Ints

    @property
    def roc(self) -> Floats:
        """The false and the true positive rate, as (2, n)."""
        return np.array([np.r_[0, one] / one[-1] for one in (self.false_alarms, self.hits)])

    @property
    def precision_recall(self) -> Floats:
        """Recall and precision, as (2, n)."""
        precision = self.hits / (self.hits + self.false_alarms)
        return np.array([np.r_[0, self.hits / self.hits[-1]], np.r_[precision[0], precision]])

    @property
    def auc(self) -> float:
        return float(np.trapezoid(*self.roc[::-1]))

    @property
    def average_precision(self) -> float:
        recall, precision = self.precision_recall
        return float((np.diff(recall) * precision[1:]).sum())


def rankings(dataset: Dataset, predictions: Predictions) -> dict[int, Ranking]:
    """The ranking of the positive class, or of more than two, of each among the points judged."""
    chosen, classes = judged_points(dataset), len(dataset.classes)
    found = {}
    for label in range(classes) if dataset.positive is None else [dataset.positive]:
        is_own = dataset.targets[chosen] == label
        if predictions.scores is not None and is_own.any() and not is_own.all():
            _, ranks = np.unique(-predictions.scores[label, chosen], return_inverse=True)
            counts = (
                np.bincount(ranks[one], minlength=ranks.max() + 1) for one in (is_own, ~is_own)
            )
            found[label] = Ranking(*(one.cumsum() for one in counts))
    return found
