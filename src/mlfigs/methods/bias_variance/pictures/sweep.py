"""sweep.png: the terms of the error as one setting varies."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mlfigs.claims import Best, has_best
from mlfigs.figure.axis import magnitudes
from mlfigs.figure.figure import Figure
from mlfigs.figure.marks import Lines, Mark, Shape
from mlfigs.figure.panel import Labelling, Panel
from mlfigs.figure.sweep_axis import add_rings, sweep_axis
from mlfigs.figure.theme import Ink
from mlfigs.methods.bias_variance.naming import shown_terms
from mlfigs.methods.bias_variance.pictures.terms import error_word, term_labels, term_style
from mlfigs.methods.bias_variance.records import Decomposition
from mlfigs.methods.bias_variance.settings import SweptModel
from mlfigs.words import number


def sweep(figure: Figure, study: Decomposition, models: Sequence[str], swept: SweptModel) -> None:
    look, theme, entries = figure.look, figure.theme, study.terms[len(models) :]
    param = look.parameter(swept.param)
    x, places, is_to_scale = sweep_axis(swept.values, look.parameter(swept.param, capital=True))
    order = np.argsort(places)
    shown = ["error", *shown_terms(entries[0]), "train_error"]
    values = {term: np.array([entries[at][term] for at in order]) for term in shown}
    errors = {
        term: np.array([entries[at]["standard_error"].get(term, 0) for at in order])
        for term in shown
    }
    lowest = min(values[term].min() for term in shown)  # Net variance can be negative.
    log = lowest >= 0 and values["error"].max() > 8 * values["error"].min() > 0
    extent = [np.maximum(values[term], values["error"].min() / 1000) for term in shown]
    y = magnitudes(
        [*extent, values["error"] + errors["error"]], look.say(error_word(entries[0])), log
    )
    if lowest < 0:
        y = replace(y, low=lowest - 0.04 * y.high)
    styles: dict[str, Ink] = {
        term: term_style(theme, term) | {"markersize": 6.5 if len(order) <= 25 else 3}
        for term in shown
    }

    across, marks = places[order], list[Mark]()
    for term in reversed(shown):
        low, high = (y.in_reach(values[term] + sign * errors[term]) for sign in (-1, 1))
        marks.append(Shape.band(across, low, high, fc=theme.terms[term], alpha=0.2, lw=0))
    for term in reversed(shown):
        points = np.column_stack([across, y.in_reach(values[term])])
        marks.append(Lines(points, styles[term] | {"clip_on": log}))
    figure.title(
        look.say("sweep_title", model=swept.subject or look.name(swept.model), param=param),
        is_needed=len(study.fits) > 1,
    )
    lines = {term: np.column_stack([places[order], values[term]]) for term in shown}
    panel = Panel(x, y, marks, labelling=Labelling(term_labels(figure, study, styles, lines)))
    if has_best(swept.param):
        totals = np.array([entry["error"] for entry in entries])
        best = Best.of(swept.param, swept.values, totals, "lowest")
        label = best.label(look, number(totals.min()), look.say("lowest_error"))
        add_rings(figure, panel, np.column_stack([places, totals])[best.ringed], label)
    figure.row([panel], aspect=0.62)
    figure.note(
        *look.say_those({"uneven_note": not is_to_scale, "below_scale_note": lowest < y.low})
    )
