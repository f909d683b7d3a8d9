"""What there is to say about classification runs."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from mlfigs.errors import listed
from mlfigs.kinds.narration import Description, Stored, each
from mlfigs.look import Look
from mlfigs.words import fixed, literal, number, percent, sweep_value

# In the order that an article would show them.
PICTURES = (
    *("dataset", "boundary", "decision", "sweep", "loss", "landscape", "hidden", "filmstrip"),
    *("confusion", "roc", "precision_recall"),
)
_ACCURACIES = ("accuracy", "test_accuracy")
_MOST_COLUMNS = 4


def metrics(settings: Stored, found: dict[str, Stored]) -> Stored:
    last = list(found.values())[-1]
    rows = last.get("steps") or [
        {k: one[k] for k in _ACCURACIES if k in one} for one in found.values()
    ]
    values = settings["sweep"]["values"] if settings["sweep"] else last.get("members")
    swept = [{"value": value} | row for value, row in zip(values or [], rows, strict=False)]
    return final_metrics(last) | ({"sweep": swept} if swept else {})


def final_metrics(found: Stored) -> Stored:
    return {key: value for key, value in found.items() if key not in ("steps", "members")}


def describe(look: Look, settings: Stored, metrics: Stored) -> Description:
    is_descent = "loss" in metrics and "sweep" not in metrics
    caption = "caption_classification" if is_descent else "caption_fitted"
    said = describe_runs(look, {"": metrics}, caption)
    if "curves" in metrics:
        return replace(said, alts=said.alts | {"loss": look.say("alt_logged")})
    if "sweep" not in metrics:
        return said
    param, rows = settings["sweep"]["param"] if settings["sweep"] else "members", metrics["sweep"]
    judged = [key for key in _ACCURACIES if key in metrics]
    best = max(rows, key=lambda row: row[judged[-1]])
    values = {
        "param": look.parameter(param),
        "first": literal(sweep_value(rows[0]["value"])),
        "last": literal(sweep_value(rows[-1]["value"])),
        "value": literal(sweep_value(best["value"])),
        "kind": look.say(judged[-1]),
        "best": percent(best[judged[-1]]),
    }
    table = [
        [look.parameter(param, capital=True), *map(look.say, judged)],
        *(
            [literal(sweep_value(row["value"])), *(percent(row[key]) for key in judged)]
            for row in rows
        ),
    ]
    alts = {
        name: look.say(f"alt_swept_{name}", **values) for name in ("boundary", "sweep", "filmstrip")
    }
    return replace(
        said,
        caption=look.say("caption_swept", **values),
        alts=said.alts | alts,
        tables=[table] if settings["sweep"] else said.tables,
    )


def describe_runs(look: Look, runs: dict[str, Stored], caption: str) -> Description:
    per_point = is_loss_per_point([_sizes(run) for run in runs.values()])
    columns, losses, accuracies = [], {}, {}
    for name, run in runs.items():
        classes = [look.class_name(at, label) for at, label in enumerate(run["classes"])]
        shown = _losses(run, per_point) if "loss" in run else {}
        columns.append(_column(look, run, shown, per_point, classes))
        if shown:
            change = "from_to_per_point" if per_point else "from_to"
            losses[name] = look.say(change, first=shown["initial_loss"], last=shown["final_loss"])
        accuracies[name] = percent(run["accuracy"])
        if run["test_points"]:
            test = percent(run["test_accuracy"])
            accuracies[name] = look.say("train_and_test", train=accuracies[name], test=test)
    values = {
        "points": run["points"],
        "classes": look.say("comma").join(classes),
        "iterations": max(run.get("iterations", 0) for run in runs.values()),
        "accuracy": each(look, accuracies),
        "losses": each(look, losses),
        "auc": fixed(run.get("auc") or 0, 3),
    }
    labels = dict.fromkeys(label for column in columns for label in column)
    table = [
        [look.say("quantity"), *(look.name(name) or look.say("value") for name in runs)],
        *([label, *(column.get(label, "–") for column in columns)] for label in labels),
    ]
    if len(runs) > _MOST_COLUMNS:  # A row for each, with what all of them have.
        rows = [[look.say("model"), *table[0][1:]], *(row for row in table[1:] if "–" not in row)]
        table = [list(row) for row in zip(*rows, strict=True)]
        caption, values["accuracy"] = "caption_sheet", look.say("see_table")
    alts = {name: look.say(f"alt_{name}", **values) for name in PICTURES if name != "sweep"}
    if not values["iterations"]:
        alts["boundary"] = look.say("alt_changing", **values)
    return Description(
        caption=look.say(caption, count=len(runs), **values),
        alts={name: alts.get(name, "") for name in PICTURES},
        tables=[table],
        rows_left_out=max(run.get("rows_left_out", 0) for run in runs.values()),
    )


def summary(settings: Stored, metrics: Stored) -> Iterator[str]:
    style = settings["style"]
    if settings["data"]["kind"] == "csv":  # Shows up a mistyped label, or names in the wrong order.
        look = Look.from_style(style, style["languages"][0])
        classes = []
        for at, (label, size) in enumerate(
            zip(metrics["classes"], metrics["class_sizes"], strict=True)
        ):
            name = look.class_name(at, label)
            classes.append(
                f"{label} ({size:,})"
                + ("" if name == Look(look.language).class_name(at, label) else f" as {name}")
            )
        yield f"classes: {listed(classes)}"
    line = f"accuracy {percent(metrics['accuracy'])}"
    if "loss" in metrics:
        name = "penalised loss" if "cross_entropy" in metrics else "loss"
        line = f"{name} {number(metrics['initial_loss'], 4)} → {number(metrics['loss'], 4)}, {line}"
    if metrics["test_points"]:
        line += f", on test points {percent(metrics['test_accuracy'])}"
    yield line
    if count := metrics.get("unconverged"):
        yield f"note: fits that did not converge: {count}; scale the features, or raise max_iter"


def is_loss_per_point(sizes: Sequence[tuple[int, int]]) -> bool:
    """From each run's training and test points: sums over different numbers do not compare."""
    return len(set(sizes)) > 1 or any(tests for _, tests in sizes)


def _sizes(run: Stored) -> tuple[int, int]:
    return run["points"] - run["test_points"], run["test_points"]


def _losses(run: Stored, per_point: bool) -> dict[str, str]:
    """In the unit that the pictures use."""
    trained, tested = _sizes(run) if per_point else (1, 1)
    plain = "cross_entropy" if "cross_entropy" in run else "loss"
    losses = {"initial_loss": run[f"initial_{plain}"] / trained, "final_loss": run[plain] / trained}
    if "cross_entropy" in run:
        losses["penalised"] = run["loss"] / trained
    if run["test_points"]:
        losses["test_loss"] = run["test_loss"] / tested
    return {word: number(loss, 4) for word, loss in losses.items()}


def _column(
    look: Look, run: Stored, losses: dict[str, str], per_point: bool, classes: list[str]
) -> dict[str, str]:
    cells = {look.say("iterations"): f"{run['iterations']:,}"} if "iterations" in run else {}
    for word, text in losses.items():
        label = look.say(word, loss=look.say("final_loss"))
        cells[look.say("per_point", value=label) if per_point else label] = text
    for name, value in run.get("curves", {}).items():
        cells[look.curve(name)] = "–" if value is None else number(value, 4)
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


def _vector(weights: list[float]) -> str:
    return f"({', '.join(number(weight, 4) for weight in weights)})"
