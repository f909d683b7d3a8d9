"""A panel: its axes, its marks, and the words that go with it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from mlfigs.arrays import Floats, Mask
from mlfigs.figure.axis import Axis
from mlfigs.figure.items import Item, Swatch
from mlfigs.figure.marks import Mark
from mlfigs.figure.theme import Ink


@dataclass(frozen=True, eq=False)
class Label:
    """A name that stands beside what it names, or in the key if there is no room."""

    text: str
    colour: str
    swatch: Swatch
    anchors: Floats  # (n, 2): the points or the line that it names
    is_line: bool = False
    reach: float | None = None  # How far from them it may stand, if not the usual
    suits: Callable[[Floats], Mask] | None = None  # Which of (2, n) places it would like to be on

    @classmethod
    def of_line(cls, text: str, style: Ink, points: Floats) -> "Label":
        return cls(text, style["color"], Swatch.line(**style), points, is_line=True)

    @property
    def item(self) -> Item:
        return [self.swatch, self.text]


@dataclass(frozen=True)
class Labelling:
    """A panel's labels, and what they must keep clear of besides each other's anchors."""

    labels: Sequence[Label] = ()
    points: Sequence[Floats] = ()
    lines: Sequence[Floats] = ()
    clearance: float = 7.0  # Around a point
    all_or_none: bool = False


@dataclass(eq=False)
class Panel:
    """Marks on a pair of axes. Later marks lie on top, in stills and frames alike."""

    x: Axis
    y: Axis
    marks: Sequence[Mark] = ()
    heading: str = ""
    readout: Sequence[Item] = ()
    same_scale: bool = False  # Widen an axis until a unit is equally long on both
    is_map: bool = False  # A frame and no grid, for panels that are filled with colour
    has_x_labels: bool = True
    labelling: Labelling = field(default_factory=Labelling)
