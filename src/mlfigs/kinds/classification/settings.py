"""Settings of classification figures."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal, Self

from pydantic import Field, PlainValidator, ValidationError

from mlfigs import limits
from mlfigs.errors import InputError, Key, suggestion
from mlfigs.kinds.classification.prose import PICTURES
from mlfigs.settings import catalogue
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
    Estimator,
    Parameter,
    Spec,
    ensemble_members,
    is_estimator,
    parse_estimator,
    role_of,
)
from mlfigs.settings.fields import Keywords, Name, Number, Seed, shown
from mlfigs.settings.figure import Figure, Figures
from mlfigs.settings.recorded import Recorded, is_recorded, refuse_beside_recording
from mlfigs.settings.style import NonEmpty, Playback, Style, check_names, switchable
from mlfigs.settings.sweep import ValueSweep
from mlfigs.timing import choose_steps, frame_count

PANELS = ("boundary", "loss", "accuracy", "landscape", "hidden")
RECORDED_PANELS = PANELS[:3]
PanelName: Any = Literal[PANELS]
PictureName: Any = Literal[PICTURES]
Pictures = Annotated[list[PictureName], Keywords]
# A member or a value needs longer on screen than an iteration.
FRAMES_A_SECOND = {
    "iterations": 25.0,
    "recording": 25.0,
    "members": 5.0,
    "sweep": 1.0,
    "still": 25.0,
}
_AUTO_MEMBERS = 40


class TrainingAnimation(Playback):
    """`animation: false` leaves only the stills."""

    fps: Annotated[float, Number(0.1, 50, why="a GIF cannot play faster")] = 25.0
    """Frames a second. Left out, 5 for an ensemble's members and 1 for a sweep."""
    panels: Annotated[list[PanelName], NonEmpty, Keywords] = ["boundary", "loss"]
    """Without iterations, `accuracy` replaces `loss`. `landscape` and `hidden` add their stills."""

    def with_defaults(self, **usual: Any) -> Self:
        return self.model_copy(
            update={k: v for k, v in usual.items() if k not in self.model_fields_set}
        )


Animated = Annotated[TrainingAnimation | None, switchable(TrainingAnimation)]


def _own_or_estimator(value: Any) -> Model | Recorded | Spec:
    if is_recorded(value):
        return Recorded.model_validate(value)
    is_class = is_estimator(value) or (isinstance(value, str) and value[:1].isupper())
    return parse_estimator(value) if is_class else Model.model_validate(value)


@dataclass(frozen=True)
class Variant:
    """What is fitted for one value of a sweep, or for a figure without one."""

    model: Model | Spec
    train: Training
    size: int | None
    key: Key  # For its errors to name


