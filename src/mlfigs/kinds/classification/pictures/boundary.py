"""The boundary moving step by step, for one run or several."""

from collections.abc import Sequence

from mlfigs.kinds.classification.pictures.hidden import HiddenView
from mlfigs.kinds.classification.pictures.losses import Losses
from mlfigs.kinds.classification.pictures.plane import Plane
from mlfigs.kinds.classification.pictures.run import Run
from mlfigs.kinds.stepwise.contours import Contours
from mlfigs.kinds.stepwise.logged import logged_charts, logged_readout
from mlfigs.kinds.stepwise.prose import judged_by
from mlfigs.kinds.stepwise.runs import Readout, add_headings, common_step
from mlfigs.kinds.stepwise.scores import judged_curve, score_chart
from mlfigs.kinds.stepwise.staging import add_charts, add_one_run
from mlfigs.look import Look
from mlfigs.models.landscape import Landscape
from mlfigs.scene.charts import Chart
from mlfigs.scene.flow import Item, Quiet
from mlfigs.scene.page import Page, columns_for


def boundary(
    page: Page,
    runs: Sequence[Run],
    panels: Sequence[str],
    surveyed: Landscape | None = None,
    columns: int | None = None,
) -> None:
    look, plane, columns = page.look, Plane(runs, page.look), columns or columns_for(len(runs))
    has_losses = all("loss" in run.curves for run in runs)
    losses = Losses(runs, look) if has_losses and not plane.is_sheet else None
    contours = losses.contours(surveyed) if surveyed and losses and "landscape" in panels else None
    curves: list[Chart] = []
    if "loss" in panels:
        curves = [losses.chart()] if losses else logged_charts(runs[0].logged or {}, look)
    if "accuracy" in panels or ("loss" in panels and not curves):
        curves.append(score_chart(runs, "accuracy", look))
    charts: list[Contours | Chart] = [contours, *curves] if contours else [*curves]
    maps = [plane.panel(run) for run in runs] if "boundary" in panels else []
    notes = [*(plane.notes() if maps else []), *(losses.notes if losses else [])]
    notes += [note for chart in curves for note in chart.notes]
    legend = [*plane.legend(), *plane.model_key()] if maps or "hidden" in panels else []

    page.title(None)
    if len(runs) > 1:
        step, judged = common_step(runs, page), judged_curve(runs, "accuracy")
        page.text([*legend, *step])
        add_headings(maps, runs, columns, look)
        for panel, run in zip(maps, runs, strict=False):
            readout = Readout(run, page)
            only = [readout.share("", run.curves[judged])[1:]]
            numbers = only if plane.is_sheet else _fit(readout, run, losses, look)
            panel.readout = [*([] if step else readout.now()), *numbers]
        plane.add_grid(page, maps, columns)
        key = charts[-1].legend() if charts else []
        add_charts(page, [chart.panel() for chart in charts], contours, key, bool(maps))
    else:
        (run,), readout = runs, Readout(runs[0], page)
        page.text([*legend, *(item for chart in charts for item in chart.legend())])
        numbers = [*readout.now(), *_fit(readout, run, losses, look), *_parameters(readout, run)]
        page.text(numbers, space=4, gap=26)
        if "hidden" in panels:
            view = HiddenView(run, plane.colours(run), look, page.steps)
            maps, notes = [*maps, view.panel()], [*notes, *view.notes]
        add_one_run(page, maps, [chart.panel() for chart in charts], plane.aspect(0, 9), contours)
    page.note(*dict.fromkeys(notes))


def _fit(readout: Readout, run: Run, losses: Losses | None, look: Look) -> list[Item]:
    items = logged_readout(run.logged or {}, readout, look)
    if losses:
        like = max(losses.values(one)[-1] for one in losses.runs)
        items.append(readout.number(losses.label, losses.values(run), like))
    judged = judged_by("accuracy", run.curves)
    return items + [readout.share(look.say(key), run.curves[key]) for key in judged]


def _parameters(readout: Readout, run: Run) -> list[Item]:
    """W and b, where they are few enough to read."""
    names = {"w1": "w₁", "w2": "w₂", "b": "b"} if "b" in run.curves else {}
    return [
        [Quiet(name), "0"]
        if key == "b" and run.model.is_pinned
        else readout.number(name, run.curves[key])
        for key, name in names.items()
    ]
