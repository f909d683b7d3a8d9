"""What a panel can show. Any property of a mark may be given `per_step`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self, TypeVar, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mlfigs.arrays import Floats, Ints, Mask
from mlfigs.data.dataset import Dataset
from mlfigs.figure.axis import Axis
from mlfigs.figure.theme import BOUNDARY_WIDTH, SMALL_SIZE, UNSNAPPED, Ink
from mlfigs.models.scores import winners
from mlfigs.models.snapshots import Outlines

Value = TypeVar("Value")
# From (2, n) places to each class's logit there, (classes, n). True asks for less precision.
Scorer = Callable[[Floats, bool], Floats]


@dataclass(frozen=True, eq=False)
class PerStep:
    source: Any


def per_step(source: Callable[[int], Value] | Sequence[Value] | NDArray[Any]) -> Value:
    """A property that changes: a function of the step, or a value for each step."""
    return cast(Value, PerStep(source))


def value_at(given: Any, step: int) -> Any:
    """A property's value at a step. Past the last of a list of values, that one stays."""
    if not isinstance(given, PerStep):
        return given
    source = given.source
    return source(step) if callable(source) else source[min(step, len(source) - 1)]


@dataclass(frozen=True, eq=False)
class Mark:
    name: str = field(default="", kw_only=True)  # The phrase for it in the key, if it has one

    @property
    def moves(self) -> bool:
        return any(isinstance(value, PerStep) for value in vars(self).values())

    def check_steps(self, count: int) -> None:
        """Refuse a list of values that does not have one for each of so many steps."""
        for key, one in vars(self).items():
            if isinstance(one, PerStep) and not callable(one.source) and len(one.source) != count:
                raise ValueError(f"{key} has {len(one.source)} values for {count} steps")

    def at(self, step: int) -> Self:
        """The mark as it is at one step."""
        own = vars(self).items()
        values = {key: value_at(one, step) for key, one in own if isinstance(one, PerStep)}
        return replace(self, **values) if values else self


@dataclass(frozen=True, eq=False)
class Lines(Mark):
    """A line or markers through (n, 2) points, or a bundle of (lines, n, 2)."""

    points: Floats
    style: Ink

    @classmethod
    def through(cls, x: ArrayLike, y: ArrayLike, style: Ink, name: str = "") -> "Lines":
        return cls(np.column_stack([x, y]), style, name=name)


@dataclass(frozen=True, eq=False)
class Shape(Mark):
    """A filled polygon, such as a band or a bar."""

    corners: Floats  # (n, 2)
    style: Ink

    @classmethod
    def band(cls, x: Floats, low: Floats, high: Floats, **style: Any) -> "Shape":
        corners = np.column_stack([np.r_[x, x[::-1]], np.r_[high, low[::-1]]])
        return cls(corners[~np.isnan(corners[:, 1])], style)

    @classmethod
    def box(cls, left: float, bottom: float, width: float, height: float, **style: Any) -> "Shape":
        corners = np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * [width, height] + [left, bottom]
        return cls(corners, style)


@dataclass(frozen=True, eq=False)
class Text(Mark):
    """A short text, centred on a place."""

    place: tuple[float, float]
    text: str
    colour: str
    size: float = SMALL_SIZE
    is_strong: bool = False


@dataclass(frozen=True, eq=False)
class Contours(Mark):
    """Filled contours: where heights on a grid are below each level, in that level's colour."""

    x: Floats
    y: Floats
    heights: Floats
    levels: Sequence[float]
    colours: Sequence[str]


@dataclass(frozen=True, eq=False)
class Points(Mark):
    """Data points in one class's colour and marker, as large as the panel has room for."""

    places: Floats  # (n, 2)
    among: int  # How many points the panel holds in all
    colour: int = 0  # A place in the theme's classes
    is_hollow: bool = False


@dataclass(frozen=True, eq=False)
class ClassPoints(Mark):
    """A dataset's points by class. Those at one spot are one larger marker, or a pie."""

    data: Dataset
    colours: Sequence[int]  # Each class's place in the theme
    wrong: Mask | None = None  # Those to ring


@dataclass(frozen=True, eq=False)
class Halos(Mark):
    """Pale discs for a dataset's points to lie on, each so many times a point's size."""

    data: Dataset
    colours: Sequence[int]
    sizes: Floats


@dataclass(frozen=True, eq=False)
class Regions(Mark):
    """A classifier's regions and its boundary. It is asked only as they are drawn."""

    model: Scorer | Outlines
    colours: Sequence[int]
    has_bands: bool = False  # Deeper tints where it is more confident
    line_width: float = BOUNDARY_WIDTH  # 0 for no boundary
    is_filled: bool = True

    def classes_at(self, places: Floats) -> Ints:
        if isinstance(self.model, Outlines):
            return self.model.classes_at(places)
        return winners(self.model(places, False)).astype(np.intp)


@dataclass(frozen=True, eq=False)
class Trail:
    """A line that has a point for each step."""

    points: Floats  # (steps, 2)
    kept: Ints  # The steps that are drawn
    style: Ink
    name: str = ""

    @classmethod
    def through(
        cls, x: ArrayLike, y: Floats, style: Ink, name: str, axis: Axis | None = None
    ) -> "Trail":
        """Thinned, and kept within reach of any y axis."""
        return cls(np.column_stack([x, axis.in_reach(y) if axis else y]), thinned(y), style, name)

    def until(self, step: int | None = None, **style: Any) -> Lines:
        """The line up to a step, or all of it."""
        step = len(self.points) - 1 if step is None else min(step, len(self.points) - 1)
        points = self.points[np.append(self.kept[self.kept < step], step)]
        return Lines(points, self.style | UNSNAPPED | style)


@dataclass(frozen=True, eq=False)
class Trails(Mark):
    """Lines that grow with the steps, each with a dot at its end."""

    trails: Sequence[Trail]
    step: int = per_step(int)

    @property
    def lines(self) -> list[Floats]:
        return [trail.until().points for trail in self.trails]


@dataclass(frozen=True, eq=False)
class Group(Mark):
    """Marks that an animation paints in one pass, which is quicker than one by one."""

    marks: Sequence[Mark]
    shades: int = 4  # Of opacity. Few are enough for a line, and compress well.
    # For an animation's palette: colours of lines and of fills that some steps may lack
    inks: Sequence[str] = ()
    grounds: Sequence[str] = ()

    @property
    def moves(self) -> bool:
        return super().moves or any(mark.moves for mark in self.marks)

    def at(self, step: int) -> Self:
        group = super().at(step)
        return replace(group, marks=[mark.at(step) for mark in group.marks])


@dataclass(frozen=True, eq=False)
class Accumulating(Mark):
    """Marks that only ever gain parts, so that a frame need draw only the new ones."""

    between: Callable[[int, int], Group]  # What is added from one step to a later one
    step: int = per_step(int)


def thinned(values: Floats, most: int = 1200) -> Ints:
    """Steps that draw the same line as all of them: each stretch's lowest and highest."""
    if len(values) <= most:
        return np.arange(len(values))
    stretch = -(-len(values) // (most // 2))
    padded = np.pad(values, (0, -len(values) % stretch), mode="edge").reshape(-1, stretch)
    starts = np.arange(len(padded)) * stretch
    ends = [0, len(values) - 1]
    return np.unique(np.r_[starts + padded.argmin(axis=1), starts + padded.argmax(axis=1), ends])
