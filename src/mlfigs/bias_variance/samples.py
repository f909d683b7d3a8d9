"""Many training sets and one test set: drawn from a known curve, or resampled from a table."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.random import RandomState

from mlfigs import limits
from mlfigs.arrays import Floats
from mlfigs.bias_variance.records import TestSet, TrainingSets
from mlfigs.config.bias_variance import ResampledCsv, Truth
from mlfigs.errors import InputError
from mlfigs.inputs.table import read_table

TRUTHS: dict[str, Callable[[Floats], Floats]] = {
    "two_bumps": lambda x: np.exp(-(x**2)) + 1.5 * np.exp(-((x - 2) ** 2)),
    "sine": np.sin,
    "step": lambda x: (x >= 0).astype(np.float64),
}

# The test set, and training sets by their size in a sweep; None is the configured size.
Samples = tuple[TestSet, dict[int | None, TrainingSets]]


def generate(data: Truth, seed: int, sizes: Sequence[int] = ()) -> Samples:
    """The order of draws is the published one: training sets, test points, their noise."""
    stream = RandomState(seed)
    pool = _draw_training_sets(data, data.n_train, stream)
    x = _draw_x(data.n_test, stream)
    truth = _true_values(data, x)
    targets = truth + stream.normal(0.0, data.noise, (data.n_repeat, data.n_test))
    training: dict[int | None, TrainingSets] = {None: TrainingSets(*pool, saved_state(stream))}
    for size in sizes:
        training[size] = TrainingSets(
            *_draw_training_sets(data, size, RandomState([seed, size])), []
        )
    return TestSet(x[:, None], truth, _on_grid(targets, data), names=[], classes=[]), training


def from_table(
    data: ResampledCsv, content: bytes, has_labels: bool, seed: int, sizes: Sequence[int] = ()
) -> Samples:
    names = [*data.features, data.target]
    table = read_table(data.path, content, names, data.encoding)
    if has_labels:
        classes, indices = table.labels(data.target, data.classes)
        features, targets = table.numbers(data.features, data.decimal), np.array(indices, float)
    else:
        if not any(char.isdigit() for cell in table.cells[data.target][:100] for char in cell):
            raise InputError(
                f"{data.target} holds no numbers; to predict labels, set `loss: zero_one`", "target"
            )
        values = table.numbers(names, data.decimal)
        classes, features, targets = [], values[:, :-1], values[:, -1]
    held_out = max(round(data.test_fraction * len(targets)), 2)
    if len(targets) - held_out < 2:
        raise InputError(f"{data.path} has too few rows to hold some out: {len(targets)}", "path")
    limits.enforce(
        "RESAMPLED_VALUES", data.n_repeat * max(held_out, len(targets) - held_out), "n_repeat"
    )
    test, pool = np.split(RandomState([seed, 0]).permutation(len(targets)), [held_out])

    def bootstrap(size: int, stream: RandomState) -> TrainingSets:
        rows = [stream.choice(len(pool), size).astype(np.int32) for _ in range(data.n_repeat)]
        return TrainingSets(features[pool], targets[pool], np.array(rows), saved_state(stream))

    training: dict[int | None, TrainingSets] = {None: bootstrap(len(pool), RandomState(seed))}
    training |= {size: bootstrap(size, RandomState([seed, size])) for size in sizes}
    return TestSet(features[test], targets[test], np.empty((0, held_out)), names, classes), training


def saved_state(stream: Any) -> list[Any]:
    name, keys, *rest = stream.get_state()
    return [name, keys.tolist(), *rest]


def _draw_x(count: int, stream: RandomState) -> Floats:
    return np.sort(stream.rand(count) * 10 - 5)


def _true_values(data: Truth, x: Floats) -> Floats:
    return _on_grid(TRUTHS[data.kind](x), data)


def _on_grid(values: Floats, data: Truth) -> Floats:
    """Without the last digits, which differ between CPUs and could tip a tree's split."""
    return np.round(values, 10 - len(str(int(data.noise))))


def _draw_training_sets(data: Truth, size: int, stream: RandomState) -> tuple[Floats, Floats, Any]:
    x, y = np.empty((2, data.n_repeat, size))
    for repeat in range(data.n_repeat):
        x[repeat] = _draw_x(size, stream)
        y[repeat] = _true_values(data, x[repeat]) + stream.normal(0.0, data.noise, size)
    rows = np.arange(x.size, dtype=np.int32).reshape(x.shape)
    return x.reshape(-1, 1), _on_grid(y, data).ravel(), rows
