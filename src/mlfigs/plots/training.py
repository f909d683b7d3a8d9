"""The stills of a classification figure or a comparison."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from mlfigs.plots import flow
from mlfigs.plots.flow import Item, Quiet
from mlfigs.plots.page import Page
from mlfigs.plots.panels import Panel
from mlfigs.plots.regions import CONFIDENCE_LEVELS
from mlfigs.plots.runs import Plane, Run
from mlfigs.plots.sheet import Sheet
from mlfigs.plots.text import Typesetter
from mlfigs.plots.theme import BOUNDARY_WIDTH, SMALL_SIZE
from mlfigs.plots.traces import Descent, Losses
from mlfigs.presentation import Look
from mlfigs.words import number, percent


def stills(
    runs: Sequence[Run], look: Look, type_: Typesetter, filmstrip: Sequence[int] | None = None
) -> Iterator[tuple[str, Sheet]]:
    plane, losses = Plane(runs, look, type_), Losses(runs, look)
    yield "decision", decision(Page(look, type_), plane)
    yield "loss", loss(Page(look, type_), losses, runs)
    if len(runs) == 1:
        yield "dataset", dataset(Page(look, type_), plane)
        yield "filmstrip", strip(Page(look, type_), plane, filmstrip)
        if runs[0].landscape:
            yield (
                "landscape",
                landscape(Page(look, type_), Descent(runs[0].landscape, losses, look)),
            )


def dataset(page: Page, plane: Plane) -> Sheet:
    (run,) = plane.runs
    page.title(
        page.look.say("dataset_title", points=len(run.dataset.labels), classes=len(plane.classes))
    )
    page.text(plane.legend())
    add_grid(page, plane, [plane.panel(run)], 1)
    page.note(*plane.notes())
    return page.finish()


def decision(page: Page, plane: Plane) -> Sheet:
    look, runs = page.look, plane.runs
    panels = []
    for run in runs:
        caption: dict[str, Any] = {
            "heading": look.name(run.name),
            "readout": _accuracies(look, run),
        }
        regions = plane.regions(run, run.trajectory.iterations, with_confidence=True)
        panels.append(
            plane.panel(run, regions, mark_wrong=True, **caption if len(runs) > 1 else {})
        )
    if len(runs) > 1:
        page.title(look.say("decisions_title"))
    else:
        page.title(look.say("decision_title", at=runs[0].trajectory.iterations))
        page.text(_accuracies(look, runs[0]), space=2)
    page.text([*plane.legend(), *plane.mistakes_key()])
    add_grid(page, plane, panels, columns_for(len(runs)))
    boundary: Item = [
        flow.line(color=page.theme.ink, linewidth=BOUNDARY_WIDTH),
        look.say("boundary"),
    ]
    page.text([*_confidence_key(page, len(plane.classes)), boundary], SMALL_SIZE, gap=12)
    page.note(*plane.notes())
    return page.finish()


def loss(page: Page, losses: Losses, runs: Sequence[Run]) -> Sheet:
    look = page.look
    page.title(look.say("loss_title"))
    if legend := losses.legend():
        page.text(legend)
    else:
        first, last = losses.values(runs[0])[[0, -1]]
        page.text(
            [
                [Quiet(look.say("initial_loss")), number(first, 4)],
                [Quiet(look.say("final_loss")), number(last, 4)],
            ]
        )
    page.row([losses.panel(is_still=True)], aspect=0.52)
    page.note(*losses.notes)
    return page.finish()


def strip(page: Page, plane: Plane, iterations: Sequence[int] | None) -> Sheet:
    (run,) = plane.runs
    panels = [
        plane.panel(
            run,
            plane.regions(run, at),
            heading=f"{page.look.say('iteration')} {at:,}",
            readout=[[Quiet(page.look.say("accuracy")), percent(run.trajectory.accuracy[at])]],
        )
        for at in iterations or _milestones(run.trajectory.iterations)
    ]
    page.title(page.look.say("filmstrip_title"))
    page.text(plane.legend())
    add_grid(page, plane, panels, columns_for(len(panels)))
    page.note(*plane.notes())
    return page.finish()


def landscape(page: Page, descent: Descent) -> Sheet:
    page.title(page.look.say("landscape_title"))
    page.text(descent.legend())
    page.row([descent.panel(is_still=True)], aspect=0.62)
    add_landscape_key(page, descent)
    return page.finish()


def add_landscape_key(page: Page, descent: Descent) -> None:
    page.text(descent.key(), SMALL_SIZE, gap=12)
    page.note(*descent.notes())


def columns_for(panels: int) -> int:
    return 2 if panels == 4 else min(panels, 3)


def add_grid(page: Page, plane: Plane, panels: list[Panel], columns: int) -> None:
    """Panels of one plane in rows, with x labels under the last row only."""
    aspect = (
        plane.aspect(0.55, 0.78)
        if columns == 1
        else plane.aspect(0.7, 1.0 if len(panels) != 4 else 0.8)
    )
    for start in range(0, len(panels), columns):
        row = panels[start : start + columns]
        for panel in row:
            panel.has_x_labels = start + columns >= len(panels)
        page.row(row, aspect, columns, space=6 if start else 10)


def _accuracies(look: Look, run: Run) -> list[Item]:
    found = {"accuracy": run.trajectory.accuracy, "test_accuracy": run.trajectory.test_accuracy}
    return [
        [Quiet(look.say(word)), percent(values[-1])]
        for word, values in found.items()
        if len(values)
    ]


def _confidence_key(page: Page, classes: int) -> list[Item]:
    theme, (lower, upper) = page.theme, (round(100 * level) for level in CONFIDENCE_LEVELS)
    items: list[Item] = [[Quiet(page.look.say("probability"))]]
    for band, text in enumerate([f"<{lower}%", f"{lower}–{upper}%", f">{upper}%"]):
        colours = [theme.region(label, band) for label in range(min(classes, 3))]
        items.append([*(flow.patch(facecolor=colour) for colour in colours), text])
    return items


def _milestones(last: int) -> list[int]:
    """The start, the end, and round numbers between them at even ratios."""
    if last < 6:
        return list(range(last + 1))
    chosen = [0]
    for at in np.geomspace(1, last, 5)[:-1]:
        chosen.append(max(int(float(f"{at:.0e}")), chosen[-1] + 1))
    return [*chosen, last]
