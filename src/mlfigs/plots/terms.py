"""terms.png, and how each term of the error is drawn wherever it appears."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from matplotlib.axes import Axes

from mlfigs.bias_variance.records import Decomposition
from mlfigs.plots import flow
from mlfigs.plots.axis import Axis, magnitudes
from mlfigs.plots.flow import Item, Quiet
from mlfigs.plots.page import Page
from mlfigs.plots.panels import Panel
from mlfigs.plots.sheet import Sheet
from mlfigs.plots.theme import CURVE_WIDTH, DASHES, SMALL_SIZE, Ink, Theme
from mlfigs.presentation import summed_terms, term_word, with_error

_MARKERS = {
    "error": "o",
    "bias2": "s",
    "bias": "s",
    "variance": "^",
    "net_variance": "^",
    "noise": "none",
}
_DASHES = {"bias2": DASHES[1], "bias": DASHES[1], "noise": DASHES[2]}


def terms(page: Page, study: Decomposition, names: Sequence[str]) -> Sheet:
    look, theme = page.look, page.theme
    entries = study.terms[: len(names)]
    stacked = summed_terms(entries[0])
    ends = [
        max(entry["error"] + entry["standard_error"]["error"], entry[stacked[0]])
        for entry in entries
    ]
    x = magnitudes(ends, look.say(error_word(entries[0])), log=False)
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


def term_style(theme: Theme, term: str) -> dict[str, Any]:
    return {
        "color": theme.terms[term],
        "linewidth": CURVE_WIDTH,
        "linestyle": _DASHES.get(term, "-"),
        "marker": _MARKERS[term],
    }


def term_legend(page: Page, study: Decomposition, styles: dict[str, dict[str, Any]]) -> list[Item]:
    return [
        [
            flow.line(**style | {"linewidth": CURVE_WIDTH}),
            page.look.say(term_word(term, study.is_real)),
        ]
        for term, style in styles.items()
    ]


def error_word(entry: dict[str, Any]) -> str:
    return "mean_squared_error" if "bias2" in entry else "error_rate"
