"""terms.png, and how each term of the error is drawn wherever it appears."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from mlfigs.arrays import Floats
from mlfigs.figure.axis import Axis, magnitudes
from mlfigs.figure.figure import Figure, Words
from mlfigs.figure.items import Item, Quiet, Strong, Swatch
from mlfigs.figure.marks import Lines, Mark, Shape
from mlfigs.figure.panel import Label, Panel
from mlfigs.figure.theme import CURVE_WIDTH, DASHES, Ink, Theme
from mlfigs.methods.bias_variance.naming import TermFormat, shown_terms, summed_terms, term_word
from mlfigs.methods.bias_variance.records import Decomposition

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


def terms(figure: Figure, study: Decomposition, models: Sequence[str]) -> None:
    names = [figure.look.name(model) for model in models]
    look, theme = figure.look, figure.theme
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

    def bars(entry: dict[str, Any]) -> Iterator[Mark]:
        left = 0.0
        for term in stacked:
            yield Shape.box(left, -0.5, entry[term], 1.0, lw=0, **fill(term, entry[term]))
            left += entry[term]
        for term in beside:
            yield Shape.box(0, -1.0, entry[term], 0.4, lw=0, **fill(term))
        whisker = entry["error"] + entry["standard_error"]["error"] * np.array([-1, 0, 1])
        yield Lines.through(whisker, np.zeros(3), total | {"markevery": [1]})

    figure.title(look.say("terms_title"))
    legend: list[Item] = []
    for term in [*stacked, *beside]:
        word = look.say(term_word(term, study.is_real))
        legend.append([Swatch.patch(**fill(term)), word])
        if any(entry[term] < 0 for entry in entries):
            legend.append([Swatch.patch(**fill(term, -1)), look.say("below_zero", term=word)])
    figure.key([*legend, [Swatch.line(**total), look.say("error_with_se")]])
    numbers = TermFormat(entries)
    for name, entry, x in zip(names, entries, scales, strict=True):
        trained = Quiet(f"{look.say('train_error')} {numbers.text(entry['train_error'])}")
        error = numbers.with_error(entry, "error")
        figure.main.append(Words([[Strong(name)], [error], [trained]], space=12))
        parts: list[Item] = [
            [Swatch.patch(**fill(term, entry[term])), Quiet(numbers.with_error(entry, term))]
            for term in [*stacked, *beside]
        ]
        figure.main.append(Words(parts, space=0))
        has_labels = entry is entries[-1] or not is_one_scale
        panel = Panel(x, y, list(bars(entry)), has_x_labels=has_labels)
        figure.row([panel], 0.095 if beside else 0.07, space=2)
    figure.note(*look.say_those({"scales_note": not is_one_scale}))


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
    figure: Figure, study: Decomposition, styles: dict[str, Ink], lines: dict[str, Floats]
) -> list[Label]:
    return [
        Label(
            figure.look.say(term_word(term, study.is_real)),
            style["color"],
            Swatch.line(**style | {"linewidth": CURVE_WIDTH}),
            lines.get(term, np.empty((0, 2))),
            is_line=True,
        )
        for term, style in styles.items()
    ]


def error_word(entry: dict[str, Any]) -> str:
    return "mean_squared_error" if "bias2" in entry else "error_rate"
