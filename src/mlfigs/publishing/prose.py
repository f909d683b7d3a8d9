"""What there is to say about a figure in one language: caption, alt texts and a table of numbers.

It is drawn from the figure's settings and metrics alone, as the manifest and figures/ hold them.
"""

from dataclasses import dataclass
from typing import Any

from mlfigs.presentation import (
    Look,
    is_loss_per_point,
    summed_terms,
    term_text,
    term_word,
    with_error,
)
from mlfigs.words import literal, number, percent, sweep_value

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
    lead = own["alt"] or look.title or ""
    stop, space = ("。", "") if language == "ja" else (".", " ")
    if lead:
        lead += space if lead[-1] in ".!?。！？" else stop + space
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
    sizes = [(run["points"], run["test_points"]) for run in runs.values()]
    per_point = is_loss_per_point(sizes)
    is_generated = settings.get("data", {}).get("kind") != "csv"
    columns, losses, accuracies = [], {}, {}
    for name, run in runs.items():
        classes = [
            look.class_name(at, label, is_generated) for at, label in enumerate(run["classes"])
        ]
        shown = _losses(run, per_point)
        columns.append(_column(look, run, shown, per_point, classes))
        change = "from_to_per_point" if per_point else "from_to"
        losses[name] = look.say(change, first=shown["initial_loss"], last=shown["final_loss"])
        accuracies[name] = percent(run["accuracy"])
        if run["test_points"]:
            accuracies[name] = look.say(
                "train_and_test", train=accuracies[name], test=percent(run["test_accuracy"])
            )
    values = {
        "points": sizes[-1][0],
        "classes": look.say("comma").join(classes),
        "iterations": max(run["iterations"] for run in runs.values()),
        "accuracy": _each(look, accuracies),
        "losses": _each(look, losses),
    }
    labels = dict.fromkeys(label for column in columns for label in column)
    table = [
        [look.say("quantity"), *(name or look.say("value") for name in runs)],
        *([label, *(column.get(label, "–") for column in columns)] for label in labels),
    ]
    return values, ["dataset", "boundary", "decision", "loss", "landscape", "filmstrip"], [table]


def _losses(run: dict[str, Any], per_point: bool) -> dict[str, str]:
    """In the unit that the pictures use."""
    trained = run["points"] - run["test_points"]
    sums = {"initial_loss": (run["initial_loss"], trained), "final_loss": (run["loss"], trained)}
    if run["test_points"]:
        sums["test_loss"] = run["test_loss"], run["test_points"]
    return {
        word: number(loss / count if per_point else loss, 4) for word, (loss, count) in sums.items()
    }


def _column(
    look: Look, run: dict[str, Any], losses: dict[str, str], per_point: bool, classes: list[str]
) -> dict[str, str]:
    cells = {look.say("iterations"): f"{run['iterations']:,}"}
    for word, text in losses.items():
        cells[look.say("per_point", value=look.say(word)) if per_point else look.say(word)] = text
    cells |= {
        look.say(key): percent(run[key]) for key in ("accuracy", "test_accuracy") if key in run
    }
    if isinstance(run.get("b"), list):
        for name, w1, w2, b in zip(classes, *run["W"], run["b"], strict=True):
            cells |= {f"W ({name})": _pair(w1, w2), f"b ({name})": number(b, 4)}
    elif "b" in run:
        cells |= {"W": _pair(*run["W"]), "b": number(run["b"], 4)}
    return cells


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
        table.append(
            [
                name,
                with_error(entry, "error"),
                *(term_text(entry, entry[term]) for term in terms[1:]),
            ]
        )
    return table


def _each(look: Look, values: dict[str, str]) -> str:
    named = (
        look.say("named", value=value, name=name) if name else value
        for name, value in values.items()
    )
    return look.say("comma").join(named)


def _pair(w1: float, w2: float) -> str:
    return f"({number(w1, 4)}, {number(w2, 4)})"
