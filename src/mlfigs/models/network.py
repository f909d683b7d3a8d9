"""Linear, logistic, softmax and multilayer models, as one stack of affine layers.

Parameters are one flat vector: for each unit of each layer, its weights and then its bias.
Points are columns, so inputs are (2, n) and scores (classes, n).
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlfigs.arrays import Floats, Ints, Mask
from mlfigs.models import portable
from mlfigs.models.scores import winners

Elementwise = Callable[[Floats], Floats]
# Points go through in blocks whose products fit in the CPU's cache.
_BLOCK_VALUES = 65_536
_WIDE = 32  # Units in two neighbouring hidden layers, from which exact products are too slow


class Activation(NamedTuple):
    apply: Callable[[Floats, Elementwise], Floats]  # Of the input, given a tanh
    slope: Elementwise  # Of the output


ACTIVATIONS = {
    "sigmoid": Activation(lambda z, tanh: 0.5 + 0.5 * tanh(0.5 * z), lambda h: h * (1 - h)),
    "tanh": Activation(lambda z, tanh: tanh(z), lambda h: 1 - h * h),
    "relu": Activation(lambda z, _: np.maximum(z, 0), np.sign),
    "leaky_relu": Activation(lambda z, _: np.maximum(z, 0.01 * z), lambda h: 0.01 + 0.99 * (h > 0)),
    "identity": Activation(lambda z, _: z, np.ones_like),
}


class Evaluation(NamedTuple):
    loss: float  # Summed over the points
    accuracy: float
    gradient: Floats


@dataclass(frozen=True)
class Network:
    sizes: list[int]  # Units in each layer, inputs first. A single output is a logistic model's.
    activation: str = "tanh"
    # "perceptron" is how far the mistakes lie on the wrong side, and "squared" is halved.
    loss: str = "cross-entropy"

    @property
    def is_perceptron(self) -> bool:
        return self.loss == "perceptron"

    @property
    def is_linear(self) -> bool:
        return len(self.sizes) == 2

    @property
    def has_one_unit(self) -> bool:
        return self.sizes[-1] == 1

    @cached_property
    def arithmetic(self) -> portable.Arithmetic:
        is_wide = any(min(pair) >= _WIDE for pair in pairwise(self.sizes[1:-1]))
        return portable.QUICK if is_wide else portable.EXACT

    @cached_property
    def is_weight(self) -> Mask:
        """For each parameter: true for a weight, false for a bias."""
        units = [np.tile(np.arange(ins + 1) < ins, outs) for ins, outs in pairwise(self.sizes)]
        return np.concatenate(units)

    def layers(self, parameters: Floats) -> list[Floats]:
        """Views of the parameters, an (outputs, inputs + 1) matrix for each layer."""
        layers, start = [], 0
        for ins, outs in pairwise(self.sizes):
            layers.append(parameters[start : start + outs * (ins + 1)].reshape(outs, ins + 1))
            start += outs * (ins + 1)
        return layers

    def scores(self, parameters: Floats, inputs: Floats, rough: bool = False) -> Floats:
        """Each class's logit, by the fastest arithmetic: for drawing, not for training.

        `rough` lets hidden layers use single precision, which is plenty for placing pixels.
        """
        layers = self.layers(parameters)
        precision = np.float32 if rough and np.abs(parameters).max() < 1e6 else np.float64

        def matmul(weights: Floats, signal: Floats) -> Floats:
            return weights.astype(signal.dtype) @ signal

        tanh = partial(np.tanh, dtype=precision)
        scores = np.empty((max(self.sizes[-1], 2), inputs.shape[1]))
        size = _BLOCK_VALUES // 2 // max(self.sizes)
        for block in (slice(start, start + size) for start in range(0, inputs.shape[1], size)):
            scores[:, block] = self._forward(layers, inputs[:, block], matmul, tanh)[-1]
        return scores

    def last_hidden(self, parameters: Floats, inputs: Floats) -> Floats:
        return self._forward(self.layers(parameters), inputs, np.matmul, np.tanh)[-2]

    def probabilities(self, parameters: Floats, inputs: Floats) -> Floats:
        """Each class's probability, as (classes, n), with the same bits on every CPU."""
        layers = self.layers(parameters)
        scores = np.hstack(
            [
                self._forward(
                    layers, inputs[:, block], self.arithmetic.matmul, self.arithmetic.tanh
                )[-1]
                for block in self._blocks(inputs.shape[1])
            ]
        )
        odds = portable.exp(scores - scores.max(axis=0))
        return odds / odds.sum(axis=0)

    def evaluate(
        self,
        parameters: Floats,
        inputs: Floats,
        targets: NDArray[Any],
        with_gradient: bool = True,
        influence: Floats | None = None,
    ) -> Evaluation:
        """The loss and its gradient. `influence` is a factor on each point's loss."""
        layers = self.layers(parameters)
        gradient = np.zeros(len(parameters))
        loss, correct = 0.0, 0
        for block in self._blocks(len(targets)):
            truth, factors = targets[block], 1.0 if influence is None else influence[block]
            *signals, scores = self._forward(
                layers, inputs[:, block], self.arithmetic.matmul, self.arithmetic.tanh
            )
            if self.loss == "squared":
                error = scores[1:] - truth
                losses = error * error / 2
            else:
                correct += int(np.count_nonzero(winners(scores) == truth))
                losses, error = self._class_losses(scores, truth)
            loss += (losses * factors).sum()
            if with_gradient:
                self._add_gradient(self.layers(gradient), layers, signals, error * factors)
        return Evaluation(float(loss), correct / len(targets), gradient)

    def _class_losses(self, scores: Floats, labels: Ints) -> tuple[Floats, Floats]:
        """Each point's loss, and its slope by each output."""
        is_true = labels == np.arange(len(scores))[:, None]
        # From logits, so that a confident mistake costs its margin, not infinity.
        scores -= scores.max(axis=0)
        odds = portable.exp(scores)
        total, own = odds.sum(axis=0), (scores * is_true).sum(axis=0)
        losses = np.log(total) - own
        if self.is_perceptron:
            losses = -own
        elif losses.max() < 1e-3:  # The total is then 1 to within its own rounding.
            losses = np.log1p((np.exp(scores) * ~is_true).sum(axis=0))
        return losses, (odds / total - is_true)[-self.sizes[-1] :]

    def _blocks(self, points: int) -> list[slice]:
        largest = max((ins + 1) * outs for ins, outs in pairwise(self.sizes))
        size = min(max(_BLOCK_VALUES // largest, 128), 8192)
        if self.arithmetic is portable.QUICK:
            size = _BLOCK_VALUES // 2 // max(self.sizes[1:])
        return [slice(start, start + size) for start in range(0, points, size)]

    def _forward(
        self,
        layers: list[Floats],
        inputs: Floats,
        matmul: Callable[[Floats, Floats], Floats],
        tanh: Elementwise,
    ) -> list[Floats]:
        """The input of each layer, and then the scores."""
        signals = [inputs]
        for depth, layer in enumerate(layers, 1):
            summed = matmul(layer[:, :-1], signals[-1])
            summed += layer[:, -1:].astype(summed.dtype)
            is_hidden = depth < len(layers)
            signals.append(
                ACTIVATIONS[self.activation].apply(summed, tanh) if is_hidden else summed
            )
        if self.has_one_unit:  # sigmoid(z) is the softmax of (0, z).
            signals[-1] = np.concatenate([np.zeros_like(signals[-1]), signals[-1]])
        return signals

    def _add_gradient(
        self, gradients: list[Floats], layers: list[Floats], signals: list[Floats], error: Floats
    ) -> None:
        for depth in reversed(range(len(layers))):
            gradients[depth][:, :-1] += self.arithmetic.row_products(error, signals[depth])
            gradients[depth][:, -1] += error.sum(axis=1)
            if depth:
                error = self.arithmetic.matmul(layers[depth][:, :-1].T, error)
                error *= ACTIVATIONS[self.activation].slope(signals[depth])
