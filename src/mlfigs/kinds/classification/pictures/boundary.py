"""The boundary moving step by step, for one run or several."""

from collections.abc import Sequence

from mlfigs.kinds.classification.pictures.hidden import HiddenView
from mlfigs.kinds.classification.pictures.keys import add_words
from mlfigs.kinds.classification.pictures.losses import Losses
from mlfigs.kinds.classification.pictures.plane import Plane
from mlfigs.kinds.classification.pictures.run import Run
from mlfigs.kinds.stepwise.logged import logged_charts, logged_readout
from mlfigs.kinds.stepwise.prose import judged_by
from mlfigs.kinds.stepwise.runs import Readout
from mlfigs.kinds.stepwise.scores import judged_curve, name_sheets_number, score_chart
from mlfigs.models.landscape import Landscape
from mlfigs.scene.charts import Chart
from mlfigs.scene.flow import Item, Quiet, Strong
from mlfigs.scene.page import Page


def boundary(
    page: Page,
    runs: Sequence[Run],
    panels: Sequence[str],
    surveyed: Landscape | None = None,
    columns: int | None = None,
) -> None:
    look, plane = page.look, Plane(runs, page.look)
    has_losses = all("loss" in run.curves for run in runs)
    losses = Losses(runs, look) if has_losses and not plane.is_sheet else None
    contours = losses.contours(surveyed) if surveyed and losses and "landscape" in panels else None
    charts: list[Chart] = []
    if "loss" in panels:
        charts = [losses.chart()] if losses else logged_charts(runs[0].log, look)
    if "accuracy" in panels or ("loss" in panels and not charts):
        charts.append(score_chart(runs, "accuracy", look))
    maps = [plane.panel(run) for run in runs] if "boundary" in panels else []
    if maps or "hidden" in panels:
        add_words(page, plane, maps)
    if "hidden" in panels:
        maps.append(HiddenView(runs[0], plane.colours(runs[0]), look, page.steps).panel())

    def numbers(readout: Readout, run: Run) -> list[Item]:
        items = [] if plane.is_sheet else logged_readout(run.log, readout, look)
        if losses:
            like = max(losses.values(one)[-1] for one in runs)
            items.append(readout.number(losses.label, losses.values(run), like))
        items += accuracies(readout, run, plane)
        return items + (_parameters(readout, run) if len(runs) == 1 else [])

    page.title(None)
    name_sheets_number(page, runs, "accuracy")
    plane.staging(page).add_runs(maps, numbers, columns, charts, contours)


def accuracies(readout: Readout, run: Run, plane: Plane) -> list[Item]:
    keys = (
        [judged_curve(plane.runs, "accuracy")]
        if plane.is_sheet
        else judged_by("accuracy", run.curves)
    )
    return [readout.share(plane.look.say(key), run.curves[key]) for key in keys]


def _parameters(readout: Readout, run: Run) -> list[Item]:
    """W and b, where they are few enough to read."""
    names = {"w1": "w₁", "w2": "w₂", "b": "b"} if "b" in run.curves else {}
    return [
        [Quiet(name), Strong("0")]
        if key == "b" and run.model.is_pinned
        else readout.number(name, run.curves[key])
        for key, name in names.items()
    ]
