"""A study's predictions reduced to its numbers and to what its pictures show."""

from collections.abc import Iterable

import numpy as np

from mlfigs.arrays import Floats
from mlfigs.bias_variance.records import Decomposition, TestSet, TrainingSets
from mlfigs.bias_variance.terms import decompose

_SHOWN_POINTS = {"feature": 1000, "target": 150, "difficulty": 1000}
_SHOWN_TRAINING_POINTS = 200
_BINS = 125


def summarise(
    test: TestSet, training: TrainingSets, models: Iterable[Floats], sweep: Iterable[Floats]
) -> Decomposition:
    """Predictions, (repeats, test points), are taken one at a time to keep memory flat."""
    is_real = not len(test.targets)
    view = "difficulty" if test.classes else "feature" if test.features.shape[1] == 1 else "target"
    x = test.features[:, 0] if view == "feature" else test.truth
    order = np.argsort(x, kind="stable")
    shown = order[_spread(len(order), _SHOWN_POINTS[view])]
    # Point by point the terms are too jagged to read, and on real data far more so.
    bins = np.array_split(
        order, min(max(len(order) // 6, 2), 20) if is_real else min(len(order), _BINS)
    )

    terms, fits, curves, running = [], [], [], []
    for predictions in models:
        entry, at_points = decompose(predictions, test)
        terms.append(entry)
        curves.append([[values[rows].mean() for rows in bins] for values in at_points.values()])
        running.append(_running(predictions, test))
        if view == "difficulty":
            ranked = np.lexsort((at_points["bias"], at_points["error"]))
            chosen = ranked[_spread(len(ranked), len(shown))]
            fits.append(predictions[:, chosen] != test.truth[chosen])
        else:
            fits.append(predictions[:, shown])
    terms += [decompose(predictions, test)[0] for predictions in sweep]

    size = training.rows.shape[1]
    rows = training.rows[:, _spread(size, _SHOWN_TRAINING_POINTS if view == "feature" else 0)]
    return Decomposition(
        view=view,
        is_real=is_real,
        names=test.names,
        terms=terms,
        x=np.linspace(0, 100, len(shown)) if view == "difficulty" else x[shown],
        truth=test.truth[shown],
        fits=np.array(fits),
        training=np.stack([training.features[rows, 0], training.targets[rows]], axis=-1),
        term_x=np.array([x[rows].mean() for rows in bins]),
        term_curves=np.array(curves),
        running=np.array(running),
    )


def _running(predictions: Floats, test: TestSet) -> Floats:
    """After each repeat: the variance of the fits so far, or for classes their error rate."""
    counts = np.arange(1, len(predictions) + 1)
    if test.classes:
        return (predictions != test.truth).mean(axis=1).cumsum() / counts
    deviations = predictions - predictions[0]
    squares = np.einsum("ij,ij->i", deviations, deviations).cumsum()
    sums = deviations.cumsum(axis=0, out=deviations)
    return (
        np.maximum(squares / counts - np.einsum("ij,ij->i", sums, sums) / counts**2, 0)
        / sums.shape[1]
    )


def _spread(count: int, most: int) -> list[int]:
    """At most so many indices, evenly from the first to the last."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(int).tolist()
