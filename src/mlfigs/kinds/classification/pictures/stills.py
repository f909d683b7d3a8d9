"""The stills of a classification figure or a comparison."""

from collections.abc import Sequence
from typing import Any

from mlfigs.kinds.classification.pictures.hidden import HiddenView
from mlfigs.kinds.classification.pictures.losses import Losses
from mlfigs.kinds.classification.pictures.plane import Plane
from mlfigs.kinds.classification.pictures.run import Run
from mlfigs.kinds.stepwise.logged import add_logged, logged_charts
from mlfigs.kinds.stepwise.runs import add_headings, filmstrip_steps, step_heading
from mlfigs.kinds.stepwise.scores import add_sweep, judged_curve, score_chart
from mlfigs.look import Look
from mlfigs.models.landscape import Landscape
from mlfigs.models.progression import CONFIDENCE_LEVELS
from mlfigs.scene import flow
from mlfigs.scene.flow import Item, Quiet
from mlfigs.scene.page import Page, columns_for
from mlfigs.scene.theme import BOUNDARY_WIDTH, SMALL_SIZE
from mlfigs.words import literal, number, percent


def dataset(page: Page, runs: Sequence[Run]) -> None:
    plane, (run,) = Plane(runs, page.look), runs
    counts = {"points": len(run.dataset.labels), "classes": len(plane.classes)}
    page.title(page.look.say("dataset_title", **counts))
    page.text(plane.legend())
    plane.add_grid(page, [plane.panel(run, has_model=False)], 1)
    page.note(*plane.notes(has_model=False))


def decision(page: Page, runs: Sequence[Run], columns: int | None = None) -> None:
    look, plane, columns = page.look, Plane(runs, page.look), columns or columns_for(len(runs))
    panels = [plane.panel(run, is_final=True) for run in runs]
    if len(runs) == 1:
        page.title(_decision_title(look, runs[0]))
        page.text(_accuracies(look, runs[0]), space=2)
    else:
        judged = judged_curve(runs, "accuracy")
        kind = look.say(judged).lower()
        page.title(
            look.say("sheet_title", kind=kind) if plane.is_sheet else look.say("decisions_title")
        )
        add_headings(panels, runs, columns, look)
        for panel, run in zip(panels, runs, strict=True):
            only: list[Item] = [[percent(run.model.curves[judged][-1])]]
            panel.readout = only if plane.is_sheet else _accuracies(look, run)
    page.text([*plane.legend(), *plane.mistakes_key()])
    plane.add_grid(page, panels, columns)
    line: Item = [flow.line(color=page.theme.ink, linewidth=BOUNDARY_WIDTH), look.say("boundary")]
    bands = _confidence_key(page, len(plane.classes)) if any(map(plane.has_bands, runs)) else []
    page.text([*bands, line, *plane.model_key()], SMALL_SIZE, gap=12)
    is_mixed = bands and not all(map(plane.has_bands, runs))
    page.note(*plane.notes(), *look.say_those({"no_bands_note": bool(is_mixed)}))


def loss(page: Page, runs: Sequence[Run]) -> None:
    if runs[0].logged is not None:
        add_logged(
            page,
            logged_charts(runs[0].logged, page.look) or [score_chart(runs, "accuracy", page.look)],
        )
        return
    look, losses = page.look, Losses(runs, page.look)
    page.title(
        look.say("loss_title" if runs[0].model.has_probabilities else "perceptron_loss_title")
    )
    first, last = losses.values(runs[0])[[0, -1]]
    ends: list[Item] = [
        [Quiet(look.say("initial_loss")), number(first, 4)],
        [Quiet(look.say("final_loss")), number(last, 4)],
    ]
    page.text(losses.legend() or ends)
    page.row([losses.chart().panel()], aspect=0.52)
    page.note(*losses.notes)


def filmstrip(page: Page, runs: Sequence[Run], values: Sequence[Any] | None) -> None:
    look, plane, (run,) = page.look, Plane(runs, page.look), runs
    steps, panels = run.steps, []
    judged = "accuracy" if steps.param == "iteration" else judged_curve(runs, "accuracy")
    for step in filmstrip_steps(steps, values):
        panel = plane.panel(run)
        panel.step, panel.heading = step, step_heading(steps, step, look)
        word = {"test_accuracy": "test", "cv_accuracy": "cv"}.get(judged, judged)
        panel.readout = [[Quiet(look.say(word)), percent(run.curves[judged][step])]]
        panels.append(panel)
    word = "filmstrip_title" if steps.param == "iteration" else "swept_filmstrip_title"
    page.title(look.say(word, param=look.parameter(steps.param)))
    page.text([*plane.legend(), *plane.model_key()])
    plane.add_grid(page, panels, min(columns_for(len(panels)), 3))
    page.note(*plane.notes())


def landscape(page: Page, runs: Sequence[Run], surveyed: Landscape) -> None:
    Losses(runs, page.look).contours(surveyed).add_still(page)


def sweep(page: Page, runs: Sequence[Run]) -> None:
    add_sweep(page, runs[0], "accuracy", percent)


def hidden(page: Page, runs: Sequence[Run]) -> None:
    plane = Plane(runs, page.look)
    view = HiddenView(runs[0], plane.colours(runs[0]), page.look, page.steps)
    page.title(page.look.say("hidden_title"))
    page.text(plane.legend())
    page.row([plane.panel(runs[0]), view.panel()], aspect=1.0)
    page.note(*plane.notes(), *view.notes)


def _decision_title(look: Look, run: Run) -> str:
    steps = run.model.steps
    if steps.param == "iteration":
        return look.say("decision_title", at=run.last_step)
    if not run.last_step:
        return look.say("fitted_title" if run.subject else "regions_title", model=run.subject)
    value = literal(steps.text(run.last_step))
    if steps.param == "members":
        return look.say("members_title", value=value)
    return look.say("swept_title", param=look.parameter(steps.param), value=value)


def _accuracies(look: Look, run: Run) -> list[Item]:
    return [
        [Quiet(look.say(word)), percent(run.model.curves[word][-1])]
        for word in ("accuracy", "test_accuracy")
        if word in run.model.curves
    ]


def _confidence_key(page: Page, classes: int) -> list[Item]:
    theme, (lower, upper) = page.theme, (round(100 * level) for level in CONFIDENCE_LEVELS)
    items: list[Item] = [[Quiet(page.look.say("probability"))]]
    for band, text in enumerate([f"<{lower}%", f"{lower}–{upper}%", f">{upper}%"]):
        colours = [theme.region(label, band) for label in range(min(classes, 3))]
        items.append([*(flow.patch(facecolor=colour) for colour in colours), text])
    return items
