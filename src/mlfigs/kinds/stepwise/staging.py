"""A page of one run or several: main panels, their numbers, and the charts that go along."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from mlfigs.kinds.stepwise.contours import Contours
from mlfigs.kinds.stepwise.logged import unseen_notes
from mlfigs.kinds.stepwise.prose import is_sheet
from mlfigs.kinds.stepwise.runs import Readout, Stepping, common_step, filmstrip_steps
from mlfigs.scene.charts import Chart
from mlfigs.scene.flow import Item, Quiet
from mlfigs.scene.page import Page, columns_for
from mlfigs.scene.panels import Panel
from mlfigs.words import literal


@dataclass(frozen=True)
class Staging:
    page: Page
    runs: Sequence[Stepping]
    aspect: float  # That suits the data

    def add_runs(
        self,
        maps: list[Panel],
        numbers: Callable[[Readout, Any], list[Item]],
        columns: int | None,
        charts: Sequence[Chart] = (),
        contours: Contours | None = None,
    ) -> None:
        """`numbers` gives a run's; a sheet shows only the last."""
        page, runs = self.page, self.runs
        panels = [chart.panel() for chart in charts]
        step = common_step(runs, page)
        page.numbers(step)
        if len(runs) == 1:
            page.numbers(numbers(Readout(runs[0], page), runs[0]))
        else:
            self._add_headings(maps, numbers, columns or columns_for(len(runs)), bool(step))
        if contours and len(runs) == 1 and len(maps) == 1 and panels:
            maps = [*maps, contours.panel()]
        elif contours:
            panels.insert(0, contours.panel())
        if len(runs) > 1:
            self.add_grid(maps, columns or columns_for(len(runs)))
        elif len(maps) == 1 and panels:
            page.row(maps, min(max(self.aspect, 0.85), 1.0))
        elif maps:
            self.add_grid(maps, len(maps))
        page.charts(panels)
        page.note(*unseen_notes(runs, page.look))
        for chart in filter(None, [contours, *charts]):
            chart.add_words(page)

    def add_filmstrip(
        self,
        panel: Callable[[], Panel],
        values: Sequence[Any] | None,
        name: str,
        text: Callable[[int], str],
    ) -> None:
        """`text` gives the number of that name at a step."""
        look, steps, panels = self.page.look, self.runs[0].steps, []
        for step in filmstrip_steps(steps, values):
            panels.append(own := panel())
            own.step, own.readout = step, [[Quiet(text(step))]]
            own.heading = f"{look.parameter(steps.word, capital=True)} {literal(steps.text(step))}"
        if max(len(own.heading) for own in panels) > 17:  # The name once is enough.
            for own in panels[1:]:
                own.heading = literal(steps.text(own.step or 0))
        self.add_grid(panels, min(columns_for(len(panels)), 3))
        self.page.note(look.say("number_note", name=name))

    def add_grid(self, panels: list[Panel], columns: int) -> None:
        """Panels in rows, with x labels under the last row only where all share them."""
        lowest, highest = (0.55, 0.78) if columns == 1 else (0.75, 0.8 if len(panels) == 4 else 1.0)
        is_shared = all(panel.x is panels[0].x for panel in panels)
        for start in range(0, len(panels), columns):
            row = panels[start : start + columns]
            for panel in row:
                is_lowest = start + columns >= len(panels)
                panel.has_x_labels = panel.x.marks != {} and (is_lowest or not is_shared)
            self.page.row(row, min(max(self.aspect, lowest), highest), columns, space=7)

    def _add_headings(
        self,
        maps: list[Panel],
        numbers: Callable[[Readout, Any], list[Item]],
        columns: int,
        in_step: bool,
    ) -> None:
        """A name is not repeated down a column."""
        names = [self.page.look.name(run.name) for run in self.runs]
        is_repeated = all(name == names[at % columns] for at, name in enumerate(names))
        for at, (panel, run) in enumerate(zip(maps, self.runs, strict=False)):
            readout = Readout(run, self.page)
            own = numbers(readout, run)
            panel.heading = "" if at >= columns and is_repeated else names[at]
            panel.readout = [
                *([] if in_step else readout.now()),
                *([own[-1][1:]] if is_sheet(names) else own),
            ]
