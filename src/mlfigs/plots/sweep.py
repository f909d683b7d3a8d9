"""sweep.png: the terms of the error as one setting varies."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from mlfigs.arrays import Floats
from mlfigs.bias_variance.records import Decomposition
from mlfigs.errors import shortened
from mlfigs.plots import flow
from mlfigs.plots.axis import Axis, fitted, magnitudes
from mlfigs.plots.page import Page
from mlfigs.plots.panels import Panel
from mlfigs.plots.sheet import Sheet
from mlfigs.plots.terms import error_word, term_legend, term_style
from mlfigs.plots.theme import SMALL_SIZE, Ink
from mlfigs.presentation import shown_terms
from mlfigs.words import literal, number, sweep_value

_LEAST_EVENNESS = 0.2


@dataclass(frozen=True)
class Swept:
    model: str
    subject: str | None  # What to call the model, if not by its name
    param: str
    values: list[Any]


def sweep(
    page: Page, study: Decomposition, entries: Sequence[dict[str, Any]], swept: Swept
) -> Sheet:
    look, theme = page.look, page.theme
    param = look.parameter(swept.param)
    x, places, is_to_scale = sweep_axis(swept.values, look.parameter(swept.param, capital=True))
    order = np.argsort(places)
    shown = ["error", *shown_terms(entries[0])]
    values = {term: np.array([entries[at][term] for at in order]) for term in shown}
    errors = {
        term: np.array([entries[at]["standard_error"][term] for at in order]) for term in shown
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
    ring: Ink = {
        "linestyle": "none",
        "marker": "o",
        "ms": 15,
        "mfc": "none",
        "mec": theme.fit,
        "mew": 2,
    }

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
    page.row([Panel(x, y, draw)], aspect=0.58)
    said = {
        "band_note": True,
        "uneven_note": not is_to_scale,
        "below_scale_note": lowest < y.low,
        "real_data_note": study.is_real,
    }
    page.note(*look.say_those(said))
    return page.finish()


def sweep_axis(values: list[Any], label: str) -> tuple[Axis, Floats, bool]:
    """The axis, the values' places on it, and false if it spaces numbers otherwise than to scale.

    It is linear or logarithmic, whichever spreads the values better, unless both bunch them.
    """
    texts = [literal(shortened(sweep_value(value), 24)) for value in values]
    places = np.arange(len(values), dtype=np.float64)
    are_numbers = all(type(one) in (int, float) for one in values) and len(set(values)) == len(
        values
    )
    if are_numbers:
        numbers = np.array(values, dtype=np.float64)
        linear = _evenness(numbers)
        by_ratio = _evenness(np.log(numbers)) if 0 < 10 * numbers.min() <= numbers.max() else 0
        marks = dict(sorted(zip(numbers.tolist(), texts, strict=True)))
        if by_ratio > max(linear, _LEAST_EVENNESS):
            pad = (numbers.max() / numbers.min()) ** 0.04
            ends = numbers.min() / pad, numbers.max() * pad
            axis = Axis(*ends, label, log=True, marks=marks if len(marks) < 10 else None)
            return axis, numbers, True
        if linear > _LEAST_EVENNESS:
            whole = all(type(value) is int for value in values)
            axis = replace(fitted(numbers, label, margin=0.04), whole=whole)
            return replace(axis, marks=marks if whole and len(marks) < 13 else None), numbers, True
        places = np.argsort(np.argsort(numbers)).astype(np.float64)
    marks = dict(sorted(zip(places.tolist(), texts, strict=True)))
    return Axis(-0.3, len(values) - 0.7, label, marks=marks), places, not are_numbers


def _evenness(places: Floats) -> float:
    """The smallest gap over the mean gap."""
    gaps = np.diff(np.sort(places))
    return float(gaps.min() / gaps.mean()) if gaps.any() else 0.0
