"""Accuracy or error over the steps, for one run or several that share them."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mlfigs.arrays import Floats
from mlfigs.claims import Best
from mlfigs.figure.axis import Axis, fitted, magnitudes
from mlfigs.figure.charts import Chart, iteration_axis, nested_width, scale_notes, width_for
from mlfigs.figure.figure import Figure
from mlfigs.figure.marks import Lines, Shape, Trail
from mlfigs.figure.panel import Panel
from mlfigs.figure.sweep_axis import add_rings, sweep_axis
from mlfigs.figure.theme import CURVE_WIDTH, DASHES, DOTS, Ink, theme_for
from mlfigs.look import Look
from mlfigs.narration import judged_by
from mlfigs.runs.run import Run
from mlfigs.runs.steps import Steps

_MOST_DOTS = 25
_MOST_EVEN_MEMBERS = 60  # Of a larger ensemble, the first members would be lost on an even axis.
_WILD = 300  # An error this many times the lowest of its curve leaves the frame.
_SPLITS = {"": ("training", 0), "test_": ("test", 2), "cv_": ("cross_validation", 3)}


class _ScoreCurve(NamedTuple):
    name: str
    values: Floats
    spread: Floats
    colour: int

    @property
    def band(self) -> Floats:
        return np.array([self.values - self.spread, self.values + self.spread])


def judged_curve(runs: Sequence[Run]) -> str:
    """The name of the most telling score that all the runs have."""
    shared = set.intersection(*(set(run.curves) for run in runs))
    return judged_by(runs[0].dataset.score, shared)[-1]


def steps_axis(steps: Steps, look: Look) -> tuple[Axis, Floats, list[str]]:
    """An axis for some steps, their places on it, and any note that it needs."""
    label = look.parameter(steps.word, capital=True)
    if steps.param == "iteration":
        axis = iteration_axis(steps.values[-1], label, steps.values[0])
        return axis, np.array(steps.values, float), []
    if steps.param == "members" and (size := len(steps.values)) > _MOST_EVEN_MEMBERS:
        axis = Axis(size**-0.04, size**1.04, label, log=True)
        return axis, np.array(steps.values, float), []
    axis, places, is_to_scale = sweep_axis(list(steps.values), label, in_order=True)
    return axis, places, look.say_those({"uneven_note": not is_to_scale})


def score_chart(runs: Sequence[Run], look: Look) -> Chart:
    """A chart of one run's training and test scores, or of what several are judged by."""
    score = runs[0].dataset.score
    steps = max((run.steps for run in runs), key=lambda one: len(one.values))
    x, places, notes = steps_axis(steps, look)
    if steps.param == "iteration":  # Recordings each have their own counts, and their own word.
        words = dict.fromkeys(look.parameter(run.steps.word, capital=True) for run in runs)
        counts = [run.steps.values[at] for run in runs for at in (0, -1)]
        x = iteration_axis(max(counts), look.say("comma").join(words), min(counts))
    courses, colours = _courses(runs, score, look), theme_for(look).runs
    word = score if len(runs) == 1 else judged_curve(runs)
    if score == "accuracy":
        ends = np.clip(np.hstack([course.band for course in courses]), 0, 100)
        y = fitted([min(ends.min(), ends.max() - 5), ends.max()], look.say(f"{word}_percent"))
    else:
        label = look.say("mean_squared_error" if word == score else word)
        y = _error_axis(courses, label, may_cut=steps.param != "iteration")
    notes += scale_notes(look, y, [course.values for course in courses])

    trails, bands, dots = [], [], []
    for at, course in enumerate(courses):
        name, values, spread, colour = course
        width = nested_width(at, len(courses))
        if steps.param == "iteration" and width_for(values) < CURVE_WIDTH:
            width = width_for(values)
        style: Ink = {"color": colours[colour], "linewidth": width, "linestyle": DASHES[at]}
        if steps.param == "iteration":
            places = np.array(runs[at % len(runs)].steps.values, float)
        trails.append(
            Trail.through(places[: len(values)], values, style, name * (len(courses) > 1), y)
        )
        points = trails[-1].points
        if spread.any():
            low, high = y.in_reach(course.band)
            bands.append(Shape.band(points[:, 0], low, high, fc=colours[colour], alpha=0.15, lw=0))
        if len(values) <= _MOST_DOTS:
            dots.append(Lines(points, DOTS | {"ms": 5.5, "mew": 0, "color": colours[colour]}))
    return Chart(x, y, trails, [], notes, bands, dots)


def ring_best(
    figure: Figure,
    panel: Panel,
    trail: Trail,
    steps: Steps,
    values: Floats,
    text: Callable[[float], str],
    extreme: str = "lowest",
) -> None:
    """Mark where a curve is best. `values` are its own, which the trail may have cut off."""
    best = Best.of(steps.word, steps.values, values.tolist(), extreme)
    # Over iterations the training curve goes lower still, so the label says which is meant.
    heading = figure.look.say("lowest_held_out") if steps.param == "iteration" else None
    label = best.label(figure.look, text(values[best.steps[0]]), heading)
    places = trail.points[best.ringed]
    add_rings(figure, panel, places[places[:, 1] >= panel.y.low], label)


def _courses(runs: Sequence[Run], score: str, look: Look) -> list[_ScoreCurve]:
    def course(run: Run, key: str, name: str, colour: int) -> _ScoreCurve:
        unit, spread = 100 if score == "accuracy" else 1, run.curves.get(f"{key}_std", np.zeros(1))
        return _ScoreCurve(name, unit * run.curves[key], unit * spread, colour)

    if len(runs) > 1:
        judged = judged_curve(runs)
        return [course(run, judged, look.name(run.name), at) for at, run in enumerate(runs)]
    splits = {key: _SPLITS[key.removesuffix(score)] for key in judged_by(score, runs[0].curves)}
    return [course(runs[0], key, look.say(word), colour) for key, (word, colour) in splits.items()]


def _error_axis(courses: list[_ScoreCurve], label: str, may_cut: bool) -> Axis:
    """An axis on which neither a wild fit nor a perfect one flattens the rest."""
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
