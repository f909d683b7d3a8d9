"""What there is to say about classification runs."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from mlfigs.errors import listed
from mlfigs.kinds.narration import Description, Stored, counted, each, shared_iterations
from mlfigs.kinds.stepwise.prose import (
    final_scores,
    is_sheet,
    judged_by,
    logged_alt,
    logged_cells,
    metrics_over_steps,
    run_notes,
    runs_table,
    summary_notes,
    vector,
    with_sweep,
)
from mlfigs.look import Look
from mlfigs.words import fixed, literal, number, percent

# In the order that an article would show them.
PICTURES = (
    *("dataset", "boundary", "decision", "sweep", "loss", "landscape", "hidden", "filmstrip"),
    *("confusion", "roc", "precision_recall"),
)
_SWEPT = {
    "boundary.gif": "alt_swept_boundary",
    "sweep": "alt_swept_sweep",
    "filmstrip": "alt_swept_filmstrip",
}


def metrics(settings: Stored, found: dict[str, Stored]) -> Stored:
    return metrics_over_steps(found)


def describe(look: Look, settings: Stored, metrics: Stored) -> Description:
    is_descent = "loss" in metrics and "sweep" not in metrics
    said = describe_runs(
        look, {"": metrics}, "caption_classification" if is_descent else "caption_fitted"
    )
    method = {
        "shades_note": "boundary" in settings.get("pictures", [])
        and _has_bands_in_frames(settings),
        "hidden_note": "hidden" in settings.get("pictures", [])
        and (settings["model"].get("hidden") or [16])[-1] > 2,
    }
    said = replace(said, method=[*said.method, *look.say_those(method)])
    if "curves" in metrics:
        return replace(said, alts=said.alts | {"loss": logged_alt(look, metrics)})
    if "sweep" in metrics:
        return with_sweep(said, look, settings, metrics["sweep"], "accuracy", percent, _SWEPT)
    return said


def describe_runs(
    look: Look, runs: dict[str, Stored], caption: str = "caption_comparisons"
) -> Description:
    per_point = is_loss_per_point([_sizes(run) for run in runs.values()])
    columns, losses, accuracies = [], {}, {}
    labels = list(dict.fromkeys(label for run in runs.values() for label in run["classes"]))
    names = {label: look.class_name(at, label) for at, label in enumerate(labels)}
    for name, run in runs.items():
        classes = [names[label] for label in run["classes"]]
        shown = _losses(run, per_point) if "loss" in run else {}
        columns.append(_column(look, run, shown, per_point, classes))
        if shown:
            change = "from_to_per_point" if per_point else "from_to"
            losses[name] = look.say(change, first=shown["initial_loss"], last=shown["final_loss"])
        accuracies[name] = final_scores(look, run, "accuracy", percent)
    values = {
        "points": run["points"],
        "classes": look.say("comma").join(classes),
        "iterations": shared_iterations(runs),
        "accuracy": each(look, accuracies),
        "losses": each(look, losses),
        "auc": fixed(run.get("auc") or 0, 3),
    }
    if is_sheet(runs):
        caption, values["accuracy"] = "caption_sheet", look.say("see_table")
    alts = {name: look.say(f"alt_{name}", **values) for name in PICTURES if name != "sweep"}
    if not values["iterations"] and caption != "caption_classification":
        alts["boundary"] = look.say("alt_changing", **values)
    if run.get("average_precision") is not None:
        own = {"name": names[run["positive"]], "precision": fixed(run["average_precision"], 3)}
        for picture in ("roc", "precision_recall"):
            alts[picture] = look.say(f"alt_{picture}_of", **own, **values)
    method = {"penalty_note": any("cross_entropy" in run for run in runs.values())}
    return Description(
        step_text=counted(look, runs),
        method=[*look.say_those(method), *run_notes(look, runs)],
        caption=look.say(caption, count=len(runs), **values),
        alts={
            "boundary.gif" if name == "boundary" else name: alts.get(name, "") for name in PICTURES
        },
        tables=[runs_table(look, dict(zip(runs, columns, strict=True)))],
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
    yield from summary_notes(metrics)


def is_loss_per_point(sizes: Sequence[tuple[int, int]]) -> bool:
    """From each run's training and test points: sums over different numbers do not compare."""
    return len(set(sizes)) > 1 or any(tests for _, tests in sizes)


def _has_bands_in_frames(settings: Stored) -> bool:
    model = settings["model"]
    is_flat = len(settings["data"].get("features") or "xy") > 1
    return is_flat and "class" not in model and model["kind"] not in ("perceptron", "recording")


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
    cells = logged_cells(look, run)
    for word, text in losses.items():
        label = look.say(word, loss=look.say("final_loss"))
        cells[look.say("per_point", value=label) if per_point else label] = text
    cells |= {look.say(key): percent(run[key]) for key in judged_by("accuracy", run)}
    if isinstance(run.get("b"), list):
        names = classes if len(set(classes)) == len(classes) else map(literal, run["classes"])
        for name, *weights, b in zip(names, *run["W"], run["b"], strict=True):
            cells |= {f"W ({name})": vector(weights), f"b ({name})": number(b, 4)}
    elif "b" in run:
        cells |= {"W": vector(run["W"]), "b": number(run["b"], 4)}
    if "inputs" in run:
        cells[look.say("inputs")] = look.say("comma").join(map(literal, run["inputs"]))
    return cells
