"""sweep.png: the terms of the error as one setting varies."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from mlfigs.arrays import Floats
from mlfigs.bias_variance.records import Decomposition
from mlfigs.plots import flow
from mlfigs.plots.axis import Axis, fitted, magnitudes
from mlfigs.plots.page import Page
from mlfigs.plots.panels import Panel
from mlfigs.plots.sheet import Sheet
from mlfigs.plots.terms import error_word, term_legend, term_style
from mlfigs.plots.theme import SMALL_SIZE, Ink
from mlfigs.presentation import summed_terms
from mlfigs.words import literal, number, sweep_value


@dataclass(frozen=True)
class Swept:
    model: str
    param: str
    values: list[Any]


def sweep(
    page: Page, study: Decomposition, entries: Sequence[dict[str, Any]], swept: Swept
) -> Sheet:
    look, theme = page.look, page.theme
    param = (
        look.say("n_train") if swept.param == "n_train" else literal(swept.param.split("__")[-1])
    )
    x, places = _sweep_axis(swept.values, param)
    order = np.argsort(places)
    shown = ["error", *summed_terms(entries[0])]
    values = {term: np.array([entries[at][term] for at in order]) for term in shown}
    errors = {
        term: np.array([entries[at]["standard_error"][term] for at in order]) for term in shown
    }
    lowest = min(values[term].min() for term in shown)  # Net variance can be negative.
    log = lowest >= 0 and values["error"].max() > 8 * values["error"].min() > 0
    extent = [np.maximum(values[term], values["error"].min() / 200) for term in shown]
    y = magnitudes(
        [*extent, values["error"] + errors["error"]], look.say(error_word(entries[0])), log, 12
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
            low, high = (np.maximum(values[term] + sign * errors[term], y.low) for sign in (-1, 1))
            axes.fill_between(places[order], low, high, color=theme.terms[term], alpha=0.2, lw=0)
            curve = np.maximum(values[term], y.low)
            axes.plot(places[order], curve, clip_on=False, **styles[term])
        axes.plot(places[best], max(entries[best]["error"], y.low), clip_on=False, **ring)

    page.title(look.say("sweep_title", model=look.name(swept.model), param=param))
    lowest = look.say(
        "lowest_error",
        value=literal(sweep_value(swept.values[best])),
        error=number(entries[best]["error"]),
    )
    page.text(
        [*term_legend(page, study, styles), [flow.marker(**ring | {"ms": 12}), lowest]], SMALL_SIZE
    )
    page.row([Panel(x, y, draw)], aspect=0.58)
    page.note(look.say("band_note"), *[look.say("real_data_note")] * study.is_real)
    return page.finish()


def _sweep_axis(values: list[Any], label: str) -> tuple[Axis, Floats]:
    """A number line where the values allow one, logarithmic where they grow by ratios."""
    if not all(type(value) in (int, float) for value in values) or len(set(values)) < 2:
        marks = {float(at): literal(sweep_value(value))[:24] for at, value in enumerate(values)}
        return Axis(-0.3, len(values) - 0.7, label, marks=marks), np.arange(
            len(values), dtype=np.float64
        )
    places = np.array(values, dtype=np.float64)
    ordered = np.sort(places)
    marks = {float(value): sweep_value(value) for value in sorted(values)}
    steps = [high - low for low, high in pairwise(ordered)]
    if ordered[0] > 0 and ordered[-1] >= 10 * ordered[0] and steps[-1] >= 4 * steps[0]:
        pad = (ordered[-1] / ordered[0]) ** 0.04
        return Axis(
            ordered[0] / pad,
            ordered[-1] * pad,
            label,
            log=True,
            marks=marks if len(marks) < 10 else None,
        ), places
    span = fitted(places, margin=0.04)
    whole = all(type(value) is int for value in values)
    return Axis(
        span.low, span.high, label, whole=whole, marks=marks if len(marks) < 13 and whole else None
    ), places
