"""Trees and their ensembles as sums of rectangles, which no sampling could be sure to find."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlfigs.arrays import Floats, Ints, grid_points
from mlfigs.models.fitted import Classifier
from mlfigs.models.outlines import Window
from mlfigs.models.scores import winners

_KINDS = ("DecisionTree", "ExtraTree", "RandomForest", "Bagging", "AdaBoost", "GradientBoosting")
_TIE = 1e-9  # Sums this close are equal, and the first class wins, as in scikit-learn.


@dataclass(frozen=True)
class _Member:
    tree: Any  # scikit-learn's `Tree` structure
    columns: Ints  # The inputs that it sees
    votes: Floats  # (nodes, classes): what a leaf adds to each class

    def at(self, rows: Floats) -> Floats:
        """The tree's votes for prepared rows, as (classes, n)."""
        return self.votes[
            self.tree.apply(np.ascontiguousarray(rows[:, self.columns], np.float32))
        ].T

    def thresholds(self, column: int) -> Floats:
        splits = self.tree.feature >= 0
        return self.tree.threshold[splits][self.columns[self.tree.feature[splits]] == column]


class TreeSum:
    """A tree, or an ensemble of them, taken member by member."""

    def __init__(self, classifier: Classifier) -> None:
        self._classifier, model = classifier, classifier.estimator
        self._kind = type(model).__name__
        self._stages = [
            self._members(model, at) for at in range(len(getattr(model, "estimators_", [0])))
        ]
        self._start = np.zeros((len(classifier.order), 1))
        if self._kind == "GradientBoostingClassifier":
            row = np.zeros((1, model.n_features_in_))
            total = sum(member.at(row) for stage in self._stages for member in stage)
            scores = np.ravel(model.decision_function(row))
            self._start = (np.r_[0, scores] if len(scores) == 1 else scores)[:, None] - total

    @staticmethod
    def suits(classifier: Classifier) -> bool:
        model = classifier.estimator
        if not type(model).__name__.startswith(_KINDS) or getattr(model, "init", None) is not None:
            return False
        is_boosted = type(model).__name__ == "GradientBoostingClassifier"
        return is_boosted or hasattr(getattr(model, "estimators_", [model])[0], "tree_")

    def cells(
        self, window: Window, ends: Floats, most: int, counts: Sequence[int]
    ) -> Iterator[tuple[Floats, Floats, Floats]]:
        """For each count, the cells' edges, and how far each class but the first leads the first.

        `ends` are the inputs at the window's two corners. Past `most` edges, near ones are merged.
        """
        ends = self._classifier.prepared(ends).T
        members = [member for stage in self._stages for member in stage]
        edges = [_edges([one.thresholds(at) for one in members], ends[at], most) for at in (0, 1)]
        centres = [(one[:-1] + one[1:]) / 2 for one in edges]
        # Only the changes from cell to cell are added up, which a member has few of.
        changes = np.zeros((len(self._start) - 1, len(centres[1]), len(centres[0])))
        changes[:, 0, 0] = (self._start[1:] - self._start[0])[:, 0]
        is_cut = [np.zeros(len(one), dtype=bool) for one in centres]
        for count, stage in enumerate(self._stages, 1):
            for member in stage:
                across, up = (_starts(member.thresholds(at), centres[at]) for at in (0, 1))
                votes = member.at(grid_points(centres[0][across], centres[1][up]).T)
                leads = (votes[1:] - votes[0]).reshape(-1, len(up), len(across))
                leads[:, 1:] -= leads[:, :-1].copy()
                leads[:, :, 1:] -= leads[:, :, :-1].copy()
                changes[:, up[:, None], across] += leads
                is_cut[0][across] = is_cut[1][up] = True
            if count in counts:
                leads = changes.compress(is_cut[1], axis=1).compress(is_cut[0], axis=2)
                x, y = (
                    np.interp(
                        edges[at][np.r_[is_cut[at], True]], ends[at], window[2 * at : 2 * at + 2]
                    )
                    for at in (0, 1)
                )
                yield x, y, leads.cumsum(axis=1, out=leads).cumsum(axis=2, out=leads)

    def answers(self, leads: Floats) -> Ints:
        return self._winners(leads.reshape(len(leads), -1)).reshape(leads.shape[1:])

    def confidence(self, leads: Floats, count: int) -> Floats:
        """The winning class's probability."""
        best, classes, model = (
            np.maximum(leads.max(axis=0), 0),
            len(leads) + 1,
            self._classifier.estimator,
        )
        if self._kind == "AdaBoostClassifier":
            sharpness = classes / (classes - 1) ** 2 / model.estimator_weights_[:count].sum()
        elif self._kind == "GradientBoostingClassifier":
            sharpness = 2 if model.loss == "exponential" else 1
        else:
            return (best + (count - leads.sum(axis=0)) / classes) / count + _TIE
        return 1 / (np.exp(sharpness * (leads - best)).sum(axis=0) + np.exp(-sharpness * best))

    def _winners(self, leads: Floats) -> NDArray[Any]:
        order = self._classifier.order.astype(np.int8)
        if len(leads) == 1:
            return order[(leads[0] > _TIE).view(np.uint8)]
        behind = _TIE * np.arange(1, len(leads) + 1)[:, None]
        return order[winners(np.vstack([np.zeros(leads.shape[1]), leads - behind]))]

    def _members(self, model: Any, at: int) -> list[_Member]:
        """The trees that one stage adds."""
        classes, every = np.eye(len(model.classes_)), np.arange(model.n_features_in_)
        if self._kind == "GradientBoostingClassifier":
            trees = [member.tree_ for member in model.estimators_[at]]
            own = zip(trees, classes[-len(trees) :], strict=True)
            return [
                _Member(one, every, model.learning_rate * one.value[:, 0] * row) for one, row in own
            ]
        member = model.estimators_[at] if hasattr(model, "estimators_") else model
        shares = member.tree_.value[:, 0]
        if self._kind == "AdaBoostClassifier":
            shares = model.estimator_weights_[at] * classes[shares.argmax(axis=1)]
        elif self._kind == "BaggingClassifier":
            shares, every = shares @ classes[member.classes_], model.estimators_features_[at]
        return [_Member(member.tree_, every, shares)]


def _edges(thresholds: list[Floats], ends: Floats, most: int) -> Floats:
    low, high = ends
    inner = np.unique(np.concatenate(thresholds))
    if len(inner) > most:
        inner = low + (high - low) / most * np.unique(np.rint((inner - low) / (high - low) * most))
    return np.r_[low, inner[(low < inner) & (inner < high)], high]


def _starts(thresholds: Floats, centres: Floats) -> Ints:
    """The first cell of each stretch that these thresholds leave whole."""
    starts = np.unique(np.append(np.searchsorted(centres, thresholds, side="right"), 0))
    return starts[starts < len(centres)]
