"""The points and a grid, as a network's last hidden layer bends them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from mlfigs.arrays import Floats, grid_points
from mlfigs.data.dataset import Dataset
from mlfigs.kinds.classification.pictures.marks import ChangingPoints
from mlfigs.kinds.classification.pictures.run import Run
from mlfigs.look import Look
from mlfigs.models.hidden import HiddenSpace
from mlfigs.scene.axis import fitted
from mlfigs.scene.marks import Moving
from mlfigs.scene.panels import Panel
from mlfigs.scene.regions import Regions
from mlfigs.scene.sheet import Sheet
from mlfigs.scene.theme import Theme

_GRID_LINES, _POINTS_ON_A_LINE = 13, 60


class HiddenView:
    def __init__(self, run: Run, colours: Sequence[int], look: Look, steps: Sequence[int]) -> None:
        assert run.trajectory
        self._run, self._colours, self._look = run, colours, look
        self._space = HiddenSpace(run.trajectory, run.dataset, run.model)
        self._inputs = run.dataset.inputs(run.dataset.points)
        low, high = run.dataset.places.min(axis=0), run.dataset.places.max(axis=0)
        few, many = (np.linspace(low, high, count).T for count in (_GRID_LINES, _POINTS_ON_A_LINE))
        lines = np.hstack([grid_points(many[0], few[1]), grid_points(many[1], few[0])[::-1]])
        self._grid = run.dataset.inputs_at(lines)
        self._reach = np.hstack([_ends(self._space.image(step, self._inputs)) for step in steps])

    def panel(self) -> Panel:
        word = "hidden_unit" if self._space.is_whole else "hidden_direction"
        x, y = (fitted(self._reach[at], self._look.say(word, number=at + 1), 0.1) for at in (0, 1))
        marks = [
            Regions(self._space, self._colours),
            _Grid(lambda step: self._space.image(step, self._grid)),
            ChangingPoints(self._dataset_at, self._colours),
        ]
        return Panel(x, y, marks, is_map=True)

    def _dataset_at(self, step: int) -> Dataset:
        points = self._space.image(step, self._inputs).T
        return replace(self._run.dataset, points=points, features=[], slice=None)


def _ends(points: Floats) -> Floats:
    return np.column_stack([points.min(axis=1), points.max(axis=1)])


@dataclass(frozen=True)
class _Grid(Moving):
    at: Callable[[int], Floats]

    def draw(self, sheet: Sheet, axes: Axes, step: int) -> Sequence[Artist]:
        lines = list(self.at(step).T.reshape(-1, _POINTS_ON_A_LINE, 2))
        grid = LineCollection(lines, colors=self.inks(sheet.theme), lw=0.6, zorder=1.5, snap=False)
        return [axes.add_collection(grid, autolim=False)]

    def inks(self, theme: Theme) -> list[str]:
        return [theme.tint(theme.muted, 0.6)]
