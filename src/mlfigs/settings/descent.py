"""Settings of our own models, and of their descent."""

import math
from itertools import pairwise
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from mlfigs import limits
from mlfigs.errors import InputError
from mlfigs.settings.fields import Coordinate, Flag, Keyword, Number, Section, Spread

Iteration = Annotated[int, Number(0, limits.ITERATIONS, whole=True)]
Hidden = Annotated[
    list[Annotated[int, Number(1, 256, whole=True)]],
    Field(min_length=1, max_length=6),
    BeforeValidator(lambda units: units if isinstance(units, list) else [units]),
]
ActivationName = Annotated[Literal["sigmoid", "tanh", "relu", "leaky_relu", "identity"], Keyword]
ONE_UNIT = ("logistic", "perceptron")


def _flattened(value: object) -> object:
    """W as a list, from a list, a number, or a one-column matrix as the article writes it."""
    rows = value if isinstance(value, list) else [value]
    return [row[0] if isinstance(row, list) and len(row) == 1 else row for row in rows]


class Start(Section):
    """Where a logistic or a linear model starts, in the data's own units."""

    W: Annotated[list[Coordinate], BeforeValidator(_flattened)]
    """A weight for each feature, as in `[w1, w2]`."""
    b: Coordinate = 0.0
    """Must be 0 with `bias: false`."""


class OwnModel(Section):
    """One of our own models, which are fitted by descent."""

    kind: str = "auto"
    bias: Flag = True
    """`false` keeps every bias at 0."""
    init: Start | None = None
    """For `logistic`, `perceptron` and `linear`. Left out, the start is drawn from the seed."""
    hidden: Hidden | None = None
    """For `mlp`: the units in each hidden layer. Left out, one layer of 16."""
    activation: ActivationName | None = None
    """For `mlp`. Left out, `tanh`."""

    @property
    def hidden_layers(self) -> list[int]:
        is_network = self.kind == "mlp" or self.hidden or self.activation
        return (self.hidden or [16]) if is_network else []

    def kind_for(self, classes: int) -> str:
        """The kind, with `auto` resolved for so many classes; 0 is a regression."""
        if self.kind != "auto":
            return self.kind
        return "mlp" if self.hidden_layers else {0: "linear", 2: "logistic"}.get(classes, "softmax")

    def layer_sizes(self, classes: int, inputs: int) -> list[int]:
        has_one_unit = not classes or self.kind_for(classes) in ONE_UNIT
        return [inputs, *self.hidden_layers, 1 if has_one_unit else classes]

    def check(self) -> None:
        for key in ("hidden", "activation"):
            if getattr(self, key) and self.kind not in ("auto", "mlp"):
                raise InputError(f"a {self.kind} model has no hidden layer; use kind: mlp", key)
        if self.init and self.init.b and not self.bias:
            raise InputError("must be 0 with `bias: false`", "init", "b")


class Model(OwnModel):
    kind: Annotated[Literal["auto", "logistic", "softmax", "mlp", "perceptron"], Keyword] = "auto"
    """`auto` is `mlp` if `hidden` is given, else `logistic` for two classes, else `softmax`."""


class CurveModel(OwnModel):
    """Fitted by descent on the mean squared error."""

    kind: Annotated[Literal["auto", "linear", "mlp"], Keyword] = "auto"
    """`auto` is `mlp` if `hidden` is given, else `linear`."""


class Training(Section):
    learning_rate: Annotated[
        float | Literal["auto"], Number(0, math.inf, above=True, words=("auto",))
    ] = "auto"
    """On the summed gradient, or in regression the mean one. `auto` suits any units and size."""
    iterations: Iteration = 500
    """The number of updates."""
    momentum: Annotated[float, Number(0, 0.999)] | None = None
    """m in v ← m·v − μ·∇. Left out: 0.9 for `adam`, and `sgd` at the `auto` rate; else 0."""
    batch_size: Annotated[int, Number(1, limits.POINTS, whole=True)] | None = None
    """Points in each update, reshuffled at every pass. Left out, all of them."""
    l2: Spread = 0.0
    """Adds l2/2 · ΣW² to the loss: scikit-learn's 1/C."""
    l1: Spread = 0.0
    """Adds l1 times the sum of the weights' sizes to the loss."""
    optimizer: Annotated[Literal["sgd", "adam", "rmsprop"], Keyword] = "sgd"
    """With `adam`, `momentum` is β₁."""
    standardize: Flag = False
    """Descend on features of mean 0 and variance 1. Axes, W and b stay in the data's units."""


def common_start(own: Training, compared: list[Training]) -> Training | None:
    """Settings whose start a run must take to be compared with these; None if its own will do.

    A start is drawn in the units that descent works in, so settings alone would move it.
    """
    # The data's own units come first, so that a run with a given rate never moves.
    common = min(map(_start_units, [own, *compared]))
    given: dict[str, Any] = {"learning_rate": 1.0, "standardize": common == 1} if common < 2 else {}
    return None if common == _start_units(own) else Training(iterations=0, **given)


def _start_units(train: Training) -> int:
    """The units in which a start is drawn: 0 for the data's, 1 standardised, 2 whitened."""
    is_auto = train.learning_rate == "auto"
    is_whitened = is_auto and train.optimizer == "sgd" and not train.l1
    return 2 if is_whitened else int(is_auto or train.standardize)


def check_feasible(
    model: OwnModel, train: Training, classes: int, points: int, inputs: int | None = None
) -> None:
    """Refuse a model that cannot learn these data, or would take too long to."""
    kind = model.kind_for(classes)
    if kind in ONE_UNIT and classes > 2:
        raise InputError(
            f"{kind} separates two classes, but the data has {classes}; use kind: softmax",
            "model",
            "kind",
        )
    if model.init and kind not in (*ONE_UNIT, "linear"):
        message = (
            f"only a {'logistic' if classes else 'linear'} model takes init, and this is {kind}"
        )
        raise InputError(message, "model", "init")
    if kind == "perceptron":
        for key in ("optimizer", "momentum", "batch_size", "l1", "l2"):
            if getattr(train, key) != Training.model_fields[key].default:
                raise InputError("the perceptron rule has no such setting", "train", key)
    if model.init and inputs not in (None, len(model.init.W)):
        raise InputError(f"needs a weight for each of {inputs} inputs", "model", "init", "W")
    sizes = model.layer_sizes(classes, inputs or (2 if classes else 1))
    parameters = sum((ins + 1) * outs for ins, outs in pairwise(sizes))
    limits.enforce("SNAPSHOT_VALUES", train.iterations * parameters, "train", "iterations")
    limits.enforce("TRAINING_WORK", train.iterations * parameters * points, "train", "iterations")
