"""How a descent is set up: its units, its starting point, its rate and its rule."""

import math
from dataclasses import dataclass, field
from itertools import repeat
from typing import Any

import numpy as np
from numpy.random import RandomState
from numpy.typing import NDArray

from mlfigs.arrays import Floats, Ints, rounded
from mlfigs.models import optimisers
from mlfigs.models.conditioning import Basis, Units, bulk
from mlfigs.models.network import Network
from mlfigs.models.optimisers import THIN, Objective
from mlfigs.settings.descent import Training

# On standardised features, and for numbers on standardised targets
_CLASS_RATES = {"adam": 0.05, "rmsprop": 0.01, "perceptron": 0.2}
_NUMBER_RATES = {"adam": 0.03, "rmsprop": 0.005}
_FOLDINGS = 14  # By e, of a linear model's distance from least squares over its whole run


@dataclass(frozen=True)
class NetworkUnits:
    """The units of a network's inputs and of its targets."""

    inputs: Units
    targets: Units = field(default_factory=lambda: Units(np.zeros(1), np.ones(1)))

    def of(self, inputs: Floats, targets: NDArray[Any]) -> tuple[Floats, NDArray[Any]]:
        """Data in these units. Classes stay as they are."""
        is_numbers = targets.dtype.kind == "f"
        return self.inputs.of(inputs), self.targets.of(targets[None])[0] if is_numbers else targets

    def from_data(self, network: Network, parameters: Floats) -> Floats:
        own = parameters.copy()
        own[-1] -= self.targets.centre[0]
        network.layers(own)[-1][:] /= self.targets.scale
        network.layers(own)[0][:] = self.inputs.from_data(network.layers(own)[0])
        return own

    def to_data(self, network: Network, states: Floats) -> Floats:
        """Convert rows of parameters in place."""
        width = network.sizes[0] + 1
        first = states[:, : network.sizes[1] * width]
        first[:] = self.inputs.to_data(first.reshape(-1, width)).reshape(first.shape)
        states[:, -network.sizes[-2] - 1 :] *= self.targets.scale
        states[:, -1] += self.targets.centre
        return states


# The states of descent, the units that it works in, and those whose weights are penalised
SetUp = tuple[optimisers.Path, NetworkUnits, NetworkUnits]


def for_classes(
    network: Network,
    inputs: Floats,
    labels: Ints,
    bias: bool,
    train: Training,
    seed: int,
    given_start: Floats | None,
) -> SetUp:
    count, is_auto = len(labels), train.learning_rate == "auto"
    size, batches = _batches(count, train, seed)
    # The other rules act on each weight by itself, so their features must not be mixed.
    is_whitened = is_auto and train.optimizer == "sgd" and not (train.l1 or network.is_perceptron)
    given = Units.standard(inputs, bias) if train.standardize else Units.as_given(inputs)
    own = Units.standard(inputs, bias) if is_auto else given
    if is_whitened:
        centre, influence = bulk(inputs, labels, bias)
        own = Units(centre, given.scale)
    units, penalised = NetworkUnits(own), NetworkUnits(given)
    objective = _objective(network, inputs, labels, units, penalised, bias, train, 1.0)
    inputs = objective.inputs

    start = random_start(network, bias, RandomState([seed, 1]))
    first = network.layers(start)[0]
    if given_start is not None:
        start = units.from_data(network, given_start)
    elif is_auto or train.standardize:
        first[:, :-1] *= inputs.any(axis=1) | is_whitened  # Nothing takes a constant's weight away.
    momentum = _momentum(train, is_auto)
    # Summed gradients grow with the batch, and small batches are noisy.
    rate = (1.0 if network.is_linear else 0.3) / (math.sqrt(size * count) + train.l2)

    if is_whitened:
        basis = Basis.whitening(inputs * influence, bias, train.l2)
        if given_start is None:
            plain = Basis.whitening(inputs * influence, bias, 0.0)  # No penalty moves a start.
            first[:] = plain.layer(_calmed(first, plain, inputs, network.is_linear))
        if network.is_linear and batches is None:
            path = optimisers.curved(objective, start, basis, influence, momentum)
        else:
            path = optimisers.whitened(objective, start, basis, influence, rate, momentum, batches)
        return path, units, penalised

    rule = "perceptron" if network.is_perceptron else train.optimizer
    # Features that are merely standardised may all curve the loss in one direction.
    rate = _CLASS_RATES.get(rule, 1 / (len(inputs) / rate + objective.l2.max()))
    rate = rate if train.learning_rate == "auto" else train.learning_rate
    if rule == "perceptron":
        order = RandomState([seed, 2]).permutation(count)
        path = optimisers.perceptron(objective, start, rate, order)
    else:
        path = optimisers.by_name(rule, objective, start, rate, momentum, batches)
    return path, units, penalised


