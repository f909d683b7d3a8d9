"""Rules of descent. Each yields the parameters and their fit, before every update."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations_with_replacement, count

import numpy as np

from mlfigs.arrays import Floats, Ints, Mask
from mlfigs.models import portable
from mlfigs.models.conditioning import Basis
from mlfigs.models.network import Network

# A loss that rises by this factor in one step has overshot.
_OVERSHOOT = 1.1
# Two features that share more of their variance than all but this may differ only by rounding.
THIN = 0.05
# The iteration at which the loss's own curvature and the data's spread weigh the same.
_HANDOVER = 40
_ITERATIONS_PER_METRIC = 5


@dataclass(frozen=True)
class LossAt:
    data_loss: float
    penalty: float
    accuracy: float
    gradient: Floats
    share: float  # Of the points

    @property
    def loss(self) -> float:
        return self.data_loss + self.penalty


@dataclass(frozen=True)
class Objective:
    network: Network
    inputs: Floats
    labels: Ints
    l1: Floats  # For each parameter; 0 for biases
    l2: Floats
    is_free: Mask
    influence: Floats | None = None  # A factor on each point's loss

    def at(
        self, parameters: Floats, with_gradient: bool = True, rows: Ints | None = None
    ) -> LossAt:
        """The loss on all points, or a batch with its share of the penalty. L1 has no gradient."""
        chosen = slice(None) if rows is None else rows
        labels = self.labels[chosen]
        influence = None if self.influence is None else self.influence[chosen]
        data_loss, accuracy, gradient = self.network.evaluate(
            parameters, self.inputs[:, chosen], labels, with_gradient, influence
        )
        share = len(labels) / len(self.labels)
        pull = share * self.l2 * parameters
        penalty = float((pull * parameters / 2 + share * self.l1 * np.abs(parameters)).sum())
        return LossAt(data_loss, penalty, accuracy, (gradient + pull) * self.is_free, share)


Path = Iterator[tuple[Floats, LossAt]]
Batches = Iterator[Ints] | None


def by_name(
    name: str, objective: Objective, start: Floats, rate: float, momentum: float, batches: Batches
) -> Path:
    if name == "sgd":
        return plain(objective, start, rate, momentum, batches)
    return adaptive(objective, start, rate, momentum, batches, is_adam=name == "adam")


def plain(
    objective: Objective, parameters: Floats, rate: float, momentum: float, batches: Batches
) -> Path:
    velocity = np.zeros_like(parameters)
    while True:
        fit = objective.at(parameters, batches is None)
        yield parameters, fit
        batch = fit if batches is None else objective.at(parameters, rows=next(batches))
        velocity = momentum * velocity - rate * batch.gradient
        # L1 pulls a weight to 0 and no further, so that it can stay there.
        reach = rate * batch.share * objective.l1
        velocity -= np.clip(parameters + velocity, -reach, reach)
        parameters = parameters + velocity


def adaptive(
    objective: Objective,
    parameters: Floats,
    rate: float,
    momentum: float,
    batches: Batches,
    is_adam: bool,
) -> Path:
    """Adam, or RMSprop: each parameter's step is scaled by the size of its recent gradients."""
    velocity, squares = np.zeros((2, len(parameters)))
    memory, unfilled = (0.999 if is_adam else 0.9), np.ones(2)
    while True:
        fit = objective.at(parameters, batches is None)
        yield parameters, fit
        batch = fit if batches is None else objective.at(parameters, rows=next(batches))
        gradient = batch.gradient + batch.share * objective.l1 * np.sign(parameters)
        squares = memory * squares + (1 - memory) * gradient * gradient
        if is_adam:
            velocity = momentum * velocity + (1 - momentum) * gradient
            unfilled = unfilled * [momentum, memory]
            step = velocity / (1 - unfilled[0]) / (np.sqrt(squares / (1 - unfilled[1])) + 1e-8)
        else:
            step = velocity = momentum * velocity + gradient / (np.sqrt(squares) + 1e-8)
        parameters = parameters - rate * step


def perceptron(objective: Objective, parameters: Floats, rate: float, order: Ints) -> Path:
    """The perceptron rule: each update mends the next mistake in order, until none is left."""
    signs = 2.0 * objective.labels[order] - 1
    signed = np.vstack([objective.inputs[:, order], np.ones(len(order))]) * signs
    last = -1
    while True:
        yield parameters, objective.at(parameters, False)
        mistakes = np.flatnonzero(portable.matmul(parameters[None], signed)[0] <= 0)
        if not len(mistakes):
            return
        last = mistakes[np.searchsorted(mistakes, last, side="right") % len(mistakes)]
        parameters = parameters + rate * signed[:, last] * objective.is_free


