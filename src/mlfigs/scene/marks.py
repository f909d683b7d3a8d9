"""What a panel shows. A still is an animation at one step, so each thing is described once."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from matplotlib.artist import Artist
from matplotlib.axes import Axes

from mlfigs.scene.sheet import Sheet
from mlfigs.scene.theme import Theme


class Mark:
    """Something that is the same at every step."""

    def draw(self, sheet: Sheet, axes: Axes, step: int) -> object:
        raise NotImplementedError


class Moving(Mark):
    """Something that an animation paints anew in each frame."""

    shades = 4  # Of opacity, in an animation. Few are enough for a line, and compress well.

    def draw(self, sheet: Sheet, axes: Axes, step: int) -> Sequence[Artist]:
        """The artists that it has added to the axes."""
        raise NotImplementedError

    def foreshadow(self, sheet: Sheet, axes: Axes) -> None:
        """Draw, under all of an animation's frames, where it is going."""

    def inks(self, theme: Theme) -> list[str]:
        """The colours of its lines and dots, which an animation's palette must hold."""
        return []

    def grounds(self, theme: Theme) -> list[str]:
        """Likewise, those of its areas."""
        return []


class Accumulating(Moving):
    """Something that only ever gains parts, so that a frame need draw only the new ones."""

    def draw(self, sheet: Sheet, axes: Axes, step: int, since: int = 0) -> Sequence[Artist]:
        raise NotImplementedError


@dataclass(frozen=True)
class Drawn(Mark):
    """Whatever a function draws."""

    function: Callable[[Axes], object]

    def draw(self, sheet: Sheet, axes: Axes, step: int) -> None:
        self.function(axes)
