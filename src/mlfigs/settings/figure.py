"""What the settings of every method have in common."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any, Self

from mlfigs.errors import Key
from mlfigs.settings.fields import Section
from mlfigs.settings.style import Playback, Style

AllFigures = Mapping[str, "FigureSettings"]  # All those of a config, by name


class FigureSettings(Section):
    if TYPE_CHECKING:  # Each method declares these, in its own order and with its own defaults.
        style: Style
        animation: Playback | None

    @classmethod
    def dangling(cls, written: Any, names: Mapping[str, list[str]]) -> Iterator[tuple[Key, str]]:
        """Mentions, in settings not yet validated, of figures that no section of `names` has."""
        return iter(())

    @property
    def compared(self) -> list[str]:
        """The names of the figures that this one sets side by side."""
        return []

    def resolved(self, figures: AllFigures) -> Self:
        """A copy with the defaults that depend on its other settings, or on other figures."""
        return self

    def full_style(self, defaults: Style, figures: AllFigures) -> Style:
        return self.style.over(defaults)

    def step_count(self, figures: AllFigures) -> int:
        """How many states its animation chooses frames from."""
        raise NotImplementedError
