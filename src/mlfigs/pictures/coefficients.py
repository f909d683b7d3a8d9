"""What stands beside a fit: its residuals and its coefficients."""

import numpy as np
from numpy.typing import ArrayLike

from mlfigs.arrays import Floats
from mlfigs.data.dataset import Dataset
from mlfigs.errors import InputError, shortened
from mlfigs.figure.axis import fitted
from mlfigs.figure.charts import Chart
from mlfigs.figure.figure import Figure
from mlfigs.figure.marks import Lines, Trail
from mlfigs.figure.panel import Panel
from mlfigs.figure.theme import DASHES, Ink
from mlfigs.models.snapshots import Fit
from mlfigs.pictures.fit_view import moving_points, points_key
from mlfigs.pictures.scores import steps_axis
from mlfigs.pictures.view import Scene
from mlfigs.runs.run import Run
from mlfigs.runs.window import fit_axis
from mlfigs.words import literal

_MOST_NAMED = 10


def residuals(figure: Figure, scene: Scene) -> None:
    data, panel = scene.run.final_dataset, residual_panel(figure, scene.run)
    figure.title(figure.look.say("residuals"))
    figure.key(points_key(figure, scene.runs))
    figure.row([panel], 0.52)
    outside = int((np.abs(data.places[:, 1] - scene.run.last.predicted) > panel.y.high).sum())
    figure.note(*figure.look.say_those({"outside_note": outside > 0}, count=outside))


def residual_panel(figure: Figure, run: Run) -> Panel:
    """The residuals along the one feature, or else against the predictions."""
    data, look, ends = run.dataset, figure.look, (figure.steps[0], figure.steps[-1])
    first, last = (np.abs(run.dataset_at(at).places[:, 1] - run.at(at).predicted) for at in ends)
    widest = 1.5 * np.ptp(data.targets) or 1.0
    reach = min(np.nanmax(np.r_[first, last]), 3 * np.nanmax(last), widest) or widest
    y = fitted([-reach, reach], look.say("residual"))
    if data.is_line:
        x = fit_axis(data, look)
    else:
        predicted = np.concatenate([run.at(at).predicted for at in ends])
        bounds = data.targets.min() - widest, data.targets.max() + widest
        x = fitted(np.clip(predicted[~np.isnan(predicted)], *bounds), look.say("prediction"))

    def place(own: Dataset, fit: Fit) -> ArrayLike:
        across = own.places[:, 0] if own.is_line else fit.predicted
        return x.in_reach(across), y.in_reach(own.places[:, 1] - fit.predicted)

    zero = Lines(np.array([[x.low, 0], [x.high, 0]]), {"color": "fit", "linewidth": 1.4})
    return Panel(x, y, [zero, moving_points(run, place)])


def coefficients(figure: Figure, scene: Scene) -> None:
    """Each coefficient over the steps. The largest are named, and any others grey."""
    run, look, theme = scene.run, figure.look, figure.theme
    if not (paths := _paths(run)):
        raise InputError("coefficients needs a linear model, such as Ridge or Lasso", "pictures")
    x, places, notes = steps_axis(run.steps, look)
    named = sorted(paths, key=lambda name: -np.abs(paths[name]).max())[:_MOST_NAMED]
    trails = []
    for name in [*(name for name in paths if name not in named), *named]:
        style: Ink = {"color": theme.rule, "linewidth": 1.0}
        if name in named:
            at = named.index(name)
            style = {"color": theme.classes[at], "linewidth": 2.0, "linestyle": DASHES[at // 4]}
        label = literal(shortened(name, 24)) if name in named else ""
        trails.append(Trail.through(places, paths[name], style, label))
    y = fitted(np.r_[np.concatenate(list(paths.values())), 0], look.say("coefficient"))
    notes += look.say_those({"grey_note": len(paths) > len(named)})
    figure.title(look.say("coefficients_title", param=look.parameter(run.steps.param)))
    Chart(x, y, trails, [], notes).add_alone(figure, 0.65)


def _paths(run: Run) -> dict[str, Floats]:
    """Each coefficient at each step; 0 where a step's model lacks it."""
    if run.descent:
        return dict(zip(run.last.coefficients, run.descent.parameters.T, strict=False))
    steps = [run.at(step).coefficients for step in range(len(run.steps.values))]
    # "1" is the constant among polynomial features.
    names = dict.fromkeys(name for own in steps for name in own if name != "1")
    return {name: np.array([own.get(name, 0.0) for own in steps]) for name in names}
