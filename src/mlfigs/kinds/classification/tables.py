"""The text of points.csv and history.csv, and the numbers of metrics.json."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from mlfigs.arrays import digits_for, reported
from mlfigs.data.dataset import Dataset
from mlfigs.inputs.features import Feature
from mlfigs.kinds.stepwise.tables import cell_writer, history_csv, text_cell
from mlfigs.models.judging import confusion, rankings
from mlfigs.models.progression import Verdict
from mlfigs.models.trajectory import Trajectory


def points_csv(dataset: Dataset) -> Iterator[str]:
    cells = [text_cell(name) for name in dataset.classes]
    splits = [",train", ",test"] if dataset.held_out.any() else [""]
    names = [f"x{at + 1}" for at in range(dataset.points.shape[1])]
    yield ",".join(names) + (",label,split\n" if len(splits) > 1 else ",label\n")
    columns = [
        map(cell_writer(feature), (values + 0.0).tolist())
        for feature, values in zip(
            dataset.features or map(Feature, names), dataset.points.T, strict=True
        )
    ]
    rows = zip(*columns, dataset.labels.tolist(), dataset.held_out.tolist(), strict=True)
    for *values, label, held_out in rows:
        yield f"{','.join(values)},{cells[label]}{splits[held_out]}\n"


def trajectory_csv(dataset: Dataset, trajectory: Trajectory) -> Iterator[str]:
    columns = {"loss": trajectory.loss, "accuracy": trajectory.accuracy}
    digits = {}
    if trajectory.network.is_linear:
        units = [""] if trajectory.network.has_one_unit else range(trajectory.network.sizes[-1])
        own = [*(f"w{at + 1}" for at in range(trajectory.network.sizes[0])), "b"]
        names = [f"{name}_{unit}".rstrip("_") for unit in units for name in own]
        columns |= dict(zip(names, trajectory.parameters.T, strict=True))
        digits = dict.fromkeys(names, digits_for(dataset.points))
    if len(trajectory.test_loss):
        columns |= {"test_loss": trajectory.test_loss, "test_accuracy": trajectory.test_accuracy}
    if trajectory.has_penalty:
        columns["cross_entropy"] = trajectory.cross_entropy
    return history_csv(columns, digits)


def descent_metrics(dataset: Dataset, trajectory: Trajectory) -> dict[str, Any]:
    numbers = {
        "initial_loss": trajectory.loss[0],
        "loss": trajectory.loss[-1],
        "accuracy": trajectory.accuracy[-1],
    }
    if len(trajectory.test_loss):
        numbers["test_loss"] = trajectory.test_loss[-1]
        numbers["test_accuracy"] = trajectory.test_accuracy[-1]
    if trajectory.has_penalty:
        numbers["initial_cross_entropy"] = trajectory.cross_entropy[0]
        numbers["cross_entropy"] = trajectory.cross_entropy[-1]
    numbers = {name: reported(value) for name, value in numbers.items()}
    network = trajectory.network
    if network.is_linear:
        units = network.layers(trajectory.parameters[-1])[0]
        # W multiplies a row of features from the right: (inputs,) or (inputs, classes).
        by_input = units[0] if network.has_one_unit else units.T
        digits = digits_for(dataset.points)
        numbers |= {"W": reported(by_input[:-1], digits), "b": reported(by_input[-1], digits)}
        inputs = [name for feature in dataset.features for name in feature.input_names]
        if inputs != [feature.name for feature in dataset.features]:
            numbers["inputs"] = inputs
    return numbers | {"iterations": trajectory.iterations}


def shared_metrics(dataset: Dataset, verdict: Verdict) -> dict[str, Any]:
    """Those that any model has."""
    ranked = rankings(dataset, verdict)
    areas = [ranking.auc for ranking in ranked.values()]
    numbers = {
        "points": len(dataset.labels),
        "test_points": int(dataset.held_out.sum()),
        "rows_left_out": dataset.rows_left_out,
        "classes": dataset.classes,
        "class_sizes": np.bincount(dataset.labels, minlength=len(dataset.classes)).tolist(),
        "confusion": confusion(dataset, verdict).tolist(),
        "auc": reported(np.mean(areas)) if areas else None,
    }
    if (positive := dataset.positive) is not None:
        numbers["positive"] = dataset.classes[positive]
        numbers["average_precision"] = (
            reported(ranked[positive].average_precision) if ranked else None
        )
    return numbers
