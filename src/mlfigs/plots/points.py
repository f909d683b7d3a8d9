"""Labelled points: a colour and a marker for each class, hollow where held out."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.font_manager import FontProperties

from mlfigs.arrays import Mask
from mlfigs.classification.records import Dataset
from mlfigs.plots.panels import FOREGROUND
from mlfigs.plots.stacks import Stacks, wedge, write_counts
from mlfigs.plots.theme import MARKER_SCALES, MARKERS, Ink, Theme, mix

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
    return {
        "linestyle": "none",
        "marker": marker,
        "markersize": size * MARKER_SCALES.get(marker, 1.12) * (0.85 if hollow else 1.0),
        "markerfacecolor": theme.paper if hollow else colour,
        "markeredgecolor": colour if hollow else theme.paper,
        "markeredgewidth": 0.15 * size if hollow else 0.075 * size if size > 4 else 0.0,
    }


def mistake_style(
    theme: Theme, count: int, size: float, label: int = 0, growth: float = 1.0
) -> dict[str, Any]:
    if count > _MOST_RINGS:
        darker = mix(theme.ink, theme.classes[label], 0.6)
        return point_style(theme, label, size) | {"markerfacecolor": darker}
    return {
        "linestyle": "none",
        "marker": "o",
        "markersize": (0.35 + growth) * size + 3,
        "markerfacecolor": "none",
        "markeredgecolor": theme.ink,
        "markeredgewidth": 0.6 + 0.07 * size,
    }


def draw_points(
    axes: Axes,
    theme: Theme,
    font: FontProperties,
    data: Dataset,
    colours: Sequence[int],
    stacks: Stacks,
    wrong: Mask | None = None,
) -> None:
    """`colours` gives each class's place in the theme."""
    points, labels, is_alone = data.places, np.array(colours)[data.labels], stacks.spot_of < 0
    places = int(is_alone.sum()) + len(stacks.spots)
    size = marker_size(axes, places)
    common: Ink = {"zorder": FOREGROUND, "rasterized": places > CROWD}
    # Larger markers go underneath.
    slices = sorted(stacks.slices().items(), key=lambda item: -item[0][-1])
    for (group, start, end, growth), spots in slices:
        style = point_style(theme, colours[group // 2], size, hollow=bool(group % 2))
        if slice_ := wedge(start, end):
            style |= {"marker": slice_, "markersize": size}
        style["markersize"] *= growth
        axes.plot(*stacks.spots[spots].T, **style, **common)

    groups = [
        (int(label), hollow, points[is_alone & (labels == label) & (data.held_out == hollow)])
        for hollow in (True, False)
        for label in np.unique(labels)
    ]
    # In a crowd the classes take turns, or the last one drawn would seem to own every overlap.
    turns = min(1 + len(points) // 400, 12)
    for turn in range(turns):
        for label, hollow, members in groups:
            if len(members) > turn:
                axes.plot(
                    *members[turn::turns].T, **point_style(theme, label, size, hollow), **common
                )
    if wrong is not None:
        count, growths = int(wrong.sum()), stacks.growths[stacks.spot_of]
        if count > _MOST_RINGS:
            wrong = wrong & is_alone  # A darker marker would hide a pie.
        else:
            common["zorder"] -= 1  # Rings go under the points, so that they hide no neighbour.
        for label, growth in sorted(set(zip(labels[wrong], growths[wrong], strict=True))):
            chosen = wrong & (labels == label) & (growths == growth)
            style = mistake_style(theme, count, size, label, growth)
            axes.plot(*points[chosen].T, **style, **common)
    write_counts(axes, theme, font, stacks, points, size)
