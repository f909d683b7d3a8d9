"""Curves over the steps, with their axes and what a reader needs to tell them apart."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from mlfigs.arrays import Floats
from mlfigs.scene.axis import Axis, fitted, magnitudes
from mlfigs.scene.curves import Curves, Trace
from mlfigs.scene.flow import Item
from mlfigs.scene.labels import Labelling
from mlfigs.scene.marks import Mark
from mlfigs.scene.page import Page
from mlfigs.scene.panels import Panel
from mlfigs.scene.theme import CURVE_WIDTH


@dataclass(frozen=True)
class Chart:
    x: Axis
    y: Axis
    traces: Sequence[Trace]
    key: list[Item] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    ground: Sequence[Mark] = ()  # Under the curves
    ground_lines: Sequence[Floats] = ()  # Of those marks, for labels to keep clear of

    def panel(self) -> Panel:
        curves = Curves(self.traces)
        labelling = Labelling(curves.labels(), lines=[*curves.lines, *self.ground_lines])
        return Panel(self.x, self.y, [*self.ground, curves], labelling=labelling)

    def add_words(self, page: Page) -> None:
        page.key(self.key)
        page.note(*self.notes)

    def add_alone(self, page: Page, aspect: float = 0.55) -> Panel:
        page.row([panel := self.panel()], aspect)
        self.add_words(page)
        return panel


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


def width_for(values: Floats) -> float:
    """Thin, if a curve's wiggles are too many for a full-width line to show them."""
    rises = np.diff(values) > 0.02 * np.abs(values[:-1])
    return CURVE_WIDTH if np.count_nonzero(rises) < 40 else 0.9


def nested_width(at: int, count: int) -> float:
    """Of curves that may run on top of each other, the earlier ones show from under the later."""
    return (
        CURVE_WIDTH
        if count == 1
        else CURVE_WIDTH + 0.7 - 1.3 * at / (count - 1) * min(count / 3, 1)
    )
