"""Names that stand beside what they name, where there is room that covers nothing."""

from dataclasses import dataclass, field

import numpy as np

from mlfigs.arrays import Floats, Mask
from mlfigs.figure.axis import Axis
from mlfigs.figure.panel import Label, Labelling
from mlfigs.figure.theme import SMALL_SIZE
from mlfigs.render.text import Paragraph, Typesetter

_CELL = 2.0  # In points
_STRIDE = 2  # Cells between the places that are tried
_FARTHEST = {False: 60.0, True: 18.0}  # From points, and from a line
_CLEARLY_NEARER = 0.62
_MOST_ANCHORS = 160
_MOST_TESTED = 400


@dataclass
class Placement:
    placed: list[tuple[Label, Paragraph, float, float]] = field(default_factory=list)  # Left, top
    unplaced: list[Label] = field(default_factory=list)


def placement(
    labelling: Labelling, x: Axis, y: Axis, size: tuple[float, float], type_: Typesetter
) -> Placement:
    found = Placement()
    if not labelling.labels:
        return found
    plan = _FreeSpace(x, y, np.array(size))
    own = {
        label: plan.along(label.anchors) if label.is_line else plan.at(label.anchors)
        for label in labelling.labels
    }
    lines = [plan.along(line) for line in labelling.lines]
    for places in [*map(plan.at, labelling.points), *(own[one] for one in own if not one.is_line)]:
        plan.block(places, labelling.clearance)
    for places in [*lines, *(own[one] for one in own if one.is_line)]:
        plan.block(places, 4.0)
    for label in labelling.labels:
        setter = type_ if label.is_line else type_.strong_for(label.text)
        paragraph = setter.paragraph(label.text, SMALL_SIZE)
        rivals = [
            own[other] for other in own if other is not label and other.is_line == label.is_line
        ]
        corner = plan.best(label, paragraph, own[label], rivals)
        if corner is None:
            found.unplaced.append(label)
        else:
            found.placed.append((label, paragraph, corner[0], corner[1]))
    is_spoilt = labelling.all_or_none and found.unplaced
    return Placement([], list(labelling.labels)) if is_spoilt else found


class _FreeSpace:
    """A panel in points from its top left, and the cells of it that are taken."""

    def __init__(self, x: Axis, y: Axis, size: Floats) -> None:
        self._x, self._y, self._size = x, y, size
        self._taken = np.zeros((size // _CELL).astype(int), dtype=bool)

    def at(self, points: Floats) -> Floats:
        across, up = self._x.shares(points[:, 0]), self._y.shares(points[:, 1])
        places = np.column_stack([across, 1 - up]) * self._size
        return places[np.isfinite(places).all(axis=1)]

    def along(self, line: Floats) -> Floats:
        places = np.clip(self.at(line), -2 * self._size, 3 * self._size)
        if len(places) < 2:
            return places
        run = np.r_[0, np.abs(np.diff(places, axis=0)).max(axis=1).cumsum()]
        samples = np.linspace(0, run[-1], min(int(run[-1] / _CELL) + 2, 200_000))
        return np.column_stack([np.interp(samples, run, one) for one in places.T])

    def block(self, places: Floats, reach: float) -> None:
        cells, margin = np.floor(places / _CELL), int(np.ceil(reach / _CELL))
        wide = np.zeros(np.add(self._taken.shape, 2 * margin), dtype=bool)
        is_near = ((cells >= -margin) & (cells < np.add(self._taken.shape, margin))).all(axis=1)
        wide[tuple((cells[is_near].astype(int) + margin).T)] = True
        self._taken |= _counts(wide, 2 * margin + 1, 2 * margin + 1) > 0

    def best(
        self, label: Label, text: Paragraph, own: Floats, rivals: list[Floats]
    ) -> Floats | None:
        """The top left of the free place that most clearly belongs to the label's anchors."""
        extent = np.array([text.width, text.height - 2])
        across, down = np.ceil(np.add(extent, [4, 0]) / _CELL).astype(int)
        own = own[((own >= 0) & (own <= self._size)).all(axis=1)]
        if across + 4 > len(self._taken) or down + 4 > self._taken.shape[1] or not len(own):
            return None
        is_free = _counts(self._taken, across, down)[1:-1:_STRIDE, 1:-1:_STRIDE] == 0
        cells = np.argwhere(is_free) * _STRIDE + 1
        centres = (cells + np.array([across, down]) / 2) * _CELL
        distances = _distances(centres, extent, own)
        nearest = distances.min(axis=1, initial=np.inf)
        chosen = np.flatnonzero(nearest < (label.reach or _FARTHEST[label.is_line]))
        centres, distances, nearest = centres[chosen], distances[chosen], nearest[chosen]
        apart = np.full(len(centres), 1e6)
        for rival in rivals:
            apart = np.minimum(apart, _distances(centres, extent, rival).min(axis=1, initial=1e6))
        if label.is_line:  # Towards its end, where the eye leaves it
            cost = nearest - 0.25 * np.minimum(apart, 30) + 0.03 * np.hypot(*(centres - own[-1]).T)
        else:  # Beside many of the points, not beside a stray one, and with a little air
            several = np.sort(distances, axis=1)[:, : 2 + distances.shape[1] // 10].mean(axis=1)
            cost = several + 2 * np.maximum(14 - nearest, 0) - 0.2 * np.minimum(apart, 90)
        clear = np.flatnonzero(nearest < _CLEARLY_NEARER * apart)
        if not len(clear):
            return None
        ranked = clear[np.argsort(np.round(cost[clear], 3), kind="stable")][:_MOST_TESTED]
        if label.suits:
            offsets = np.array([(a, b) for a in (-0.54, -0.18, 0.18, 0.54) for b in (-0.7, 0.7)])
            probes = (centres[ranked, None] + offsets * extent).reshape(-1, 2)
            suited = label.suits(self._in_data(probes)).reshape(len(ranked), -1).sum(axis=1)
            if not (is_whole := np.isin(suited, [0, len(offsets)])).any():
                return None  # A boundary would strike it through.
            ranked = ranked[is_whole][np.argsort(-suited[is_whole], kind="stable")]
        left, top = cells[chosen[ranked[0]]]
        self._taken[max(left - 2, 0) : left + across + 2, top : top + down] = True
        return centres[ranked[0]] - [text.width / 2, text.height / 2]

    def _in_data(self, places: Floats) -> Floats:
        (across, down), x, y = (places / self._size).T, self._x, self._y
        return np.array([x.low + across * (x.high - x.low), y.high - down * (y.high - y.low)])


def _counts(taken: Mask, across: int, down: int) -> Floats:
    """The number of taken cells in each window of this size."""
    sums = np.pad(taken.cumsum(axis=0, dtype=np.int32).cumsum(axis=1), [(1, 0), (1, 0)])
    return (
        sums[across:, down:]
        - sums[:-across, down:]
        - sums[across:, :-down]
        + sums[:-across, :-down]
    )


def _distances(centres: Floats, extent: Floats, places: Floats) -> Floats:
    """The distance from the edge of each box to each of some of the places."""
    some = places[:: 1 + len(places) // _MOST_ANCHORS].astype(np.float32)
    across, down = (
        np.maximum(
            np.abs(centres[:, at, None].astype(np.float32) - some[:, at])
            - np.float32(extent[at] / 2),
            0,
        )
        for at in (0, 1)
    )
    return np.sqrt(across * across + down * down)
