"""Settings of classification figures and of comparisons between them."""

import math
from itertools import pairwise
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from mlfigs import limits
from mlfigs.config.fields import (
    Coordinate,
    DataSection,
    Flag,
    Keyword,
    Keywords,
    Name,
    Number,
    Section,
    Seed,
    Spread,
    kind_defaults_to,
    one_or_list,
)
from mlfigs.config.style import NonEmpty, Playback, Style, check_names, switchable
from mlfigs.config.tables import CsvFile
from mlfigs.errors import InputError

Point = tuple[Coordinate, Coordinate]
Iteration = Annotated[int, Number(0, limits.ITERATIONS, whole=True)]
PerClass = Annotated[int, Number(1, limits.POINTS // 2, whole=True)]
HeldOut = Annotated[float, Number(0, 0.9)]


def for_each(value: Any, classes: int) -> list[Any]:
    return value if isinstance(value, list) else [value] * classes


class Generated(DataSection):
    samples_per_class: PerClass = 100
    """Held-out points included."""
    test_fraction: HeldOut = 0.0
    """The share of each class that is held out of training and drawn hollow."""

    @property
    def class_count(self) -> int:
        return 2

    @property
    def class_sizes(self) -> list[int]:
        return for_each(self.samples_per_class, self.class_count)

    def check(self) -> None:
        limits.enforce("POINTS", sum(self.class_sizes), "samples_per_class")


class Blobs(Generated):
    """A Gaussian cloud for each class."""

    kind: Literal["blobs"] = "blobs"
    centers: Annotated[list[Point], Field(min_length=2, max_length=limits.CLASSES)] = [
        (2.5, 2.5),
        (7.5, 7.5),
    ]
    """An `[x, y]` for each class."""
    std: Annotated[Spread | list[Spread], one_or_list(Spread)] = 1.8
    """Of every cloud, or a list with one for each."""
    samples_per_class: Annotated[PerClass | list[PerClass], one_or_list(PerClass)] = 40  # type: ignore[assignment]
    """Held-out points included. One number, or a list with one for each class."""

    @property
    def class_count(self) -> int:
        return len(self.centers)

    def check(self) -> None:
        for key in ("std", "samples_per_class"):
            if (count := len(for_each(getattr(self, key), self.class_count))) != self.class_count:
                raise InputError(f"has {count} values for {self.class_count} centers", key)
        super().check()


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


class LabelledBundle(DataSection):
    """A table that comes with scikit-learn."""

    kind: Literal["iris", "wine", "breast_cancer"]
    features: tuple[Name, Name] | None = None
    """The columns for the two axes. Left out, a pair that tells the classes well apart."""
    test_fraction: HeldOut = 0.0
    """The share of each class that is held out of training and drawn hollow."""


Data = Annotated[
    Blobs | Rings | Moons | Xor | Spirals | LabelledCsv | LabelledBundle,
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

    def layer_sizes(self, classes: int, inputs: int = 2) -> list[int]:
        kind = self.kind_for(classes)
        hidden = (self.hidden or [16]) if kind == "mlp" else []
        return [inputs, *hidden, 1 if kind == "logistic" else classes]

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


def check_feasible(
    model: Model, train: Training, classes: int, points: int, inputs: int = 2
) -> None:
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
    if model.init and inputs != 2:
        raise InputError(f"W is a pair, but these features make {inputs} inputs", "model", "init")
    parameters = sum((ins + 1) * outs for ins, outs in pairwise(model.layer_sizes(classes, inputs)))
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
    """Decides this figure's start and batches, and its data unless that has a seed."""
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
            points = sum(self.data.class_sizes)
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
