"""What a run reports: its numbers for metrics.json, and advice if it went badly."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain, cycle
from typing import Any

import numpy as np

from mlfigs.arrays import digits_for, reported
from mlfigs.data.dataset import Dataset
from mlfigs.models.judging import confusion, rankings
from mlfigs.models.scores import Predictions, winners
from mlfigs.models.snapshots import Trajectory
from mlfigs.runs.run import Run
from mlfigs.settings.descent import Training


def metrics_of(run: Run, last_fit: Run) -> dict[str, Any]:
    """The numbers of the last step, and of every step unless they are iterations.

    `last_fit` is the run of a sweep's last value, or else the run itself.
    """
    data, steps, curves = last_fit.dataset, run.steps, last_fit.curves | run.curves
    numbers = {name: reported(curves[name][-1]) for name in curves if name != "penalty"}
    numbers |= _of_descent(data, last_fit.descent) if last_fit.descent else {}
    numbers |= {"iterations": last_fit.steps.last} if last_fit.steps.param == "iteration" else {}
    numbers |= run.log.metrics if run.log else {}
    counted = data if data.classes else run.dataset
    numbers |= {"points": len(counted.targets), "test_points": data.sizes[1]}
    numbers |= {"rows_left_out": data.rows_left_out}
    numbers |= _of_classes(data, last_fit.predictions) if data.classes else _of_numbers(last_fit)
    if steps.param != "iteration":
        numbers |= {"unconverged": 0} if run.subject or not data.classes else {}
        if not data.classes and run.last.coefficients:
            numbers["coefficients"] = {
                key: reported(one) for key, one in run.last.coefficients.items()
            }
    numbers |= Counter(chain(*run.caveats))
    if steps.param not in ("", "iteration"):
        caveats = cycle(run.caveats)  # An ensemble has one fit for all its sizes.
        numbers["param"] = steps.param
        numbers["sweep"] = [
            {"value": value}
            | {name: reported(curve[at]) for name, curve in run.curves.items()}
            | dict.fromkeys(next(caveats), 1)
            for at, value in enumerate(steps.values)
        ]
    return numbers


def _of_descent(data: Dataset, descent: Trajectory) -> dict[str, Any]:
    curves, network = descent.curves, descent.network
    losses = {"loss": descent.penalised_loss} if data.classes else {"mse": curves["mse"]}
    losses |= {"cross_entropy": curves["loss"]} if "penalty" in curves else {}
    numbers = {f"initial_{name}": reported(values[0]) for name, values in losses.items()}
    numbers |= {name: reported(values[-1]) for name, values in losses.items()}
    if network.is_linear:
        units, digits = network.layers(descent.parameters[-1])[0], digits_for(data.points)
        # W multiplies a row of features from the right: (inputs,) or (inputs, classes).
        by_input = units[0] if network.has_one_unit else units.T
        numbers |= {"W": reported(by_input[:-1], digits), "b": reported(by_input[-1], digits)}
        if data.classes and data.input_names != [feature.name for feature in data.features]:
            numbers["inputs"] = data.input_names
    return numbers


def _of_classes(data: Dataset, predictions: Predictions) -> dict[str, Any]:
    ranked = rankings(data, predictions)
    numbers = {
        "classes": data.classes,
        "class_sizes": np.bincount(data.targets, minlength=len(data.classes)).tolist(),
        "confusion": confusion(data, predictions).tolist(),
        "auc": reported(np.mean([one.auc for one in ranked.values()])) if ranked else None,
    }
    if (positive := data.positive) is not None:
        precision = reported(ranked[positive].average_precision) if ranked else None
        numbers |= {"positive": data.classes[positive], "average_precision": precision}
    return numbers


def _of_numbers(run: Run) -> dict[str, Any]:
    data, numbers = run.dataset, dict[str, Any]()
    for prefix, part in {"": ~data.held_out, "test_": data.held_out}.items():
        if part.any():
            targets, error = data.targets[part], run.curves[f"{prefix}mse"][-1]
            is_defined = np.ptp(targets) and "unanswered" not in run.caveats[0]
            numbers[f"{prefix}r2"] = reported(1 - error / targets.var()) if is_defined else None
    return numbers | {"features": [one.name for one in data.features], "target": data.target}


def descent_advice(dataset: Dataset, trajectory: Trajectory, train: Training) -> Iterator[str]:
    curves = trajectory.curves
    if not dataset.classes:
        if reported(curves["mse"][-1]) > reported(curves["mse"][0]):
            yield "the error grew; lower the learning_rate, or leave it out to have one chosen"
        return
    if len(trajectory.parameters) == 1 or curves["accuracy"][-1] == 1:
        return
    points, labels = dataset.part(held_out=False)
    given = winners(trajectory.network.scores(trajectory.parameters[-1], dataset.inputs(points)))
    if (given == given[0]).all():
        yield f"the trained model gives every point the class {dataset.classes[given[0]]}"
    if train.learning_rate == "auto" or trajectory.network.is_perceptron:
        return
    sizes = np.unique(labels, return_counts=True)[1]
    guessing = -(sizes * np.log(sizes / len(labels))).sum()
    if curves["loss"][-1] > 0.98 * guessing:
        yield "this loss is no better than guessing; without a learning_rate, one is chosen"
    sizes = np.sqrt((dataset.inputs(points) ** 2).mean(axis=1))
    least, most = sizes[sizes > 0].min(initial=np.inf), sizes.max()
    if not train.standardize and (most > 30 or most > 10 * least):
        yield (
            f"the features' sizes range from {least:.2g} to {most:.2g}, which hampers descent; "
            "`standardize: true` under `train` puts them on one scale"
        )
