"""What there is to say about classification runs."""

from collections.abc import Iterator, Sequence

from mlfigs.errors import listed
from mlfigs.inputs import bundled
from mlfigs.kinds.narration import Description, Stored, each
from mlfigs.look import Look
from mlfigs.words import literal, number, percent

PICTURES = ("dataset", "boundary", "decision", "loss", "landscape", "filmstrip")


def metrics(settings: Stored, found: dict[str, Stored]) -> Stored:
    return found[""]


def describe(look: Look, settings: Stored, metrics: Stored) -> Description:
    is_generated = settings["data"]["kind"] not in ("csv", *bundled.TARGETS)
    return describe_runs(look, {"": metrics}, "caption_classification", is_generated)


def describe_runs(
    look: Look, runs: dict[str, Stored], caption: str, is_generated: bool
) -> Description:
    per_point = is_loss_per_point([_sizes(run) for run in runs.values()])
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
            test = percent(run["test_accuracy"])
            accuracies[name] = look.say("train_and_test", train=accuracies[name], test=test)
    values = {
        "points": run["points"],
        "classes": look.say("comma").join(classes),
        "iterations": max(run["iterations"] for run in runs.values()),
        "accuracy": each(look, accuracies),
        "losses": each(look, losses),
    }
    labels = dict.fromkeys(label for column in columns for label in column)
    table = [
        [look.say("quantity"), *(look.name(name) or look.say("value") for name in runs)],
        *([label, *(column.get(label, "–") for column in columns)] for label in labels),
    ]
    return Description(
        caption=look.say(caption, **values),
        alts={picture: look.say(f"alt_{picture}", **values) for picture in PICTURES},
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
            name = look.class_name(at, label, is_generated=False)
            classes.append(
                f"{label} ({size:,})" + ("" if name == literal(label) else f" as {name}")
            )
        yield f"classes: {listed(classes)}"
    name = "penalised loss" if "cross_entropy" in metrics else "loss"
    line = f"{name} {number(metrics['initial_loss'], 4)} → {number(metrics['loss'], 4)}"
    line += f", accuracy {percent(metrics['accuracy'])}"
    yield line + (
        f", on test points {percent(metrics['test_accuracy'])}" if metrics["test_points"] else ""
    )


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


def _vector(weights: list[float]) -> str:
    return f"({', '.join(number(weight, 4) for weight in weights)})"
