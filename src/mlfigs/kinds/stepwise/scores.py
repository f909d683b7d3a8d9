"""Accuracy or error over the steps, for one run or several that share them."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from matplotlib.axes import Axes

from mlfigs.arrays import Floats
from mlfigs.kinds.stepwise.prose import judged_by
from mlfigs.kinds.stepwise.runs import Stepping
from mlfigs.look import Look
from mlfigs.models.progression import Steps
from mlfigs.scene import flow
from mlfigs.scene.axis import Axis, fitted, magnitudes
from mlfigs.scene.charts import Chart, iteration_axis, width_for
from mlfigs.scene.curves import Trace, thinned
from mlfigs.scene.flow import Item
from mlfigs.scene.marks import Drawn
from mlfigs.scene.page import Page
from mlfigs.scene.sweep_axis import best_ring, sweep_axis
from mlfigs.scene.theme import CURVE_WIDTH, DASHES, SMALL_SIZE, Ink, theme_for
from mlfigs.words import literal

_MOST_DOTS = 25
_WILD = 300  # An error this many times the lowest of its curve leaves the frame.
_SPLITS = {"": ("training", 0), "test_": ("test", 2), "cv_": ("cross_validation", 3)}


def judged_curve(runs: Sequence[Stepping], score: str) -> str:
    """The most telling one that all the runs have."""
    return judged_by(score, set.intersection(*(set(run.curves) for run in runs)))[-1]


def steps_axis(steps: Steps, look: Look) -> tuple[Axis, Floats, list[str]]:
    """With the steps' places on it, and any note that it needs."""
    if steps.param == "iteration":
        return iteration_axis(len(steps.values) - 1, look), np.array(steps.values, float), []
    label = look.parameter(steps.param, capital=True)
    axis, places, is_to_scale = sweep_axis(list(steps.values), label, in_order=True)
    return axis, places, look.say_those({"uneven_note": not is_to_scale})


def score_chart(runs: Sequence[Stepping], score: str, look: Look) -> Chart:
    """One run shows training beside test; several show only what they are judged by."""
    theme, steps = (
        theme_for(look),
        max((run.steps for run in runs), key=lambda one: len(one.values)),
    )
    x, places, notes = steps_axis(steps, look)
    if len(runs) == 1:
        keys, word = judged_by(score, runs[0].curves), score
        splits = [_SPLITS[key.removesuffix(score)] for key in keys]
        shown = [
            (runs[0], key, look.say(name), colour)
            for key, (name, colour) in zip(keys, splits, strict=True)
        ]
    else:
        word = judged_curve(runs, score)
        shown = [(run, word, look.name(run.name), at) for at, run in enumerate(runs)]
    unit = 100 if score == "accuracy" else 1
    curves = [unit * run.curves[key] for run, key, _, _ in shown]
    spreads = [unit * run.curves.get(f"{key}_std", np.zeros(1)) for run, key, _, _ in shown]
    if score == "accuracy":
        ends = np.clip(
            np.concatenate(
                [
                    one + side * own
                    for one, own in zip(curves, spreads, strict=True)
                    for side in (-1, 1)
                ]
            ),
            0,
            100,
        )
        y = fitted([min(ends.min(), ends.max() - 5), ends.max()], look.say(f"{word}_percent"))
    else:
        y = _error_axis(
            curves, spreads, look.say("mean_squared_error" if word == score else word), steps
        )
    everything = np.concatenate(curves)
    notes += look.say_those(
        {
            "below_scale_note": everything.min() < y.low,
            "above_scale_note": everything.max() > y.high,
            "folds_note": any(one.any() for one in spreads),
        }
    )
    traces, key = [], list[Item]()
    for at, (values, (_, _, name, colour)) in enumerate(zip(curves, shown, strict=True)):
        width = width_for(values) if steps.param == "iteration" else CURVE_WIDTH
        style: Ink = {"color": theme.runs[colour], "linewidth": width, "linestyle": DASHES[at]}
        points = np.column_stack([places[: len(values)], y.in_reach(values)])
        traces.append(Trace(points, thinned(values), style))
        key.append([flow.line(**style), name])

    def draw_course(axes: Axes) -> None:
        """Faintly, where each curve is going, with a dot at each value that was tried."""
        for trace, values, spread in zip(traces, curves, spreads, strict=True):
            colour = trace.style["color"]
            if spread.any():
                low, high = (y.in_reach(values + side * spread) for side in (-1, 1))
                axes.fill_between(trace.points[:, 0], low, high, color=colour, alpha=0.15, lw=0)
            axes.add_artist(trace.line(len(values), color=theme.tint(colour, 0.3), linewidth=1.2))
            if len(values) <= _MOST_DOTS:
                axes.plot(*trace.points.T, "o", ms=5.5, mew=0, color=colour)

    return Chart(x, y, traces, key if len(key) > 1 else [], notes, [Drawn(draw_course)])


def add_sweep(page: Page, run: Stepping, score: str, text: Callable[[float], str]) -> None:
    """As a still, with the best value ringed."""
    look, chart, steps = page.look, score_chart([run], score, page.look), run.steps
    param, values = look.parameter(steps.param), run.curves[judged_curve([run], score)]
    best = int(values.argmax() if score == "accuracy" else values.argmin())
    panel, ring = chart.panel(), best_ring(page.theme)
    place = chart.traces[-1].points[best]
    panel.marks = [*panel.marks, Drawn(lambda axes: axes.plot(*place, clip_on=False, **ring))]
    said = look.say(
        f"best_{score}", param=param, value=literal(steps.text(best)), best=text(values[best])
    )
    page.title(
        look.say(
            "learning_curve_title" if steps.param == "n_train" else f"{score}_title", param=param
        )
    )
    page.text([*chart.legend(), [flow.marker(**ring | {"ms": 12}), said]], SMALL_SIZE)
    page.row([panel], aspect=0.55)
    page.note(*chart.notes)


def _error_axis(curves: list[Floats], spreads: list[Floats], label: str, steps: Steps) -> Axis:
    """Neither a wild fit nor a perfect one may flatten the rest."""
    everything = np.concatenate([one + own for one, own in zip(curves, spreads, strict=True)])
    floor = max(float(values.min()) for values in curves)
    usual = max(_WILD * floor, 3 * float(curves[0].max()))
    high = everything.max() if steps.param == "iteration" else min(everything.max(), usual)
    if (
        lowest := min((one - own).min() for one, own in zip(curves, spreads, strict=True))
    ) > high / 3:
        return fitted([lowest, high], label)
    is_log = (
        high > 12 * max(float(np.median(values)) for values in curves[:1]) and high > 12 * floor > 0
    )
    axis = magnitudes(
        np.clip(np.concatenate([*curves, [high]]), max(floor / 100, high * 1e-9), high),
        label,
        is_log,
    )
    return (
        replace(axis, low=-0.02 * axis.high)
        if not is_log and everything.min() < 0.01 * high
        else axis
    )
