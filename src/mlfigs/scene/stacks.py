"""Points that lie exactly on one another: one larger marker, or a pie of their classes."""

import math
from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes
from matplotlib.path import Path

from mlfigs.arrays import Floats, Ints
from mlfigs.scene.panels import FOREGROUND
from mlfigs.scene.sheet import Sheet
from mlfigs.scene.theme import SMALL_SIZE

_LARGEST = 2.2  # Times a single point's marker
_SLICES = 24
_MOST_COUNTS = 12
_LEAST_WIDTH_FOR_COUNTS = 230


@dataclass(frozen=True)
class Stacks:
    spots: Floats  # (spots, 2), where more than one point lies
    counts: Ints  # (spots, groups)
    spot_of: Ints  # For each point; −1 if it is alone

    @classmethod
    def among(cls, points: Floats, groups: Ints) -> "Stacks":
        places, place_of, sizes = np.unique(
            points[:, 0] + 1j * points[:, 1], return_inverse=True, return_counts=True
        )
        is_stack = sizes > 1
        spot_of = np.where(is_stack, is_stack.cumsum() - 1, -1)[place_of]
        counts = np.zeros((is_stack.sum(), groups.max() + 1), dtype=np.intp)
        np.add.at(counts, (spot_of[spot_of >= 0], groups[spot_of >= 0]), 1)
        return cls(np.column_stack([places.real, places.imag])[is_stack], counts, spot_of)

    @property
    def largest(self) -> int:
        return int(self.counts.sum(axis=1).max(initial=1))

    @property
    def growths(self) -> Floats:
        """Each spot's size beside a single point's, and last that point's own 1."""
        return growth(np.append(self.counts.sum(axis=1), 1), self.largest)

    def slices(self) -> dict[tuple[int, int, int, float], list[int]]:
        """The spots that have each slice: its group, start, end and growth."""
        found = defaultdict(list)
        for spot, (counts, size) in enumerate(zip(self.counts, self.growths, strict=False)):
            groups = np.flatnonzero(counts)
            # Every group gets a slice, however few its points.
            ends = np.rint(counts[groups].cumsum() / counts.sum() * (_SLICES - len(groups)))
            edges = [0, *(ends + np.arange(1, len(groups) + 1)).astype(int).tolist()]
            for group, start, end in zip(groups.tolist(), edges, edges[1:], strict=False):
                found[group, start, end, size].append(spot)
        return found


def growth(counts: Ints, largest: int) -> Floats:
    """A low power of the count, so that large markers hide few neighbours."""
    power = min(1 / 3, math.log(_LARGEST) / math.log(max(largest, 2)))
    return np.round(counts**power, 1)


def wedge(start: int, end: int) -> Path | None:
    """A marker for a pie's slice, clockwise from the top; None for the whole."""
    if end - start == _SLICES:
        return None
    angles = 2 * np.pi / _SLICES * np.linspace(start, end, 2 * (end - start) + 1)
    rim = np.column_stack([np.sin(angles), np.cos(angles)])
    # matplotlib scales a marker by its farthest coordinate, so the pen also visits (1, 1).
    codes = [Path.MOVETO, Path.MOVETO, *[Path.LINETO] * len(rim), Path.CLOSEPOLY]
    return Path(np.vstack([(1, 1), (0, 0), rim, (0, 0)]), codes)


def write_counts(sheet: Sheet, axes: Axes, stacks: Stacks, points: Floats, size: float) -> None:
    """Beside each spot where there is room. If the spots are many, only beside the mixed ones."""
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
                axes.text(
                    x,
                    y,
                    text,
                    fontproperties=sheet.type.fonts.at(SMALL_SIZE),
                    color=sheet.theme.ink,
                    ha="center",
                    va="center_baseline",
                    zorder=FOREGROUND,
                )
                centres, halves = np.vstack([centres, place]), np.vstack([halves, half])
                break
