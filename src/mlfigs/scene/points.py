"""Labelled points: a colour and a marker for each class, hollow where held out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from matplotlib.axes import Axes

from mlfigs.arrays import Floats, Mask
from mlfigs.data.dataset import Dataset
from mlfigs.scene.marks import Mark
from mlfigs.scene.panels import FOREGROUND
from mlfigs.scene.sheet import Sheet
from mlfigs.scene.stacks import Stacks, wedge, write_counts
from mlfigs.scene.theme import MARKER_SCALES, MARKERS, Ink, Theme

LEGEND_MARKER_SIZE = 10.5
# More points than this hide what is under them, and vector formats hold them as a picture.
CROWD = 1500
# More mistakes than this, and rings around them would hide the data.
_MOST_RINGS = 400


def marker_size(axes: Axes, count: int) -> float:
    """In points: as large as the panel and the crowd allow."""
    area = axes.bbox.width * axes.bbox.height * (72 / axes.figure.dpi) ** 2
    return float(np.clip(min(0.36 * (area / count) ** 0.5, 2.6 + area**0.5 / 55), 1.5, 10.0))


def point_style(theme: Theme, label: int, size: float, hollow: bool = False) -> dict[str, Any]:
    colour, marker = theme.classes[label], MARKERS[label]
    style: Ink = {"linestyle": "none", "marker": marker}
    own_size = size * MARKER_SCALES.get(marker, 1.12)
    if hollow:
        return style | {
            "markersize": own_size * (0.85 if size > 5 else 1.0),
            "markerfacecolor": theme.paper,
            "markeredgecolor": colour,
            "markeredgewidth": max(0.15 * size, min(0.9, 0.28 * size)),
        }
    return style | {
        "markersize": own_size,
        "markerfacecolor": colour,
        "markeredgecolor": theme.paper,
        "markeredgewidth": 0.075 * size if size > 4 else 0.0,
    }


def mistake_style(theme: Theme, count: int, size: float, growth: float = 1.0) -> dict[str, Any]:
    if count > _MOST_RINGS:
        cross = {
            "marker": "x",
            "markersize": max(0.8 * size, 2),
            "markeredgewidth": max(0.12 * size, 0.45),
        }
        return {"linestyle": "none", "markeredgecolor": theme.ink} | cross
    return {
        "linestyle": "none",
        "marker": "o",
        "markersize": (0.35 + growth) * size + 3,
        "markerfacecolor": "none",
        "markeredgecolor": theme.ink,
        "markeredgewidth": 0.6 + 0.07 * size,
    }


@dataclass(frozen=True)
class Points(Mark):
    data: Dataset
    colours: Sequence[int]  # Each class's place in the theme
    wrong: Mask | None = None  # Those to ring

    @property
    def stacks(self) -> Stacks:
        return stacks_of(self.data)

    def draw(self, sheet: Sheet, axes: Axes, step: int) -> None:
        theme, stacks, places = sheet.theme, self.stacks, self.data.places
        spots = int((stacks.spot_of < 0).sum()) + len(stacks.spots)
        size = marker_size(axes, spots)
        plot = partial(axes.plot, zorder=FOREGROUND, rasterized=spots > CROWD)
        for points, style in [*self._stacked(theme, size), *self._single(theme, size, places)]:
            plot(*points.T, **style)
        for points, style in self._mistakes(theme, size, places):
            plot(*points.T, **style)
        write_counts(sheet, axes, stacks, places, size)

    def _stacked(self, theme: Theme, size: float) -> Iterator[tuple[Floats, Ink]]:
        """The largest first, so that they lie underneath."""
        slices = sorted(self.stacks.slices().items(), key=lambda item: -item[0][-1])
        for (group, start, end, growth), spots in slices:
            style = point_style(theme, self.colours[group // 2], size, hollow=bool(group % 2))
            if slice_ := wedge(start, end):
                style |= {"marker": slice_, "markersize": size}
            yield self.stacks.spots[spots], style | {"markersize": style["markersize"] * growth}

    def _single(self, theme: Theme, size: float, places: Floats) -> Iterator[tuple[Floats, Ink]]:
        colours, is_alone = np.array(self.colours)[self.data.labels], self.stacks.spot_of < 0
        groups = [
            (int(one), hollow, places[is_alone & (colours == one) & (self.data.held_out == hollow)])
            for hollow in (True, False)
            for one in np.unique(colours)
        ]
        # In a crowd the classes take turns, or the last one drawn would seem to own every overlap.
        turns = min(1 + len(places) // 400, 12)
        for turn in range(turns):
            for colour, hollow, members in groups:
                if len(members) > turn:
                    yield members[turn::turns], point_style(theme, colour, size, hollow)

    def _mistakes(self, theme: Theme, size: float, places: Floats) -> Iterator[tuple[Floats, Ink]]:
        if self.wrong is None:
            return
        count = int(self.wrong.sum())
        growths, are_rings = self.stacks.growths[self.stacks.spot_of], count <= _MOST_RINGS
        # Rings go under the points, to hide no neighbour; a cross would hide a pie.
        wrong = self.wrong if are_rings else self.wrong & (self.stacks.spot_of < 0)
        depth = {"zorder": FOREGROUND - 1 if are_rings else FOREGROUND}
        for growth in np.unique(growths[wrong]):
            chosen = wrong & (growths == growth)
            yield places[chosen], mistake_style(theme, count, size, growth) | depth


_stacks: WeakKeyDictionary[Dataset, Stacks] = WeakKeyDictionary()


def stacks_of(data: Dataset) -> Stacks:
    """Found once for each dataset, however many panels show it."""
    if data not in _stacks:
        _stacks[data] = Stacks.among(data.places, 2 * data.labels + data.held_out)
    return _stacks[data]