class Classification(Figure):
    """A dataset, and a model over its iterations, its members, or the values of a sweep."""

    seed: Seed = 0
    """Decides this figure's start and fits, and its data unless that has a seed."""
    data: LabelledData = Field(default_factory=Blobs)
    plane: tuple[Name, Name] | None = None
    """Of more than two features, those to draw on. Left out, the principal components."""
    model: Annotated[
        Model | Recorded | Spec,
        PlainValidator(_own_or_estimator, json_schema_input_type=Model | Recorded | Estimator),
    ] = Field(default_factory=Model)
    """One of ours, a recording, or a scikit-learn `class` and its parameters."""
    train: Training = Field(default_factory=Training)
    sweep: ValueSweep | None = None
    pictures: Pictures | None = None
    """Left out, the usual set. With `[]`, the figure writes no files."""
    animation: Animated = Field(default_factory=TrainingAnimation)
    filmstrip: Annotated[list[Parameter], Field(min_length=1, max_length=12)] | None = None
    """The iterations, members or values in `filmstrip.png`. Left out, six from first to last."""
    style: Style = Field(default_factory=Style)

    @property
    def plays(self) -> str:
        """What its steps are: a key of FRAMES_A_SECOND."""
        if self.sweep:
            return "sweep"
        if not isinstance(self.model, dict):
            return "iterations" if isinstance(self.model, Model) else "recording"
        return "members" if ensemble_members(self.model) > 1 else "still"

    @property
    def counts_iterations(self) -> bool:
        return self.plays in ("iterations", "recording")

    @property
    def members(self) -> list[int]:
        """The sizes at which a growing ensemble is shown."""
        if self.plays != "members" or not isinstance(self.model, dict):
            return []
        size, frames = (
            ensemble_members(self.model),
            self.animation.frames if self.animation else "auto",
        )
        count = frame_count(_AUTO_MEMBERS if frames == "auto" else frames, size)
        return sorted({*(step + 1 for step in choose_steps(count, size)), *(self.filmstrip or [])})

    @property
    def own_kind(self) -> str | None:
        """A file's classes are not known yet, and are checked again once it has been read."""
        classes = self.data.class_count if isinstance(self.data, Generated) else 2
        return self.model.kind_for(classes) if isinstance(self.model, Model) else None

    def variants(self) -> list[Variant]:
        if isinstance(self.model, Recorded):
            return []
        if self.sweep is None:
            return [Variant(self.model, self.train, None, ("model",))]
        values, keys = (
            self.sweep.values,
            [("sweep", "values", at) for at in range(len(self.sweep.values))],
        )
        if self.sweep.param == "n_train":
            return [
                Variant(self.model, self.train, *pair) for pair in zip(values, keys, strict=True)
            ]
        if isinstance(self.model, Model):
            return [
                self._own_variant(self.sweep.param, *pair)
                for pair in zip(values, keys, strict=True)
            ]
        specs = self.sweep.specs(self.model)
        return [Variant(spec, self.train, None, key) for spec, key in zip(specs, keys, strict=True)]

    def step_count(self, figures: Figures) -> int:
        if self.plays == "iterations":
            return self.train.iterations + 1
        return len(self.members or self.variants())

    def resolved(self, figures: Figures) -> Self:
        is_descent, is_still = self.counts_iterations, self.plays == "still"
        panels = ["boundary", "loss" if is_descent else "accuracy"]
        animation = self.animation and self.animation.with_defaults(
            panels=panels, fps=FRAMES_A_SECOND[self.plays]
        )
        usual = ["dataset", "decision"]
        if not is_still:
            usual += ["boundary"] if animation else []
            usual += ["loss" if is_descent else "sweep", "filmstrip"]
            usual += [
                one for one in ("landscape", "hidden") if animation and one in animation.panels
            ]
        pictures = usual if self.pictures is None else self.pictures
        animation = animation if "boundary" in pictures else None
        return self.model_copy(update={"pictures": pictures, "animation": animation})

    def check(self) -> None:
        if isinstance(self.model, Recorded):  # Its `names` are those of its curves.
            refuse_beside_recording(self, "data", "plane", "train", "sweep", "seed")
        else:
            check_names(self.style, [])
        if not isinstance(self.model, Model) and self.train.model_fields_set:
            raise InputError(
                "is for our own models; give an estimator's parameters under `model`", "train"
            )
        if self.plane and (isinstance(self.data, Generated) or self.plane[0] == self.plane[1]):
            raise InputError("names two different features, of a table that has more", "plane")
        for variant in self.variants():
            self._check_variant(variant)
        self._check_filmstrip()
        asked: list[tuple[str, Key]] = [(name, ("pictures",)) for name in self.pictures or []]
        if self.animation and "panels" in self.animation.model_fields_set:
            asked += [(name, ("animation", "panels")) for name in self.animation.panels]
        for name, key in asked:
            if reason := self._why_not(name):
                raise InputError(f"{name} {reason}", *key)

    def _own_variant(self, param: str, value: Any, key: Key) -> Variant:
        sections: dict[str, Any] = {"model": self.model, "train": self.train}
        paths = [f"{name}.{one}" for name in sections for one in type(sections[name]).model_fields]
        if param not in paths:
            hint = suggestion(param, ["n_train", *paths])
            raise InputError(f"our models have no setting {shown(param)}; {hint}", "sweep", "param")
        name, own = param.split(".")
        try:
            sections[name] = type(sections[name])(**dict(sections[name]) | {own: value})
        except ValidationError as error:
            raise InputError(error.errors()[0]["msg"], *key) from None
        return Variant(sections["model"], sections["train"], None, key)

    def _check_variant(self, variant: Variant) -> None:
        if isinstance(variant.model, Model):
            sizes = self.data.class_sizes if isinstance(self.data, Generated) else [0, 0]
            check_feasible(variant.model, variant.train, len(sizes), sum(sizes))
        elif (found := role_of(variant.model))[1] != "classifier":
            twin = found[0].replace("Regressor", "Classifier").replace("SVR", "SVC")
            hint = f"; use {twin}" if twin != found[0] and twin in catalogue.known() else ""
            raise InputError(f"{found[0]} is not a classifier{hint}", *variant.key)

    def _check_filmstrip(self) -> None:
        last = (
            ensemble_members(self.model) if isinstance(self.model, dict) else self.train.iterations
        )
        last = limits.ITERATIONS if self.plays == "recording" else last
        for at, value in enumerate(self.filmstrip or []):
            if self.sweep:
                fault = "" if value in self.sweep.values else "is not among the sweep's values"
            elif type(value) is not int or not (self.plays == "members") <= value <= last:
                counted = (
                    f"training ends at iteration {last}"
                    if self.counts_iterations
                    else f"there are {last} members"
                )
                fault = f"is no step of this figure: {counted}"
            else:
                fault = ""
            if fault:
                raise InputError(f"{shown(value)} {fault}", "filmstrip", at)

    def _why_not(self, name: str) -> str | None:
        """For a picture or a panel."""
        needed = {"landscape": "logistic", "hidden": "mlp"}.get(name)
        if name == "loss" and self.plays == "recording":
            return None
        if name in ("loss", "landscape", "hidden") and self.plays != "iterations":
            return "needs iterations of descent, and so one of our own models and no sweep"
        if needed and needed != self.own_kind:
            return f"is for {needed} models, and this is {self.own_kind}"
        if name == "sweep" and self.plays not in ("sweep", "members"):
            return "needs a `sweep`, or an ensemble"
        if name in ("boundary", "filmstrip", "accuracy") and self.plays == "still":
            return "needs steps to play; add a `sweep`"
        if name == "boundary" and not self.animation:
            return "is the animation, which is turned off"
        return None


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
    ValueSweep: "`sweep`",
    TrainingAnimation: "`animation`",
}
