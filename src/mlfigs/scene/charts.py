"""Curves over the steps, with their axes and what a reader needs to tell them apart."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from mlfigs.arrays import Floats
from mlfigs.look import Look
from mlfigs.scene.axis import Axis, fitted, magnitudes
from mlfigs.scene.curves import Curves, Trace
from mlfigs.scene.flow import Item
from mlfigs.scene.marks import Mark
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

    def panel(self) -> Panel:
        return Panel(self.x, self.y, [*self.ground, Curves(self.traces)])

    def legend(self) -> list[Item]:
        return self.key


def iteration_axis(last: int, look: Look) -> Axis:
    return Axis(-0.025 * max(last, 1), 1.025 * max(last, 1), look.say("iteration"), whole=True)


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