def whitened(
    objective: Objective,
    parameters: Floats,
    basis: Basis,
    influence: Floats,
    rate: float,
    momentum: float,
    batches: Batches,
) -> Path:
    """Descent whose first layer moves in a whitened basis, and in which outliers pull less."""
    tamed = objective if (influence == 1).all() else replace(objective, influence=influence)
    velocity, last_loss = np.zeros_like(parameters), math.inf
    while True:
        fit = tamed.at(parameters, batches is None)
        yield parameters, fit if tamed is objective else objective.at(parameters, False)
        gradient = (fit if batches is None else tamed.at(parameters, rows=next(batches))).gradient
        first = objective.network.layers(gradient)[0]
        first[:] = basis.layer(basis.gradient(first))
        if fit.loss > _OVERSHOOT * last_loss + 1e-3 * len(objective.labels):
            rate, velocity = 0.8 * rate, np.zeros_like(velocity)
        velocity, last_loss = momentum * velocity - rate * gradient, fit.loss
        parameters = parameters + velocity


def curved(
    objective: Objective, parameters: Floats, basis: Basis, influence: Floats, momentum: float
) -> Path:
    """For linear models: whitened descent that turns, by degrees, into damped Newton steps.

    Only the loss's own curvature tells an outlier that still matters from one that is settled.
    """
    network, features = objective.network, basis.features(objective.inputs)
    fit, velocity = objective.at(parameters), np.zeros_like(parameters)
    is_metric_stale, l2 = True, objective.l2.max()
    for iteration in count():
        yield parameters, fit
        # Separated classes have no optimum, and Newton steps would race after it.
        is_settled = fit.accuracy == 1 and not l2 and fit.loss < 0.05 * features.shape[1]
        if is_metric_stale or (iteration % _ITERATIONS_PER_METRIC == 0 and not is_settled):
            root = _root_of_metric(objective, parameters, basis, features, influence, iteration)
        gradient = basis.gradient(network.layers(fit.gradient)[0])
        direction = portable.matmul(portable.row_products(gradient.reshape(1, -1), root), root)
        direction = direction.reshape(gradient.shape)
        if len(direction) > 1 and not l2:  # What all classes share changes nothing.
            direction -= direction.mean(axis=0)
        step = basis.layer(direction).ravel()

        velocity = momentum * velocity - step
        halvings = 0
        while (trial := objective.at(parameters + velocity)).loss > fit.loss * (1 + 1e-9):
            velocity = -step * 0.5**halvings if halvings < 200 else np.zeros_like(step)
            halvings += 1
        parameters, fit, is_metric_stale = parameters + velocity, trial, halvings > 1


def _root_of_metric(
    objective: Objective,
    parameters: Floats,
    basis: Basis,
    features: Floats,
    influence: Floats,
    iteration: int,
) -> Floats:
    """The inverse root of a blend of the features' moments and four times the Hessian."""
    units, (size, points) = objective.network.sizes[-1], features.shape
    exponent = -math.log(2) * (iteration / _HANDOVER) ** 2
    early = float(portable.exp(np.array([exponent]))[0])
    chances = objective.network.probabilities(parameters, objective.inputs)[-units:]
    flat = early * influence**2
    metric = np.empty((units, size, units, size))
    for one, other in combinations_with_replacement(range(units), 2):
        weights = 4 * (1 - flat) * chances[one] * ((one == other) - chances[other])
        weights += flat * (one == other)
        metric[one, :, other] = metric[other, :, one] = portable.row_products(
            features * weights, features
        )

    linear = basis.rows[:, :-1]
    penalty = (4 - 3 * early) * objective.l2.max() * portable.row_products(linear, linear)
    # Thin directions open late, so that separable classes are not split along rounding errors.
    damping = early * points * np.maximum(THIN / basis.thickness - 1, 0) + 1e-12
    square = metric.reshape(units * size, units * size)
    square = square + np.kron(np.eye(units), penalty + np.diag(damping))
    return portable.inverse_root(square + 1e-14 * np.diag(square.diagonal()))
