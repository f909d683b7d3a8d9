"""The points and a grid, as a network's last hidden layer bends them."""

from dataclasses import replace
from functools import partial

import numpy as np

from mlfigs.arrays import Floats, grid_points
from mlfigs.data.dataset import Dataset
from mlfigs.figure.axis import fitted
from mlfigs.figure.figure import Figure
from mlfigs.figure.marks import ClassPoints, Lines, Regions, per_step
from mlfigs.figure.panel import Panel
from mlfigs.models.hidden import HiddenSpace
from mlfigs.pictures.plane import ClassView, around
from mlfigs.pictures.view import Scene
from mlfigs.runs.run import Run

_GRID_LINES, _POINTS_ON_A_LINE = 13, 60


def hidden(figure: Figure, scene: Scene) -> None:
    view = ClassView(scene.runs, figure)
    panels = [view.panel(scene.run), hidden_panel(figure, scene.run)]
    figure.title(figure.look.say("hidden_title"))
    figure.row(panels, aspect=1.0)
    view.explain(panels[:1])


def hidden_panel(figure: Figure, run: Run) -> Panel:
    assert run.descent
    data, theme, space = run.dataset, figure.theme, HiddenSpace(run.descent, run.dataset)
    inputs, colours = data.inputs(data.points), range(len(data.classes))
    low, high = data.places.min(axis=0), data.places.max(axis=0)
    few, many = (np.linspace(low, high, count).T for count in (_GRID_LINES, _POINTS_ON_A_LINE))
    mesh = data.inputs_at(
        np.hstack([grid_points(many[0], few[1]), grid_points(many[1], few[0])[::-1]])
    )

    def points_at(step: int) -> Dataset:
        return replace(data, points=space.image(step, inputs).T, features=[], slice=None)

    def mesh_at(step: int) -> Floats:
        return space.image(step, mesh).T.reshape(-1, _POINTS_ON_A_LINE, 2)

    regions = Regions(per_step(lambda step: partial(space.scores, step)), colours)
    lines = Lines(
        per_step(mesh_at), {"color": theme.tint(theme.muted, 0.6), "lw": 0.6, "snap": False}
    )
    marks = [*around(regions, [lines], figure), ClassPoints(per_step(points_at), colours)]
    images = (space.image(step, inputs) for step in figure.steps)
    reach = np.column_stack(
        [end for image in images for end in (image.min(axis=1), image.max(axis=1))]
    )
    word = "hidden_unit" if space.is_whole else "hidden_direction"
    x, y = (fitted(reach[at], figure.look.say(word, number=at + 1), 0.1) for at in (0, 1))
    return Panel(x, y, marks, is_map=True)
