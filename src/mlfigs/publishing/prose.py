"""What there is to say about a figure in one language: caption, alt texts and a table of numbers.

It is drawn from the figure's settings and metrics alone, as the manifest and figures/ hold them.
"""

from dataclasses import dataclass
from typing import Any

from mlfigs.inputs import bundled
from mlfigs.presentation import (
    Look,
    TermFormat,
    is_loss_per_point,
    shown_terms,
    term_word,
)
from mlfigs.words import literal, number, percent, sweep_value

Table = list[list[str]]  # The first row is the header.


@dataclass(frozen=True)
class Prose:
    title: str
    caption: str
    alts: dict[str, str]  # By picture, in the order that an article would show them
    tables: list[Table]
    notes: list[str]  # Under the tables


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
    caption = own["caption"] or look.say(f"caption_{kind}", **values)
    runs = metrics.get("runs", {"": metrics}).values()
    if left_out := max(run.get("rows_left_out", 0) for run in runs):
        caption += space + look.say("left_out" if left_out > 1 else "left_out_one", count=left_out)
    return Prose(
        title=look.title or literal(name),
        caption=caption,
        alts={picture: lead + look.say(f"alt_{picture}", **values) for picture in pictures},
        tables=tables,
        notes=look.say_those(
            {
                "residual_note": "models" in metrics
                and any(look.say("residual") in table[0] for table in tables)
            },
            repeats=settings.get("data", {}).get("n_repeat"),
        ),
    )


def _training(
    look: Look, settings: dict[str, Any], metrics: dict[str, Any]
) -> tuple[dict[str, Any], list[str], list[Table]]:
    runs = metrics.get("runs", {"": metrics})
    sizes = [(run["points"], run["test_points"]) for run in runs.values()]
    per_point = is_loss_per_point(sizes)
    is_generated = settings.get("data", {}).get("kind") not in ("csv", *bundled.TARGETS)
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
        [look.say("quantity"), *(look.name(name) or look.say("value") for name in runs)],
        *([label, *(column.get(label, "–") for column in columns)] for label in labels),
    ]
    return values, ["dataset", "boundary", "decision", "loss", "landscape", "filmstrip"], [table]


def _losses(run: dict[str, Any], per_point: bool) -> dict[str, str]:
    """In the unit that the pictures use."""
    trained = run["points"] - run["test_points"]
    sums = {
        "initial_loss": (run.get("initial_cross_entropy", run["initial_loss"]), trained),
        "final_loss": (run.get("cross_entropy", run["loss"]), trained),
    }
    if "cross_entropy" in run:
        sums["penalised"] = run["loss"], trained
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
        label = look.say(word, loss=look.say("final_loss"))
        cells[look.say("per_point", value=label) if per_point else label] = text
    cells |= {
        look.say(key): percent(run[key]) for key in ("accuracy", "test_accuracy") if key in run
    }
    if isinstance(run.get("b"), list):
        names = classes if len(set(classes)) == len(classes) else map(literal, run["classes"])
        for name, *weights, b in zip(names, *run["W"], run["b"], strict=True):
            cells |= {f"W ({name})": _vector(weights), f"b ({name})": number(b, 4)}
    elif "b" in run:
        cells |= {"W": _vector(run["W"]), "b": number(run["b"], 4)}
    if "inputs" in run:
        cells[look.say("inputs")] = look.say("comma").join(map(literal, run["inputs"]))
    return cells


def _bias_variance(
    look: Look, settings: dict[str, Any], metrics: dict[str, Any]
) -> tuple[dict[str, Any], list[str], list[Table]]:
    models = [(look.name(name), entry) for name, entry in metrics["models"].items()]
    values = {
        "models": look.say("comma").join(name for name, _ in models),
        "errors": _each(
            look, {name: number(entry["error"]) for name, entry in metrics["models"].items()}
        ),
    }
    pictures, tables = (
        ["resampling", "decomposition", "terms"],
        [_terms_table(look, look.say("model"), models)],
    )
    if "sweep" in metrics:
        swept = [(literal(sweep_value(entry["value"])), entry) for entry in metrics["sweep"]]
        param = settings["sweep"]["param"]
        values |= {
            "param": look.parameter(param),
            "value": min(swept, key=lambda row: row[1]["error"])[0],
        }
        pictures.append("sweep")
        tables.append(_terms_table(look, look.parameter(param, capital=True), swept))
    return values, pictures, tables


def _terms_table(look: Look, heading: str, rows: list[tuple[str, dict[str, Any]]]) -> Table:
    entries = [entry for _, entry in rows]
    numbers, terms = TermFormat(entries), shown_terms(entries[0])
    if any(abs(entry["residual"]) > 0.02 * entry["error"] for entry in entries):
        terms.append("residual")  # Or a row would visibly fail to add up.
    is_real = entries[0]["noise"] is None
    return [
        [heading, *(look.say(term_word(term, is_real)) for term in ["error", *terms])],
        *(
            [name, numbers.with_error(entry, "error"), *(numbers.text(entry[one]) for one in terms)]
            for name, entry in rows
        ),
    ]


def _each(look: Look, values: dict[str, str]) -> str:
    named = (
        look.say("named", value=value, name=look.name(name)) if name else value
        for name, value in values.items()
    )
    return look.say("comma").join(named)


def _vector(weights: list[float]) -> str:
    return f"({', '.join(number(weight, 4) for weight in weights)})"
