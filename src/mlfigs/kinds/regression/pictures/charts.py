"""What stands beside a fit: its residuals, its coefficients, and a line's path over its loss."""

from collections.abc import Sequence

import numpy as np

from mlfigs.arrays import Floats
from mlfigs.errors import InputError, shortened
from mlfigs.kinds.regression.fits import x_axis
from mlfigs.kinds.regression.pictures.marks import Scatter
from mlfigs.kinds.regression.pictures.run import Run
from mlfigs.kinds.stepwise.contours import Contours
from mlfigs.kinds.stepwise.scores import steps_axis
from mlfigs.look import Look
from mlfigs.models.landscape import Landscape
from mlfigs.scene.axis import fitted
from mlfigs.scene.charts import Chart
from mlfigs.scene.curves import Trace, thinned
from mlfigs.scene.marks import Drawn
from mlfigs.scene.panels import Panel
from mlfigs.scene.theme import DASHES, Ink, theme_for
from mlfigs.words import literal

_MOST_NAMED = 10


def residual_panel(run: Run, look: Look, steps: Sequence[int]) -> tuple[Panel, list[str]]:
    """Along the one feature, or else against the predictions. With any note that it needs."""
    data, theme = run.data, theme_for(look)
    targets, last = data.targets[data.drawn], run.at(steps[-1]).predicted
    residuals = np.concatenate([targets - run.at(step).predicted for step in (steps[0], steps[-1])])
    widest = 1.5 * np.ptp(data.targets) or 1.0
    reach = (
        min(np.nanmax(np.abs(residuals)), 3 * np.nanmax(np.abs(targets - last)), widest) or widest
    )
    y = fitted([-reach, reach], look.say("residual"))
    if data.is_line:
        x = x_axis(data, look.xlabel, look.xlim)
    else:
        ends = np.clip(
            np.r_[last, run.at(steps[0]).predicted], targets.min() - widest, targets.max() + widest
        )
        x = fitted(ends[~np.isnan(ends)], look.say("prediction"))

    def places(step: int) -> Floats:
        predicted = run.at(step).predicted
        across = data.features[0].spread(data.points[data.drawn, 0]) if data.is_line else predicted
        return np.array([x.in_reach(across), y.in_reach(targets - predicted)])

    outside = int((np.abs(targets - last) > y.high).sum())
    zero = Drawn(lambda axes: axes.axhline(0, color=theme.fit, linewidth=1.4))
    return Panel(x, y, [zero, Scatter(run, places)]), look.say_those(
        {"outside_note": bool(outside)}, count=outside
    )


def coefficient_chart(run: Run, look: Look) -> Chart:
    """The largest are named, and any others grey."""
    paths, theme = run.coefficients, theme_for(look)
    paths.pop("1", None)  # The constant among polynomial features
    if not paths:
        raise InputError("coefficients needs a linear model, such as Ridge or Lasso", "pictures")
    x, places, notes = steps_axis(run.steps, look)
    named = sorted(paths, key=lambda name: -np.abs(paths[name]).max())[:_MOST_NAMED]
    traces = []
    for name in [*(name for name in paths if name not in named), *named]:
        style: Ink = {"color": theme.rule, "linewidth": 1.0}
        if name in named:
            at = named.index(name)
            style = {"color": theme.classes[at], "linewidth": 2.0, "linestyle": DASHES[at // 4]}
        label = literal(shortened(name, 24)) if name in named else ""
        traces.append(
            Trace(np.column_stack([places, paths[name]]), thinned(paths[name]), style, label)
        )
    y = fitted(np.r_[np.concatenate(list(paths.values())), 0], look.say("coefficient"))
    return Chart(x, y, traces, [], notes + look.say_those({"grey_note": len(paths) > len(named)}))


def contours_of(runs: Sequence[Run], landscape: Landscape, look: Look) -> Contours:
    has_penalty = any(run.descent and (run.descent.l1 + run.descent.l2).any() for run in runs)
    label = look.say("penalised", loss=look.say("error")) if has_penalty else look.say("error")
    return Contours(landscape, label, [run.name for run in runs], look)
