"""Curves over the steps, with their axes and what a reader needs to tell them apart."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from mlfigs.arrays import Floats
from mlfigs.figure.axis import Axis, fitted, magnitudes
from mlfigs.figure.figure import Figure
from mlfigs.figure.items import Item
from mlfigs.figure.marks import Lines, Mark, Trail, Trails
from mlfigs.figure.panel import Label, Labelling, Panel
from mlfigs.figure.theme import CURVE_WIDTH
from mlfigs.look import Look


@dataclass(frozen=True)
class Chart:
    x: Axis
    y: Axis
    trails: Sequence[Trail]
    key: list[Item] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    ground: Sequence[Mark] = ()  # Under the curves
    dots: Sequence[Mark] = ()  # On them

    def panel(self, figure: Figure) -> Panel:
        trails = Trails(self.trails)
        # A curve grows over its dots, and at its end they would be hidden.
        over = [*self.dots, trails] if figure.moves else [trails, *self.dots]
        marks = [*ahead(trails, figure), *over]
        lines = [*trails.lines, *(one.points for one in self.ground if isinstance(one, Lines))]
        labelling = Labelling(trail_labels(trails), lines=lines)
        return Panel(self.x, self.y, [*self.ground, *marks], labelling=labelling)

    def add_words(self, figure: Figure) -> None:
        figure.key(self.key)
        figure.note(*self.notes)

    def add_alone(self, figure: Figure, aspect: float = 0.55) -> Panel:
        figure.row([panel := self.panel(figure)], aspect)
        self.add_words(figure)
        return panel


def ahead(trails: Trails, figure: Figure) -> list[Lines]:
    """In an animation, faint lines that show where trails are going."""
    own = trails.trails if figure.moves else []
    return [one.until(color=figure.theme.tint(one.style["color"], 0.28)) for one in own]


def trail_labels(trails: Trails) -> list[Label]:
    return [
        Label.of_line(one.name, one.style, one.until().points) for one in trails.trails if one.name
    ]


def iteration_axis(last: float, label: str, first: float = 0) -> Axis:
    span = last - first or 1
    return Axis(first - 0.025 * span, first + 1.025 * span, label, whole=span >= 1)


def loss_axis(curves: Sequence[ArrayLike], label: str) -> Axis:
    own = [np.asarray(curve) for curve in curves]
    everything = np.concatenate(own)
    if everything.min() < 0:
        return fitted(everything, label)
    # A fall by a large factor would leave a linear curve flat along the axis.
    log = everything.max() > 25 * min(values[len(values) // 2] for values in own)
    return magnitudes(everything, label, log)


def scale_notes(look: Look, y: Axis, curves: Sequence[Floats]) -> list[str]:
    """A note for each end of an axis that the curves go beyond."""
    own = np.concatenate(curves)
    said = {"below_scale_note": own.min() < y.low, "above_scale_note": own.max() > y.high}
    return look.say_those(said)


def width_for(values: Floats) -> float:
    """Thin, if a curve's wiggles are too many for a full-width line to show them."""
    rises = np.diff(values) > 0.02 * np.abs(values[:-1])
    return CURVE_WIDTH if np.count_nonzero(rises) < 40 else 0.9


def nested_width(at: int, count: int) -> float:
    """A line width such that, where curves coincide, earlier ones show from under later ones."""
    narrowing = 1.3 * at / max(count - 1, 1) * min(count / 3, 1)
    return CURVE_WIDTH if count == 1 else CURVE_WIDTH + 0.7 - narrowing
