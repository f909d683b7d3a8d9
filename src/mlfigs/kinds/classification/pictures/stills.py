"""The stills of a classification figure or a comparison."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from mlfigs.kinds.classification.pictures.boundary import accuracies
from mlfigs.kinds.classification.pictures.hidden import HiddenView
from mlfigs.kinds.classification.pictures.keys import add_words, confidence_key, mistakes_key
from mlfigs.kinds.classification.pictures.losses import Losses
from mlfigs.kinds.classification.pictures.plane import Plane
from mlfigs.kinds.classification.pictures.run import Run
from mlfigs.kinds.stepwise.logged import add_logged
from mlfigs.kinds.stepwise.scores import (
    add_sweep,
    judged_curve,
    name_sheets_number,
    ring_best,
    score_chart,
)
from mlfigs.models.landscape import Landscape
from mlfigs.scene.flow import Quiet, Strong
from mlfigs.scene.page import Page
from mlfigs.words import number, percent


def dataset(page: Page, runs: Sequence[Run]) -> None:
    plane, (run,) = Plane(runs, page.look), runs
    counts = {"points": len(run.dataset.labels), "classes": len(plane.classes)}
    panels = [plane.panel(run, has_model=False)]
    page.title(page.look.say("dataset_title", **counts))
    plane.staging(page).add_grid(panels, 1)
    add_words(page, plane, panels, has_model=False)


def decision(page: Page, runs: Sequence[Run], columns: int | None = None) -> None:
    look, plane = page.look, Plane(runs, page.look)
    panels = [plane.panel(run, is_final=True) for run in runs]
    subject = runs[0].subject if len(runs) == 1 else ""
    page.title(look.say("fitted_title" if subject else "regions_title", model=subject))
    add_words(page, plane, panels)
    page.key(mistakes_key(plane))
    page.key(confidence_key(plane))
    name_sheets_number(page, runs, "accuracy")
    plane.staging(page).add_runs(panels, partial(accuracies, plane=plane), columns)
    is_mixed = len({run.model.has_probabilities for run in runs if not run.dataset.is_line}) > 1
    page.note(*look.say_those({"no_bands_note": is_mixed}))


def loss(page: Page, runs: Sequence[Run]) -> None:
    look = page.look
    if (log := runs[0].log) and log.curves:
        add_logged(page, log)
        return
    if log:
        page.title(look.say("logged_title"))
        score_chart(runs, "accuracy", look).add_alone(page, 0.52)
        return
    losses = Losses(runs, look)
    page.title(
        look.say("loss_title" if runs[0].model.has_probabilities else "perceptron_loss_title")
    )
    if len(runs) == 1:
        first, last = (number(value, 4) for value in losses.values(runs[0])[[0, -1]])
        page.numbers([[Quiet(losses.label), Strong(f"{first} → {last}")]])
    panel = losses.chart().add_alone(page)
    if len(runs) == 1 and "test_loss" in runs[0].curves:
        held_out = next(one for one in losses.traces if one.name == look.say("test"))
        values = losses.values(runs[0], held_out=True)
        ring_best(page, panel, held_out, runs[0].steps, values, partial(number, digits=4))


def filmstrip(page: Page, runs: Sequence[Run], values: Sequence[Any] | None) -> None:
    look, plane, (run,) = page.look, Plane(runs, page.look), runs
    is_descent = run.steps.param == "iteration"
    judged = "accuracy" if is_descent else judged_curve(runs, "accuracy")
    word = "filmstrip_title" if is_descent else "swept_filmstrip_title"
    page.title(look.say(word, param=look.parameter(run.steps.param)))
    add_words(page, plane, [])
    plane.staging(page).add_filmstrip(
        partial(plane.panel, run),
        values,
        look.say(judged),
        lambda step: percent(run.curves[judged][step]),
    )


def landscape(page: Page, runs: Sequence[Run], surveyed: Landscape) -> None:
    Losses(runs, page.look).contours(surveyed).add_still(page)


def sweep(page: Page, runs: Sequence[Run]) -> None:
    add_sweep(page, runs[0], "accuracy", percent)


def hidden(page: Page, runs: Sequence[Run]) -> None:
    plane, (run,) = Plane(runs, page.look), runs
    panels = [plane.panel(run), HiddenView(run, plane.colours(run), page.look, page.steps).panel()]
    page.title(page.look.say("hidden_title"))
    page.row(panels, aspect=1.0)
    add_words(page, plane, panels[:1])
