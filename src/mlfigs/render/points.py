"""Drawing a dataset's points by class: their size, their stacks, and the counts beside those."""

from collections.abc import Iterator

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from mlfigs.arrays import Floats
from mlfigs.figure.markers import CROWD, MOST_RINGS, mistake_style, point_style
from mlfigs.figure.marks import ClassPoints
from mlfigs.figure.stacks import Stacks, stacks_of, wedge
from mlfigs.figure.theme import SMALL_SIZE, Ink, Theme
from mlfigs.render.sheet import Sheet

_MOST_COUNTS = 12
_LEAST_WIDTH_FOR_COUNTS = 230


def marker_size(axes: Axes, count: int) -> float:
    """A marker's size in points: as large as the panel and the crowd allow."""
    area = axes.bbox.width * axes.bbox.height * (72 / axes.figure.dpi) ** 2
    return float(np.clip(min(0.36 * (area / count) ** 0.5, 2.6 + area**0.5 / 55), 1.5, 10.0))


def class_points(mark: ClassPoints, sheet: Sheet, axes: Axes) -> list[Artist]:
    theme, stacks = sheet.theme, stacks_of(mark.data)
    spots = int((stacks.spot_of < 0).sum()) + len(stacks.spots)
    size = marker_size(axes, spots)
    points = [*_stacked(mark, theme, size), *_single(mark, theme, size)]
    mistakes = list(_mistakes(mark, theme, size))
    # Rings go under the points, to hide no neighbour, and crosses over them.
    are_rings = mistakes and mistakes[0][1]["marker"] == "o"
    lines = [
        axes.add_artist(Line2D(*places.T, rasterized=spots > CROWD, **style))
        for places, style in ([*mistakes, *points] if are_rings else [*points, *mistakes])
    ]
    return [*lines, *_counts(sheet, axes, stacks, mark.data.places, size)]


def centred_text(
    sheet: Sheet,
    axes: Axes,
    place: tuple[float, float],
    text: str,
    colour: str,
    size: float = SMALL_SIZE,
    is_strong: bool = False,
) -> Artist:
    font = sheet.type.fonts.at(size, is_strong)
    return axes.text(
        *place, text, fontproperties=font, color=colour, ha="center", va="center_baseline"
    )


def _stacked(mark: ClassPoints, theme: Theme, size: float) -> Iterator[tuple[Floats, Ink]]:
    """The markers of points that share a spot, the largest first so that they lie underneath."""
    stacks = stacks_of(mark.data)
    slices = sorted(stacks.slices().items(), key=lambda item: -item[0][-1])
    for (group, start, end, growth), spots in slices:
        style = point_style(theme, mark.colours[group // 2], size, hollow=bool(group % 2))
        if slice_ := wedge(start, end):
            style |= {"marker": slice_, "markersize": size}
        yield stacks.spots[spots], style | {"markersize": style["markersize"] * growth}


def _single(mark: ClassPoints, theme: Theme, size: float) -> Iterator[tuple[Floats, Ink]]:
    data = mark.data
    colours, is_alone = np.array(mark.colours)[data.targets], stacks_of(data).spot_of < 0
    groups = [
        (int(one), hollow, data.places[is_alone & (colours == one) & (data.held_out == hollow)])
        for hollow in (True, False)
        for one in np.unique(colours)
    ]
    # In a crowd the classes take turns, or the last one drawn would seem to own every overlap.
    turns = min(1 + len(colours) // 400, 12)
    for turn in range(turns):
        for colour, hollow, members in groups:
            if len(members) > turn:
                yield members[turn::turns], point_style(theme, colour, size, hollow)


def _mistakes(mark: ClassPoints, theme: Theme, size: float) -> Iterator[tuple[Floats, Ink]]:
    if mark.wrong is None:
        return
    count, stacks = int(mark.wrong.sum()), stacks_of(mark.data)
    growths = stacks.growths[stacks.spot_of]
    wrong = mark.wrong & ((count <= MOST_RINGS) | (stacks.spot_of < 0))  # A cross would hide a pie.
    for growth in np.unique(growths[wrong]):
        yield (
            mark.data.places[wrong & (growths == growth)],
            mistake_style(theme, count, size, growth),
        )


def _counts(
    sheet: Sheet, axes: Axes, stacks: Stacks, points: Floats, size: float
) -> Iterator[Artist]:
    """Write its count beside each spot where there is room. Of many spots, only the mixed ones."""
    per_point = axes.figure.dpi / 72
    is_mixed = np.count_nonzero(stacks.counts, axis=1) > 1
    chosen = np.flatnonzero(is_mixed | (len(is_mixed) <= _MOST_COUNTS))
    if len(chosen) > _MOST_COUNTS or axes.bbox.width < _LEAST_WIDTH_FOR_COUNTS * per_point:
        return
    # What is in the way, as centres and half sizes, in points.
    centres = axes.transData.transform(points) / per_point
    halves = np.repeat(0.8 * size * stacks.growths[stacks.spot_of, None], 2, axis=1)
    for left, top, width, height in sheet.labels[axes]:
        middle = np.array([left + width / 2, sheet.height - top - height / 2]) / per_point
        centres = np.vstack([centres, middle])
        halves = np.vstack([halves, np.array([width, height]) / 2 / per_point])
    low, high = axes.bbox.get_points() / per_point
    for spot in chosen:
        text = f"×{stacks.counts[spot].sum():,}"
        half = SMALL_SIZE * np.array([0.27 * len(text) + 0.1, 0.4])
        centre = axes.transData.transform(stacks.spots[spot]) / per_point
        reach = half + 0.8 * size * stacks.growths[spot] + 0.5
        for place in centre + reach * [(1, 0), (-1, 0), (0, 1), (0, -1)]:
            is_inside = (place - half > low).all() and (place + half < high).all()
            if is_inside and (np.abs(centres - place) >= halves + half).any(axis=1).all():
                x, y = axes.transData.inverted().transform(place * per_point)
                yield centred_text(sheet, axes, (x, y), text, sheet.theme.ink)
                centres, halves = np.vstack([centres, place]), np.vstack([halves, half])
                break
