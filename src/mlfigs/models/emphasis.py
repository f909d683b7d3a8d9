"""What an SVM and AdaBoost have to show besides their regions."""

from collections.abc import Iterator, Sequence

import numpy as np

from mlfigs.arrays import Floats, grid_points
from mlfigs.data.dataset import Dataset
from mlfigs.models.estimators import transformed
from mlfigs.models.fitted import Classifier
from mlfigs.models.outlines import Outline, Window, evenly, level_line

_GRID = 129
# Scores that vary less across the picture are the solver's tolerance, and have no margins.
_FLATTEST = 0.01


def is_fitted_to(classifier: Classifier, dataset: Dataset) -> bool:
    """Whether it proves to be an SVM of this dataset's training points, in their order."""
    final, (points, _) = classifier.final, dataset.part(held_out=False)
    if type(final).__name__ not in ("SVC", "NuSVC") or final.shape_fit_[0] != len(points):
        return False
    rows = classifier.presented(dataset.inputs(points[final.support_]).T)
    rows = transformed(classifier.estimator, rows)
    return isinstance(final.support_vectors_, np.ndarray) and np.allclose(
        rows, final.support_vectors_
    )


def support_vectors(classifier: Classifier, dataset: Dataset) -> Floats | None:
    """1 for each point that is a support vector, else 0; None for other models."""
    final, rows = classifier.final, np.flatnonzero(~dataset.held_out)
    if type(final).__name__ in ("SVC", "NuSVC"):
        chosen = rows[final.support_]
    elif type(final).__name__ == "LinearSVC":  # It lists none; they are on a margin or within it.
        decisions = classifier.decisions(dataset.inputs(dataset.points[rows]))
        signs = np.where(dataset.targets[rows] == np.arange(len(decisions))[:, None], 1, -1)
        chosen = rows[(signs * decisions <= 1 + 1e-3).any(axis=0)]
    else:
        return None
    return np.isin(np.arange(len(dataset.targets)), chosen).astype(np.float64)


def margins(classifier: Classifier, dataset: Dataset, window: Window) -> list[Outline]:
    """The two margins of a linear SVM between two classes; none for other models."""
    name, kernel = type(classifier.final).__name__, getattr(classifier.final, "kernel", None)
    is_linear = name == "LinearSVC" or (name in ("SVC", "NuSVC") and kernel == "linear")
    if not is_linear or len(classifier.order) != 2:
        return []
    places = grid_points(*evenly(window, _GRID))
    values = classifier.decisions(dataset.inputs_at(places))[classifier.order[0]]
    lines = [level_line(values.reshape(_GRID, _GRID), window, level) for level in (-1, 1)]
    return [
        line
        for line in lines
        if len(line.vertices) and np.nanmax(values) - np.nanmin(values) > _FLATTEST
    ]


def boosting_weights(
    classifier: Classifier, dataset: Dataset, counts: Sequence[int]
) -> Iterator[Floats]:
    """Yield each point's weight over the mean, after so many of AdaBoost's members."""
    final = classifier.final
    if type(final).__name__ != "AdaBoostClassifier" or not counts:
        return
    points, labels = dataset.part(held_out=False)
    rows = transformed(classifier.estimator, classifier.prepared(dataset.inputs(points)))
    logs, weights = np.zeros(len(labels)), np.zeros(len(dataset.targets))
    for at, member in enumerate(final.estimators_):
        answers = classifier.order[np.searchsorted(final.classes_, member.predict(rows))]
        logs += final.estimator_weights_[at] * (answers != labels)
        if at + 1 in counts:
            odds = np.exp(logs - logs.max())
            weights[~dataset.held_out] = odds / odds.mean()
            yield weights.copy()