def for_numbers(
    network: Network,
    inputs: Floats,
    targets: Floats,
    bias: bool,
    train: Training,
    seed: int,
    given_start: Floats | None,
) -> SetUp:
    """The objective is the mean squared error plus the penalties, times half the points."""
    count, is_auto = len(targets), train.learning_rate == "auto"
    size, batches = _batches(count, train, seed)
    standard = NetworkUnits(Units.standard(inputs, bias), Units.standard(targets[None], bias))
    penalised = standard if train.standardize else NetworkUnits(Units.as_given(inputs))
    units = standard if is_auto else penalised
    objective = _objective(network, inputs, targets, units, penalised, bias, train, count / 2)
    inputs, momentum = objective.inputs, _momentum(train, is_auto and not network.is_linear)

    start = random_start(network, bias, RandomState([seed, 1]))
    # Units that bend within the data's range learn its shape much sooner.
    network.layers(start)[0][:] *= (1 if network.is_linear else 2) / np.sqrt(network.sizes[0])
    start = start if given_start is None else units.from_data(network, given_start)

    if train.learning_rate != "auto":
        rate = 2 * train.learning_rate / size if train.optimizer == "sgd" else train.learning_rate
    elif train.optimizer != "sgd":
        rate = _NUMBER_RATES[train.optimizer]
    elif train.l1 or not network.is_linear:
        steepest = (inputs * inputs).sum() + objective.l2.max() + count
        rate = (1 if network.is_linear else 0.3) / steepest * (count / size) ** 0.5
    else:
        # On whitened features the loss is a round bowl, so every direction settles at one pace.
        pull, rate = objective.l2[:-1], min(_FOLDINGS / max(train.iterations, 1), 0.9) / size
        padded = np.hstack([inputs, np.diag(np.sqrt(pull))]) * np.sqrt(1 + len(pull) / count)
        basis = Basis.whitening(padded, bias, 0.0)
        if given_start is None:
            plain = Basis.whitening(inputs, bias, 0.0) if pull.any() else basis
            start = plain.layer(start[None, : len(plain.rows)]).ravel()
        path = optimisers.whitened(objective, start, basis, np.ones(count), rate, momentum, batches)
        return path, units, penalised
    path = optimisers.by_name(train.optimizer, objective, start, rate, momentum, batches)
    return path, units, penalised


def random_start(network: Network, bias: bool, stream: RandomState) -> Floats:
    parameters = rounded(stream.randn(len(network.is_weight))) * (network.is_weight | bias)
    for layer in network.layers(parameters)[1:]:
        layer /= math.sqrt(layer.shape[1])
    return parameters


def _objective(
    network: Network,
    inputs: Floats,
    targets: NDArray[Any],
    units: NetworkUnits,
    penalised: NetworkUnits,
    bias: bool,
    train: Training,
    weight: float,
) -> Objective:
    """The loss in some units, with this weight on the penalties as they are in others."""
    stretch = network.is_weight.astype(np.float64)
    up = units.targets.scale / penalised.targets.scale
    network.layers(stretch)[0][:, :-1] = penalised.inputs.scale / units.inputs.scale
    network.layers(stretch)[-1][:] *= up
    l1, l2 = weight / up**2 * train.l1 * stretch, weight / up**2 * train.l2 * stretch**2
    return Objective(network, *units.of(inputs, targets), l1, l2, network.is_weight | bias)


def _momentum(train: Training, has_sgd_momentum: bool) -> float:
    is_usual = train.optimizer == "adam" or (has_sgd_momentum and train.optimizer == "sgd")
    return 0.9 * is_usual if train.momentum is None else train.momentum


def _batches(count: int, train: Training, seed: int) -> tuple[int, optimisers.Batches]:
    """The size of a batch, and each one's rows unless that is all of them."""
    size, stream = min(train.batch_size or count, count), RandomState([seed, 2])
    orders = map(stream.permutation, repeat(count))
    rows = (order[start : start + size] for order in orders for start in range(0, count, size))
    return size, rows if size < count else None


def _calmed(draws: Floats, basis: Basis, inputs: Floats, is_linear: bool) -> Floats:
    """Random weights on the basis, with little along thin directions or towards outliers."""
    draws = draws[:, : len(basis.rows)] * np.minimum(basis.thickness / THIN, 1)
    if is_linear:
        draws /= np.maximum(np.sqrt((basis.features(inputs) ** 2).mean(axis=1)), 1)
    return draws
