"""Comparisons: the runs of other figures, side by side."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any, Literal, Self, cast

from pydantic import Field

from mlfigs.errors import InputError, Key, suggestion
from mlfigs.methods import METHODS
from mlfigs.methods.runs.settings import (
    FRAMES_A_SECOND,
    Animated,
    RunSettings,
    TrainingAnimation,
    asked_for,
)
from mlfigs.narration import is_sheet
from mlfigs.settings.fields import Keywords, Name, Number, as_text
from mlfigs.settings.figure import AllFigures, FigureSettings
from mlfigs.settings.style import Style, check_names

# What runs must have in common to share a picture or a panel
_SHARED = {
    **dict.fromkeys(["accuracy", "error"], "needs runs that play the same steps"),
    "loss": "needs runs that all descend on the same kind of loss",
    "landscape": "needs logistic runs or lines on one loss: the same data, bias and penalty",
    **dict.fromkeys(
        ["hidden", "residuals"], "is a space of each run's own; add it to the runs themselves"
    ),
}
SharedPicture = Literal["boundary", "decision", "fit", "loss", "landscape"]
_OF_THE_DATA = ("xlabel", "ylabel", "class_names", "xlim", "ylim")


class Comparison(FigureSettings):
    """Classification figures, or regression figures, in step, side by side."""

    of: Annotated[list[Name], Field(min_length=2, max_length=12)]
    """The names of the figures, row by row."""
    columns: Annotated[int, Number(1, 4, whole=True)] | None = None
    """Of the grid. Left out, as suits their number."""
    pictures: Annotated[list[SharedPicture], Keywords] | None = None
    """Left out, the usual set."""
    animation: Animated = Field(default_factory=TrainingAnimation)
    style: Style = Field(default_factory=Style)

    @classmethod
    def dangling(cls, written: Any, names: Mapping[str, list[str]]) -> Iterator[tuple[Key, str]]:
        of = written.get("of") if isinstance(written, dict) else None
        sections = [key for key, one in METHODS.items() if issubclass(one.settings, RunSettings)]
        known = [name for section in sections for name in names[section]]
        for at, run in enumerate(of if isinstance(of, list) else []):
            if as_text(str(run)) not in known:
                hint = suggestion(str(run), known)
                yield ("of", at), f"no classification or regression figure has this name; {hint}"

    def full_style(self, defaults: Style, figures: AllFigures) -> Style:
        """The data is labelled as in the first run, as far as that is true of the others too."""
        first, *others = (cast(RunSettings, figures[name]) for name in self.of)

        def holds(key: str, run: RunSettings) -> bool:
            if key in run.style.model_fields_set:
                return bool(getattr(run.style, key) == getattr(first.style, key))
            return _columns(run, key) == _columns(first, key)

        shared = {key for key in _OF_THE_DATA if all(holds(key, run) for run in others)}
        return self.style.over(first.style.over(defaults, only={*shared, "colors", "font"}))

    @property
    def compared(self) -> list[str]:
        return self.of

    def step_count(self, figures: AllFigures) -> int:
        return max(figures[name].step_count(figures) for name in self.of)

    def resolved(self, figures: AllFigures) -> Self:
        runs = [cast(RunSettings, figures[name].resolved(figures)) for name in self.of]
        first, fps = runs[0], [FRAMES_A_SECOND[run.plays] for run in runs if run.plays]
        if len({run.FILM for run in runs}) > 1:
            raise InputError("classification and regression cannot be compared", "of")
        shared = {first.STILL, *([first.FILM] if fps else [])}
        for name, value in first.offers().items() if not is_sheet(runs) else ():
            if value is not None and all(run.offers().get(name) == value for run in runs):
                shared.add(name)
        charts = [name for name in ("loss", first.SCORE) if name in shared]
        panels = [first.FILM, *charts[:1]]
        animation = self.animation if fps else None
        animation = animation and animation.with_defaults(panels=panels, fps=max(fps))
        usual = [first.STILL, *([first.FILM] if animation else []), *({"loss"} & shared)]
        usual += {"landscape"} & set(animation.panels if animation else [])
        pictures: list[str] = list(dict.fromkeys(usual) if self.pictures is None else self.pictures)
        if first.FILM != first.STILL and first.FILM in pictures and not animation:
            raise InputError(
                f"{first.FILM} needs an animation, and a run with steps to play", "pictures"
            )
        animation = animation if first.FILM in pictures else None
        for name, key in reversed(asked_for(pictures, animation)):
            if name not in shared:
                reason = "tells at most 4 runs apart" if is_sheet(runs) else _SHARED.get(name)
                raise InputError(
                    f"{name} {reason if name in _SHARED else first.why_not(name)}", *key
                )
        return self.model_copy(update={"pictures": pictures, "animation": animation})

    def check(self) -> None:
        if len(set(self.of)) < len(self.of):
            raise InputError("the same figure is given twice", "of")
        check_names(self.style, self.of)


def _columns(run: RunSettings, key: str) -> object:
    """The columns of a run's data that a style key speaks of."""
    data = run.data.model_dump()
    target = data.get("label") or data.get("target") or ("features" in data and data["kind"])
    features = getattr(run, "plane", None) or data.get("features", [])
    if key == "class_names":
        return target
    if run.FILM == "boundary":
        return features or target
    is_line = features is not None and len(features) < 2
    return is_line, features if is_line and key.startswith("x") else target
