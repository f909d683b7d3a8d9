"""Gradient descent that keeps the parameters of every iteration."""

import math
from collections.abc import Callable, Iterator

import numpy as np
from numpy.random import RandomState

from mlfigs.arrays import Floats, Ints, rounded
from mlfigs.classification import portable
from mlfigs.classification.network import Network
from mlfigs.classification.records import Dataset, Trajectory
from mlfigs.config.classification import Model, Training, check_feasible
from mlfigs.errors import InputError

# Past this, squares overflow and nothing can be drawn.
_OVERFLOW = 1e100
# With the `auto` rate, a loss that rises by this factor in one step has overshot.
_OVERSHOOT = 1.1


@np.errstate(all="ignore")  # Overflow is reported below, with its iteration.
def descend(
    dataset: Dataset,
    model: Model,
    train: Training,
    seed: int,
    progress: Callable[[float], None] = lambda share: None,
) -> Trajectory:
    check_feasible(model, train, len(dataset.classes), len(dataset.labels))
    network = Network(model.layer_sizes(len(dataset.classes)), model.activation or "tanh")
    inputs, labels = _as_columns(dataset, held_out=False)
    test_inputs, test_labels = _as_columns(dataset, held_out=True)
    count = len(labels)
    batch_size = min(train.batch_size or count, count)
    batches = _batches(count, batch_size, RandomState([seed, 2])) if batch_size < count else None

    if train.learning_rate == "auto":
        basis = whitening(inputs, model.bias, train.l2)
        # Summed gradients grow with the batch, and small batches are noisy.
        rate = (1.0 if network.is_linear else 0.3) / (math.sqrt(batch_size * count) + train.l2)
        momentum = 0.9 if train.momentum is None else train.momentum
    else:
        basis, rate, momentum = None, train.learning_rate, train.momentum or 0.0

    parameters = _start(network, model, basis, RandomState([seed, 1]))
    is_free = network.is_weight | model.bias
    velocity = np.zeros_like(parameters)
    snapshots = np.empty((train.iterations + 1, len(parameters)))
    fits = np.empty((train.iterations + 1, 2))
    test_fits = np.empty((train.iterations + 1 if len(test_labels) else 0, 2))
    for iteration in range(train.iterations + 1):
        loss, accuracy, gradient = network.evaluate(parameters, inputs, labels, batches is None)
        weights = parameters * network.is_weight
        loss += train.l2 / 2 * (weights * weights).sum()
        snapshots[iteration], fits[iteration] = parameters, (loss, accuracy)
        if len(test_labels):
            test_fits[iteration] = network.evaluate(parameters, test_inputs, test_labels, False)[:2]
        if not np.abs(parameters).max() + loss < _OVERFLOW:
            raise InputError(
                f"the parameters overflowed at iteration {iteration}; lower the rate, "
                "or leave it out to have one chosen",
                "train",
                "learning_rate",
            )

        share = 1.0
        if batches is not None:
            rows = next(batches)
            gradient = network.evaluate(parameters, inputs[:, rows], labels[rows]).gradient
            share = len(rows) / count
        gradient = (gradient + share * train.l2 * weights) * is_free
        if basis is not None:
            first = network.layers(gradient)[0]
            first[:] = portable.matmul(portable.row_products(first, basis), basis)
            if iteration and loss > _OVERSHOOT * fits[iteration - 1, 0] + 1e-3 * count:
                rate, velocity = 0.8 * rate, 0 * velocity
        velocity = momentum * velocity - rate * gradient
        parameters = parameters + velocity
        progress(iteration / (train.iterations + 1))
    return Trajectory(
        network.sizes, network.activation, model.bias, train.l2, snapshots, *fits.T, *test_fits.T
    )


def whitening(inputs: Floats, bias: bool, l2: float) -> Floats:
    """The 3×3 matrix that maps (x1, x2, 1) to uncorrelated features of unit variance.

    Descending in that basis suits any units, while the loss and the parameters stay
    those of the data as given.
    """
    mean = inputs.mean(axis=1) if bias else np.zeros(2)
    centred = inputs - mean[:, None]
    # The penalty curves the loss as more spread in the data would.
    moments = (portable.row_products(centred, centred) + l2 * np.eye(2)) / inputs.shape[1]
    # A feature that hardly varies, alone or beside the other, is not blown up into noise.
    floors = 1e-20 * mean * mean + 1e-10 * moments.diagonal()
    floors[floors < 1e-60] = 1.0
    first = moments[0, 0] + floors[0]
    slope = moments[0, 1] / first
    second = moments[1, 1] - slope * moments[0, 1] + floors[1]
    linear = np.array([[1, 0], [-slope, 1]]) / np.sqrt([[first], [second]])
    return np.block([[linear, -portable.matmul(linear, mean[:, None])], [0, 0, 1]])


def _start(network: Network, model: Model, basis: Floats | None, stream: RandomState) -> Floats:
    if model.init:
        return np.array([*model.init.W, model.init.b])
    parameters = rounded(stream.randn(len(network.is_weight))) * (network.is_weight | model.bias)
    first, *later = network.layers(parameters)
    for layer in later:
        layer /= math.sqrt(layer.shape[1])
    if basis is not None:
        first[:] = portable.matmul(first, basis)
    return parameters


def _as_columns(dataset: Dataset, held_out: bool) -> tuple[Floats, Ints]:
    points, labels = dataset.part(held_out)
    return np.ascontiguousarray(points.T), labels


def _batches(count: int, size: int, stream: RandomState) -> Iterator[Ints]:
    while True:
        order = stream.permutation(count)
        yield from (order[start : start + size] for start in range(0, count, size))
