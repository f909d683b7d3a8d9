"""The text of points.csv and history.csv, and the numbers of metrics.json."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from mlfigs.arrays import DIGITS, digits_for, reported
from mlfigs.classification.records import Dataset, Trajectory
from mlfigs.inputs.numbers import cell_number


def points_csv(dataset: Dataset) -> Iterator[str]:
    cells = [_text_cell(name) for name in dataset.classes]
    splits = [",train", ",test"] if dataset.held_out.any() else [""]
    yield "x1,x2,label" + ",split" * (len(splits) > 1) + "\n"
    columns = (*(dataset.points.T + 0.0), dataset.labels, dataset.held_out)
    for x1, x2, label, held_out in zip(*(column.tolist() for column in columns), strict=True):
        yield f"{_exactly(x1)},{_exactly(x2)},{cells[label]}{splits[held_out]}\n"


def history_csv(dataset: Dataset, trajectory: Trajectory) -> Iterator[str]:
    columns = {"loss": trajectory.loss, "accuracy": trajectory.accuracy}
    digits = {}
    if trajectory.network.is_linear:
        units = [""] if trajectory.network.is_logistic else range(trajectory.sizes[-1])
        names = [f"{name}_{unit}".rstrip("_") for unit in units for name in ("w1", "w2", "b")]
        columns |= dict(zip(names, trajectory.parameters.T, strict=True))
        digits = dict.fromkeys(names, digits_for(dataset.points))
    if len(trajectory.test_loss):
        columns |= {"test_loss": trajectory.test_loss, "test_accuracy": trajectory.test_accuracy}
    if trajectory.l2.any():
        columns["cross_entropy"] = trajectory.cross_entropy
    yield ",".join(["iteration", *columns]) + "\n"
    line = "%d" + "".join(f",%.{digits.get(name, DIGITS)}g" for name in columns) + "\n"
    for iteration, row in enumerate(np.column_stack(list(columns.values())) + 0.0):
        yield line % (iteration, *row.tolist())


def metrics(dataset: Dataset, trajectory: Trajectory) -> dict[str, Any]:
    numbers = {
        "initial_loss": trajectory.loss[0],
        "loss": trajectory.loss[-1],
        "accuracy": trajectory.accuracy[-1],
    }
    if len(trajectory.test_loss):
        numbers["test_loss"] = trajectory.test_loss[-1]
        numbers["test_accuracy"] = trajectory.test_accuracy[-1]
    if trajectory.l2.any():
        numbers["initial_cross_entropy"] = trajectory.cross_entropy[0]
        numbers["cross_entropy"] = trajectory.cross_entropy[-1]
    numbers = {name: reported(value) for name, value in numbers.items()}
    network = trajectory.network
    if network.is_linear:
        units = network.layers(trajectory.parameters[-1])[0]
        # W multiplies a row of features from the right: (2,) or (2, classes).
        by_input = units[0] if network.is_logistic else units.T
        digits = digits_for(dataset.points)
        numbers |= {"W": reported(by_input[:2], digits), "b": reported(by_input[2], digits)}
    return numbers | {
        "iterations": trajectory.iterations,
        "points": len(dataset.labels),
        "test_points": int(dataset.held_out.sum()),
        "classes": dataset.classes,
        "class_sizes": np.bincount(dataset.labels).tolist(),
    }


def _exactly(value: float) -> str:
    return repr(value).removesuffix(".0")


def _text_cell(text: str) -> str:
    """A CSV cell that no spreadsheet runs as a formula."""
    if (
        text.startswith(("=", "+", "-", "@", "＝", "＋", "－", "＠"))
        and cell_number(text, ".") is None
    ):
        text = "'" + text
    # Semicolons separate cells where commas are decimal marks.
    return '"' + text.replace('"', '""') + '"' if set(text) & set('",;') else text
