"""The boundary moving step by step, for one run or several."""

from collections.abc import Sequence

from mlfigs.kinds.classification.pictures.landscape import Contours
from mlfigs.kinds.classification.pictures.losses import Losses
from mlfigs.kinds.classification.pictures.plane import Plane
from mlfigs.kinds.classification.pictures.run import Run
from mlfigs.look import Look
from mlfigs.scene.flow import Item, Quiet, steady_counter
from mlfigs.scene.page import Page, columns_for
from mlfigs.scene.panels import Panel
from mlfigs.scene.sheet import Counter
from mlfigs.words import percent


def boundary(page: Page, runs: Sequence[Run], panels: Sequence[str]) -> None:
    look = page.look
    plane, losses = Plane(runs, look), Losses(runs, look)
    readouts = [_Readout(run, losses, look, page.steps) for run in runs]
    landscape = runs[0].landscape if "landscape" in panels else None
    contours = Contours(landscape, losses, look) if landscape else None
    charts = [chart for chart in (contours, losses if "loss" in panels else None) if chart]
    maps = [plane.panel(run) for run in runs] if "boundary" in panels else []
    legend = plane.legend() if maps else []
    curves = [item for chart in charts for item in chart.legend()]

    page.title(None)
    steps = max(runs, key=lambda run: run.last_step).model.steps
    now: Item = [Quiet(look.say(steps.label)), Counter({at: steps.text(at) for at in page.steps})]
    if len(runs) > 1:
        page.text([*legend, now])
        for panel, run, readout in zip(maps, runs, readouts, strict=False):
            panel.heading = look.name(run.name)
            panel.readout = [*readout.fit(), *readout.test("test")]
    else:
        page.text([*legend, *curves])
        page.text([now, *readouts[0].fit()], space=4, gap=26)
        page.text([*readouts[0].test("test_accuracy"), *readouts[0].parameters()], space=2, gap=26)
    chart_panels = [chart.panel() for chart in charts]
    _add_rows(page, plane, maps, chart_panels, contours, curves if len(runs) > 1 else [])
    page.note(*(plane.notes() if maps else []), *losses.notes)


def _add_rows(
    page: Page,
    plane: Plane,
    maps: list[Panel],
    charts: list[Panel],
    contours: Contours | None,
    loss_legend: list[Item],
) -> None:
    """Two panels go side by side; with more, the loss gets a row of its own."""
    if len(plane.runs) > 1 or not charts:
        plane.add_grid(page, maps, columns_for(len(plane.runs)))
    elif len(maps) + len(charts) > 1:
        first, second, *charts = [*maps, *charts]
        first.weight = 1.1 if second.is_map else 1.6
        page.row([first, second], plane.aspect(0.85, 1.0))
    elif contours:
        page.row([charts.pop()], aspect=0.6)
    if contours:
        contours.add_key(page)
    if charts:
        page.text(loss_legend)
        page.row(charts, aspect=0.27 if maps else 0.55, space=8)


class _Readout:
    """A run's numbers at each step."""

    def __init__(self, run: Run, losses: Losses, look: Look, steps: Sequence[int]) -> None:
        self._run, self._losses, self._look, self._steps = run, losses, look, steps
        self._curves, self._rows = run.model.curves, [run.model.steps.within(at) for at in steps]

    def fit(self) -> list[Item]:
        losses = self._losses
        like = max(losses.values(run)[-1] for run in losses.runs)
        loss = steady_counter(self._steps, losses.values(self._run)[self._rows], like)
        return [[Quiet(losses.label), loss], self._share("accuracy", "accuracy")]

    def test(self, word: str) -> list[Item]:
        return [self._share(word, "test_accuracy")] if "test_accuracy" in self._curves else []

    def parameters(self) -> list[Item]:
        """W and b, where they are few enough to read."""
        if "b" not in self._curves:
            return []
        w1, w2, b = (
            steady_counter(self._steps, self._curves[name][self._rows])
            for name in ("w1", "w2", "b")
        )
        return [
            [Quiet("W = ("), w1, Quiet(","), w2, Quiet(")")],
            [Quiet("b ="), "0" if self._run.model.is_pinned else b],
        ]

    def _share(self, word: str, curve: str) -> Item:
        texts = map(percent, self._curves[curve][self._rows])
        return [Quiet(self._look.say(word)), Counter(dict(zip(self._steps, texts, strict=True)))]
