"""Points that lie exactly on one another: one larger marker, or a pie of their classes."""

import math
from collections import defaultdict
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np
from matplotlib.path import Path

from mlfigs.arrays import Floats, Ints
from mlfigs.data.dataset import Dataset

_LARGEST = 2.2  # Times a single point's marker
_SLICES = 24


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


_stacks: WeakKeyDictionary[Dataset, Stacks] = WeakKeyDictionary()


def stacks_of(data: Dataset) -> Stacks:
    """A dataset's stacks, found once however many panels show it."""
    if data not in _stacks:
        _stacks[data] = Stacks.among(data.places, 2 * data.targets + data.held_out)
    return _stacks[data]
