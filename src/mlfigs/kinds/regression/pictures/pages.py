"""The pages of a regression figure or a comparison."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from mlfigs.inputs.features import Feature
from mlfigs.kinds.regression.measurements import Measurements
from mlfigs.kinds.regression.pictures.charts import coefficient_chart, contours_of, residual_panel
from mlfigs.kinds.regression.pictures.marks import draw_points
from mlfigs.kinds.regression.pictures.run import Run
from mlfigs.kinds.regression.pictures.view import FitView, divergence_notes
from mlfigs.kinds.stepwise.logged import add_logged, logged_charts, logged_readout
from mlfigs.kinds.stepwise.prose import judged_by
from mlfigs.kinds.stepwise.runs import (
    Readout,
)
from mlfigs.kinds.stepwise.scores import (
    add_sweep,
    judged_curve,
    name_sheets_number,
    ring_best,
    score_chart,
)
from mlfigs.kinds.stepwise.staging import Staging
from mlfigs.models.landscape import Landscape
from mlfigs.scene.axis import feature_axis, fitted
from mlfigs.scene.flow import Item
from mlfigs.scene.marks import Drawn
from mlfigs.scene.page import Page, columns_for
from mlfigs.scene.panels import Panel
from mlfigs.words import literal, number

_MOST_SCATTERS = 6
_ASPECT = 0.62


def fit(
    page: Page,
    runs: Sequence[Run],
    panels: Sequence[str] = (),
    columns: int | None = None,
    surveyed: Landscape | None = None,
) -> None:
    """With `panels`, the animation; without, its last step as a still."""
    look, view = page.look, FitView(runs, page.look)
    charts = logged_charts(runs[0].log, look) if "loss" in panels else []
    if "error" in panels or ("loss" in panels and not charts):
        charts.append(score_chart(runs, "mse", look))
    contours = contours_of(runs, surveyed, look) if surveyed and "landscape" in panels else None
    maps = [view.panel(at) for at in range(len(runs))] if "fit" in (panels or ["fit"]) else []
    if maps:
        view.add_words(page, maps, is_still=not panels)

    def numbers(readout: Readout, run: Run) -> list[Item]:
        keys = [judged_curve(runs, "mse")] if view.is_sheet else judged_by("mse", run.curves)
        items = logged_readout(run.log, readout, look)
        items += [readout.own_digits(look.say(key), run.curves[key]) for key in keys]
        return items + (_line(readout, run) if len(runs) == 1 else [])

    subject = runs[0].subject if len(runs) == 1 else ""
    title = look.say("fit_of_title", model=subject) if subject else look.say("fits_title")
    page.title(None if panels else title)
    name_sheets_number(page, runs, "mse")
    Staging(page, runs, _ASPECT).add_runs(maps, numbers, columns, charts, contours)
    if "residuals" in panels:
        page.charts([residual_panel(runs[0], look, page.steps)[0]])


def dataset(page: Page, runs: Sequence[Run]) -> None:
    """With several features, the target against each of those most correlated with it."""
    look, view, data = page.look, FitView(runs, page.look), runs[0].data
    page.title(look.say("points_title", points=len(data.targets)))
    if data.is_line:
        panels = [view.panel(0, has_model=False)]
        view.add_words(page, panels, is_still=True, has_model=False)
    else:
        y, panels = fitted(data.targets, look.ylabel or literal(data.target)), []
        for at in _most_correlated(data):
            feature, values = data.features[at], data.points[:, at]
            places = np.array([feature.spread(values[data.drawn]), data.targets[data.drawn]])
            points = partial(draw_points, page.theme, data, places, ~data.held_out[data.drawn])
            panels.append(Panel(feature_axis(feature, values, None), y, [Drawn(points)]))
        page.key(view.points_key())
        is_some = len(panels) < len(data.features)
        page.note(*look.say_those({"strongest_note": is_some}, count=len(data.features)))
    Staging(page, runs, _ASPECT).add_grid(panels, columns_for(len(panels)))


def filmstrip(page: Page, runs: Sequence[Run], values: Sequence[Any] | None) -> None:
    look, view, (run,), judged = (
        page.look,
        FitView(runs, page.look),
        runs,
        judged_curve(runs, "mse"),
    )
    word = "training_fits_title" if run.steps.param == "iteration" else "swept_fits_title"
    page.title(look.say(word, param=look.parameter(run.steps.param)))
    view.add_words(page, [], is_still=True)
    Staging(page, runs, _ASPECT).add_filmstrip(
        partial(view.panel, 0),
        values,
        look.say(judged),
        lambda step: number(run.curves[judged][step]),
    )


def loss(page: Page, runs: Sequence[Run]) -> None:
    if (log := runs[0].log) and log.curves:
        add_logged(page, log)
        return
    chart, run = score_chart(runs, "mse", page.look), runs[0]
    page.title(page.look.say("logged_title"))
    panel = chart.add_alone(page, 0.52)
    if len(runs) == 1 and "test_mse" in run.curves and not log:  # Which is known only at its frames
        ring_best(page, panel, chart.traces[-1], run.steps, run.curves["test_mse"], number)


def sweep(page: Page, runs: Sequence[Run]) -> None:
    add_sweep(page, runs[0], "mse", number)


def landscape(page: Page, runs: Sequence[Run], surveyed: Landscape) -> None:
    contours_of(runs, surveyed, page.look).add_still(page)
    page.note(*divergence_notes(runs, page.look))


def residuals(page: Page, runs: Sequence[Run]) -> None:
    panel, notes = residual_panel(runs[0], page.look, page.steps)
    page.title(page.look.say("residuals"))
    page.key(FitView(runs, page.look).points_key())
    page.row([panel], 0.52)
    page.note(*notes)


def coefficients(page: Page, runs: Sequence[Run]) -> None:
    look, chart = page.look, coefficient_chart(runs[0], page.look)
    page.title(look.say("coefficients_title", param=look.parameter(runs[0].steps.param)))
    chart.add_alone(page, 0.65)


def _most_correlated(data: Measurements) -> list[int]:
    offsets = data.points - data.points.mean(axis=0)
    strengths = np.abs(data.targets @ offsets) / np.maximum(offsets.std(axis=0), 1e-300)
    shares = np.round(strengths / max(strengths.max(), 1e-300), 9)  # The last digits differ by CPU.
    return sorted(np.argsort(-shares, kind="stable")[:_MOST_SCATTERS].tolist())


def _line(readout: Readout, run: Run) -> list[Item]:
    """w and b, where they are a slope and an intercept in the axes' own units."""
    feature = run.data.features[0]
    if not run.descent or run.descent.network.sizes != [1, 1] or feature != Feature(feature.name):
        return []
    return list(map(readout.number, "wb", run.descent.parameters.T))
