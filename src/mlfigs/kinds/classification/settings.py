"""Settings of classification figures."""

from typing import Annotated, Literal

from pydantic import Field

from mlfigs.errors import InputError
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
from mlfigs.settings.descent import Iteration, Model, Start, Training, check_feasible
from mlfigs.settings.fields import Keywords, Seed
from mlfigs.settings.figure import Figure, Figures
from mlfigs.settings.style import NonEmpty, Playback, Style, check_names, switchable


class TrainingAnimation(Playback):
    """`animation: false` leaves only the stills."""

    panels: Annotated[list[Literal["boundary", "loss", "landscape"]], NonEmpty, Keywords] = [
        "boundary",
        "loss",
    ]
    """`landscape` is for a logistic model, and adds `landscape.png`."""


Animated = Annotated[TrainingAnimation | None, switchable(TrainingAnimation)]


class Classification(Figure):
    """A dataset, a model, and the descent that fits one to the other."""

    seed: Seed = 0
    """Decides this figure's start and batches, and its data unless that has a seed."""
    data: LabelledData = Field(default_factory=Blobs)
    model: Model = Field(default_factory=Model)
    train: Training = Field(default_factory=Training)
    animation: Animated = Field(default_factory=TrainingAnimation)
    filmstrip: Annotated[list[Iteration], Field(min_length=1, max_length=12)] | None = None
    """The iterations in `filmstrip.png`. Left out, six from first to last."""
    style: Style = Field(default_factory=Style)

    @property
    def has_landscape(self) -> bool:
        return self.animation is not None and "landscape" in self.animation.panels

    def step_count(self, figures: Figures) -> int:
        return self.train.iterations + 1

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
    Training: "`train`",
    TrainingAnimation: "`animation`",
}
