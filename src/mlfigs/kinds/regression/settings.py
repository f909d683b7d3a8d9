"""Settings of regression figures."""

import math
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field

from mlfigs import limits
from mlfigs.errors import InputError
from mlfigs.kinds.regression.prose import PICTURES
from mlfigs.kinds.stepwise.settings import (
    Animated,
    JudgedSweep,
    Stepwise,
    TrainingAnimation,
    model_parser,
)
from mlfigs.settings.datasets import HeldOut
from mlfigs.settings.descent import ActivationName, Hidden, Training, check_work
from mlfigs.settings.estimators import Parameter, Spec
from mlfigs.settings.fields import (
    Coordinate,
    DataSection,
    Flag,
    Keyword,
    Keywords,
    Number,
    Section,
    Seed,
    Spread,
    kind_defaults_to,
)
from mlfigs.settings.figure import Figures
from mlfigs.settings.functions import Function, FunctionName, Size
from mlfigs.settings.recorded import Recorded
from mlfigs.settings.style import Style
from mlfigs.settings.tables import TargetBundle, TargetCsv

PictureName: Any = Literal[PICTURES]
RECORDED_PANELS = ("fit", "loss", "error", "residuals")


class NoisyFunction(Function):
    """A known function of x, with Gaussian noise."""

    kind: FunctionName = "sine"
    n_train: Size = 30
    """Training points. Left out in a sweep over `n_train`, its largest value."""
    n_test: Annotated[int, Number(0, limits.POINTS, whole=True)] | None = None
    """Held-out points, drawn hollow. Left out, 100 for a sweep or an ensemble, and else none."""
    noise: Spread | None = None
    """Its standard deviation. Left out, 0.3 of the function's own."""

    def check(self) -> None:
        super().check()
        limits.enforce("POINTS", self.n_train + (self.n_test or 0), "n_train")


class _Split(DataSection):
    test_fraction: HeldOut | None = None
    """Held out and drawn hollow. Left out, 0.3 for an ensemble or a sweep without folds."""


class MeasuredCsv(_Split, TargetCsv):
    """Your own points. With one feature, the fit is drawn along it."""


class MeasuredBundle(_Split, TargetBundle):
    """A table that comes with scikit-learn."""


MeasuredData = Annotated[
    NoisyFunction | MeasuredCsv | MeasuredBundle,
    Field(discriminator="kind"),
    kind_defaults_to("sine"),
]


class LineStart(Section):
    """Where a linear model starts, in the data's own units."""

    W: Annotated[
        list[Coordinate], BeforeValidator(lambda one: one if isinstance(one, list) else [one])
    ]
    """The slope, or a weight for each feature."""
    b: Coordinate = 0.0
    """Must be 0 with `bias: false`."""


class CurveModel(Section):
    """Fitted by descent on the mean squared error."""

    kind: Annotated[Literal["auto", "linear", "mlp"], Keyword] = "auto"
    """`auto` is `mlp` if `hidden` is given, else `linear`."""
    bias: Flag = True
    """`false` keeps every bias at 0."""
    init: LineStart | None = None
    """For `linear`. Left out, the start is drawn from the seed."""
    hidden: Hidden | None = None
    """For `mlp`: the units in each hidden layer. Left out, one layer of 16."""
    activation: ActivationName | None = None
    """For `mlp`. Left out, `tanh`."""

    @property
    def is_linear(self) -> bool:
        return self.kind != "mlp" and not (self.hidden or self.activation)

    @property
    def hidden_layers(self) -> list[int]:
        return [] if self.is_linear else self.hidden or [16]

    def layer_sizes(self, inputs: int) -> list[int]:
        return [inputs, *self.hidden_layers, 1]

    def check(self) -> None:
        if self.kind == "linear" and not self.is_linear:
            raise InputError("a linear model has no hidden layer; use kind: mlp", "kind")
        if self.init and not self.is_linear:
            raise InputError("only a linear model takes init", "init")
        if self.init and self.init.b and not self.bias:
            raise InputError("must be 0 with `bias: false`", "init", "b")


class Regression(Stepwise):
    """Points, and a regressor over its iterations, its members, or the values of a sweep."""

    FILM, STILL, SCORE, ROLE = "fit", "fit", "error", "regressor"
    PANELS = (*RECORDED_PANELS, "landscape")

    seed: Seed = 0
    """Decides this figure's start and fits, and its data unless that has a seed."""
    data: MeasuredData = Field(default_factory=NoisyFunction)
    model: Annotated[CurveModel | Recorded | Spec, model_parser(CurveModel)] = Field(
        default_factory=CurveModel
    )
    """One of ours, a recording, or a scikit-learn `class` and its parameters."""
    train: Training = Field(default_factory=Training)
    sweep: JudgedSweep | None = None
    pictures: Annotated[list[PictureName], Keywords] | None = None
    """Left out, the usual set. `fit` is a still, and an animation if there are steps."""
    animation: Animated = Field(default_factory=TrainingAnimation)
    filmstrip: Annotated[list[Parameter], Field(min_length=1, max_length=12)] | None = None
    """The iterations, members or values in `filmstrip.png`. Left out, six from first to last."""
    style: Style = Field(default_factory=Style)

    def resolved(self, figures: Figures) -> Self:
        data, sweep = self.data, self.sweep
        needs_test = self.plays in ("sweep", "members") and not (sweep and sweep.folds)
        usual: dict[str, float] = {}
        if isinstance(data, NoisyFunction):
            usual["n_test"] = (100 if needs_test else 0) if data.n_test is None else data.n_test
            if sweep and sweep.param == "n_train" and "n_train" not in data.model_fields_set:
                spare = sweep.folds / (sweep.folds - 1) if sweep.folds else 1
                usual["n_train"] = min(math.ceil(spare * max(sweep.values)), limits.POINTS)
        elif data.test_fraction is None:
            usual["test_fraction"] = 0.3 if needs_test else 0.0
        return super().resolved(figures).model_copy(update={"data": data.model_copy(update=usual)})

    def check_descent(self, model: CurveModel, train: Training) -> None:
        points = self.data.n_train if isinstance(self.data, NoisyFunction) else 0
        check_work(model.layer_sizes(1), train, points)

    def why_not(self, name: str) -> str | None:
        if name == "landscape" and self.plays == "iterations" and not self.loss_surface:
            return "is for a linear model with a bias"
        if name == "coefficients" and self.plays not in ("sweep", "iterations"):
            return "needs a `sweep`, or descent"
        return super().why_not(name)

    @property
    def loss_surface(self) -> object:
        is_line = isinstance(self.model, CurveModel) and self.model.is_linear and self.model.bias
        return super().loss_surface if is_line else None


FIGURE = Regression
HEADINGS = {
    Regression: "`regression.NAME`",
    NoisyFunction: "Regression `data`, generated",
    MeasuredCsv: "Regression `data`, kind `csv`",
    MeasuredBundle: "Regression `data`, bundled",
    CurveModel: "Regression `model`",
    LineStart: "Regression `model.init`",
}
