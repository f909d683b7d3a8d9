"""What there is to say about a figure in one language: caption, alt texts and a table of numbers.

It is drawn from the figure's settings and metrics alone, as the manifest and figures/ hold them.
"""

from dataclasses import dataclass
from typing import Any

from mlfigs.presentation import Look, summed_terms, term_word, with_error
from mlfigs.words import decimals_for, fixed, literal, number, percent, sweep_value

Table = list[list[str]]  # The first row is the header.


@dataclass(frozen=True)
class Prose:
    title: str
    caption: str
    alts: dict[str, str]  # By picture, in the order that an article would show them
    tables: list[Table]


def describe(
    name: str, kind: str, settings: dict[str, Any], metrics: dict[str, Any], language: str
) -> Prose:
    style = settings["style"]
    look = Look.from_style(style, language)
    describer = _bias_variance if kind == "bias_variance" else _training
    values, pictures, tables = describer(look, settings, metrics)
    own = {key: (style[key] or {}).get(language) for key in ("alt", "caption")}
    lead = own["alt"] or look.title
    lead = f"{lead.rstrip('.。')}{'。' if language == 'ja' else '. '}" if lead else ""
    return Prose(
        title=look.title or literal(name),
        caption=own["caption"] or look.say(f"caption_{kind}", **values),
        alts={picture: lead + look.say(f"alt_{picture}", **values) for picture in pictures},
        tables=tables,
    )


def _training(
    look: Look, settings: dict[str, Any], metrics: dict[str, Any]
) -> tuple[dict[str, Any], list[str], list[Table]]:
    runs = {look.name(name): run for name, run in metrics.get("runs", {"": metrics}).items()}
    first = next(iter(runs.values()))
    is_generated = settings.get("data", {}).get("kind") != "csv"
    classes = [
        look.class_name(at, label, is_generated) for at, label in enumerate(first["classes"])
    ]
    losses = {
        name: look.say("from_to", first=number(run["initial_loss"], 4), last=number(run["loss"], 4))
        for name, run in runs.items()
    }
    values = {
        "points": first["points"],
        "classes": look.say("comma").join(classes),
        "iterations": max(run["iterations"] for run in runs.values()),
        "accuracy": _each(look, {name: percent(run["accuracy"]) for name, run in runs.items()}),
        "losses": _each(look, losses),
    }
    rows = {
        "iterations": (look.say("iterations"), "{:,}".format),
        "initial_loss": (look.say("initial_loss"), _numbers),
        "loss": (look.say("final_loss"), _numbers),
        "accuracy": (look.say("accuracy"), percent),
        "test_loss": (look.say("test_loss"), _numbers),
        "test_accuracy": (look.say("test_accuracy"), percent),
        "W": ("W", _numbers),
        "b": ("b", _numbers),
    }
    table = [[look.say("quantity"), *(name or look.say("value") for name in runs)]] + [
        [label, *(written(run[key]) if key in run else "–" for run in runs.values())]
        for key, (label, written) in rows.items()
        if any(key in run for run in runs.values())
    ]
    return values, ["dataset", "boundary", "decision", "loss", "landscape", "filmstrip"], [table]


def _bias_variance(
    look: Look, settings: dict[str, Any], metrics: dict[str, Any]
) -> tuple[dict[str, Any], list[str], list[Table]]:
    models = [(look.name(name), entry) for name, entry in metrics["models"].items()]
    values = {
        "models": look.say("comma").join(name for name, _ in models),
        "errors": _each(look, {name: number(entry["error"]) for name, entry in models}),
    }
    pictures, tables = (
        ["resampling", "decomposition", "terms"],
        [_terms_table(look, look.say("model"), models)],
    )
    if "sweep" in metrics:
        swept = [(literal(sweep_value(entry["value"])), entry) for entry in metrics["sweep"]]
        param = settings["sweep"]["param"]
        values |= {"param": param, "value": min(swept, key=lambda row: row[1]["error"])[0]}
        pictures.append("sweep")
        tables.append(_terms_table(look, param, swept))
    return values, pictures, tables


def _terms_table(look: Look, heading: str, rows: list[tuple[str, dict[str, Any]]]) -> Table:
    first = rows[0][1]
    terms = ["error", *summed_terms(first)]
    table = [[heading, *(look.say(term_word(term, first["noise"] is None)) for term in terms)]]
    for name, entry in rows:
        decimals = decimals_for(entry["error"], 3)
        table.append(
            [
                name,
                with_error(entry, "error"),
                *(fixed(entry[term], decimals) for term in terms[1:]),
            ]
        )
    return table


def _each(look: Look, values: dict[str, str]) -> str:
    named = (
        look.say("named", value=value, name=name) if name else value
        for name, value in values.items()
    )
    return look.say("comma").join(named)


def _numbers(value: Any) -> str:
    return f"({', '.join(map(_numbers, value))})" if isinstance(value, list) else number(value, 4)
