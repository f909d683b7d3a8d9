"""The boundary moving step by step, for one run or several."""

from collections.abc import Sequence

from mlfigs.kinds.classification.pictures.accuracies import Accuracies, judged_curve
from mlfigs.kinds.classification.pictures.hidden import HiddenView
from mlfigs.kinds.classification.pictures.landscape import Contours
from mlfigs.kinds.classification.pictures.losses import Losses
from mlfigs.kinds.classification.pictures.plane import Plane
from mlfigs.kinds.classification.pictures.run import Run
from mlfigs.kinds.logged import logged_charts, logged_readout
from mlfigs.look import Look
from mlfigs.models.landscape import Landscape
from mlfigs.scene.charts import Chart
from mlfigs.scene.flow import Item, Quiet, steady_counter
from mlfigs.scene.page import Page, columns_for
from mlfigs.scene.panels import Panel
from mlfigs.scene.sheet import Counter
from mlfigs.words import percent


def boundary(
    page: Page,
    runs: Sequence[Run],
    panels: Sequence[str],
    surveyed: Landscape | None = None,
    columns: int | None = None,
) -> None:
    look, plane, columns = page.look, Plane(runs, page.look), columns or columns_for(len(runs))
    has_losses = all("loss" in run.model.curves for run in runs)
    losses = Losses(runs, look) if has_losses and not plane.is_sheet else None
    contours = (
        Contours(surveyed, losses, look) if surveyed and losses and "landscape" in panels else None
    )
    logged = logged_charts(runs[0].logged or {}, look) if "loss" in panels else []
    has_no_curve = "loss" in panels and not (losses or logged)
    accuracies = Accuracies(runs, look) if "accuracy" in panels or has_no_curve else None
    charts: list[Contours | Losses | Chart | Accuracies] = [
        one for one in (contours, losses if "loss" in panels else None, *logged, accuracies) if one
    ]
    maps = [plane.panel(run) for run in runs] if "boundary" in panels else []
    notes = [*(plane.notes() if maps else []), *(losses.notes if losses else [])]
    notes += [note for chart in (*logged, accuracies) if chart for note in chart.notes]
    legend = [*plane.legend(), *plane.model_key()] if maps or "hidden" in panels else []
    curves = [item for chart in charts for item in chart.legend()]
    readouts = [_Readout(run, losses, look, page.steps) for run in runs]

    page.title(None)
    if len(runs) > 1:
        longest = max(readouts, key=lambda readout: len(readout.steps.values))
        in_step = all(readout.is_in_step_with(longest) for readout in readouts)
        page.text([*legend, *(longest.now() if in_step else [])])
        plane.add_headings(maps, columns)
        for panel, readout in zip(maps, readouts, strict=False):
            numbers = readout.judged(judged_curve(runs)) if plane.is_sheet else readout.fit()
            panel.readout = [*([] if in_step else readout.now()), *numbers]
            panel.readout += [] if plane.is_sheet else readout.test("test")
        plane.add_grid(page, maps, columns)
        _add_charts(
            page,
            [chart.panel() for chart in charts],
            contours,
            charts[-1].legend() if charts else [],
            bool(maps),
        )
    else:
        page.text([*legend, *curves])
        page.text(
            [*readouts[0].now(), *readouts[0].fit(), *([] if losses else readouts[0].test("test"))],
            space=4,
            gap=26,
        )
        if losses:
            page.text(
                [*readouts[0].test("test_accuracy"), *readouts[0].parameters()], space=2, gap=26
            )
        if "hidden" in panels:
            view = HiddenView(runs[0], plane.colours(runs[0]), look, page.steps)
            maps, notes = [*maps, view.panel()], [*notes, *view.notes]
        _add_one_run(
            page, plane, [*maps, *(chart.panel() for chart in charts)], bool(maps), contours
        )
    page.note(*notes)


def _add_one_run(
    page: Page, plane: Plane, panels: list[Panel], has_maps: bool, contours: Contours | None
) -> None:
    """Two panels go side by side, and any more in a row below."""
    if len(panels) > 1:
        first, second, *panels = panels
        first.weight = 1.1 if second.is_map else 1.6
        page.row([first, second], plane.aspect(0.85, 1.0))
    elif has_maps:
        plane.add_grid(page, [panels.pop()], 1)
    elif contours:
        page.row([panels.pop()], aspect=0.6)
    if contours:
        contours.add_key(page)
    if panels:
        page.row(panels, aspect=0.27 * len(panels) if has_maps else 0.55, space=8)


def _add_charts(
    page: Page, charts: list[Panel], contours: Contours | None, legend: list[Item], has_maps: bool
) -> None:
    if charts:
        page.text(legend)
        alone = 0.27 if has_maps and not contours else 0.55
        page.row(charts, aspect=0.8 if len(charts) > 1 else alone, space=8)
    if contours:
        contours.add_key(page)


class _Readout:
    """A run's numbers at each step."""

    def __init__(self, run: Run, losses: Losses | None, look: Look, shown: Sequence[int]) -> None:
        self._run, self._losses, self._look, self._steps = run, losses, look, shown
        self.steps, self._curves = run.model.steps, run.model.curves
        self._rows = [self.steps.within(at) for at in shown]

    def is_in_step_with(self, longest: "_Readout") -> bool:
        own, steps = list(self.steps.values), longest.steps
        is_seen_alike = self._rows == [min(row, len(own) - 1) for row in longest._rows]
        is_alike = (self.steps.param, own) == (steps.param, list(steps.values[: len(own)]))
        return len(own) == 1 or (is_alike and is_seen_alike)

    def now(self) -> list[Item]:
        if not self._run.last_step and self.steps.param != "iteration":
            return []
        name = self._look.parameter(self.steps.param, capital=True)
        return [[Quiet(name), Counter({at: self.steps.text(at) for at in self._steps})]]

    def judged(self, curve: str) -> list[Item]:
        return [self._share("accuracy", curve)[1:]]

    def fit(self) -> list[Item]:
        if (losses := self._losses) is None:
            logged = logged_readout(self._run.logged or {}, self._steps, self._rows, self._look)
            return [*logged, self._share("accuracy", "accuracy")]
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
