"""The text of points.csv and history.csv."""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import chain

import numpy as np

from mlfigs.arrays import DIGITS, digits_for
from mlfigs.data.dataset import Dataset
from mlfigs.inputs.features import Feature
from mlfigs.inputs.numbers import cell_number
from mlfigs.models.snapshots import Trajectory


def points_csv(data: Dataset) -> Iterator[str]:
    names = [f"x{at + 1}" for at in range(data.points.shape[1])]
    if not data.classes and data.is_line:
        names = ["x"]
    features = [*(data.features or map(Feature, names)), Feature("", data.classes)]
    columns = dict(
        zip([*names, "label" if data.classes else "y"], [*data.points.T, data.targets], strict=True)
    )
    if data.held_out.any() or not data.classes:
        columns["split"] = data.held_out
        features.append(Feature("", ["train", "test"]))
    cells = [
        map(_cell_writer(feature), (values + 0.0).tolist())
        for feature, values in zip(features, columns.values(), strict=True)
    ]
    return (",".join(row) + "\n" for row in chain([columns], zip(*cells, strict=True)))


def history_csv(data: Dataset, descent: Trajectory) -> Iterator[str]:
    network, curves, weights = descent.network, descent.curves, {}
    if network.is_linear:
        units = [""] if network.has_one_unit else range(network.sizes[-1])
        own = [*(f"w{at + 1}" for at in range(network.sizes[0])), "b"]
        names = [f"{name}_{unit}".rstrip("_") for unit in units for name in own]
        weights = dict(zip(names, descent.parameters.T, strict=True))
    columns = curves | weights
    if data.classes:
        columns = {"loss": descent.penalised_loss, "accuracy": curves["accuracy"]} | weights
        columns |= {name: curves[name] for name in curves if name.startswith("test_")}
        columns |= {"cross_entropy": curves["loss"]} if "penalty" in curves else {}
    yield ",".join(["iteration", *columns]) + "\n"
    digits = dict.fromkeys(weights, digits_for(data.points))
    line = "%d" + "".join(f",%.{digits.get(name, DIGITS)}g" for name in columns) + "\n"
    for iteration, row in enumerate(np.column_stack(list(columns.values())) + 0.0):
        yield line % (iteration, *row.tolist())


def _cell_writer(feature: Feature) -> Callable[[float], str]:
    return cache(lambda at: text_cell(feature.text(at))) if feature.categories else feature.text


def text_cell(text: str) -> str:
    """A CSV cell that no spreadsheet runs as a formula."""
    if (
        text.startswith(("=", "+", "-", "@", "＝", "＋", "－", "＠"))
        and cell_number(text, ".") is None
    ):
        text = "'" + text
    # Semicolons separate cells where commas are decimal marks.
    return '"' + text.replace('"', '""') + '"' if set(text) & set('",;') else text
