"""Settings of comparisons."""

from collections.abc import Callable, Iterator, Mapping
from typing import Annotated, Any, Literal, Self, cast

from pydantic import Field

from mlfigs.errors import InputError, Key, suggestion
from mlfigs.kinds.classification.settings import (
    FRAMES_A_SECOND,
    Animated,
    Classification,
    TrainingAnimation,
)
from mlfigs.settings.descent import Model
from mlfigs.settings.fields import Keywords, Name, Number, as_text
from mlfigs.settings.figure import Figure, Figures
from mlfigs.settings.style import Style, check_names

_MOST_CURVES = 4
_OF_THE_DATA = {"xlabel", "ylabel", "class_names", "colors", "xlim", "ylim", "font"}


class Comparison(Figure):
    """Classification figures in step, side by side."""

    of: Annotated[list[Name], Field(min_length=2, max_length=12)]
    """The names of the figures, row by row."""
    columns: Annotated[int, Number(1, 4, whole=True)] | None = None
    """Of the grid. Left out, as suits their number."""
    pictures: (
        Annotated[list[Literal["boundary", "decision", "loss", "landscape"]], Keywords] | None
    ) = None
    """Left out, the usual set."""
    animation: Animated = Field(default_factory=TrainingAnimation)
    style: Style = Field(default_factory=Style)

    @classmethod
    def dangling(cls, written: Any, names: Mapping[str, list[str]]) -> Iterator[tuple[Key, str]]:
        of = written.get("of") if isinstance(written, dict) else None
        for at, run in enumerate(of if isinstance(of, list) else []):
            if as_text(str(run)) not in names["classification"]:
                hint = suggestion(str(run), names["classification"])
                yield ("of", at), f"no classification figure has this name; {hint}"

    def full_style(self, defaults: Style, figures: Figures) -> Style:
        """The data is labelled as in the first run."""
        return self.style.over(figures[self.of[0]].style.over(defaults, only=_OF_THE_DATA))

    def step_count(self, figures: Figures) -> int:
        return max(figures[name].step_count(figures) for name in self.of)

    def resolved(self, figures: Figures) -> Self:
        runs = [cast(Classification, figures[name]) for name in self.of]
        moving = [run for run in runs if run.plays != "still"]
        charts = [name for name in ("loss", "accuracy") if not _why_not(name, runs)]
        animation = self.animation and self.animation.with_defaults(
            panels=["boundary", *charts[:1]],
            fps=max((FRAMES_A_SECOND[run.plays] for run in moving), default=25.0),
        )
        usual = ["decision", *(["boundary"] if animation and moving else [])]
        usual += [name for name in charts if name == "loss"]
        usual += [name for name in (animation.panels if animation else []) if name == "landscape"]
        pictures: list[str] = usual if self.pictures is None else list(self.pictures)
        if "boundary" in pictures and not (animation and moving):
            raise InputError(
                "boundary needs an animation, and a run with steps to play", "pictures"
            )
        animation = animation if "boundary" in pictures else None
        asked = [
            (name, ("animation", "panels")) for name in (animation.panels if animation else [])
        ]
        for name, key in [*asked, *((name, ("pictures",)) for name in pictures)]:
            if reason := _why_not(name, runs):
                raise InputError(f"{name} {reason}", *key)
        return self.model_copy(update={"pictures": pictures, "animation": animation})

    def check(self) -> None:
        if len(set(self.of)) < len(self.of):
            raise InputError("the same figure is given twice", "of")
        check_names(self.style, self.of)


def _why_not(name: str, runs: list[Classification]) -> str | None:
    """For a picture or a panel."""

    def differ(part: Callable[[Classification], object]) -> bool:
        return any(part(run) != part(runs[0]) for run in runs)

    if name in ("boundary", "decision"):
        return None
    if name == "hidden":
        return "is a space of each run's own; add the panel to the runs themselves"
    if len(runs) > _MOST_CURVES:
        return f"tells at most {_MOST_CURVES} runs apart"
    if name == "accuracy":
        is_alike = not differ(
            lambda run: (run.counts_iterations or run.plays, run.sweep, run.members)
        )
        return (
            None if is_alike and runs[0].plays != "still" else "needs runs that play the same steps"
        )
    if any(run.plays != "iterations" for run in runs) or differ(
        lambda run: run.own_kind == "perceptron"
    ):
        return "needs runs that all descend on the same kind of loss"
    if name == "landscape" and (
        any(run.own_kind != "logistic" for run in runs)
        or differ(lambda run: (run.data.seeded(run.seed), run.train.l1, run.train.l2))
        or differ(
            lambda run: (
                cast(Model, run.model).bias,
                run.train.standardize and run.train.l1 + run.train.l2,
            )
        )
    ):
        return "needs logistic runs on one loss: the same data, bias and penalty"
    return None


FIGURE = Comparison
HEADINGS = {Comparison: "`comparisons.NAME`"}
