"""The pictures that any run has: its data under its model, its filmstrip, and its curves."""

from collections.abc import Callable
from functools import partial

from mlfigs.claims import has_best
from mlfigs.figure import operations
from mlfigs.figure.figure import Figure
from mlfigs.figure.items import Item
from mlfigs.figure.operations import columns_for
from mlfigs.figure.panel import Panel
from mlfigs.narration import judged_by, went_on
from mlfigs.pictures.coefficients import residual_panel
from mlfigs.pictures.fit_view import FitView, divergence_notes
from mlfigs.pictures.hidden import hidden_panel
from mlfigs.pictures.landscape import LossContours
from mlfigs.pictures.logged import add_logged, logged_charts, logged_readout
from mlfigs.pictures.losses import Losses
from mlfigs.pictures.plane import ClassView
from mlfigs.pictures.scores import judged_curve, ring_best, score_chart
from mlfigs.pictures.view import Readout, Scene, View
from mlfigs.runs.run import Run
from mlfigs.words import literal, number, score_text


def view_of(scene: Scene, figure: Figure) -> View:
    return (ClassView if scene.run.dataset.classes else FitView)(scene.runs, figure)


def overview(figure: Figure, scene: Scene) -> None:
    """The animation, or the still of the last step: each run's panel, its numbers, and charts."""
    view, runs, look, is_final = view_of(scene, figure), scene.runs, figure.look, not figure.moves
    score, panels = scene.run.dataset.score, scene.panels if figure.moves else ["fit"]
    subject = scene.run.subject if len(runs) == 1 else ""
    figure.title(look.say(view.TITLES[bool(subject)], model=subject) if is_final else None)
    if view.is_sheet:  # Its panels have room for one number, and not for its name.
        figure.note(look.say("number_note", name=look.say(judged_curve(runs))))

    maps = [view.panel(run, is_final=is_final) for run in runs if {"boundary", "fit"} & set(panels)]
    if maps or "hidden" in panels:
        view.explain(maps, is_final=is_final)
    maps += [hidden_panel(figure, scene.run)] if "hidden" in panels else []
    has_losses = figure.moves and not view.is_sheet and all("loss" in run.curves for run in runs)
    losses = Losses(runs, look) if has_losses else None
    charts = []
    if "loss" in panels:
        charts = [losses.chart()] if losses else logged_charts(scene.run.log, look)
    if {"accuracy", "error"} & set(panels) or ("loss" in panels and not charts):
        charts.append(score_chart(runs, look))
    figure.charts += [chart.panel(figure) for chart in charts]
    if "landscape" in panels:
        contours = LossContours(scene, figure)
        if len(runs) == 1 and len(maps) == 1 and charts:
            maps.append(contours.panel())
        else:
            figure.charts.insert(0, contours.panel())
        contours.explain()

    def numbers(run: Run) -> list[Item]:
        readout, keys = Readout(run, figure), judged_by(score, run.curves)
        if view.is_sheet:
            return [readout.score(judged_curve(runs))[1:]]
        if is_final and score == "accuracy":  # Its key is long enough.
            return list(map(readout.score, keys))
        items = logged_readout(run.log, readout, look)
        if losses:
            like = max(losses.values(one)[-1] for one in runs)
            items.append(readout.number(losses.label, losses.values(run), like))
        names = view.parameter_names(run) if len(runs) == 1 else []
        return [*items, *map(readout.score, keys), *readout.parameters(names)]

    _add_runs(figure, view, maps, numbers, scene.columns)
    view.note_each(
        lambda run: went_on(look, run.log.metrics) if run.log and run.log.went_on else []
    )
    for chart in charts:
        chart.add_words(figure)
    if "residuals" in panels:
        figure.charts.append(residual_panel(figure, scene.run))


def _add_runs(
    figure: Figure,
    view: View,
    maps: list[Panel],
    numbers: Callable[[Run], list[Item]],
    columns: int | None,
) -> None:
    """Add the runs' panels. One run's numbers head the figure; several head their panels."""
    runs = view.runs
    # One counter stands for all the runs' steps only if it is true of each.
    is_in_step = len({(run.steps.word, *map(run.steps.text, figure.steps)) for run in runs}) == 1
    figure.numbers += Readout(runs[0], figure).step() if is_in_step else []
    if len(runs) > 1:
        for panel, run in zip(maps, runs, strict=False):
            panel.heading = figure.look.name(run.name)
            panel.readout = [*([] if is_in_step else Readout(run, figure).step()), *numbers(run)]
        figure.main += operations.side_by_side(maps, view.aspect, columns or columns_for(len(runs)))
        return
    figure.numbers += numbers(runs[0])
    if len(maps) == 1 and figure.charts:
        figure.row(maps, min(max(view.aspect, 0.85), 1.0))
    elif maps:
        figure.main += operations.grid(maps, view.aspect, len(maps))


def dataset(figure: Figure, scene: Scene) -> None:
    view_of(scene, figure).add_dataset()


def over_steps(figure: Figure, scene: Scene) -> None:
    """The filmstrip."""
    view, run, look = view_of(scene, figure), scene.run, figure.look
    steps, is_swept = run.steps, run.steps.param != "iteration"
    judged = judged_curve([run]) if is_swept or not run.dataset.classes else "accuracy"
    figure.title(look.say(view.TITLES[2 + is_swept], param=look.parameter(steps.param)))
    view.explain([])
    texts = {
        step: (literal(steps.text(step)), score_text(judged, run.curves[judged][step]))
        for step in steps.for_filmstrip(scene.filmstrip)
    }
    name = look.parameter(steps.word, capital=True)
    figure.main += operations.filmstrip(view.panel(run), view.aspect, name, texts)
    figure.note(look.say("number_note", name=look.say(judged)))


def loss(figure: Figure, scene: Scene) -> None:
    run, runs, look = scene.run, scene.runs, figure.look
    if "loss" in run.curves:
        Losses(runs, look).add_still(figure)
        return
    figure.title(look.say("logged_title"))
    if run.log and run.log.curves:
        add_logged(figure, run.log)
        return
    chart = score_chart(runs, look)
    panel = chart.add_alone(figure, 0.52)
    # A recording's errors are known only at its frames.
    if len(runs) == 1 and "test_mse" in run.curves and not run.log:
        ring_best(figure, panel, chart.trails[-1], run.steps, run.curves["test_mse"], number)


def sweep(figure: Figure, scene: Scene) -> None:
    run, look, chart = scene.run, figure.look, score_chart(scene.runs, figure.look)
    param, judged = run.steps.param, judged_curve([run])
    word = "learning_curve_title" if param == "n_train" else f"{run.dataset.score}_title"
    figure.title(look.say(word, param=look.parameter(param)))
    panel, extreme = chart.add_alone(figure), "highest" if run.dataset.classes else "lowest"
    if has_best(param):
        text = partial(score_text, judged)
        ring_best(figure, panel, chart.trails[-1], run.steps, run.curves[judged], text, extreme)


def landscape(figure: Figure, scene: Scene) -> None:
    contours = LossContours(scene, figure)
    figure.title(figure.look.say("landscape_title"))
    figure.row([contours.panel()], aspect=0.62)
    contours.explain()
    view_of(scene, figure).note_each(partial(divergence_notes, figure.look))
