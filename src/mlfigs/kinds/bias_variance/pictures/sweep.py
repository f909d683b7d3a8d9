"""sweep.png: the terms of the error as one setting varies."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from mlfigs.kinds.bias_variance.naming import shown_terms
from mlfigs.kinds.bias_variance.pictures.terms import error_word, term_legend, term_style
from mlfigs.kinds.bias_variance.records import Decomposition
from mlfigs.kinds.bias_variance.requests import Swept
from mlfigs.scene import flow
from mlfigs.scene.axis import magnitudes
from mlfigs.scene.marks import Drawn
from mlfigs.scene.page import Page
from mlfigs.scene.panels import Panel
from mlfigs.scene.sweep_axis import best_ring, sweep_axis
from mlfigs.scene.theme import SMALL_SIZE, Ink
from mlfigs.words import literal, number, sweep_value


def sweep(
    page: Page, study: Decomposition, entries: Sequence[dict[str, Any]], swept: Swept
) -> None:
    look, theme = page.look, page.theme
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
    best = int(np.argmin([entry["error"] for entry in entries]))
    styles: dict[str, Ink] = {
        term: term_style(theme, term) | {"markersize": 6.5 if len(order) <= 25 else 3}
        for term in shown
    }
    ring = best_ring(theme)

    def draw(axes: Axes) -> None:
        for term in reversed(shown):
            low, high = (y.in_reach(values[term] + sign * errors[term]) for sign in (-1, 1))
            axes.fill_between(places[order], low, high, color=theme.terms[term], alpha=0.2, lw=0)
            axes.plot(places[order], y.in_reach(values[term]), clip_on=log, **styles[term])
        axes.plot(places[best], entries[best]["error"], clip_on=False, **ring)

    page.title(look.say("sweep_title", model=swept.subject or look.name(swept.model), param=param))
    minimum = look.say(
        "lowest_error",
        param=param,
        value=literal(sweep_value(swept.values[best])),
        error=number(entries[best]["error"]),
    )
    page.text(
        [*term_legend(page, study, styles), [flow.marker(**ring | {"ms": 12}), minimum]], SMALL_SIZE
    )
    page.row([Panel(x, y, [Drawn(draw)])], aspect=0.58)
    said = {
        "band_note": True,
        "uneven_note": not is_to_scale,
        "below_scale_note": lowest < y.low,
        "real_data_note": study.is_real,
    }
    page.note(*look.say_those(said))
