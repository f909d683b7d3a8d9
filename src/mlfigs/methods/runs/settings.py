"""The settings that every method of runs has, and the pictures that follow from them."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, Self, get_type_hints

from pydantic import (
    Field,
    SerializerFunctionWrapHandler,
    TypeAdapter,
    ValidationError,
    model_serializer,
)

from mlfigs import limits
from mlfigs.errors import InputError, Key, suggestion, under
from mlfigs.settings.datasets import MeasuredData, NoisyFunction
from mlfigs.settings.estimators import Parameter
from mlfigs.settings.fields import Keywords, Number, Section, Seed, shown
from mlfigs.settings.figure import AllFigures, FigureSettings
from mlfigs.settings.style import NonEmpty, Playback, Style, switchable
from mlfigs.settings.sweep import ValueSweep

if TYPE_CHECKING:
    from mlfigs.data.dataset import Dataset
    from mlfigs.methods.runs.jobs import Task
    from mlfigs.runs.run import Run

PanelName = Literal[
    "boundary", "fit", "loss", "accuracy", "error", "landscape", "hidden", "residuals"
]
# A member or a value needs longer on screen than an iteration.
FRAMES_A_SECOND = {"iteration": 25.0, "members": 5.0, "sweep": 1.0, "": 25.0}
# What a picture or a panel needs of a run, where not every run has it
_NEEDS = {
    **dict.fromkeys(["boundary", "filmstrip", "accuracy", "error"], "steps to play; add a `sweep`"),
    "sweep": "a `sweep`, or an ensemble",
    "loss": "iterations of descent, and so one of our own models and no sweep",
    "landscape": "iterations of descent, of a logistic model or a line with a bias, and no sweep",
    "hidden": "iterations of descent of an mlp, and no sweep",
    "coefficients": "a `sweep`, or descent",
}
_OF_CLASSES, _OF_NUMBERS = {"boundary", "accuracy", "hidden"}, {"fit", "error", "residuals"}
_WITH_THEIR_PANELS = ("landscape", "hidden", "residuals")  # Stills that come when the panel does
_DATA_KEYS = ("data", "plane", "positive")
_SHOWN_KEYS = ("sweep", "pictures", "animation", "filmstrip", "style")


class TrainingAnimation(Playback):
    """`animation: false` leaves only the stills."""

    fps: Annotated[float, Number(0.1, 50, why="a GIF cannot play faster")] = 25.0
    """Frames a second. Left out, 5 for an ensemble's members and 1 for a sweep."""
    panels: Annotated[list[PanelName], NonEmpty, Keywords] = ["boundary", "loss"]
    """Left out, `boundary` or `fit`, and `loss`, or without iterations `accuracy` or `error`."""

    def with_defaults(self, **usual: Any) -> Self:
        unset = usual.keys() - self.model_fields_set
        return self.model_copy(update={key: usual[key] for key in unset})


Animated = Annotated[TrainingAnimation | None, switchable(TrainingAnimation)]
FitPicture = Literal[
    "dataset", "fit", "sweep", "loss", "landscape", "coefficients", "residuals", "filmstrip"
]


class JudgedSweep(ValueSweep):
    """One setting, and the values that it takes in turn."""

    folds: Annotated[int, Number(2, 20, whole=True)] | None = None
    """Judge each value by cross-validation on the training points, in so many folds."""


@dataclass(frozen=True)
class Variant:
    """What is fitted for one value of a sweep, or for a figure without one."""

    settings: Any
    size: int | None  # Of the training set, in a sweep over that
    key: Key  # For its errors to name


