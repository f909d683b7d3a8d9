"""Lines that grow step by step."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from mlfigs.arrays import Floats, Ints
from mlfigs.scene import flow
from mlfigs.scene.labels import Label
from mlfigs.scene.marks import Moving
from mlfigs.scene.sheet import Sheet
from mlfigs.scene.theme import Ink, Theme

END_DOT_SIZE = 6.5
_END_DOT: Ink = {"marker": "o", "markersize": END_DOT_SIZE, "markeredgewidth": 0, "markevery": [-1]}


@dataclass(frozen=True)
class Trace:
    points: Floats  # (steps, 2)
    kept: Ints  # The steps that are drawn
    style: Ink
    name: str = ""

    def until(self, step: int) -> Floats:
        """The line so far, as (2, n)."""
        step = min(step, len(self.points) - 1)
        return self.points[np.append(self.kept[self.kept < step], step)].T

    def line(self, step: int, **more: Any) -> Line2D:
        return Line2D(*self.until(step), snap=False, **self.style | more)


@dataclass(frozen=True)
class Curves(Moving):
    traces: Sequence[Trace]

    @property
    def lines(self) -> list[Floats]:
        """Each one whole, as (n, 2)."""
        return [trace.until(len(trace.points)).T for trace in self.traces]

    def labels(self) -> list[Label]:
        return [
            Label(trace.name, trace.style["color"], flow.line(**trace.style), line, is_line=True)
            for trace, line in zip(self.traces, self.lines, strict=True)
            if trace.name
        ]

    def draw(self, sheet: Sheet, axes: Axes, step: int) -> Sequence[Artist]:
        return [axes.add_artist(trace.line(step, **_END_DOT)) for trace in self.traces]

    def foreshadow(self, sheet: Sheet, axes: Axes) -> None:
        for trace in self.traces:
            faint = {"color": sheet.theme.tint(trace.style["color"], 0.28)}
            axes.add_artist(trace.line(len(trace.points), **faint))

    def inks(self, theme: Theme) -> list[str]:
        return [trace.style["color"] for trace in self.traces]


def thinned(values: Floats, most: int = 1200) -> Ints:
    """Steps that draw the same line as all of them: each stretch's lowest and highest."""
    if len(values) <= most:
        return np.arange(len(values))
    stretch = -(-len(values) // (most // 2))
    padded = np.pad(values, (0, -len(values) % stretch), mode="edge").reshape(-1, stretch)
    starts = np.arange(len(padded)) * stretch
    ends = [0, len(values) - 1]
    return np.unique(
        np.concatenate([starts + padded.argmin(axis=1), starts + padded.argmax(axis=1), ends])
    )
