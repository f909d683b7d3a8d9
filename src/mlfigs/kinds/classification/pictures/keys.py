"""The words around the plane: its classes' names, and a key to whatever else is drawn there."""

from collections.abc import Iterator, Sequence

import numpy as np

from mlfigs.arrays import Floats, Mask
from mlfigs.kinds.claims import attributed
from mlfigs.kinds.classification.pictures.marks import Chances, halo_colour
from mlfigs.kinds.classification.pictures.plane import Plane
from mlfigs.kinds.classification.pictures.run import Run
from mlfigs.models.progression import CONFIDENCE_LEVELS
from mlfigs.models.traced import Traced
from mlfigs.scene import flow
from mlfigs.scene.areas import MARGIN_STYLE, Areas
from mlfigs.scene.flow import Item, Quiet, Swatch
from mlfigs.scene.labels import Label, Labelling
from mlfigs.scene.page import Page
from mlfigs.scene.panels import Panel
from mlfigs.scene.points import LEGEND_MARKER_SIZE, mistake_style, point_style, stacks_of
from mlfigs.scene.regions import Regions
from mlfigs.scene.stacks import growth
from mlfigs.words import percent

_MOST_SWATCHES = 3


def add_words(page: Page, plane: Plane, panels: Sequence[Panel], has_model: bool = True) -> None:
    """Of up to two panels, the one that parts the classes best has their names."""
    best = max(range(len(plane.runs)), key=lambda at: plane.runs[at].curves["accuracy"][-1])
    if 0 < len(panels) <= 2 and len(plane.runs[best].dataset.classes) == len(plane.classes):
        panels[best].labelling = _labelling(plane, plane.runs[best], panels[best])
    else:
        page.key(
            [
                [_swatch(plane, at), plane.look.class_name(at, name)]
                for at, name in enumerate(plane.classes)
            ]
        )
    page.key([*_points_key(plane), *(_model_key(plane) if has_model else [])])
    page.note(*_notes(plane, has_model))


def mistakes_key(plane: Plane) -> list[Item]:
    """The mark around a point, so that it is not taken for a class of its own."""
    counts = [int(run.wrong.sum()) for run in plane.runs]
    mark = flow.marker(**mistake_style(plane.theme, max(counts), 9.0))
    point = flow.marker(**point_style(plane.theme, 0, 8.0) | {"markerfacecolor": plane.theme.rule})
    text = plane.look.say("misclassified")
    if len(counts) == 1:
        text = plane.look.say("named", value=text, name=f"{counts[0]:,}")
    swatch = Swatch("marker", point.style, inside=mark)
    return [[swatch, text]] if any(counts) and not plane.is_sheet else []


def confidence_key(plane: Plane) -> list[Item]:
    lower, upper = (round(100 * level) for level in CONFIDENCE_LEVELS)
    items: list[Item] = [[Quiet(plane.look.say("probability"))]]
    for band, text in enumerate([f"<{lower}%", f"{lower}–{upper}%", f">{upper}%"]):
        colours = [plane.theme.region(at, band) for at in range(len(plane.classes))]
        items.append([*(flow.patch(facecolor=colour) for colour in colours[:_MOST_SWATCHES]), text])
    return items if any(map(plane.has_bands, plane.runs)) else []


def _labelling(plane: Plane, run: Run, panel: Panel) -> Labelling:
    data, model = run.dataset, panel.marks[0]
    step = run.last_step if panel.step is None else panel.step

    def label(own: int, at: int) -> Label:
        def is_in_region(places: Floats) -> Mask:
            if isinstance(model, Regions | Areas):
                return model.classes_at(step, places) == own
            return np.ones(places.shape[1], dtype=bool)

        name, points = plane.look.class_name(at, plane.classes[at]), data.places[data.labels == own]
        return Label(name, plane.theme.classes[at], _swatch(plane, at), points, suits=is_in_region)

    lines = [
        line
        for mark in panel.marks
        if isinstance(mark, Chances)
        for line in mark.lines(step, panel.x)
    ]
    has_discs = False
    if isinstance(run.model, Traced) and isinstance(model, Areas):
        lines += [margin.vertices for margin in run.model.at(step).margins]
        has_discs = run.model.at(step).emphasis is not None
    return Labelling(
        [label(own, at) for own, at in enumerate(plane.colours(run))],
        points=[np.zeros((1, 2))] if plane.shows_origin(run) else [],
        lines=lines,
        clearance=12.0 if has_discs or stacks_of(data).largest > 1 else 8.0,
        all_or_none=True,
    )


def _swatch(plane: Plane, at: int, hollow: bool = False) -> Swatch:
    return flow.marker(**point_style(plane.theme, at, LEGEND_MARKER_SIZE, hollow))


def _points_key(plane: Plane) -> list[Item]:
    say, items = plane.look.say, list[Item]()
    if any(run.dataset.held_out.any() for run in plane.runs):
        shown = range(min(len(plane.classes), _MOST_SWATCHES))
        items.append([*(_swatch(plane, at, hollow=True) for at in shown), say("test_points")])
    if any(map(plane.shows_origin, plane.runs)):
        items.append([flow.marker(**plane.origin_style), say("origin")])
    if (largest := max(stacks_of(run.dataset).largest for run in plane.runs)) > 1:
        key: list[str | Quiet | Swatch] = [Quiet(say("stacked_points"))]
        for count in sorted({2, largest}):
            size = 8 * float(growth(np.array(count), largest))
            key += [flow.marker(marker="o", ms=size, mew=0, color=plane.theme.muted), f"{count:,}"]
        items.append(key)
    return items


def _model_key(plane: Plane) -> list[Item]:
    """For what traced models show besides their regions."""
    theme, say, items = plane.theme, plane.look.say, list[Item]()
    models = [run.model for run in plane.runs if isinstance(run.model, Traced)]
    snapshots = [snapshot for model in models for snapshot in model.snapshots]
    if any(one.margins for one in snapshots):
        items.append([flow.line(color=theme.ink, **MARGIN_STYLE), say("margin")])
    shown = range(min(len(plane.classes), _MOST_SWATCHES))
    discs = [flow.marker(marker="o", ms=14, mew=0, color=halo_colour(theme, at)) for at in shown]
    meanings = {one.emphasis_is_weight for one in snapshots if one.emphasis is not None}
    for is_weight in sorted(meanings) if not plane.is_sheet else ():
        items.append([*discs, say("point_weight" if is_weight else "support_vectors")])
    if any(one.ground < 0 for one in snapshots):
        items.append([flow.patch(facecolor=theme.neutral), say("no_answer")])
    return items


def _notes(plane: Plane, has_model: bool) -> list[str]:
    def of_run(run: Run) -> Iterator[str]:
        (x, y), data, say = plane.axes_of(run), run.dataset, plane.look.say
        is_inside = (data.places >= [x.low, y.low]) & (data.places <= [x.high, y.high])
        if outside := int((~is_inside.all(axis=1)).sum()):
            yield say("outside_note", count=outside)
        if has_model and data.slice and data.slice.chosen != data.varying:
            word = "features_note" if data.slice.chosen else "components_note"
            yield say(word, count=len(data.features), share=percent(data.slice.share))

    return attributed(plane.look, {run.name: of_run(run) for run in plane.runs})
