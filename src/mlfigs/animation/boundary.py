"""boundary.gif: the boundary moving as one run, or several in step, is trained."""

from collections.abc import Sequence
from functools import partial

from mlfigs.animation.field import Field
from mlfigs.animation.layers import counters, growing, steady_counter
from mlfigs.animation.stage import Stage
from mlfigs.arrays import Floats
from mlfigs.plots.flow import Counter, Item, Quiet
from mlfigs.plots.page import Page
from mlfigs.plots.panels import Panel
from mlfigs.plots.runs import Plane, Run
from mlfigs.plots.text import Typesetter
from mlfigs.plots.traces import Descent, Losses
from mlfigs.plots.training import add_grid, add_landscape_key, columns_for
from mlfigs.presentation import Look
from mlfigs.words import percent


def stage_training(
    runs: Sequence[Run], panels: Sequence[str], type_: Typesetter, look: Look, steps: Sequence[int]
) -> Stage:
    page, plane, losses = Page(look, type_), Plane(runs, look, type_), Losses(runs, look)
    readouts = [_Readout(run, losses, look, steps) for run in runs]
    landscape = runs[0].landscape if "landscape" in panels else None
    descent = Descent(landscape, losses, look) if landscape else None
    is_comparison = len(runs) > 1

    maps: list[Panel] = []
    if "boundary" in panels:
        maps = [plane.panel(run) for run in runs]
        for panel, run, readout in zip(maps, runs, readouts, strict=True) if is_comparison else ():
            panel.heading, panel.readout = (
                look.name(run.name),
                [*readout.fit(), *readout.test("test")],
            )
    charts = [
        (source, source.panel(is_still=False))
        for source in (descent, "loss" in panels and losses)
        if source
    ]
    legend = plane.legend() if maps else []
    curves = [item for source, _ in charts for item in source.legend()]

    page.title(None)
    iteration: Item = [Quiet(look.say("iteration")), Counter({step: f"{step:,}" for step in steps})]
    if is_comparison:
        page.text([*legend, iteration])
    else:
        page.text([*legend, *curves])
        page.text([iteration, *readouts[0].fit()], space=4, gap=26)
        page.text([*readouts[0].test("test_accuracy"), *readouts[0].parameters()], space=2, gap=26)

    _add_rows(
        page, plane, maps, [panel for _, panel in charts], descent, curves if is_comparison else []
    )

    page.note(*(plane.notes() if maps else []), *losses.notes)

    sheet, theme = page.finish(), page.theme
    labels = range(len(plane.classes)) if maps else range(0)
    line_colours = [trace.style["color"] for source, _ in charts for trace in source.traces]
    stage = Stage(
        sheet,
        inks=[theme.paper, *(theme.classes[label] for label in labels), *line_colours],
        grounds=[theme.neutral, *(theme.region(label) for label in labels)],
    )
    stage.layers += [
        Field(stage, panel.axes, partial(run.scorer, rough=True), plane.colours(run))
        for panel, run in zip(maps, runs, strict=False)
    ]
    stage.layers += [growing(stage, panel.axes, source.traces) for source, panel in charts]
    stage.layers.append(counters(stage))
    return stage


def _add_rows(
    page: Page,
    plane: Plane,
    maps: list[Panel],
    charts: list[Panel],
    descent: Descent | None,
    loss_legend: list[Item],
) -> None:
    """Two panels go side by side; with more, the loss gets a row of its own."""
    if len(plane.runs) > 1 or not charts:
        add_grid(page, plane, maps, columns_for(len(plane.runs)))
    elif len(maps) + len(charts) > 1:
        first, second, *charts = [*maps, *charts]
        first.weight = 1.1 if second.is_map else 1.6
        page.row([first, second], plane.aspect(0.85, 1.0))
    elif descent:
        page.row([charts.pop()], aspect=0.6)
    if descent:
        add_landscape_key(page, descent)
    if charts:
        page.text(loss_legend)
        page.row(charts, aspect=0.27 if maps else 0.55, space=8)


class _Readout:
    """A run's numbers at each step."""

    def __init__(self, run: Run, losses: Losses, look: Look, steps: Sequence[int]) -> None:
        self._run, self._losses, self._look, self._steps = run, losses, look, steps
        self._rows = [run.step(step) for step in steps]

    def fit(self) -> list[Item]:
        losses = self._losses
        like = max(losses.values(run)[-1] for run in losses.runs)
        loss = steady_counter(self._steps, losses.values(self._run)[self._rows], like)
        return [
            [Quiet(self._losses.label), loss],
            self._share("accuracy", self._run.trajectory.accuracy),
        ]

    def test(self, word: str) -> list[Item]:
        shares = self._run.trajectory.test_accuracy
        return [self._share(word, shares)] if len(shares) else []

    def _share(self, word: str, shares: Floats) -> Item:
        texts = dict(zip(self._steps, map(percent, shares[self._rows]), strict=True))
        return [Quiet(self._look.say(word)), Counter(texts)]

    def parameters(self) -> list[Item]:
        """W and b, where they are few enough to read."""
        trajectory = self._run.trajectory
        if trajectory.sizes != [2, 1]:
            return []
        w1, w2, b = (
            steady_counter(self._steps, column) for column in trajectory.parameters[self._rows].T
        )
        return [
            [Quiet("W = ("), w1, Quiet(","), w2, Quiet(")")],
            [Quiet("b ="), b if trajectory.bias else "0"],
        ]
