"""The stills of a classification figure or a comparison."""

from collections.abc import Sequence

import numpy as np

from mlfigs.kinds.classification.pictures.landscape import Contours
from mlfigs.kinds.classification.pictures.losses import Losses
from mlfigs.kinds.classification.pictures.plane import Plane
from mlfigs.kinds.classification.pictures.run import Run
from mlfigs.look import Look
from mlfigs.scene import flow
from mlfigs.scene.flow import Item, Quiet
from mlfigs.scene.page import Page, columns_for
from mlfigs.scene.regions import CONFIDENCE_LEVELS
from mlfigs.scene.theme import BOUNDARY_WIDTH, SMALL_SIZE
from mlfigs.words import number, percent


def dataset(page: Page, runs: Sequence[Run]) -> None:
    plane, (run,) = Plane(runs, page.look), runs
    counts = {"points": len(run.dataset.labels), "classes": len(plane.classes)}
    page.title(page.look.say("dataset_title", **counts))
    page.text(plane.legend())
    plane.add_grid(page, [plane.panel(run, has_regions=False)], 1)
    page.note(*plane.notes())


def decision(page: Page, runs: Sequence[Run]) -> None:
    look, plane = page.look, Plane(runs, page.look)
    panels = [plane.panel(run, is_final=True) for run in runs]
    if len(runs) > 1:
        page.title(look.say("decisions_title"))
        for panel, run in zip(panels, runs, strict=True):
            panel.heading, panel.readout = look.name(run.name), _accuracies(look, run)
    else:
        page.title(look.say("decision_title", at=runs[0].last_step))
        page.text(_accuracies(look, runs[0]), space=2)
    page.text([*plane.legend(), *plane.mistakes_key()])
    plane.add_grid(page, panels, columns_for(len(runs)))
    line: Item = [flow.line(color=page.theme.ink, linewidth=BOUNDARY_WIDTH), look.say("boundary")]
    page.text([*_confidence_key(page, len(plane.classes)), line], SMALL_SIZE, gap=12)
    page.note(*plane.notes())


def loss(page: Page, runs: Sequence[Run]) -> None:
    look, losses = page.look, Losses(runs, page.look)
    page.title(look.say("loss_title"))
    first, last = losses.values(runs[0])[[0, -1]]
    ends: list[Item] = [
        [Quiet(look.say("initial_loss")), number(first, 4)],
        [Quiet(look.say("final_loss")), number(last, 4)],
    ]
    page.text(losses.legend() or ends)
    page.row([losses.panel()], aspect=0.52)
    page.note(*losses.notes)


def filmstrip(page: Page, runs: Sequence[Run], steps: Sequence[int] | None) -> None:
    look, plane, (run,) = page.look, Plane(runs, page.look), runs
    panels = []
    for step in steps or _milestones(run.last_step):
        panel = plane.panel(run)
        panel.step = step
        panel.heading = f"{look.say(run.model.steps.label)} {run.model.steps.text(step)}"
        panel.readout = [[Quiet(look.say("accuracy")), percent(run.model.curves["accuracy"][step])]]
        panels.append(panel)
    page.title(look.say("filmstrip_title"))
    page.text(plane.legend())
    plane.add_grid(page, panels, columns_for(len(panels)))
    page.note(*plane.notes())


def landscape(page: Page, runs: Sequence[Run]) -> None:
    assert runs[0].landscape
    contours = Contours(runs[0].landscape, Losses(runs, page.look), page.look)
    page.title(page.look.say("landscape_title"))
    page.text(contours.legend())
    page.row([contours.panel()], aspect=0.62)
    contours.add_key(page)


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


def _milestones(last: int) -> list[int]:
    """The start, the end, and round numbers between them at even ratios."""
    if last < 6:
        return list(range(last + 1))
    chosen = [0]
    for at in np.geomspace(1, last, 5)[:-1]:
        chosen.append(max(int(float(f"{at:.0e}")), chosen[-1] + 1))
    return [*chosen, last]
