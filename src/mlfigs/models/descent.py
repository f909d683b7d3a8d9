"""Gradient descent that keeps the parameters of every iteration."""

import math
from collections.abc import Callable, Iterator

import numpy as np
from numpy.random import RandomState

from mlfigs.arrays import Floats, Ints, rounded
from mlfigs.data.dataset import Dataset
from mlfigs.errors import InputError
from mlfigs.models import optimisers
from mlfigs.models.conditioning import Basis, Units, bulk
from mlfigs.models.network import Network
from mlfigs.models.optimisers import THIN, Objective
from mlfigs.models.trajectory import Trajectory
from mlfigs.settings.descent import Model, Training, check_feasible

# Past this, squares overflow and nothing can be drawn.
_OVERFLOW = 1e100


@np.errstate(all="ignore")  # Overflow is reported below, with its iteration.
def descend(
    dataset: Dataset,
    model: Model,
    train: Training,
    seed: int,
    progress: Callable[[float], None] = lambda share: None,
) -> Trajectory:
    (inputs, labels), classes = _as_columns(dataset, held_out=False), len(dataset.classes)
    check_feasible(model, train, classes, len(dataset.labels), len(inputs))
    network = Network(model.layer_sizes(classes, len(inputs)), model.activation or "tanh")
    units, path = _path(network, inputs, labels, model, train, seed)
    test_inputs, test_labels = _as_columns(dataset, held_out=True)
    test_inputs = units.of(test_inputs)

    steps = train.iterations + 1
    snapshots, fits = np.empty((steps, len(network.is_weight))), np.empty((steps, 3))
    test_fits = np.empty((steps if len(test_labels) else 0, 2))
    for iteration, (parameters, fit) in zip(range(steps), path, strict=False):
        if not np.abs(parameters).max() + fit.loss < _OVERFLOW:
            raise InputError(
                f"the parameters overflowed at iteration {iteration}; lower the rate, "
                "or leave it out to have one chosen",
                "train",
                "learning_rate",
            )
        snapshots[iteration] = parameters
        fits[iteration] = fit.cross_entropy, fit.penalty, fit.accuracy
        if len(test_labels):
            test_fits[iteration] = network.evaluate(parameters, test_inputs, test_labels, False)[:2]
        progress(iteration / steps)

    first_layers = snapshots[:, : network.sizes[1] * (network.sizes[0] + 1)]
    in_data_units = units.to_data(first_layers.reshape(-1, network.sizes[0] + 1))
    first_layers[:] = in_data_units.reshape(first_layers.shape)
    l2 = train.l2 * units.scale**2
    return Trajectory(
        network.sizes, network.activation, model.bias, l2, snapshots, *fits.T, *test_fits.T
    )


def _path(
    network: Network, inputs: Floats, labels: Ints, model: Model, train: Training, seed: int
) -> tuple[Units, optimisers.Path]:
    """The units that descent works in, and its states in those units."""
    count = len(labels)
    batch_size = min(train.batch_size or count, count)
    batches = _batches(count, batch_size, RandomState([seed, 2])) if batch_size < count else None
    units = Units.standard(inputs, model.bias) if train.standardize else Units.as_given(inputs)
    if train.learning_rate == "auto":
        centre, influence = bulk(inputs, labels, model.bias)
        units = Units(centre, units.scale)
    inputs = units.of(inputs)
    objective = Objective(network, inputs, labels, train.l2, network.is_weight | model.bias)
    start = _random_start(network, model.bias, RandomState([seed, 1]))
    first = network.layers(start)[0]
    if model.init:
        first[:] = units.from_data(np.array([[*model.init.W, model.init.b]]))
    elif train.standardize and train.learning_rate != "auto":
        first[:, :-1] *= inputs.any(axis=1)  # No gradient would take a constant's weight away.
    if train.learning_rate != "auto":
        momentum = train.momentum or 0.0
        return units, optimisers.plain(objective, start, train.learning_rate, momentum, batches)

    basis = Basis.whitening(inputs * influence, model.bias, train.l2)
    if not model.init:
        draws = first[:, : len(basis.rows)]
        draws = draws * np.minimum(basis.thickness / THIN, 1)
        if network.is_linear:  # An outlier must not start with a huge loss.
            draws /= np.maximum(np.sqrt((basis.features(inputs) ** 2).mean(axis=1)), 1)
        first[:] = basis.layer(draws)
    momentum = 0.9 if train.momentum is None else train.momentum
    if network.is_linear and batches is None:
        return units, optimisers.curved(objective, start, basis, influence, momentum)
    # Summed gradients grow with the batch, and small batches are noisy.
    rate = (1.0 if network.is_linear else 0.3) / (math.sqrt(batch_size * count) + train.l2)
    return units, optimisers.whitened(objective, start, basis, influence, rate, momentum, batches)


def _random_start(network: Network, bias: bool, stream: RandomState) -> Floats:
    parameters = rounded(stream.randn(len(network.is_weight))) * (network.is_weight | bias)
    for layer in network.layers(parameters)[1:]:
        layer /= math.sqrt(layer.shape[1])
    return parameters


def _as_columns(dataset: Dataset, held_out: bool) -> tuple[Floats, Ints]:
    points, labels = dataset.part(held_out)
    return np.ascontiguousarray(dataset.inputs(points)), labels


def _batches(count: int, size: int, stream: RandomState) -> Iterator[Ints]:
    while True:
        order = stream.permutation(count)
        yield from (order[start : start + size] for start in range(0, count, size))
