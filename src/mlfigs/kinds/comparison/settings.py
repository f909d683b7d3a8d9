"""Settings of comparisons."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any

from pydantic import Field

from mlfigs.errors import InputError, Key, suggestion
from mlfigs.kinds.classification.settings import Animated, TrainingAnimation
from mlfigs.settings.fields import Name, as_text
from mlfigs.settings.figure import Figure, Figures
from mlfigs.settings.style import Style, check_names

_OF_THE_DATA = {"xlabel", "ylabel", "class_names", "colors", "xlim", "ylim", "font"}


class Comparison(Figure):
    """Classification figures in step, side by side."""

    of: Annotated[list[Name], Field(min_length=2, max_length=4)]
    """The names of the figures."""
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

    def check(self) -> None:
        if len(set(self.of)) < len(self.of):
            raise InputError("the same figure is given twice", "of")
        if self.animation and "landscape" in self.animation.panels:
            message = "each run has its own landscape; add the panel to the runs themselves"
            raise InputError(message, "animation", "panels")
        check_names(self.style, self.of)


FIGURE = Comparison
HEADINGS = {Comparison: "`comparisons.NAME`"}
