"""Descent on the mean squared error, keeping the parameters of every iteration."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import RandomState

from mlfigs.arrays import Floats, Mask
from mlfigs.errors import InputError
from mlfigs.kinds.regression.measurements import Measurements
from mlfigs.kinds.regression.settings import CurveModel
from mlfigs.models import optimisers
from mlfigs.models.conditioning import Basis, Units
from mlfigs.models.descent import batches_of, random_start, refuse_overflow
from mlfigs.models.network import Evaluation, Network
from mlfigs.models.optimisers import Objective
from mlfigs.settings.descent import Training, check_work

_AUTO_RATES = {"adam": 0.03, "rmsprop": 0.005}  # On standardised features and targets
_FOLDINGS = 14  # By e, of a linear model's distance from least squares over its whole run


@dataclass(frozen=True)
class CurveNetwork(Network):
    """Its loss is half the sum of squares, which the optimisers' rates and guards suit."""

    def predict(self, parameters: Floats, inputs: Floats) -> Floats:
        return self.scores(parameters, inputs)[1]

    def evaluate(
        self,
        parameters: Floats,
        inputs: Floats,
        labels: Any,
        with_gradient: bool = True,
        influence: Floats | None = None,
    ) -> Evaluation:
        layers, gradient, loss = self.layers(parameters), np.zeros(len(parameters)), 0.0
        for block in self._blocks(len(labels)):
            *signals, scores = self._forward(
                layers, inputs[:, block], self.arithmetic.matmul, self.arithmetic.tanh
            )
            error = scores[1:] - labels[block]
            loss += (error * error).sum() / 2
            if with_gradient:
                self._add_gradient(self.layers(gradient), layers, signals, error)
        return Evaluation(float(loss), 0.0, gradient)


@dataclass(frozen=True)
class Descent:
    """Row k is the state after k updates, in the data's units."""

    network: CurveNetwork
    parameters: Floats
    errors: dict[str, Floats]  # mse, and any test_mse
    l1: Floats  # The penalties' factors on a linear model's weights
    l2: Floats


@np.errstate(all="ignore")  # Overflow is reported with its iteration.
def descend(
    data: Measurements,
    trained: Mask,
    model: CurveModel,
    train: Training,
    seed: int,
    progress: Callable[[float], None] = lambda share: None,
    start_of: Training | None = None,
) -> Descent:
    """Train a regressor. With `start_of`, it starts where it would under those settings."""
    inputs, targets = data.inputs[:, trained], data.targets[trained]
    network = CurveNetwork(model.layer_sizes(len(inputs)), model.activation or "tanh")
    check_work(network.sizes, train, len(data.targets))
    if model.init and len(model.init.W) != len(inputs):
        raise InputError(f"needs a weight for each of {len(inputs)} inputs", "model", "init", "W")
    as_given = Units.as_given(inputs), Units.as_given(targets[None])
    standard = Units.standard(inputs, model.bias), Units.standard(targets[None], model.bias)
    units = standard if train.standardize or train.learning_rate == "auto" else as_given
    # The penalty is on the weights of the data as given, or as `standardize` makes it.
    penalised = standard if train.standardize else as_given
    objective = _objective(network, inputs, targets, units, penalised, model, train)
    given = descend(data, trained, model, start_of, seed).parameters[0] if start_of else None
    if model.init:
        given = np.array([*model.init.W, model.init.b])
    start = _random_start(network, model, seed) if given is None else _in(units, network, given)
    path = _path(objective, start, given is None, model, train, seed)

    held_out = data.held_out
    tested = units[0].of(data.inputs[:, held_out]), units[1].of(data.targets[None, held_out])[0]
    steps, variance = train.iterations + 1, units[1].scale[0] ** 2
    states = np.empty((steps, len(network.is_weight)))
    errors = {name: np.empty(steps) for name in ("mse", "test_mse")[: 1 + held_out.any()]}
    for iteration, (parameters, fit) in zip(range(steps), path, strict=False):
        refuse_overflow(parameters, fit.loss, iteration)
        states[iteration] = parameters
        errors["mse"][iteration] = 2 * variance * fit.cross_entropy / len(targets)
        if held_out.any():
            loss = network.evaluate(parameters, *tested, with_gradient=False).loss
            errors["test_mse"][iteration] = 2 * variance * loss / held_out.sum()
        progress(iteration / steps)

    first = states[:, : network.sizes[1] * (len(inputs) + 1)]
    first[:] = units[0].to_data(first.reshape(-1, len(inputs) + 1)).reshape(first.shape)
    states[:, -network.sizes[-2] - 1 :] *= units[1].scale
    states[:, -1] += units[1].centre
    across, up = (one.scale for one in penalised)
    return Descent(network, states, errors, train.l1 * across * up, train.l2 * across**2)


