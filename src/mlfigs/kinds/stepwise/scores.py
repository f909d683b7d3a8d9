"""Accuracy or error over the steps, for one run or several that share them."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes

from mlfigs.arrays import Floats
from mlfigs.kinds.claims import Best, has_best
from mlfigs.kinds.stepwise.prose import is_sheet, judged_by
from mlfigs.kinds.stepwise.runs import Stepping
from mlfigs.look import Look
from mlfigs.models.progression import Steps
from mlfigs.scene.axis import Axis, fitted, magnitudes
from mlfigs.scene.charts import Chart, iteration_axis, nested_width, width_for
from mlfigs.scene.curves import Trace, thinned
from mlfigs.scene.marks import Drawn
from mlfigs.scene.page import Page
from mlfigs.scene.panels import Panel
from mlfigs.scene.sweep_axis import add_rings, sweep_axis
from mlfigs.scene.theme import CURVE_WIDTH, DASHES, Ink, theme_for

_MOST_DOTS = 25
_MOST_EVEN_MEMBERS = 60  # Of a larger ensemble, the first members would be lost on an even axis.
_WILD = 300  # An error this many times the lowest of its curve leaves the frame.
_SPLITS = {"": ("training", 0), "test_": ("test", 2), "cv_": ("cross_validation", 3)}


class _Course(NamedTuple):
    name: str
    values: Floats
    spread: Floats
    colour: int

    @property
    def band(self) -> Floats:
        return np.array([self.values - self.spread, self.values + self.spread])


def judged_curve(runs: Sequence[Stepping], score: str) -> str:
    """The most telling one that all the runs have."""
    return judged_by(score, set.intersection(*(set(run.curves) for run in runs)))[-1]


def name_sheets_number(page: Page, runs: Sequence[Stepping], score: str) -> None:
    """A sheet's panels have room for one number, and not for its name."""
    if is_sheet(runs):
        page.note(page.look.say("number_note", name=page.look.say(judged_curve(runs, score))))


def steps_axis(steps: Steps, look: Look) -> tuple[Axis, Floats, list[str]]:
    """With the steps' places on it, and any note that it needs."""
    label = look.parameter(steps.word, capital=True)
    if steps.param == "iteration":
        axis = iteration_axis(steps.values[-1], label, steps.values[0])
        return axis, np.array(steps.values, float), []
    if steps.param == "members" and (size := len(steps.values)) > _MOST_EVEN_MEMBERS:
        axis = Axis(size**-0.04, size**1.04, label, log=True)
        return axis, np.array(steps.values, float), []
    axis, places, is_to_scale = sweep_axis(list(steps.values), label, in_order=True)
    return axis, places, look.say_those({"uneven_note": not is_to_scale})


def score_chart(runs: Sequence[Stepping], score: str, look: Look) -> Chart:
    """One run shows training beside test; several show only what they are judged by."""
    steps = max((run.steps for run in runs), key=lambda one: len(one.values))
    x, places, notes = steps_axis(steps, look)
    if steps.param == "iteration":  # Recordings each have their own counts, and their own word.
        words = dict.fromkeys(look.parameter(run.steps.word, capital=True) for run in runs)
        counts = [run.steps.values[at] for run in runs for at in (0, -1)]
        x = iteration_axis(max(counts), look.say("comma").join(words), min(counts))
    courses, colours = _courses(runs, score, look), theme_for(look).runs
    word = score if len(runs) == 1 else judged_curve(runs, score)
    if score == "accuracy":
        ends = np.clip(np.hstack([course.band for course in courses]), 0, 100)
        y = fitted([min(ends.min(), ends.max() - 5), ends.max()], look.say(f"{word}_percent"))
    else:
        label = look.say("mean_squared_error" if word == score else word)
        y = _error_axis(courses, label, may_cut=steps.param != "iteration")
    everything = np.concatenate([course.values for course in courses])
    notes += look.say_those({"below_scale_note": everything.min() < y.low})
    notes += look.say_those({"above_scale_note": everything.max() > y.high})

    traces = []
    for at, (name, values, _, colour) in enumerate(courses):
        width = nested_width(at, len(courses))
        if steps.param == "iteration" and width_for(values) < CURVE_WIDTH:
            width = width_for(values)
        style: Ink = {"color": colours[colour], "linewidth": width, "linestyle": DASHES[at]}
        if steps.param == "iteration":
            places = np.array(runs[at % len(runs)].steps.values, float)
        points = np.column_stack([places[: len(values)], y.in_reach(values)])
        traces.append(Trace(points, thinned(values), style, name if len(courses) > 1 else ""))

    def draw_ground(axes: Axes) -> None:
        """Any spread, and a dot at each value that was tried."""
        for trace, course in zip(traces, courses, strict=True):
            across, colour, (low, high) = (
                trace.points[:, 0],
                trace.style["color"],
                y.in_reach(course.band),
            )
            if course.spread.any():
                axes.fill_between(across, low, high, color=colour, alpha=0.15, lw=0)
            if len(across) <= _MOST_DOTS:
                axes.plot(*trace.points.T, "o", ms=5.5, mew=0, color=colour, zorder=2.5)

    return Chart(x, y, traces, [], notes, [Drawn(draw_ground)])


