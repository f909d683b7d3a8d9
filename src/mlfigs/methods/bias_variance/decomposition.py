"""A study's predictions reduced to its numbers and to what its pictures show."""

from collections.abc import Iterable

import numpy as np

from mlfigs.arrays import Floats, reported
from mlfigs.claims import caveat_counts
from mlfigs.inputs.features import Feature
from mlfigs.methods.bias_variance.records import Decomposition, Fits, TestSet, TrainingSets
from mlfigs.methods.bias_variance.terms import decompose, paired_difference, running_moments

_SHOWN_POINTS = {"feature": 1000, "target": 150, "difficulty": 1000}
_SHOWN_TRAINING_POINTS = 200
_BINS = 125


def summarise(
    test: TestSet, training: TrainingSets, models: Iterable[Fits], sweep: Iterable[Fits]
) -> Decomposition:
    """Models are taken one at a time, to keep memory flat."""
    is_real, count = not len(test.targets), len(test.truth)
    view = (
        "difficulty" if test.classes else "feature" if len(test.curve) or not is_real else "target"
    )
    x = test.features[:, 0] if view == "feature" else test.truth
    order = np.argsort(x, kind="stable")
    shown = order[_spread(count, _SHOWN_POINTS[view])]
    drawn_x, drawn_truth = x[shown], test.truth[shown]
    if len(test.curve):
        shown, (drawn_x, drawn_truth) = count + np.arange(len(test.curve)), test.curve.T
    # Point by point the terms are too jagged to read, and on real data far more so.
    bins = np.array_split(order, min(max(count // 6, 2), 20) if is_real else min(count, _BINS))

    term_x = np.array([x[rows].mean() for rows in bins])
    across = test.columns[0] if is_real and view == "feature" else Feature("x")
    if across.categories:  # A level stretch across each one's strip
        bins = [np.flatnonzero(x == category) for category in np.unique(x).repeat(2)]
        term_x = (np.unique(x)[:, None] + [-0.5, 0.5]).ravel()

    terms, fits, curves, running, errors = [], [], [], [], []
    for model in models:
        predictions = model.predictions[:, :count]
        entry, at_points, weighted = decompose(predictions, test)
        errors.append(weighted)
        terms.append(entry | _of_fits(model, test))
        curves.append([[values[rows].mean() for rows in bins] for values in at_points.values()])
        running.append(_running(predictions, test))
        if view == "difficulty":
            ranked = np.lexsort((at_points["bias"], at_points["error"]))
            chosen = ranked[_spread(len(ranked), len(shown))]
            fits.append(predictions[:, chosen] != test.truth[chosen])
        else:
            fits.append(model.predictions[:, shown])
    terms += [decompose(one.predictions[:, :count], test)[0] | _of_fits(one, test) for one in sweep]

    size = training.rows.shape[1]
    rows = training.rows[:, _spread(size, _SHOWN_TRAINING_POINTS if view == "feature" else 0)]
    values = np.concatenate(
        [test.truth if is_real else drawn_truth, training.targets[rows].ravel()]
    )
    return Decomposition(
        view=view,
        is_real=is_real,
        columns=test.columns,
        terms=terms,
        differences=[[paired_difference(one, other) for other in errors] for one in errors],
        x=np.linspace(0, 100, len(shown)) if view == "difficulty" else drawn_x,
        truth=drawn_truth,
        span=[float(values.min()), float(values.max())],
        fits=np.array(fits),
        training=np.stack(
            [across.spread(training.features[rows, 0]), training.targets[rows]], axis=-1
        ),
        training_size=size,
        term_x=term_x,
        term_curves=np.array(curves),
        running=np.array(running),
    )


def _of_fits(fits: Fits, test: TestSet) -> dict[str, float]:
    error = fits.train_errors.mean()
    is_rounding = not test.classes and error < 1e-24 * np.mean(test.truth**2)
    return {"train_error": 0.0 if is_rounding else reported(error)} | caveat_counts(fits.caveats)


def _running(predictions: Floats, test: TestSet) -> Floats:
    """The variance of the fits up to each repeat, or for classes their error rate."""
    if test.classes:
        return running_moments(predictions != test.truth)[0].mean(axis=1)
    return running_moments(predictions)[1].mean(axis=1)


def _spread(count: int, most: int) -> list[int]:
    """At most so many indices, evenly from the first to the last."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(int).tolist()
