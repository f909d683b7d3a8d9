"""The pages of a regression figure or a comparison."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from mlfigs.inputs.features import Feature
from mlfigs.kinds.regression.pictures.charts import coefficient_chart, contours_of, residual_panel
from mlfigs.kinds.regression.pictures.run import Run
from mlfigs.kinds.regression.pictures.view import FitView, draw_points
from mlfigs.kinds.stepwise.contours import Contours
from mlfigs.kinds.stepwise.logged import add_logged, logged_charts, logged_readout
from mlfigs.kinds.stepwise.prose import is_sheet, judged_by
from mlfigs.kinds.stepwise.runs import (
    Readout,
    add_grid,
    add_headings,
    common_step,
    filmstrip_steps,
    step_heading,
)
from mlfigs.kinds.stepwise.scores import add_sweep, judged_curve, score_chart
from mlfigs.kinds.stepwise.staging import add_charts, add_one_run
from mlfigs.look import Look
from mlfigs.scene.axis import feature_axis, fitted
from mlfigs.scene.charts import Chart
from mlfigs.scene.flow import Item, Quiet
from mlfigs.scene.marks import Drawn
from mlfigs.scene.page import Page, columns_for
from mlfigs.scene.panels import Panel
from mlfigs.words import literal, number

_MOST_SCATTERS = 6


def fit(
    page: Page, runs: Sequence[Run], panels: Sequence[str] = (), columns: int | None = None
) -> None:
    """With `panels`, the animation; without, its last step as a still."""
    look, view, columns = page.look, FitView(runs, page.look), columns or columns_for(len(runs))
    curves = (
        logged_charts(runs[0].logged or {}, look) if "loss" in panels and len(runs) == 1 else []
    )
    if "error" in panels or ("loss" in panels and not curves):
        curves.append(score_chart(runs, "mse", look))
    contours = contours_of(runs, look) if "landscape" in panels else None
    charts: list[Contours | Chart] = [contours, *curves] if contours else [*curves]
    maps = [view.panel(at) for at in range(len(runs))] if "fit" in (panels or ["fit"]) else []
    notes = [*(view.notes() if maps else []), *(note for chart in curves for note in chart.notes)]
    legend = view.legend() if maps else []

    page.title(None if panels else _title(look, runs))
    if len(runs) > 1:
        step, judged = common_step(runs, page), judged_curve(runs, "mse")
        page.text([*legend, *step])
        add_headings(maps, runs, columns, look)
        for panel, run in zip(maps, runs, strict=False):
            readout = Readout(run, page)
            numbers = _errors(readout, run, look)
            only = [readout.own_digits("", run.curves[judged])[1:]]
            panel.readout = [
                *([] if step else readout.now()),
                *(only if view.is_sheet else numbers),
            ]
        add_grid(page, maps, columns, 0.8 if columns > 1 else 0.5)
        key = charts[-1].legend() if charts else []
        add_charts(page, [chart.panel() for chart in charts], contours, key, bool(maps))
    else:
        (run,), readout = runs, Readout(runs[0], page)
        page.text([*legend, *(item for chart in charts for item in chart.legend())])
        logged = logged_readout(run.logged or {}, readout, look)
        numbers = [*readout.now(), *logged, *_errors(readout, run, look), *_line(readout, run)]
        page.text(numbers, space=4, gap=26)
        beside = [chart.panel() for chart in charts]
        if "residuals" in panels:
            beside.append(residual_panel(run, look, page.steps)[0])
        add_one_run(page, maps, beside, 0.62, contours)
    page.note(*dict.fromkeys(notes))


def dataset(page: Page, runs: Sequence[Run]) -> None:
    """With several features, the target against each of those most correlated with it."""
    look, view, data = page.look, FitView(runs, page.look), runs[0].data
    page.title(look.say("points_title", points=len(data.targets)))
    if data.is_line:
        page.text(view.legend(has_model=False))
        page.row([view.panel(0, has_model=False)], 0.62)
        page.note(*view.notes())
        return
    offsets, y = (
        data.points - data.points.mean(axis=0),
        fitted(data.targets, look.ylabel or literal(data.target)),
    )
    strengths = np.abs(data.targets @ offsets) / np.maximum(offsets.std(axis=0), 1e-300)
    panels = []
    for at in sorted(
        np.argsort(-np.round(strengths / max(strengths.max(), 1e-300), 9), kind="stable")[
            :_MOST_SCATTERS
        ]
    ):
        feature, values = data.features[at], data.points[:, at]
        places = np.array([feature.spread(values[data.drawn]), data.targets[data.drawn]])
        points = partial(draw_points, page.theme, data, places, ~data.held_out[data.drawn])
        panels.append(Panel(feature_axis(feature, values, None), y, [Drawn(points)]))
    page.text(view.points_key())
    add_grid(page, panels, columns_for(len(panels)), 0.8)
    page.note(
        *look.say_those(
            {"strongest_note": len(panels) < len(data.features)}, count=len(data.features)
        )
    )


def filmstrip(page: Page, runs: Sequence[Run], values: Sequence[Any] | None) -> None:
    look, view, (run,), panels = page.look, FitView(runs, page.look), runs, []
    judged = judged_curve(runs, "mse")
    for step in filmstrip_steps(run.steps, values):
        panel = view.panel(0)
        panel.step, panel.heading = step, step_heading(run.steps, step, look)
        panel.readout = [[Quiet(look.say(judged)), number(run.curves[judged][step])]]
        panels.append(panel)
    word = "training_fits_title" if run.steps.param == "iteration" else "swept_fits_title"
    page.title(look.say(word, param=look.parameter(run.steps.param)))
    page.text(view.legend())
    add_grid(page, panels, min(columns_for(len(panels)), 3), 0.8)
    page.note(*view.notes())


def loss(page: Page, runs: Sequence[Run]) -> None:
    logged = logged_charts(runs[0].logged or {}, page.look)
    add_logged(page, logged or [score_chart(runs, "mse", page.look)])


def sweep(page: Page, runs: Sequence[Run]) -> None:
    add_sweep(page, runs[0], "mse", number)


def landscape(page: Page, runs: Sequence[Run]) -> None:
    contours_of(runs, page.look).add_still(page)


def residuals(page: Page, runs: Sequence[Run]) -> None:
    panel, notes = residual_panel(runs[0], page.look, page.steps)
    page.title(page.look.say("residuals"))
    page.text(FitView(runs, page.look).points_key())
    page.row([panel], 0.52)
    page.note(*notes)


def coefficients(page: Page, runs: Sequence[Run]) -> None:
    look, chart = page.look, coefficient_chart(runs[0], page.look)
    page.title(look.say("coefficients_title", param=look.parameter(runs[0].steps.param)))
    page.text(chart.legend())
    page.row([chart.panel()], 0.6)
    page.note(*chart.notes)


def _title(look: Look, runs: Sequence[Run]) -> str:
    if len(runs) > 1:
        judged = look.say(judged_curve(runs, "mse")).lower()
        return (
            look.say("fits_with_title", kind=judged) if is_sheet(runs) else look.say("fits_title")
        )
    return look.say("fit_of_title", model=runs[0].subject) if runs[0].subject else look.say("fit")


def _errors(readout: Readout, run: Run, look: Look) -> list[Item]:
    return [
        readout.own_digits(look.say(key), run.curves[key]) for key in judged_by("mse", run.curves)
    ]


def _line(readout: Readout, run: Run) -> list[Item]:
    if (
        not run.descent
        or run.descent.network.sizes != [1, 1]
        or run.data.features[0] != Feature(run.data.features[0].name)
    ):
        return []
    return [
        readout.number(name, values)
        for name, values in zip("wb", run.descent.parameters.T, strict=True)
    ]