def add_sweep(page: Page, run: Stepping, score: str, text: Callable[[float], str]) -> None:
    """As a still, with the best value ringed."""
    look, chart, steps = page.look, score_chart([run], score, page.look), run.steps
    word = "learning_curve_title" if steps.param == "n_train" else f"{score}_title"
    page.title(look.say(word, param=look.parameter(steps.param)))
    panel, values = chart.add_alone(page), run.curves[judged_curve([run], score)]
    if has_best(steps.param):
        extreme = "highest" if score == "accuracy" else "lowest"
        ring_best(page, panel, chart.traces[-1], steps, values, text, extreme)


def ring_best(
    page: Page,
    panel: Panel,
    trace: Trace,
    steps: Steps,
    values: Floats,
    text: Callable[[float], str],
    extreme: str = "lowest",
) -> None:
    """Mark where a curve is best. `values` are its own, which the trace may have cut off."""
    best = Best.of(steps.word, steps.values, values.tolist(), extreme)
    # Over iterations the training curve goes lower still, so the label says which is meant.
    heading = page.look.say("lowest_held_out") if steps.param == "iteration" else None
    label = best.label(page.look, text(values[best.steps[0]]), heading)
    places = trace.points[best.ringed]
    add_rings(page, panel, places[places[:, 1] >= panel.y.low], label)


def _courses(runs: Sequence[Stepping], score: str, look: Look) -> list[_Course]:
    def course(run: Stepping, key: str, name: str, colour: int) -> _Course:
        unit, spread = 100 if score == "accuracy" else 1, run.curves.get(f"{key}_std", np.zeros(1))
        return _Course(name, unit * run.curves[key], unit * spread, colour)

    if len(runs) > 1:
        judged = judged_curve(runs, score)
        return [course(run, judged, look.name(run.name), at) for at, run in enumerate(runs)]
    splits = {key: _SPLITS[key.removesuffix(score)] for key in judged_by(score, runs[0].curves)}
    return [course(runs[0], key, look.say(word), colour) for key, (word, colour) in splits.items()]


def _error_axis(courses: list[_Course], label: str, may_cut: bool) -> Axis:
    """Neither a wild fit nor a perfect one may flatten the rest."""
    ends, first = np.hstack([course.band for course in courses]), courses[0].values
    floor = max(float(course.values.min()) for course in courses)
    high = min(ends.max(), max(_WILD * floor, 3 * first.max())) if may_cut else ends.max()
    if ends.min() > high / 3:
        return fitted([ends.min(), high], label)
    is_log = floor > 0 and high > 12 * max(float(np.median(first)), floor)
    values = np.concatenate([*(course.values for course in courses), [high]])
    axis = magnitudes(np.clip(values, max(floor / 100, high * 1e-9), high), label, is_log)
    touches_zero = not is_log and values.min() < 0.01 * high
    return replace(axis, low=-0.02 * axis.high) if touches_zero else axis