def _objective(
    network: CurveNetwork,
    inputs: Floats,
    targets: Floats,
    units: tuple[Units, Units],
    penalised: tuple[Units, Units],
    model: CurveModel,
    train: Training,
) -> Objective:
    """The mean squared error plus the penalties, times half the number of points."""
    stretch, up = network.is_weight.astype(np.float64), units[1].scale / penalised[1].scale
    network.layers(stretch)[0][:, :-1] = penalised[0].scale / units[0].scale
    network.layers(stretch)[-1][:] *= up
    factor = len(targets) / 2 / up**2
    penalties = factor * train.l1 * stretch, factor * train.l2 * stretch**2
    own: Any = units[1].of(targets[None])[0]
    return Objective(network, units[0].of(inputs), own, *penalties, network.is_weight | model.bias)


def _in(units: tuple[Units, Units], network: CurveNetwork, parameters: Floats) -> Floats:
    """Parameters in the data's units, converted to those that descent works in."""
    own = parameters.copy()
    own[-1] -= units[1].centre[0]
    network.layers(own)[-1][:] /= units[1].scale
    network.layers(own)[0][:] = units[0].from_data(network.layers(own)[0])
    return own


def _random_start(network: CurveNetwork, model: CurveModel, seed: int) -> Floats:
    start = random_start(network, model.bias, RandomState([seed, 1]))
    # Units that bend within the data's range learn its shape much sooner.
    network.layers(start)[0][:] *= (1 if network.is_linear else 2) / np.sqrt(network.sizes[0])
    return start


def _path(
    objective: Objective,
    start: Floats,
    is_random: bool,
    model: CurveModel,
    train: Training,
    seed: int,
) -> optimisers.Path:
    network, count, is_auto = (
        objective.network,
        len(objective.labels),
        train.learning_rate == "auto",
    )
    size = min(train.batch_size or count, count)
    batches = batches_of(count, size, RandomState([seed, 2])) if size < count else None
    has_momentum = train.optimizer == "adam" or (
        is_auto and train.optimizer == "sgd" and not network.is_linear
    )
    momentum = 0.9 * has_momentum if train.momentum is None else train.momentum
    if train.optimizer != "sgd":
        rate = (
            _AUTO_RATES[train.optimizer] if train.learning_rate == "auto" else train.learning_rate
        )
        return optimisers.adaptive(
            objective, start, rate, momentum, batches, train.optimizer == "adam"
        )
    if train.learning_rate != "auto":
        return optimisers.plain(objective, start, 2 * train.learning_rate / size, momentum, batches)
    share = min(_FOLDINGS / max(train.iterations, 1), 0.9)
    if train.l1 or not network.is_linear:
        inputs = objective.inputs
        steepest = (inputs * inputs).sum() + objective.l2.max() + count
        rate = (1 if network.is_linear else 0.3) / steepest * (count / size) ** 0.5
        return optimisers.plain(objective, start, rate, momentum, batches)
    # On whitened features the loss is a round bowl, so every direction settles at the same pace.
    pull = objective.l2[:-1]
    padded = np.hstack([objective.inputs, np.diag(np.sqrt(pull))]) * np.sqrt(1 + len(pull) / count)
    basis = Basis.whitening(padded, model.bias, 0.0)
    if is_random:
        # No penalty moves a start.
        plain = Basis.whitening(objective.inputs, model.bias, 0.0) if pull.any() else basis
        start = plain.layer(start[None, : len(plain.rows)]).ravel()
    return optimisers.whitened(
        objective, start, basis, np.ones(count), share / size, momentum, batches
    )
