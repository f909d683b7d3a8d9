"""The tables of a snippet: of one run or several, or of a sweep."""

from mlfigs.look import Look
from mlfigs.narration import (
    Grid,
    Stored,
    curve_name,
    is_loss_per_point,
    is_quoted,
    is_sheet,
    judged_by,
)
from mlfigs.settings.sweep import swept_heading
from mlfigs.words import count_text, literal, number, score_text, sweep_value


def runs_table(look: Look, runs: dict[str, Stored], score: str) -> Grid:
    """A column for each run; with many runs, a row for each, of what all of them have."""
    names, per_point = class_names(look, runs), has_losses_per_point(runs)
    columns = [_column(look, run, score, names, per_point) for run in runs.values()]
    labels = dict.fromkeys(label for column in columns for label in column)
    header = [look.name(name) or look.say("value") for name in runs]
    rows = [[label, *(column.get(label, "–") for column in columns)] for label in labels]
    if not is_sheet(runs):
        return [[look.say("quantity"), *header], *rows]
    rows = [[look.say("model"), *header], *(row for row in rows if "–" not in row)]
    return [list(row) for row in zip(*rows, strict=True)]


def sweep_table(look: Look, settings: Stored, rows: list[Stored], score: str) -> Grid:
    judged = judged_by(score, rows[0])
    return [
        [swept_heading(look, settings["sweep"], settings.get("model", {})), *map(look.say, judged)],
        *(
            [literal(sweep_value(row["value"])), *(with_spread(row, key) for key in judged)]
            for row in rows
        ),
    ]


def with_spread(row: Stored, key: str) -> str:
    """A score, ± its standard deviation over any folds."""
    return " ± ".join(score_text(key, row[one]) for one in (key, f"{key}_std") if one in row)


def class_names(look: Look, runs: dict[str, Stored]) -> dict[str, str]:
    labels = dict.fromkeys(label for run in runs.values() for label in run.get("classes", []))
    return {label: look.class_name(at, label) for at, label in enumerate(labels)}


def has_losses_per_point(runs: dict[str, Stored]) -> bool:
    return is_loss_per_point(list(map(_sizes, runs.values())))


def quoted_losses(run: Stored, per_point: bool) -> dict[str, str]:
    """A descent's losses by their phrases, in the unit that the pictures use."""
    if "loss" not in run:
        return {}
    trained, tested = _sizes(run) if per_point else (1, 1)
    plain = "cross_entropy" if "cross_entropy" in run else "loss"
    losses = {"initial_loss": run[f"initial_{plain}"] / trained, "final_loss": run[plain] / trained}
    if "cross_entropy" in run:
        losses["penalised"] = run["loss"] / trained
    if run["test_points"]:
        losses["test_loss"] = run["test_loss"] / tested
    return {word: number(loss, 4) for word, loss in losses.items()}


def _sizes(run: Stored) -> tuple[int, int]:
    return run["points"] - run["test_points"], run["test_points"]


def _column(
    look: Look, run: Stored, score: str, names: dict[str, str], per_point: bool
) -> dict[str, str]:
    unit, cells = run.get("unit", "iteration"), {}
    if "iterations" in run:
        name = look.say("iterations") if unit == "iteration" else look.parameter(unit, capital=True)
        cells[name] = count_text(run["iterations"])
    for key in filter(is_quoted, run.get("curves", {})):
        value, basis = run["curves"][key], run.get("curve_basis", {}).get(key, {})
        text = "–" if value is None else number(value, 4)
        if "at" in basis:
            when = look.say("step_of", unit=look.parameter(unit), count=count_text(basis["at"]))
            text = look.say("named", value=text, name=when)
        cells[curve_name(look, key, basis.get("mean_of", 1))] = text
    for word, text in quoted_losses(run, per_point).items():
        label = look.say(word, loss=look.say("final_loss"))
        cells[look.say("per_point", value=label) if per_point else label] = text
    cells |= {look.say(key): score_text(key, run[key], 4) for key in judged_by(score, run)}
    if isinstance(run.get("b"), list):
        own = [names[label] for label in run["classes"]]
        own = own if len(set(own)) == len(own) else list(map(literal, run["classes"]))
        for name, *weights, b in zip(own, *run["W"], run["b"], strict=True):
            cells |= {f"W ({name})": _vector(weights), f"b ({name})": number(b, 4)}
    elif "b" in run:
        is_slope = score == "mse" and len(run["W"]) == 1
        cells |= {"w": number(run["W"][0], 4)} if is_slope else {"W": _vector(run["W"])}
        cells["b"] = number(run["b"], 4)
    if "inputs" in run:
        cells[look.say("inputs")] = look.say("comma").join(map(literal, run["inputs"]))
    return cells


def _vector(weights: list[float]) -> str:
    return f"({', '.join(number(weight, 4) for weight in weights)})"
