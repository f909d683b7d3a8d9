"""The accuracy curves of one run or several, over the steps that they share."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from mlfigs.kinds.classification.pictures.run import Run
from mlfigs.look import Look
from mlfigs.scene import flow
from mlfigs.scene.axis import fitted
from mlfigs.scene.charts import Chart, iteration_axis
from mlfigs.scene.curves import Curves, Trace, thinned
from mlfigs.scene.flow import Item
from mlfigs.scene.marks import Drawn
from mlfigs.scene.panels import Panel
from mlfigs.scene.sweep_axis import sweep_axis
from mlfigs.scene.theme import CURVE_WIDTH, DASHES, Ink, theme_for

_MOST_DOTS = 25


def judged_curve(runs: Sequence[Run]) -> str:
    return (
        "test_accuracy" if all("test_accuracy" in run.model.curves for run in runs) else "accuracy"
    )


class Accuracies:
    def __init__(self, runs: Sequence[Run], look: Look) -> None:
        theme, steps = theme_for(look), max(runs, key=lambda run: run.last_step).model.steps
        label, is_to_scale = look.parameter(steps.param, capital=True), True
        if steps.param == "iteration":
            self._x, self.places = (
                iteration_axis(len(steps.values) - 1, look),
                np.array(steps.values),
            )
        else:
            self._x, self.places, is_to_scale = sweep_axis(list(steps.values), label, in_order=True)
        self.notes = look.say_those({"uneven_note": not is_to_scale})
        # One run shows training beside test; several show only what they are judged by.
        if len(runs) == 1:
            curves = [(runs[0], name) for name in dict.fromkeys(["accuracy", judged_curve(runs)])]
            names, colours = [look.say("training"), look.say("test")], theme.runs[::2]
        else:
            curves = [(run, judged_curve(runs)) for run in runs]
            names, colours = [look.name(run.name) for run in runs], theme.runs
        self.traces: list[Trace] = []
        self._legend: list[Item] = []
        for at, (run, name) in enumerate(curves):
            shares = 100 * run.model.curves[name]
            style: Ink = {"color": colours[at], "linewidth": CURVE_WIDTH, "linestyle": DASHES[at]}
            points = np.column_stack([self.places[: len(shares)], shares])
            self.traces.append(Trace(points, thinned(shares), style))
            self._legend.append([flow.line(**style), names[at]])
        low, high = (
            extreme([extreme(one.points[:, 1]) for one in self.traces])
            for extreme in (np.min, np.max)
        )
        is_test = len(runs) > 1 and judged_curve(runs) == "test_accuracy"
        word = "test_accuracy_percent" if is_test else "accuracy_percent"
        self._y = fitted([min(low, high - 5), high], look.say(word))
        self._theme = theme

    @property
    def chart(self) -> Chart:
        return Chart(self._x, self._y, self.traces, self.legend(), self.notes)

    def panel(self) -> Panel:
        return Panel(self._x, self._y, [Drawn(self._draw_course), Curves(self.traces)])

    def legend(self) -> list[Item]:
        return list(self._legend) if len(self._legend) > 1 else []

    def _draw_course(self, axes: Axes) -> None:
        """Faintly, where each curve is going, with a dot at each value that was tried."""
        for trace in self.traces:
            faint: Ink = {"color": self._theme.tint(trace.style["color"], 0.3), "linewidth": 1.2}
            axes.plot(*trace.until(len(trace.points)), **trace.style | faint)
            if len(trace.points) <= _MOST_DOTS:
                axes.plot(*trace.points.T, "o", ms=5.5, mew=0, color=trace.style["color"])
