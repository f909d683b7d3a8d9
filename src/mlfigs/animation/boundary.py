"""boundary.gif: the boundary moving as one run, or several in step, is trained."""

from collections.abc import Sequence

from mlfigs.animation.field import Field
from mlfigs.animation.layers import counters, growing, steady_counter
from mlfigs.animation.stage import Stage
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
    page, plane, losses = Page(look, type_), Plane(runs, look), Losses(runs, look)
    readouts = [_Readout(run, losses, look, steps) for run in runs]
    landscape = runs[0].landscape if "landscape" in panels else None
    descent = Descent(landscape, look) if landscape else None
    is_comparison = len(runs) > 1

    maps: list[Panel] = []
    if "boundary" in panels:
        maps = [plane.panel(run) for run in runs]
        for panel, run, readout in zip(maps, runs, readouts, strict=True) if is_comparison else ():
            panel.heading, panel.readout = look.name(run.name), readout.fit()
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
        page.text(readouts[0].parameters(), space=2, gap=26)
    _arrange(page, plane, maps, [panel for _, panel in charts], curves if is_comparison else [])
    if descent:
        add_landscape_key(page, descent)

    sheet, theme = page.finish(), page.theme
    labels = range(len(plane.classes)) if maps else range(0)
    line_colours = [trace.style["color"] for source, _ in charts for trace in source.traces]
    stage = Stage(
        sheet,
        inks=[theme.paper, *(theme.classes[label] for label in labels), *line_colours],
        grounds=[theme.neutral, *(theme.region(label) for label in labels)],
    )
    stage.layers += [
        Field(stage, panel.axes, run.scorer, plane.colours(run))
        for panel, run in zip(maps, runs, strict=False)
    ]
    stage.layers += [growing(stage, panel.axes, source.traces) for source, panel in charts]
    stage.layers.append(counters(stage))
    return stage


def _arrange(
    page: Page, plane: Plane, maps: list[Panel], charts: list[Panel], legend: list[Item]
) -> None:
    """Two panels go side by side; with more, the loss gets a row of its own."""
    if len(maps) > 1 or not charts:
        add_grid(page, plane, maps, columns_for(len(maps)))
    elif maps or len(charts) > 1:
        first, second, *charts = [*maps, *charts]
        first.weight = 1.1 if second.is_map else 1.6
        page.row([first, second], plane.aspect(0.85, 1.0))
    if charts:
        page.text(legend)
        page.row(charts, aspect=0.25 if maps else 0.55, space=8)


class _Readout:
    """A run's numbers at each step."""

    def __init__(self, run: Run, losses: Losses, look: Look, steps: Sequence[int]) -> None:
        self._run, self._losses, self._look, self._steps = run, losses, look, steps
        self._rows = [run.step(step) for step in steps]

    def fit(self) -> list[Item]:
        trajectory, say = self._run.trajectory, self._look.say
        items: list[Item] = [
            [
                Quiet(self._losses.label),
                steady_counter(self._steps, self._losses.values(self._run)[self._rows]),
            ]
        ]
        for word, shares in (("accuracy", trajectory.accuracy), ("test", trajectory.test_accuracy)):
            if len(shares):
                texts = {
                    step: percent(shares[row])
                    for step, row in zip(self._steps, self._rows, strict=True)
                }
                items.append([Quiet(say(word)), Counter(texts)])
        return items

    def parameters(self) -> list[Item]:
        """W and b, where they are few enough to read."""
        trajectory = self._run.trajectory
        if not trajectory.network.is_logistic:
            return []
        w1, w2, b = (
            steady_counter(self._steps, column) for column in trajectory.parameters[self._rows].T
        )
        return [
            [Quiet("W = ("), w1, Quiet(","), w2, Quiet(")")],
            [Quiet("b ="), b if trajectory.bias else "0"],
        ]
