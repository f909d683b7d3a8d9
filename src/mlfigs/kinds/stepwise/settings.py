"""The settings that decide which steps a figure plays, and which pictures they allow."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, Self

from pydantic import PlainValidator, ValidationError

from mlfigs import limits
from mlfigs.errors import InputError, Key, suggestion
from mlfigs.settings.descent import Training
from mlfigs.settings.estimators import (
    Estimator,
    Spec,
    ensemble_members,
    is_estimator,
    parse_estimator,
    role_of,
    twin_of,
)
from mlfigs.settings.fields import Keywords, Number, Section, shown
from mlfigs.settings.figure import Figure, Figures
from mlfigs.settings.recorded import Recorded, is_recorded
from mlfigs.settings.style import NonEmpty, Playback, check_names, switchable
from mlfigs.settings.sweep import ValueSweep
from mlfigs.timing import choose_steps, frame_count

PanelName = Literal[
    "boundary", "fit", "loss", "accuracy", "error", "landscape", "hidden", "residuals"
]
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
    """Left out, `boundary` or `fit`, and `loss`, or without iterations `accuracy` or `error`."""

    def with_defaults(self, **usual: Any) -> Self:
        return self.model_copy(
            update={k: v for k, v in usual.items() if k not in self.model_fields_set}
        )


Animated = Annotated[TrainingAnimation | None, switchable(TrainingAnimation)]


class JudgedSweep(ValueSweep):
    """One setting, and the values that it takes in turn."""

    folds: Annotated[int, Number(2, 20, whole=True)] | None = None
    """Judge each value by cross-validation on the training points, in so many folds."""


def model_parser(own: type[Section]) -> PlainValidator:
    """For one of our own models, a recording or an estimator."""

    def parse(value: Any) -> Any:
        if is_recorded(value):
            return Recorded.model_validate(value)
        is_class = is_estimator(value) or (isinstance(value, str) and value[:1].isupper())
        return parse_estimator(value) if is_class else own.model_validate(value)

    return PlainValidator(parse, json_schema_input_type=own | Recorded | Estimator)


@dataclass(frozen=True)
class Variant:
    """What is fitted for one value of a sweep, or for a figure without one."""

    model: Any  # One of our own, or a Spec
    train: Training
    size: int | None
    key: Key  # For its errors to name


class Stepwise(Figure):
    # What the kind calls its animation, its main still, its score, and an estimator that suits it
    FILM: ClassVar[str]
    STILL: ClassVar[str]
    SCORE: ClassVar[str]
    ROLE: ClassVar[str]
    PANELS: ClassVar[tuple[str, ...]]

    if TYPE_CHECKING:
        seed: int
        data: Any
        model: Any
        train: Training
        sweep: JudgedSweep | None
        pictures: list[Any] | None
        animation: TrainingAnimation | None
        filmstrip: list[Any] | None

    @property
    def plays(self) -> str:
        """What its steps are: a key of FRAMES_A_SECOND."""
        if self.sweep:
            return "sweep"
        if isinstance(self.model, Section):
            return "recording" if isinstance(self.model, Recorded) else "iterations"
        return "members" if ensemble_members(self.model) > 1 else "still"

    @property
    def counts_iterations(self) -> bool:
        return self.plays in ("iterations", "recording")

    @property
    def members(self) -> list[int]:
        """The sizes at which a growing ensemble is shown."""
        if self.plays != "members":
            return []
        size = ensemble_members(self.model)
        frames = self.animation.frames if self.animation else "auto"
        count = frame_count(_AUTO_MEMBERS if frames == "auto" else frames, size)
        return sorted({*(step + 1 for step in choose_steps(count, size)), *(self.filmstrip or [])})

    @property
    def loss_name(self) -> str:
        """Runs can share a chart of losses that have one name."""
        return "squared"

    @property
    def loss_surface(self) -> object:
        """Equal for runs that descend on one landscape; None where there is none."""
        train = self.train
        penalty = train.l1, train.l2, train.standardize and train.l1 + train.l2
        return self.data.seeded(self.seed), self.model.bias, penalty

    def variants(self) -> list[Variant]:
        if self.sweep is None:
            is_fitted_here = not isinstance(self.model, Recorded)
            return [Variant(self.model, self.train, None, ("model",))] if is_fitted_here else []
        param, values = self.sweep.param, self.sweep.values
        keys = [("sweep", "values", at) for at in range(len(values))]
        if param == "n_train":
            return [Variant(self.model, self.train, *one) for one in zip(values, keys, strict=True)]
        if isinstance(self.model, Section):
            return [self._own_variant(param, *one) for one in zip(values, keys, strict=True)]
        specs = self.sweep.specs(self.model)
        return [Variant(spec, self.train, None, key) for spec, key in zip(specs, keys, strict=True)]

    def step_count(self, figures: Figures) -> int:
        if self.plays == "iterations":
            return self.train.iterations + 1
        return len(self.members or self.variants())

    def resolved(self, figures: Figures) -> Self:
        panels = [self.FILM, "loss" if self.counts_iterations else self.SCORE]
        animation = self.animation and self.animation.with_defaults(
            panels=panels, fps=FRAMES_A_SECOND[self.plays]
        )
        pictures = self._usual(animation) if self.pictures is None else self.pictures
        moves = self.FILM in pictures and self.plays != "still"
        return self.model_copy(
            update={"pictures": pictures, "animation": animation if moves else None}
        )

    def check(self) -> None:
        if isinstance(self.model, Recorded):  # Its `names` are those of its curves.
            for key in sorted(self.model_fields_set & {"data", "plane", "train", "sweep", "seed"}):
                raise InputError("a recording holds its own data and steps; delete this", key)
        else:
            check_names(self.style, [])
        if isinstance(self.model, dict) and self.train.model_fields_set:
            raise InputError(
                "is for our own models; give an estimator's parameters under `model`", "train"
            )
        for variant in self.variants():
            if isinstance(variant.model, Section):
                self.check_descent(variant.model, variant.train)
            else:
                self._check_role(variant.model, variant.key)
        self._check_filmstrip()
        for name in self.pictures or []:
            if reason := self.why_not(name):
                raise InputError(f"{name} {reason}", "pictures")
        if self.animation and "panels" in self.animation.model_fields_set:
            for name in self.animation.panels:
                if reason := self.why_no_panel(name) or self.why_not(name):
                    raise InputError(f"{name} {reason}", "animation", "panels")

    def check_descent(self, model: Any, train: Training) -> None:
        raise NotImplementedError

    def why_no_panel(self, name: str) -> str | None:
        return None if name in self.PANELS else f"is of another kind; {suggestion('', self.PANELS)}"

    def why_not(self, name: str) -> str | None:
        """For a picture or a panel."""
        can_descend = self.counts_iterations if name == "loss" else self.plays == "iterations"
        if name in ("loss", "landscape", "hidden") and not can_descend:
            return "needs iterations of descent, and so one of our own models and no sweep"
        if name == "sweep" and self.plays not in ("sweep", "members"):
            return "needs a `sweep`, or an ensemble"
        if name == self.STILL:
            return None
        if name in (self.FILM, "filmstrip", self.SCORE) and self.plays == "still":
            return "needs steps to play; add a `sweep`"
        if name == self.FILM and not self.animation:
            return "is the animation, which is turned off"
        return None

    def _usual(self, animation: TrainingAnimation | None) -> list[str]:
        usual = ["dataset", self.STILL]
        if self.plays != "still":
            usual += [self.FILM] if animation else []
            usual += ["loss" if self.counts_iterations else "sweep", "filmstrip"]
            with_stills = ("landscape", "hidden", "residuals")
            usual += [one for one in with_stills if animation and one in animation.panels]
        return list(dict.fromkeys(usual))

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

    def _check_role(self, spec: Spec, key: Key) -> None:
        name, role = role_of(spec)
        if role != self.ROLE:
            hint = f"; use {twin}" if (twin := twin_of(name)) else ""
            raise InputError(f"{name} is not a {self.ROLE}{hint}", *key)

    def _check_filmstrip(self) -> None:
        last = (
            ensemble_members(self.model) if isinstance(self.model, dict) else self.train.iterations
        )
        last = limits.ITERATIONS if self.plays == "recording" else last
        counted = (
            "training ends at iteration {}" if self.counts_iterations else "there are {} members"
        )
        for at, value in enumerate(self.filmstrip or []):
            if self.sweep and value not in self.sweep.values:
                raise InputError(f"{shown(value)} is not among the sweep's values", "filmstrip", at)
            first = 1 if self.plays == "members" else 0
            if not self.sweep and not (type(value) is int and first <= value <= last):
                message = f"{shown(value)} is no step of this figure: {counted.format(last)}"
                raise InputError(message, "filmstrip", at)
