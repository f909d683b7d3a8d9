"""Settings of comparisons."""

from collections.abc import Callable, Iterator, Mapping
from typing import Annotated, Any, Literal, Self, cast

from pydantic import Field

from mlfigs.errors import InputError, Key, suggestion
from mlfigs.kinds.stepwise.prose import is_sheet
from mlfigs.kinds.stepwise.settings import FRAMES_A_SECOND, Animated, Stepwise, TrainingAnimation
from mlfigs.settings.fields import Keywords, Name, Number, as_text
from mlfigs.settings.figure import Figure, Figures
from mlfigs.settings.style import Style, check_names

_KINDS = ("classification", "regression")
_OF_THE_DATA = ("xlabel", "ylabel", "class_names", "xlim", "ylim")


class Comparison(Figure):
    """Classification figures, or regression figures, in step, side by side."""

    of: Annotated[list[Name], Field(min_length=2, max_length=12)]
    """The names of the figures, row by row."""
    columns: Annotated[int, Number(1, 4, whole=True)] | None = None
    """Of the grid. Left out, as suits their number."""
    pictures: (
        Annotated[list[Literal["boundary", "decision", "fit", "loss", "landscape"]], Keywords]
        | None
    ) = None
    """Left out, the usual set."""
    animation: Animated = Field(default_factory=TrainingAnimation)
    style: Style = Field(default_factory=Style)

    @classmethod
    def dangling(cls, written: Any, names: Mapping[str, list[str]]) -> Iterator[tuple[Key, str]]:
        of = written.get("of") if isinstance(written, dict) else None
        known = [name for kind in _KINDS for name in names[kind]]
        for at, run in enumerate(of if isinstance(of, list) else []):
            if as_text(str(run)) not in known:
                hint = suggestion(str(run), known)
                yield ("of", at), f"no classification or regression figure has this name; {hint}"

    def full_style(self, defaults: Style, figures: Figures) -> Style:
        """The data is labelled as in the first run, as far as that is true of the others too."""
        first, *others = (cast(Stepwise, figures[name]) for name in self.of)

        def holds(key: str, run: Stepwise) -> bool:
            if key in run.style.model_fields_set:
                return bool(getattr(run.style, key) == getattr(first.style, key))
            return _columns(run, key) == _columns(first, key)

        shared = {key for key in _OF_THE_DATA if all(holds(key, run) for run in others)}
        return self.style.over(first.style.over(defaults, only={*shared, "colors", "font"}))

    @property
    def compared(self) -> list[str]:
        return self.of

    def step_count(self, figures: Figures) -> int:
        return max(figures[name].step_count(figures) for name in self.of)

    def resolved(self, figures: Figures) -> Self:
        runs = [cast(Stepwise, figures[name].resolved(figures)) for name in self.of]
        first, moving = runs[0], [run for run in runs if run.plays != "still"]
        if len(set(map(type, runs))) > 1:
            raise InputError("classification and regression cannot be compared", "of")
        charts = [name for name in ("loss", first.SCORE) if not _why_not(name, runs)]
        animation = self.animation and self.animation.with_defaults(
            panels=[first.FILM, *charts[:1]],
            fps=max((FRAMES_A_SECOND[run.plays] for run in moving), default=25.0),
        )
        usual = [first.STILL, *([first.FILM] if animation and moving else [])]
        usual += [name for name in charts if name == "loss"]
        usual += [name for name in (animation.panels if animation else []) if name == "landscape"]
        pictures: list[str] = list(dict.fromkeys(usual) if self.pictures is None else self.pictures)
        if first.FILM != first.STILL and first.FILM in pictures and not (animation and moving):
            raise InputError(
                f"{first.FILM} needs an animation, and a run with steps to play", "pictures"
            )
        animation = animation if first.FILM in pictures and moving else None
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


def _columns(run: Stepwise, key: str) -> object:
    """The columns of a run's data that a style key speaks of."""
    data = run.data.model_dump()
    target = (
        data.get("label") or data.get("target") or (data["kind"] if "features" in data else None)
    )
    features = getattr(run, "plane", None) or data.get("features", [])
    if key == "class_names":
        return target
    if run.ROLE == "classifier":
        return features or target
    is_line = features is not None and len(features) < 2
    return is_line, features if is_line and key.startswith("x") else target


def _why_not(name: str, runs: list[Stepwise]) -> str | None:
    """For a picture or a panel."""

    def differ(part: Callable[[Stepwise], object]) -> bool:
        return any(part(run) != part(first) for run in runs)

    first = runs[0]
    if name in (first.FILM, first.STILL):
        return None
    if reason := first.why_no_panel(name):
        return reason
    if name in ("hidden", "residuals"):
        return "is a space of each run's own; add the panel to the runs themselves"
    if is_sheet(runs):
        return "tells at most 4 runs apart"
    if name == first.SCORE:
        is_alike = not differ(
            lambda run: (run.counts_iterations or run.plays, run.sweep, run.members)
        )
        return (
            None if is_alike and first.plays != "still" else "needs runs that play the same steps"
        )
    if any(run.plays != "iterations" for run in runs) or differ(lambda run: run.loss_name):
        return "needs runs that all descend on the same kind of loss"
    if name == "landscape" and (not first.loss_surface or differ(lambda run: run.loss_surface)):
        return "needs logistic runs or lines on one loss: the same data, bias and penalty"
    return None


FIGURE = Comparison
HEADINGS = {Comparison: "`comparisons.NAME`"}
