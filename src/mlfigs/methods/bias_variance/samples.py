"""Many training sets and one test set: drawn from a known curve, or resampled from a table."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.random import RandomState

from mlfigs import limits
from mlfigs.arrays import Floats, Ints
from mlfigs.data import copies
from mlfigs.data.generated import on_grid, true_values, uniform_x
from mlfigs.data.sources import with_target
from mlfigs.errors import InputError
from mlfigs.inputs.features import Feature
from mlfigs.inputs.observations import Observations
from mlfigs.methods.bias_variance.records import TestSet, TrainingSets
from mlfigs.methods.bias_variance.settings import (
    RepeatedFunction,
    Resampled,
    ResampledBundle,
    ResampledCsv,
)
from mlfigs.models.estimators import label_codes

# The test set, and training sets by their size in a sweep; None is the configured size.
Samples = tuple[TestSet, dict[int | None, TrainingSets]]
# A table's rows in each part, in the order that they are drawn from.
Split = dict[str, Ints]
_CURVE_POINTS = 500


def generate(data: RepeatedFunction, seed: int, sizes: Sequence[int] = ()) -> Samples:
    """The order of draws is the published one: training sets, test points, their noise."""
    stream = RandomState(seed)
    pool = _draw_training_sets(data, data.n_train, stream)
    x = uniform_x(data, data.n_test, stream)
    truth = true_values(data, x, data.noise)
    targets = truth + stream.normal(0.0, data.noise, (data.n_repeat, data.n_test))
    training: dict[int | None, TrainingSets] = {None: TrainingSets(*pool, saved_state(stream))}
    for size in sizes:
        training[size] = TrainingSets(
            *_draw_training_sets(data, size, RandomState([seed, size])), []
        )
    curve_x = np.linspace(*data.x_range, _CURVE_POINTS if data.n_test < _CURVE_POINTS else 0)
    curve = np.column_stack([curve_x, true_values(data, curve_x, data.noise)])
    return TestSet(x[:, None], truth, on_grid(targets, data, data.noise), [], [], curve), training


def read(
    data: ResampledCsv | ResampledBundle,
    content: bytes,
    has_labels: bool,
    keeps_missing: bool = False,
) -> Observations:
    found = with_target(data, content, has_labels, keeps_missing)
    return _in_scikit_learns_order(found) if has_labels else found


def resample(
    found: Observations, data: Resampled, seed: int, sizes: Sequence[int] = ()
) -> tuple[Samples, Split]:
    features, targets, classes = found.values, found.targets, found.classes
    held_out = max(round(data.test_fraction * len(targets)), 2)
    if len(targets) - held_out < 2:
        raise InputError(f"there are too few rows to hold some out: {len(targets)}", "path")
    test, pool = copies.split(copies.originals(features, targets), held_out, RandomState([seed, 0]))
    limits.enforce("RESAMPLED_VALUES", data.n_repeat * max(len(test), len(pool)), "n_repeat")
    if classes and np.ptp(targets[pool]) == 0:
        raise InputError(
            f"holding out the test rows leaves only the class {classes[int(targets[pool[0]])]} "
            "to train on; lower this, or try another seed",
            "test_fraction",
        )

    def bootstrap(size: int, stream: RandomState) -> TrainingSets:
        rows = [stream.choice(len(pool), size).astype(np.int32) for _ in range(data.n_repeat)]
        return TrainingSets(features[pool], targets[pool], np.array(rows), saved_state(stream))

    training: dict[int | None, TrainingSets] = {None: bootstrap(len(pool), RandomState(seed))}
    training |= {size: bootstrap(size, RandomState([seed, size])) for size in sizes}
    has_curve = features.shape[1] == 1 and not classes and not np.isnan(features).any()
    test_set = TestSet(
        features[test],
        targets[test],
        np.empty((0, len(test))),
        [*found.features, Feature(found.target)],
        classes,
        curve=_curve(features[:, 0], found.features[0]) if has_curve else np.empty((0, 2)),
        rows_left_out=found.rows_left_out,
    )
    return (test_set, training), {"train": found.rows[pool], "test": found.rows[test]}


def split_csv(split: Split) -> Iterator[str]:
    yield "index,split\n"
    yield from (f"{index},{part}\n" for part, rows in split.items() for index in rows.tolist())


def _in_scikit_learns_order(found: Observations) -> Observations:
    classes = [found.classes[int(at)] for at in np.unique(found.targets)]
    if len(classes) > max(len(found.targets) / 2, limits.CLASSES):
        raise InputError(
            f"{found.target} has {len(classes):,} different values in {len(found.targets):,} rows, "
            "so they are not classes; to predict a number, use `loss: squared`",
            "target",
        )
    limits.enforce("STUDY_CLASSES", len(classes), "target")
    classes = [classes[at] for at in np.argsort(label_codes(classes))]
    ranks = np.array(
        [classes.index(one) if one in classes else -1.0 for one in found.classes], float
    )
    return replace(found, classes=classes, targets=ranks[found.targets.astype(np.intp)])


def _curve(x: Floats, feature: Feature) -> Floats:
    """The places of a fit's curve: evenly across the data, and at its values if few."""
    own = np.unique(x)
    reach = 0.5 if feature.categories else 0.0
    places = np.linspace(own[0] - reach, own[-1] + reach, _CURVE_POINTS)
    places = np.union1d(places, own) if len(own) <= _CURVE_POINTS else places
    return np.column_stack([places, np.zeros(len(places))])


def saved_state(stream: Any) -> list[Any]:
    name, keys, *rest = stream.get_state()
    return [name, keys.tolist(), *rest]


def _draw_training_sets(
    data: RepeatedFunction, size: int, stream: RandomState
) -> tuple[Floats, Floats, Any]:
    x, y = np.empty((2, data.n_repeat, size))
    for repeat in range(data.n_repeat):
        x[repeat] = uniform_x(data, size, stream)
        y[repeat] = true_values(data, x[repeat], data.noise) + stream.normal(0.0, data.noise, size)
    rows = np.arange(x.size, dtype=np.int32).reshape(x.shape)
    return x.reshape(-1, 1), on_grid(y, data, data.noise).ravel(), rows
