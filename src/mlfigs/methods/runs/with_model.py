"""The settings of a method whose `model` is one of ours, an estimator or a recording."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, Self

from pydantic import Field, PlainValidator

from mlfigs.errors import InputError, Key
from mlfigs.methods.runs.settings import RunSettings
from mlfigs.settings.descent import OwnModel, Training, check_feasible
from mlfigs.settings.estimators import (
    Estimator,
    ensemble_members,
    is_estimator,
    parse_estimator,
    role_of,
    twin_of,
)
from mlfigs.settings.fields import Keyword, Name, Section, keyword
from mlfigs.settings.figure import AllFigures
from mlfigs.settings.style import Style, check_names
from mlfigs.settings.sweep import spec_with
from mlfigs.timing import choose_steps, frame_count

if TYPE_CHECKING:
    from mlfigs.data.dataset import Dataset
    from mlfigs.methods.runs.jobs import Task
    from mlfigs.runs.run import Run

_AUTO_MEMBERS = 40


class Recorded(Section):
    """What `mlfigs.Recorder` saved. It holds its own data."""

    kind: Annotated[Literal["recording"], Keyword] = "recording"
    path: Name
    """An .npz file, relative to the config."""


def is_recorded(model: Any) -> bool:
    """Whether a `model` section, not yet validated, names a recording."""
    return isinstance(model, dict) and (
        "path" in model or keyword(model.get("kind")) == "recording"
    )


def model_parser(own: type[OwnModel]) -> PlainValidator:
    """A validator of `model`, whose own models have these settings."""

    def parse(value: Any) -> Any:
        if is_recorded(value):
            return Recorded.model_validate(value)
        is_class = is_estimator(value) or (isinstance(value, str) and value[:1].isupper())
        return parse_estimator(value) if is_class else own.model_validate(value)

    return PlainValidator(parse, json_schema_input_type=own | Recorded | Estimator)


class WithModel(RunSettings):
    ROLE: ClassVar[str]  # Of the estimators that suit it

    model: Any
    train: Training = Field(default_factory=Training)

    def run(self, dataset: "Dataset", task: "Task") -> "Run":
        from mlfigs.methods.runs import models

        if isinstance(self.model, OwnModel):
            return models.descended(dataset, self.model, self.train, self.seed, task)
        return models.estimated(dataset, self.model, self.seed, task)

    @property
    def sizes(self) -> tuple[int, int]:
        """Its numbers of classes and of points, as far as the config alone tells them."""
        raise NotImplementedError

    @property
    def plays(self) -> str:
        if self.sweep or isinstance(self.model, Section):
            return super().plays
        return "members" if ensemble_members(self.model) > 1 else ""

    @property
    def last_step(self) -> int:
        if isinstance(self.model, OwnModel):
            return self.train.iterations
        return ensemble_members(self.model) if isinstance(self.model, dict) else super().last_step

    @property
    def members(self) -> list[int]:
        """The sizes at which a growing ensemble is shown."""
        if self.plays != "members":
            return []
        frames = self.animation.frames if self.animation else "auto"
        count = frame_count(_AUTO_MEMBERS if frames == "auto" else frames, self.last_step)
        return sorted(
            {*(step + 1 for step in choose_steps(count, self.last_step)), *(self.filmstrip or [])}
        )

    def offers(self) -> dict[str, object]:
        found, train = super().offers(), self.train
        if isinstance(self.model, Recorded):
            return found | {"loss": None}
        if self.plays == "members":
            found[self.SCORE] = self.members
        if self.plays == "iteration":
            kind = self.model.kind_for(self.sizes[0])
            found["loss"] = kind == "perceptron"
            if kind == "logistic" or (kind == "linear" and self.model.bias):
                penalty = train.l1, train.l2, train.standardize and train.l1 + train.l2
                found["landscape"] = self.data.seeded(self.seed), self.model.bias, penalty
            found |= {"hidden": None} if kind == "mlp" and self.sizes[0] else {}
        return found

    def sampling(self, style: Style, pictures: Sequence[str]) -> dict[str, Any]:
        return super().sampling(style, pictures) | {"members": self.members}

    def with_value(self, param: str, value: Any, key: Key) -> Self:
        if isinstance(self.model, Section):
            return super().with_value(param, value, key)
        return self.model_copy(update={"model": spec_with(self.model, param, value)})

    def step_count(self, figures: AllFigures) -> int:
        if isinstance(self.model, OwnModel) and not self.sweep:
            return self.train.iterations + 1
        return len(self.members or self.variants())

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
            if isinstance(model := variant.settings.model, OwnModel):
                check_feasible(model, variant.settings.train, *self.sizes)
            elif isinstance(model, dict) and role_of(model)[1] != self.ROLE:
                name = role_of(model)[0]
                hint = f"; use {twin}" if (twin := twin_of(name)) else ""
                raise InputError(f"{name} is not a {self.ROLE}{hint}", *variant.key)
        super().check()
