"""A figure: what a picture says and shows. `render` decides where it all goes."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from mlfigs.figure.items import Item
from mlfigs.figure.panel import Panel
from mlfigs.figure.theme import Theme, theme_for
from mlfigs.look import Look
from mlfigs.timing import choose_steps

_WIDE = 1.5
YLabels = Literal["beside", "above", "none"]


@dataclass(frozen=True)
class PanelRow:
    panels: Sequence[Panel]
    aspect: float  # The first panel's height over its width
    columns: int = 0  # More than the panels leaves places empty.
    space: float = 10.0
    y_labels: YLabels = "beside"


@dataclass(frozen=True)
class Words:
    """A line of items between rows of panels."""

    items: Sequence[Item]
    space: float


@dataclass
class Figure:
    look: Look
    steps: Sequence[int]  # Those that will be shown
    moves: bool = False  # Whether it is for an animation
    heading: str = ""
    numbers: list[Item] = field(default_factory=list)  # Each a name and a value
    main: list[PanelRow | Words] = field(default_factory=list)
    charts: list[Panel] = field(default_factory=list)  # Smaller, beside the main panels or below
    keys: list[list[Item]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @cached_property
    def theme(self) -> Theme:
        return theme_for(self.look)

    @property
    def is_wide(self) -> bool:
        """Whether its words all go beside the panels, as on a slide."""
        return bool(self.look.height and self.look.width >= _WIDE * self.look.height)

    @property
    def main_panels(self) -> list[Panel]:
        return [panel for row in self.main if isinstance(row, PanelRow) for panel in row.panels]

    @property
    def panels(self) -> list[Panel]:
        return [*self.main_panels, *self.charts]

    def title(self, built_in: str | None, is_needed: bool = False) -> None:
        """Head it with the user's title, or else ours. Ours becomes a note if it is needed."""
        self.heading = (self.look.title or built_in or "") if self.look.heading else ""
        if built_in and is_needed and self.heading != built_in:
            self.note(built_in + self.look.say("full_stop"))

    def key(self, items: Sequence[Item]) -> None:
        """Add to the key what cannot be labelled where it lies. One call's items stay together."""
        self.keys += [list(items)] if items else []

    def note(self, *sentences: str) -> None:
        """Warn of what would otherwise mislead. Notes on method belong in the caption."""
        self.notes = list(dict.fromkeys([*self.notes, *sentences]))

    def row(
        self, panels: Sequence[Panel], aspect: float, columns: int = 0, space: float = 10.0
    ) -> None:
        self.main.append(PanelRow(panels, aspect, columns, space))


@dataclass(frozen=True)
class Picture:
    """A way to fill in a figure, in any look and for any of so many steps."""

    compose: Callable[[Figure], None]
    steps: int = 1
    moves: bool = False
    known: Sequence[int] = ()  # The only steps that can be shown, if not all
    counts: Sequence[Any] = ()  # The caller's own number for each step, if they gave any

    def frames(self, count: int) -> list[int]:
        """Choose at most so many steps for an animation."""
        if not self.known:
            return choose_steps(count, self.steps)
        if count >= len(self.known):
            return list(self.known)
        wanted = choose_steps(count, self.steps)
        return sorted({self.known[bisect_right(self.known, step) - 1] for step in wanted})

    def figure(self, look: Look, steps: Sequence[int] = ()) -> Figure:
        """The figure with the numbers of these steps, or of the last."""
        self.compose(figure := Figure(look, steps or [self.steps - 1], self.moves))
        return figure
