"""Settings of classification figures."""

from typing import Annotated, Any, Literal

from pydantic import Field

from mlfigs.errors import InputError
from mlfigs.kinds.classification.prose import PICTURES
from mlfigs.kinds.stepwise.settings import (
    Animated,
    JudgedSweep,
    Stepwise,
    TrainingAnimation,
    model_parser,
)
from mlfigs.settings.datasets import (
    Blobs,
    Generated,
    LabelledBundle,
    LabelledCsv,
    LabelledData,
    Moons,
    Rings,
    Spirals,
    Xor,
)
from mlfigs.settings.descent import Model, Start, Training, check_feasible
from mlfigs.settings.estimators import (
    Parameter,
    Spec,
)
from mlfigs.settings.fields import Keywords, Name, Seed
from mlfigs.settings.recorded import Recorded
from mlfigs.settings.style import Style

PictureName: Any = Literal[PICTURES]
RECORDED_PANELS = ("boundary", "loss", "accuracy")


class Classification(Stepwise):
    """A dataset, and a model over its iterations, its members, or the values of a sweep."""

    FILM, STILL, SCORE, ROLE = "boundary", "decision", "accuracy", "classifier"
    PANELS = (*RECORDED_PANELS, "landscape", "hidden")

    seed: Seed = 0
    """Decides this figure's start and fits, and its data unless that has a seed."""
    data: LabelledData = Field(default_factory=Blobs)
    plane: tuple[Name, Name] | None = None
    """Of more than two features, those to draw on. Left out, the principal components."""
    positive: Name | None = None
    """Of two classes, the one that ROC and precision-recall are about. Left out, the rarer."""
    model: Annotated[Model | Recorded | Spec, model_parser(Model)] = Field(default_factory=Model)
    """One of ours, a recording, or a scikit-learn `class` and its parameters."""
    train: Training = Field(default_factory=Training)
    sweep: JudgedSweep | None = None
    pictures: Annotated[list[PictureName], Keywords] | None = None
    """Left out, the usual set. With `[]`, the figure writes no files."""
    animation: Animated = Field(default_factory=TrainingAnimation)
    filmstrip: Annotated[list[Parameter], Field(min_length=1, max_length=12)] | None = None
    """The iterations, members or values in `filmstrip.png`. Left out, six from first to last."""
    style: Style = Field(default_factory=Style)

    @property
    def own_kind(self) -> str | None:
        """A file's classes are not known yet, and are checked again once it has been read."""
        classes = self.data.class_count if isinstance(self.data, Generated) else 2
        return self.model.kind_for(classes) if isinstance(self.model, Model) else None

    def check(self) -> None:
        super().check()
        if self.plane and (isinstance(self.data, Generated) or self.plane[0] == self.plane[1]):
            raise InputError("names two different features, of a table that has more", "plane")

    def check_descent(self, model: Model, train: Training) -> None:
        sizes = self.data.class_sizes if isinstance(self.data, Generated) else [0, 0]
        check_feasible(model, train, len(sizes), sum(sizes))

    def why_not(self, name: str) -> str | None:
        needed = {"landscape": "logistic", "hidden": "mlp"}.get(name)
        if needed and self.plays == "iterations" and needed != self.own_kind:
            return f"is for {needed} models, and this is {self.own_kind}"
        return super().why_not(name)

    @property
    def loss_surface(self) -> object:
        if not isinstance(self.model, Model) or self.own_kind != "logistic":
            return None
        return super().loss_surface

    @property
    def loss_name(self) -> str:
        return "perceptron" if self.own_kind == "perceptron" else "cross-entropy"


FIGURE = Classification
HEADINGS = {
    Classification: "`classification.NAME`",
    Blobs: "`data`, kind `blobs`",
    Rings: "`data`, kind `rings`",
    Moons: "`data`, kind `moons`",
    Xor: "`data`, kind `xor`",
    Spirals: "`data`, kind `spirals`",
    LabelledCsv: "`data`, kind `csv`",
    LabelledBundle: "`data`, bundled",
    Model: "`model`",
    Start: "`model.init`",
    Recorded: "`model`, kind `recording`",
    Training: "`train`",
    JudgedSweep: "`sweep`",
    TrainingAnimation: "`animation`",
}
