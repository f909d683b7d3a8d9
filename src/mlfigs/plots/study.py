"""The stills of a bias-variance figure."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from mlfigs.arrays import Floats
from mlfigs.bias_variance.records import Decomposition
from mlfigs.plots import flow
from mlfigs.plots.axis import Axis, fitted, magnitudes
from mlfigs.plots.fits import FitsArtists, FitsView
from mlfigs.plots.flow import Item, Quiet
from mlfigs.plots.page import Page
from mlfigs.plots.panels import Panel
from mlfigs.plots.sheet import Sheet
from mlfigs.plots.text import Typesetter
from mlfigs.plots.theme import CURVE_WIDTH, DASHES, SMALL_SIZE, Ink, Theme
from mlfigs.plots.training import columns_for
from mlfigs.presentation import Look, summed_terms, term_word, with_error
from mlfigs.words import literal, number, sweep_value

_MARKERS = {"error": "o", "bias2": "s", "bias": "s", "variance": "^", "noise": "none"}
_DASHES = {"bias2": DASHES[1], "bias": DASHES[1], "noise": DASHES[2]}


@dataclass(frozen=True)
class Swept:
    model: str
    param: str
    values: list[Any]


def stills(
    study: Decomposition, models: Sequence[str], swept: Swept | None, look: Look, type_: Typesetter
) -> Iterator[tuple[str, Sheet]]:
    names = [look.name(model) for model in models]
    yield "decomposition", decomposition(Page(look, type_), study, names)
    yield "terms", terms(Page(look, type_), study, names)
    if swept:
        yield "sweep", sweep(Page(look, type_), study, study.terms[len(models) :], swept)


def decomposition(page: Page, study: Decomposition, names: Sequence[str]) -> Sheet:
    look, view = page.look, FitsView(study, page.look)
    repeats = study.fits.shape[1]
    has_curves = study.view != "difficulty"
    shown = ["error", *summed_terms(study.terms[0])] if has_curves else []
    curves = study.term_curves
    # One wild stretch would flatten every other curve on a linear axis.
    log = curves.max() > 40 * np.quantile(curves[:, 0], 0.9, axis=1).min() > 0
    lowest = np.quantile(curves[:, 0], 0.02) / 30 if log else 0
    y = magnitudes(np.maximum(curves, lowest), look.say("squared_error"), log, decades=10)
    styles: dict[str, Ink] = {
        term: _term_style(page.theme, term) | {"linewidth": 1.7, "marker": "none"} for term in shown
    }

    def draw_fits(model: int, axes: Axes) -> None:
        artists = FitsArtists(axes, view, model, with_spread=False)
        artists.faint(range(1, repeats))
        artists.show(0, repeats)

    def draw_terms(model: int, axes: Axes) -> None:
        for term, curve in reversed(list(zip(shown, curves[model], strict=True))):
            axes.plot(study.term_x, np.maximum(curve, y.low), snap=False, **styles[term])

    page.title(look.say("decomposition_title", repeats=repeats))
    page.text(view.legend(with_spread=False), SMALL_SIZE, gap=13)
    page.text(_term_legend(page, study, styles), SMALL_SIZE, space=2, gap=13)
    for band, columns in bands(len(names)):
        aspect = (0.42, 0.8, 0.95)[columns - 1] * (0.85 if len(names) > 3 else 1)
        top = [
            Panel(view.x, view.y, partial(draw_fits, at), names[at], has_x_labels=not has_curves)
            for at in band
        ]
        page.row(top, aspect, columns)
        if has_curves:
            page.row(
                [Panel(view.x, y, partial(draw_terms, at)) for at in band],
                0.8 * aspect,
                columns,
                space=8,
            )
    page.note(*notes(view))
    return page.finish()


def terms(page: Page, study: Decomposition, names: Sequence[str]) -> Sheet:
    look, theme = page.look, page.theme
    entries = study.terms[: len(names)]
    stacked = summed_terms(entries[0])
    ends = [
        max(entry["error"] + entry["standard_error"]["error"], entry[stacked[0]])
        for entry in entries
    ]
    x = magnitudes(ends, look.say(_error_word(entries[0])), log=False)
    y = Axis(-0.62, 0.62, marks={})
    total: Ink = {"color": theme.ink, "marker": "D", "markersize": 6, "linewidth": 1.5}
    returned: Ink = {
        "facecolor": theme.paper,
        "edgecolor": theme.terms["variance"],
        "hatch": "////",
    }

    def draw(entry: dict[str, Any], axes: Axes) -> None:
        left = 0.0
        for term in stacked:
            style: Ink = {"facecolor": theme.terms[term]} if entry[term] >= 0 else returned
            axes.barh(0, entry[term], height=1.0, left=left, linewidth=0, **style)
            left += entry[term]
        reach = entry["standard_error"]["error"]
        whisker = [entry["error"] - reach, entry["error"], entry["error"] + reach]
        axes.plot(whisker, [0, 0, 0], markevery=[1], **total)

    page.title(look.say("terms_title"))
    legend: list[Item] = [
        [flow.patch(facecolor=theme.terms[term]), look.say(term_word(term, study.is_real))]
        for term in stacked
    ]
    if any(entry[term] < 0 for entry in entries for term in stacked):
        legend.append([flow.patch(**returned), look.say("negative_net_variance")])
    page.text([*legend, [flow.line(**total), look.say("error_with_se")]], SMALL_SIZE)
    for name, entry in zip(names, entries, strict=True):
        said = {term: with_error(entry, term) for term in ["error", *stacked]}
        page.text([[name], [said["error"]]], space=12)
        parts: list[Item] = [
            [flow.patch(facecolor=theme.terms[term]), Quiet(said[term])] for term in stacked
        ]
        page.text(parts, SMALL_SIZE, space=0, gap=12)
        page.row(
            [Panel(x, y, partial(draw, entry), has_x_labels=entry is entries[-1])], 0.07, space=2
        )
    page.note(*[look.say("real_data_note")] * study.is_real)
    return page.finish()


def sweep(
    page: Page, study: Decomposition, entries: Sequence[dict[str, Any]], swept: Swept
) -> Sheet:
    look, theme = page.look, page.theme
    param = (
        look.say("n_train") if swept.param == "n_train" else literal(swept.param.split("__")[-1])
    )
    x, places = _sweep_axis(swept.values, param)
    order = np.argsort(places)
    shown = [term for term in _MARKERS if entries[0].get(term) is not None]
    values = {term: np.array([entries[at][term] for at in order]) for term in shown}
    errors = {
        term: np.array([entries[at]["standard_error"][term] for at in order]) for term in shown
    }
    log = values["error"].max() > 8 * values["error"].min() > 0
    extent = [np.maximum(values[term], values["error"].min() / 200) for term in shown]
    y = magnitudes(
        [*extent, values["error"] + errors["error"]], look.say(_error_word(entries[0])), log, 12
    )
    best = int(np.argmin([entry["error"] for entry in entries]))
    styles: dict[str, Ink] = {
        term: _term_style(theme, term) | {"markersize": 6.5 if len(order) <= 25 else 3}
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
            low, high = (
                np.maximum(values[term] + sign * errors[term], y.low / 2) for sign in (-1, 1)
            )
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
        [*_term_legend(page, study, styles), [flow.marker(**ring | {"ms": 12}), lowest]], SMALL_SIZE
    )
    page.row([Panel(x, y, draw)], aspect=0.58)
    page.note(look.say("band_note"), *[look.say("real_data_note")] * study.is_real)
    return page.finish()


def bands(models: int) -> Iterator[tuple[range, int]]:
    """The models in each band of the page, and the number of columns."""
    columns = columns_for(models)
    for start in range(0, models, columns):
        yield range(start, min(start + columns, models)), columns


def notes(view: FitsView) -> list[str]:
    said = {"real_data_note": view.study.is_real, "off_frame_note": view.is_cropped}
    return [view.look.say(word) for word, applies in said.items() if applies]


def _term_style(theme: Theme, term: str) -> dict[str, Any]:
    return {
        "color": theme.terms[term],
        "linewidth": CURVE_WIDTH,
        "linestyle": _DASHES.get(term, "-"),
        "marker": _MARKERS[term],
    }


def _term_legend(page: Page, study: Decomposition, styles: dict[str, dict[str, Any]]) -> list[Item]:
    return [
        [
            flow.line(**style | {"linewidth": CURVE_WIDTH}),
            page.look.say(term_word(term, study.is_real)),
        ]
        for term, style in styles.items()
    ]


def _error_word(entry: dict[str, Any]) -> str:
    return "mean_squared_error" if "bias2" in entry else "error_rate"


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
