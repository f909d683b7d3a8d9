"""The words around the plane: its classes' names, and a key to whatever else is drawn there."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from mlfigs.arrays import Floats, Mask
from mlfigs.figure.items import Item, Quiet, Swatch
from mlfigs.figure.markers import LEGEND_MARKER_SIZE, mistake_style, point_style
from mlfigs.figure.marks import Regions
from mlfigs.figure.panel import Label, Labelling, Panel
from mlfigs.figure.stacks import growth, stacks_of
from mlfigs.figure.theme import MARGIN_STYLE
from mlfigs.models.scores import CONFIDENCE_LEVELS
from mlfigs.models.snapshots import Outlines
from mlfigs.pictures.view import outside_note
from mlfigs.runs.run import Run
from mlfigs.words import percent

if TYPE_CHECKING:
    from mlfigs.pictures.plane import ClassView

_MOST_SWATCHES = 3


def explain(view: "ClassView", panels: Sequence[Panel], has_model: bool, is_final: bool) -> None:
    figure, runs, look = view.figure, view.runs, view.look
    # Of up to two panels, the one that parts the classes best has their names.
    best = max(range(len(runs)), key=lambda at: runs[at].curves["accuracy"][-1])
    if 0 < len(panels) <= 2 and len(runs[best].dataset.classes) == len(view.classes):
        panels[best].labelling = _labelling(view, runs[best], has_model)
    else:
        figure.key(
            [[_swatch(view, at), look.class_name(at, name)] for at, name in enumerate(view.classes)]
        )
    figure.key([*_points_key(view), *(_model_key(view) if has_model else [])])
    view.note_each(partial(_notes, view, has_model))
    if is_final:
        figure.key(_mistakes_key(view))
        figure.key(_confidence_key(view))
        is_mixed = len({run.last.has_probabilities for run in runs if not run.dataset.is_line}) > 1
        figure.note(*look.say_those({"no_bands_note": is_mixed}))


def _mistakes_key(view: "ClassView") -> list[Item]:
    """The ring around a grey point, so that it is not taken for a class of its own."""
    counts = [int(run.wrong.sum()) for run in view.runs]
    ring = Swatch.marker(**mistake_style(view.theme, max(counts), 9.0))
    point = point_style(view.theme, 0, 8.0) | {"markerfacecolor": view.theme.rule}
    text = view.look.say("misclassified")
    if len(counts) == 1:
        text = view.look.say("named", value=text, name=f"{counts[0]:,}")
    return [[Swatch("marker", point, ring), text]] if any(counts) and not view.is_sheet else []


def _confidence_key(view: "ClassView") -> list[Item]:
    lower, upper = (round(100 * level) for level in CONFIDENCE_LEVELS)
    items: list[Item] = [[Quiet(view.look.say("probability"))]]
    for band, text in enumerate([f"<{lower}%", f"{lower}–{upper}%", f">{upper}%"]):
        patches = (Swatch.patch(facecolor=view.theme.region(at, band)) for at in _sampled(view))
        items.append([*patches, text])
    return items if any(map(view.has_bands, view.runs)) else []


def _labelling(view: "ClassView", run: Run, has_model: bool) -> Labelling:
    data, regions = run.dataset, Regions(run.regions_at(run.steps.last), [])

    def label(own: int, at: int) -> Label:
        def is_in_region(places: Floats) -> Mask:
            return regions.classes_at(places) == own

        name, points = view.look.class_name(at, view.classes[at]), data.places[data.targets == own]
        suits = is_in_region if has_model else None
        return Label(name, view.theme.classes[at], _swatch(view, at), points, suits=suits)

    curves = view.chances(run, run.steps.last) if has_model and data.is_line else []
    lines, has_discs = [curve.points for curve in curves], False
    if has_model and isinstance(run.last, Outlines):
        lines += [margin.vertices for margin in run.last.margins]
        has_discs = run.last.emphasis is not None
    return Labelling(
        [label(own, at) for own, at in enumerate(view.colours(run))],
        points=[np.zeros((1, 2))] if view.shows_origin(run) else [],
        lines=lines,
        clearance=12.0 if has_discs or stacks_of(data).largest > 1 else 8.0,
        all_or_none=True,
    )


def _swatch(view: "ClassView", at: int, hollow: bool = False) -> Swatch:
    return Swatch.marker(**point_style(view.theme, at, LEGEND_MARKER_SIZE, hollow))


def _sampled(view: "ClassView") -> range:
    """The classes that stand for all in an entry of the key."""
    return range(min(len(view.classes), _MOST_SWATCHES))


def _points_key(view: "ClassView") -> list[Item]:
    say, items = view.look.say, list[Item]()
    if any(run.dataset.held_out.any() for run in view.runs):
        items.append(
            [*(_swatch(view, at, hollow=True) for at in _sampled(view)), say("test_points")]
        )
    if any(map(view.shows_origin, view.runs)):
        items.append([Swatch.marker(**view.origin_style), say("origin")])
    if (largest := max(stacks_of(run.dataset).largest for run in view.runs)) > 1:
        key: list[str | Quiet | Swatch] = [Quiet(say("stacked_points"))]
        for count in sorted({2, largest}):
            size = 8 * float(growth(np.array(count), largest))
            key += [Swatch.marker(marker="o", ms=size, mew=0, color=view.theme.muted), f"{count:,}"]
        items.append(key)
    return items


def _model_key(view: "ClassView") -> list[Item]:
    """The key to what models show besides their regions."""
    theme, say, items = view.theme, view.look.say, view.marks_key()
    models = [one for run in view.runs for one in run.snapshots if isinstance(one, Outlines)]
    if any(one.margins for one in models):
        items.append([Swatch.line(color=theme.ink, **MARGIN_STYLE), say("margin")])
    discs = [Swatch.marker(marker="o", ms=14, mew=0, color=theme.halo(at)) for at in _sampled(view)]
    meanings = {one.emphasis_is_weight for one in models if one.emphasis is not None}
    for is_weight in sorted(meanings) if not view.is_sheet else ():
        items.append([*discs, say("point_weight" if is_weight else "support_vectors")])
    if any(one.ground < 0 for one in models):
        items.append([Swatch.patch(facecolor=theme.neutral), say("no_answer")])
    return items


def _notes(view: "ClassView", has_model: bool, run: Run) -> Iterator[str]:
    data = run.dataset
    yield from outside_note(view.look, *view.axes[run], data.places)
    if has_model and data.slice and data.slice.chosen != data.varying:
        word = "features_note" if data.slice.chosen else "components_note"
        yield view.look.say(word, count=len(data.features), share=percent(data.slice.share))