class RunSettings(FigureSettings):
    """The base of a method. It adds its own settings, and `run`."""

    # What its animation, its main still and the chart of its score are called
    FILM: ClassVar[str] = "fit"
    STILL: ClassVar[str] = "fit"
    SCORE: ClassVar[str] = "error"

    seed: Seed = 0
    """Decides this figure's start and fits, and its data unless that has a seed."""
    data: MeasuredData = Field(default_factory=NoisyFunction)
    sweep: JudgedSweep | None = None
    pictures: Annotated[list[FitPicture], Keywords] | None = None
    """Left out, the usual set. With `[]`, the figure writes no files."""
    animation: Animated = Field(default_factory=TrainingAnimation)
    filmstrip: Annotated[list[Parameter], Field(min_length=1, max_length=12)] | None = None
    """The iterations, members or values in `filmstrip.png`. Left out, six from first to last."""
    style: Style = Field(default_factory=Style)

    def run(self, dataset: "Dataset", task: "Task") -> "Run":
        """Fit the method to the dataset's training points."""
        raise NotImplementedError

    def dataset(self, table: bytes) -> "Dataset":
        """Make the data, or read it from the bytes of the user's file."""
        from mlfigs.data.sources import measured

        with under("data"):
            return measured(self.data, table)

    @property
    def plays(self) -> str:
        """What its steps are: a key of FRAMES_A_SECOND, which is empty if there is only one."""
        return "sweep" if self.sweep else "iteration"

    @property
    def last_step(self) -> int:
        """The highest iteration or size of ensemble that it may reach."""
        return limits.ITERATIONS

    def offers(self) -> dict[str, object]:
        """The pictures and panels that its run will have.

        Runs can share one in a comparison if they give it equal values, other than None.
        """
        found: dict[str, object] = {"dataset": None, self.STILL: True}
        found |= {"residuals": None} if self.FILM == "fit" else {}
        if self.plays:
            found |= {self.FILM: True, "filmstrip": None, self.SCORE: (self.plays, self.sweep)}
            found |= {"loss": type(self)} if self.plays == "iteration" else {"sweep": None}
        return found

    def sampling(self, style: Style, pictures: Sequence[str]) -> dict[str, Any]:
        """Where and how closely its model is asked, as far as that depends on the pictures."""
        return {"xlim": style.xlim}

    def variants(self) -> list[Variant]:
        if self.sweep is None:
            return [Variant(self, None, ("model",))]
        param, keys = self.sweep.param, (("sweep", "values", at) for at in count())
        return [
            Variant(self, value, key)
            if param == "n_train"
            else Variant(self.with_value(param, value, key), None, key)
            for value, key in zip(self.sweep.values, keys, strict=False)
        ]

    def with_value(self, param: str, value: Any, key: Key) -> Self:
        """A copy with one setting changed, such as `train.l2`. Its errors name `key`."""
        own, paths = self.fitted, list[str]()
        for name, one in own.items():
            is_section = isinstance(one, Section)
            paths += [f"{name}.{inner}" for inner in dict(one)] if is_section else [name]
        if param not in paths or param == "seed":
            hint = suggestion(param, ["n_train", *(path for path in paths if path != "seed")])
            raise InputError(f"our models have no setting {shown(param)}; {hint}", "sweep", "param")
        name, _, inner = param.partition(".")
        try:
            changed = self.restored({name: dict(own[name]) | {inner: value} if inner else value})
        except ValidationError as error:
            raise InputError(error.errors()[0]["msg"], *key) from None
        return self.model_copy(update={name: getattr(changed, name)})

    @property
    def of_data(self) -> dict[str, Any]:
        """The settings that decide its dataset."""
        own = {key: value for key, value in self if key in _DATA_KEYS}
        return own | {"data": self.data.seeded(self.seed)}

    @property
    def fitted(self) -> dict[str, Any]:
        """The settings that decide its run on that dataset."""
        return {key: value for key, value in self if key not in (*_DATA_KEYS, *_SHOWN_KEYS)}

    @classmethod
    def restored(cls, stored: Mapping[str, Any]) -> Self:
        """Rebuild some of the settings from a job's JSON. They were checked together before."""
        hints = get_type_hints(cls, include_extras=True)
        own = {key: TypeAdapter(hints[key]).validate_python(one) for key, one in stored.items()}
        return cls.model_construct(**own)

    def step_count(self, figures: AllFigures) -> int:
        return len(self.variants())

    def resolved(self, figures: AllFigures) -> Self:
        panels = [self.FILM, "loss" if self.plays == "iteration" else self.SCORE]
        fps, offered = FRAMES_A_SECOND[self.plays], self.offers()
        animation = self.animation and self.animation.with_defaults(panels=panels, fps=fps)
        usual = [
            "dataset",
            self.STILL,
            *[self.FILM] * bool(animation),
            "loss",
            "sweep",
            "filmstrip",
        ]
        usual += [one for one in _WITH_THEIR_PANELS if animation and one in animation.panels]
        usual = [name for name in dict.fromkeys(usual) if name in offered]
        pictures = usual if self.pictures is None else self.pictures
        sweep = self.sweep
        needs_test = self.plays in ("sweep", "members") and not (sweep and sweep.folds)
        size = 0
        if sweep and sweep.param == "n_train":
            spare = sweep.folds / (sweep.folds - 1) if sweep.folds else 1
            size = math.ceil(max(sweep.values) * spare)
        data = self.data.resolved(needs_test, size)
        animation = animation if self.FILM in pictures and self.plays else None
        return self.model_copy(update={"data": data, "pictures": pictures, "animation": animation})

    def check(self) -> None:
        self.variants()
        for at, value in enumerate(self.filmstrip or []):
            if self.sweep and value not in self.sweep.values:
                raise InputError(f"{shown(value)} is not among the sweep's values", "filmstrip", at)
            first = int(self.plays == "members")
            if not self.sweep and not (type(value) is int and first <= value <= self.last_step):
                end = "there are {} members" if first else "training ends at iteration {}"
                message = f"{shown(value)} is no step of this figure: {end.format(self.last_step)}"
                raise InputError(message, "filmstrip", at)
        if (
            self.FILM != self.STILL
            and self.FILM in (self.pictures or [])
            and self.plays
            and not self.animation
        ):
            raise InputError(f"{self.FILM} is the animation, which is turned off", "pictures")
        for name, key in asked_for(self.pictures, self.animation):
            if name not in self.offers():
                raise InputError(f"{name} {self.why_not(name)}", *key)

    def why_not(self, name: str) -> str:
        """Why it has no such picture or panel."""
        others = _OF_NUMBERS if self.FILM == "boundary" else _OF_CLASSES
        if name in others or name not in _NEEDS:
            return f"is of another kind of figure; {suggestion('', self.offers())}"
        return f"needs {_NEEDS[name]}"

    @model_serializer(mode="wrap")
    def _own_keys_first(self, handler: SerializerFunctionWrapHandler) -> dict[str, Any]:
        return dict(sorted(handler(self).items(), key=lambda item: item[0] in _SHOWN_KEYS))


def asked_for(
    pictures: Sequence[str] | None, animation: TrainingAnimation | None
) -> list[tuple[str, Key]]:
    """The pictures and the panels that were asked for, each with its key."""
    panels = animation.panels if animation and "panels" in animation.model_fields_set else []
    return [
        *((name, ("pictures",)) for name in pictures or []),
        *((name, ("animation", "panels")) for name in panels),
    ]
