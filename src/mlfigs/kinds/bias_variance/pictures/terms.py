"""terms.png, and how each term of the error is drawn wherever it appears."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from mlfigs.arrays import Floats
from mlfigs.kinds.bias_variance.naming import TermFormat, shown_terms, summed_terms, term_word
from mlfigs.kinds.bias_variance.records import Decomposition
from mlfigs.scene import flow
from mlfigs.scene.axis import Axis, magnitudes
from mlfigs.scene.flow import Item, Quiet, Strong
from mlfigs.scene.labels import Label
from mlfigs.scene.marks import Drawn
from mlfigs.scene.page import Page
from mlfigs.scene.panels import Panel
from mlfigs.scene.theme import CURVE_WIDTH, DASHES, Ink, Theme

_MARKERS = {"error": "o", "bias2": "s", "bias": "s", "variance": "^", "net_variance": "v"}
_DASHES = {
    "bias2": DASHES[1],
    "bias": DASHES[1],
    "noise": DASHES[2],
    "net_variance": DASHES[3],
    "train_error": DASHES[3],
}
# On one axis, a bar shorter than this share of the longest could not be read.
_SHORTEST = 1 / 15


def terms(page: Page, study: Decomposition, models: Sequence[str]) -> None:
    names = [page.look.name(model) for model in models]
    look, theme = page.look, page.theme
    entries = study.terms[: len(names)]
    shown, stacked = shown_terms(entries[0]), summed_terms(entries[0])
    beside = [term for term in shown if term not in stacked]
    if any(entry["residual"] for entry in entries):
        stacked.append("residual")
    scales = _scales(entries, look.say(error_word(entries[0])))
    is_one_scale = len(set(scales)) == 1
    y = Axis(-1.1 if beside else -0.62, 0.62, marks={})
    total: Ink = {"color": theme.ink, "marker": "D", "markersize": 6, "linewidth": 1.5}

    def fill(term: str, value: float = 0.0) -> Ink:
        if value >= 0:
            return {"facecolor": theme.terms[term]}
        return {"facecolor": theme.paper, "edgecolor": theme.terms[term], "hatch": "////"}

    def draw(entry: dict[str, Any], axes: Axes) -> None:
        left = 0.0
        for term in stacked:
            axes.barh(0, entry[term], height=1.0, left=left, linewidth=0, **fill(term, entry[term]))
            left += entry[term]
        for term in beside:
            axes.barh(-0.8, entry[term], height=0.4, linewidth=0, **fill(term))
        reach = entry["standard_error"]["error"]
        whisker = [entry["error"] - reach, entry["error"], entry["error"] + reach]
        axes.plot(whisker, [0, 0, 0], markevery=[1], **total)

    page.title(look.say("terms_title"))
    legend: list[Item] = []
    for term in [*stacked, *beside]:
        word = look.say(term_word(term, study.is_real))
        legend.append([flow.patch(**fill(term)), word])
        if any(entry[term] < 0 for entry in entries):
            legend.append([flow.patch(**fill(term, -1)), look.say("below_zero", term=word)])
    page.key([*legend, [flow.line(**total), look.say("error_with_se")]])
    numbers = TermFormat(entries)
    for name, entry, x in zip(names, entries, scales, strict=True):
        trained = Quiet(f"{look.say('train_error')} {numbers.text(entry['train_error'])}")
        page.text([[Strong(name)], [numbers.with_error(entry, "error")], [trained]], space=12)
        parts: list[Item] = [
            [flow.patch(**fill(term, entry[term])), Quiet(numbers.with_error(entry, term))]
            for term in [*stacked, *beside]
        ]
        page.text(parts, space=0)
        has_labels = entry is entries[-1] or not is_one_scale
        panel = Panel(x, y, [Drawn(partial(draw, entry))], has_x_labels=has_labels)
        page.row([panel], 0.095 if beside else 0.07, space=2)
    page.note(*look.say_those({"scales_note": not is_one_scale}))


def _scales(entries: Sequence[dict[str, Any]], label: str) -> list[Axis]:
    """An axis for each model, shared among those whose errors are of a like size."""
    ends = [
        max(
            entry["error"] + entry["standard_error"]["error"],
            entry["error"] - entry["residual"],
            *(entry[term] for term in shown_terms(entry)),
        )
        for entry in entries
    ]
    axes: dict[float, Axis] = {}
    for end in sorted(ends, reverse=True):
        last = next(reversed(axes.values()), None)
        fits_last = last and (end >= _SHORTEST * last.high or not end)
        axes[end] = last if last and fits_last else magnitudes([end], label, log=False)
    return [axes[end] for end in ends]


def term_style(theme: Theme, term: str) -> dict[str, Any]:
    return {
        "color": theme.terms[term],
        "linewidth": CURVE_WIDTH,
        "linestyle": _DASHES.get(term, "-"),
        "marker": _MARKERS.get(term, "none"),
    }


def term_labels(
    page: Page, study: Decomposition, styles: dict[str, Ink], lines: dict[str, Floats]
) -> list[Label]:
    return [
        Label(
            page.look.say(term_word(term, study.is_real)),
            style["color"],
            flow.line(**style | {"linewidth": CURVE_WIDTH}),
            lines.get(term, np.empty((0, 2))),
            is_line=True,
        )
        for term, style in styles.items()
    ]


def error_word(entry: dict[str, Any]) -> str:
    return "mean_squared_error" if "bias2" in entry else "error_rate"
