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
_AUTO_RATES = {"adam": 0.05, "rmsprop": 0.01, "perceptron": 0.2}  # On standardised features


@np.errstate(all="ignore")  # Overflow is reported below, with its iteration.
def descend(
    dataset: Dataset,
    model: Model,
    train: Training,
    seed: int,
    progress: Callable[[float], None] = lambda share: None,
    start_of: Training | None = None,
) -> Trajectory:
    """Train a classifier. With `start_of`, it starts where it would under those settings."""
    (inputs, labels), classes = _as_columns(dataset, held_out=False), len(dataset.classes)
    check_feasible(model, train, classes, len(dataset.labels), len(inputs))
    sizes, is_perceptron = model.layer_sizes(classes, len(inputs)), model.kind == "perceptron"
    network = Network(sizes, model.activation or "tanh", is_perceptron)
    # The penalty is on the weights of the features as given, or as `standardize` makes them.
    given = Units.standard(inputs, model.bias) if train.standardize else Units.as_given(inputs)
    start = descend(dataset, model, start_of, seed).parameters[0] if start_of else None
    if model.init:
        start = np.array([*model.init.W, model.init.b])
    units, path = _path(network, inputs, labels, given, model, train, seed, start)
    test_inputs, test_labels = _as_columns(dataset, held_out=True)
    test_inputs = units.of(test_inputs)

    steps = train.iterations + 1
    snapshots, fits = np.empty((steps, len(network.is_weight))), np.empty((steps, 3))
    test_fits = np.empty((steps if len(test_labels) else 0, 2))
    for iteration, (parameters, fit) in zip(range(steps), path, strict=False):
        refuse_overflow(parameters, fit.loss, iteration)
        snapshots[iteration] = parameters
        fits[iteration] = fit.cross_entropy, fit.penalty, fit.accuracy
        if len(test_labels):
            test_fits[iteration] = network.evaluate(parameters, test_inputs, test_labels, False)[:2]
        progress(iteration / steps)

    snapshots, fits, test_fits = (rows[: iteration + 1] for rows in (snapshots, fits, test_fits))
    first_layers = snapshots[:, : sizes[1] * (sizes[0] + 1)]
    in_data_units = units.to_data(first_layers.reshape(-1, sizes[0] + 1))
    first_layers[:] = in_data_units.reshape(first_layers.shape)
    l1, l2 = train.l1 * given.scale, train.l2 * given.scale**2
    return Trajectory(network, model.bias, l1, l2, snapshots, *fits.T, *test_fits.T)


def refuse_overflow(parameters: Floats, loss: float, iteration: int) -> None:
    if not np.abs(parameters).max() + loss < _OVERFLOW:
        raise InputError(
            f"the parameters overflowed at iteration {iteration}; lower the rate, "
            "or leave it out to have one chosen",
            "train",
            "learning_rate",
        )


def _path(
    network: Network,
    inputs: Floats,
    labels: Ints,
    given: Units,
    model: Model,
    train: Training,
    seed: int,
    given_start: Floats | None,
) -> tuple[Units, optimisers.Path]:
    """The units that descent works in, and its states in those units."""
    count, is_auto = len(labels), train.learning_rate == "auto"
    batch_size = min(train.batch_size or count, count)
    batches = batches_of(count, batch_size, RandomState([seed, 2])) if batch_size < count else None
    # The other rules act on each weight by itself, so their features must not be mixed.
    is_whitened = is_auto and train.optimizer == "sgd" and not (train.l1 or network.is_perceptron)
    units = Units.standard(inputs, model.bias) if is_auto else given
    if is_whitened:
        centre, influence = bulk(inputs, labels, model.bias)
        units = Units(centre, given.scale)
    inputs, stretch = units.of(inputs), network.is_weight.astype(np.float64)
    network.layers(stretch)[0][:, :-1] = given.scale / units.scale
    penalties = train.l1 * stretch, train.l2 * stretch**2
    objective = Objective(network, inputs, labels, *penalties, network.is_weight | model.bias)

    start = random_start(network, model.bias, RandomState([seed, 1]))
    first = network.layers(start)[0]
    if given_start is not None:  # In the data's units
        start[:] = given_start
        first[:] = units.from_data(first)
    elif units is not given or train.standardize:
        first[:, :-1] *= inputs.any(axis=1) | is_whitened  # Nothing takes a constant's weight away.
    has_momentum = train.optimizer == "adam" or (is_auto and train.optimizer == "sgd")
    momentum = 0.9 * has_momentum if train.momentum is None else train.momentum
    # Summed gradients grow with the batch, and small batches are noisy.
    rate = (1.0 if network.is_linear else 0.3) / (math.sqrt(batch_size * count) + train.l2)

    if is_whitened:
        basis = Basis.whitening(inputs * influence, model.bias, train.l2)
        if given_start is None:
            plain = Basis.whitening(
                inputs * influence, model.bias, 0.0
            )  # No penalty moves a start.
            first[:] = plain.layer(_calmed(first, plain, inputs, network.is_linear))
        if network.is_linear and batches is None:
            return units, optimisers.curved(objective, start, basis, influence, momentum)
        return units, optimisers.whitened(
            objective, start, basis, influence, rate, momentum, batches
        )

    rule = "perceptron" if network.is_perceptron else train.optimizer
    # Features that are merely standardised may all curve the loss in one direction.
    rate = _AUTO_RATES.get(rule, 1 / (len(inputs) / rate + objective.l2.max()))
    rate = rate if train.learning_rate == "auto" else train.learning_rate
    if rule == "perceptron":
        order = RandomState([seed, 2]).permutation(count)
        return units, optimisers.perceptron(objective, start, rate, order)
    if rule == "sgd":
        return units, optimisers.plain(objective, start, rate, momentum, batches)
    return units, optimisers.adaptive(objective, start, rate, momentum, batches, rule == "adam")


def _calmed(draws: Floats, basis: Basis, inputs: Floats, is_linear: bool) -> Floats:
    """Random weights on the basis, with little along thin directions or towards outliers."""
    draws = draws[:, : len(basis.rows)] * np.minimum(basis.thickness / THIN, 1)
    if is_linear:
        draws /= np.maximum(np.sqrt((basis.features(inputs) ** 2).mean(axis=1)), 1)
    return draws


def random_start(network: Network, bias: bool, stream: RandomState) -> Floats:
    parameters = rounded(stream.randn(len(network.is_weight))) * (network.is_weight | bias)
    for layer in network.layers(parameters)[1:]:
        layer /= math.sqrt(layer.shape[1])
    return parameters


def _as_columns(dataset: Dataset, held_out: bool) -> tuple[Floats, Ints]:
    points, labels = dataset.part(held_out)
    return np.ascontiguousarray(dataset.inputs(points)), labels


def batches_of(count: int, size: int, stream: RandomState) -> Iterator[Ints]:
    while True:
        order = stream.permutation(count)
        yield from (order[start : start + size] for start in range(0, count, size))
