"""Settings of classification figures and of comparisons between them."""

import math
from itertools import pairwise
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from mlfigs import limits
from mlfigs.config.fields import (
    Coordinate,
    CsvFile,
    Flag,
    Keyword,
    Keywords,
    Name,
    Number,
    Section,
    Seed,
    Spread,
    kind_defaults_to,
)
from mlfigs.config.style import NonEmpty, Playback, Style, check_names, switchable
from mlfigs.errors import InputError

Point = tuple[Coordinate, Coordinate]
Iteration = Annotated[int, Number(0, limits.ITERATIONS, whole=True)]
PerClass = Annotated[int, Number(1, limits.POINTS // 2, whole=True)]
HeldOut = Annotated[float, Number(0, 0.9)]


class Generated(Section):
    samples_per_class: PerClass = 100
    """Held-out points included."""
    test_fraction: HeldOut = 0.0
    """The share of each class that is held out of training and drawn hollow."""

    @property
    def class_count(self) -> int:
        return 2

    def check(self) -> None:
        limits.enforce("POINTS", self.class_count * self.samples_per_class, "samples_per_class")


class Blobs(Generated):
    """A Gaussian cloud for each class."""

    kind: Literal["blobs"] = "blobs"
    centers: Annotated[list[Point], Field(min_length=2, max_length=limits.CLASSES)] = [
        (2.5, 2.5),
        (7.5, 7.5),
    ]
    """An `[x, y]` for each class."""
    std: Spread = 1.8
    """Of every cloud."""
    samples_per_class: PerClass = 40
    """Held-out points included."""

    @property
    def class_count(self) -> int:
        return len(self.centers)


class Rings(Generated):
    """One class inside a ring of the other."""

    kind: Literal["rings"] = "rings"
    radii: tuple[Spread, Spread] = (0.0, 4.0)
    """`[inner, outer]`. An inner radius of 0 is a blob."""
    std: Spread = 0.6
    """Of the noise on each point."""

    def check(self) -> None:
        if self.radii[0] >= self.radii[1]:
            raise InputError("must be [inner, outer], with inner below outer", "radii")


class Moons(Generated):
    """Two interleaved half circles."""

    kind: Literal["moons"] = "moons"
    std: Spread = 0.15
    """Of the noise on each point."""


class Xor(Generated):
    """Four clouds at (±1, ±1), opposite ones sharing a class."""

    kind: Literal["xor"] = "xor"
    std: Spread = 0.4
    """Of every cloud."""


class Spirals(Generated):
    """An arm for each class, out to radius 1."""

    kind: Literal["spirals"] = "spirals"
    arms: Annotated[int, Number(2, limits.CLASSES, whole=True)] = 2
    """The number of classes."""
    turns: Annotated[float, Number(0, 10, above=True)] = 1.25
    """Of each arm."""
    std: Spread = 0.04
    """Of the noise on each point."""

    @property
    def class_count(self) -> int:
        return self.arms


class LabelledCsv(CsvFile):
    """Your own points."""

    features: tuple[Name, Name]
    """The columns for the horizontal and the vertical axis."""
    label: Name
    """The column of classes."""
    test_fraction: HeldOut = 0.0
    """The share of each class that is held out of training and drawn hollow."""

    def check(self) -> None:
        self.check_columns([*self.features, self.label])


Data = Annotated[
    Blobs | Rings | Moons | Xor | Spirals | LabelledCsv,
    Field(discriminator="kind"),
    kind_defaults_to("blobs"),
]


def _flattened(value: object) -> object:
    """W as the article writes it, a 2×1 matrix, is the same as a pair."""
    if isinstance(value, list):
        return [row[0] if isinstance(row, list) and len(row) == 1 else row for row in value]
    return value


class Start(Section):
    """Where a logistic model starts, in the data's own units."""

    W: Annotated[Point, BeforeValidator(_flattened)]
    """`[w1, w2]`."""
    b: Coordinate = 0.0
    """Must be 0 with `bias: false`."""


class Model(Section):
    kind: Annotated[Literal["auto", "logistic", "softmax", "mlp"], Keyword] = "auto"
    """`auto` is `mlp` if `hidden` is given, else `logistic` for two classes, else `softmax`."""
    bias: Flag = True
    """`false` keeps every bias at 0."""
    init: Start | None = None
    """For `logistic`. Left out, the start is drawn from the seed."""
    hidden: (
        Annotated[
            list[Annotated[int, Number(1, 256, whole=True)]],
            Field(min_length=1, max_length=6),
            BeforeValidator(lambda units: units if isinstance(units, list) else [units]),
        ]
        | None
    ) = None
    """For `mlp`: the units in each hidden layer. Left out, one layer of 16."""
    activation: Annotated[Literal["sigmoid", "tanh", "relu"], Keyword] | None = None
    """For `mlp`. Left out, `tanh`."""

    def kind_for(self, classes: int) -> str:
        if self.kind != "auto":
            return self.kind
        if self.hidden or self.activation:
            return "mlp"
        return "logistic" if classes == 2 else "softmax"

    def layer_sizes(self, classes: int) -> list[int]:
        kind = self.kind_for(classes)
        hidden = (self.hidden or [16]) if kind == "mlp" else []
        return [2, *hidden, 1 if kind == "logistic" else classes]

    def check(self) -> None:
        for key in ("hidden", "activation"):
            if getattr(self, key) and self.kind in ("logistic", "softmax"):
                raise InputError(f"a {self.kind} model has no hidden layer; use kind: mlp", key)
        if self.init and self.init.b and not self.bias:
            raise InputError("must be 0 with `bias: false`", "init", "b")


class Training(Section):
    learning_rate: Annotated[
        float | Literal["auto"], Number(0, math.inf, above=True, words=("auto",))
    ] = "auto"
    """A number multiplies the summed gradient as given. `auto` suits any units and size."""
    iterations: Iteration = 500
    """The number of updates."""
    momentum: Annotated[float, Number(0, 0.999)] | None = None
    """m in v ← m·v − μ·∇. Left out: 0.9 with the `auto` rate, else 0."""
    batch_size: Annotated[int, Number(1, limits.POINTS, whole=True)] | None = None
    """Points in each update, reshuffled at every pass. Left out, all of them."""
    l2: Spread = 0.0
    """Adds l2/2 · ΣW² to the loss: scikit-learn's 1/C."""
    standardize: Flag = False
    """Descend on features of mean 0 and variance 1. Axes, W and b stay in the data's units."""


def check_feasible(model: Model, train: Training, classes: int, points: int) -> None:
    """Refuse a model that cannot learn these data, or would take too long to."""
    kind = model.kind_for(classes)
    if kind == "logistic" and classes > 2:
        raise InputError(
            f"logistic separates two classes, but the data has {classes}; use kind: softmax",
            "model",
            "kind",
        )
    if model.init and kind != "logistic":
        raise InputError(f"only a logistic model takes init, and this is {kind}", "model", "init")
    parameters = sum((ins + 1) * outs for ins, outs in pairwise(model.layer_sizes(classes)))
    limits.enforce("SNAPSHOT_VALUES", train.iterations * parameters, "train", "iterations")
    limits.enforce("TRAINING_WORK", train.iterations * parameters * points, "train", "iterations")


class TrainingAnimation(Playback):
    """`animation: false` leaves only the stills."""

    panels: Annotated[list[Literal["boundary", "loss", "landscape"]], NonEmpty, Keywords] = [
        "boundary",
        "loss",
    ]
    """`landscape` is for a logistic model, and adds `landscape.png`."""


Animated = Annotated[TrainingAnimation | None, switchable(TrainingAnimation)]


class Classification(Section):
    """A dataset, a model, and the descent that fits one to the other."""

    seed: Seed = 0
    """Decides the data, the start and the batches of this figure alone."""
    data: Data = Field(default_factory=Blobs)
    model: Model = Field(default_factory=Model)
    train: Training = Field(default_factory=Training)
    animation: Animated = Field(default_factory=TrainingAnimation)
    filmstrip: Annotated[list[Iteration], Field(min_length=1, max_length=12)] | None = None
    """The iterations in `filmstrip.png`. Left out, six from first to last."""
    style: Style = Field(default_factory=Style)

    @property
    def has_landscape(self) -> bool:
        return self.animation is not None and "landscape" in self.animation.panels

    def check(self) -> None:
        if self.filmstrip and max(self.filmstrip) > self.train.iterations:
            raise InputError(f"training ends at iteration {self.train.iterations}", "filmstrip")
        check_names(self.style, [])
        # A file's classes and points are checked again once it has been read.
        classes, points = 2, 0
        if isinstance(self.data, Generated):
            classes = self.data.class_count
            points = classes * self.data.samples_per_class
        check_feasible(self.model, self.train, classes, points)
        if self.has_landscape and (kind := self.model.kind_for(classes)) != "logistic":
            message = f"the landscape panel is for logistic models, and this is {kind}"
            raise InputError(message, "animation", "panels")


class Comparison(Section):
    """Classification figures in step, side by side."""

    of: Annotated[list[Name], Field(min_length=2, max_length=4)]
    """The names of the figures."""
    animation: Animated = Field(default_factory=TrainingAnimation)
    style: Style = Field(default_factory=Style)

    def check(self) -> None:
        if len(set(self.of)) < len(self.of):
            raise InputError("the same figure is given twice", "of")
        if self.animation and "landscape" in self.animation.panels:
            message = "each run has its own landscape; add the panel to the runs themselves"
            raise InputError(message, "animation", "panels")
        check_names(self.style, self.of)
