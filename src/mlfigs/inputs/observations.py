"""A table as features and a target, without the rows that cannot be used."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from mlfigs import limits
from mlfigs.arrays import Floats, Ints
from mlfigs.errors import InputError, listed
from mlfigs.inputs import columns, labels, totals
from mlfigs.inputs.cells import is_missing
from mlfigs.inputs.features import Feature
from mlfigs.inputs.table import Table


@dataclass(frozen=True)
class Observations:
    features: list[Feature]
    values: Floats  # (rows, features)
    target: str
    targets: Floats  # Numbers, or indices into `classes`
    classes: list[str]
    rows: Ints  # Each one's index among the table's rows
    rows_left_out: int


def observations(
    table: Table,
    has_labels: bool,
    keeps_missing: bool = False,
    decimal: str | None = None,
    dates: str | None = None,
    classes: Sequence[str] | None = None,
) -> Observations:
    """Read a table whose last column is the target, leaving out rows that have none."""
    *names, target = table.cells
    kinds = {name: columns.kind_of(cells) for name, cells in table.cells.items()}
    if has_labels:
        kinds[target] = "label"
    elif kinds[target] != "number":
        message = f"{target} holds no numbers; labels are for classification, or `loss: zero_one`"
        raise InputError(message, "target")
    numeric = [name for name in kinds if kinds[name] == "number"]
    found = columns.numbers(table, numeric, decimal)
    _refuse_totals(table, found)

    features = []
    for name in names:
        feature = Feature(name)
        if kinds[name] != "number":
            feature, found[name] = read_feature(table, name, kinds[name], dates)
        features.append(feature)
    class_names: list[str] = []
    if has_labels:
        # NA can be a class, but not in a file that writes it for a missing number.
        gaps = {
            table.cells[name][row].strip() for name in numeric for row in _missing_rows(found[name])
        }
        class_names, found[target] = labels.indexed(
            table, target, {"", *gaps}.__contains__, classes
        )

    values = np.column_stack([found[name] for name in names])
    rows = usable_rows(table.name, features, values, target, found[target], keeps_missing)
    left_out, targets = len(values) - len(rows), found[target][rows]
    whole = Observations(features, values[rows], target, targets, class_names, rows, left_out)
    return _with_classes_that_remain(whole, table, keeps_all=bool(classes)) if has_labels else whole


def read_feature(
    table: Table, name: str, kind: str, dates: str | None = None, order: Sequence[str] | None = None
) -> tuple[Feature, Floats]:
    """A column of "date" or "text" cells as a feature and its values. Categories are in `order`."""
    if kind == "date":
        days = columns.days(table, name, dates)
        return Feature(name, first_day=float(np.floor(np.nanmin(days)))), days
    _refuse_identifiers(table, name)
    categories, indices = labels.indexed(table, name, is_missing, order)
    return Feature(name, categories), indices


def usable_rows(
    source: str,
    features: Sequence[Feature],
    values: Floats,
    target: str,
    targets: Floats,
    keeps_missing: bool = False,
) -> Ints:
    """The rows that have a target and, unless `keeps_missing`, every feature."""
    limits.enforce("INPUT_VALUES", len(values) * sum(len(one.input_names) for one in features))
    is_missing = np.isnan(np.column_stack([values, targets]))
    is_usable = ~is_missing[:, -1] & (keeps_missing | ~is_missing.any(axis=1))
    if not is_usable.any():
        emptiest = [*(one.name for one in features), target][is_missing.sum(axis=0).argmax()]
        raise InputError(f"{source}: every row lacks a value, most of all {emptiest}", "path")
    return np.flatnonzero(is_usable)


def _missing_rows(values: Floats) -> Ints:
    return np.flatnonzero(np.isnan(values))


def _refuse_totals(table: Table, numbers: dict[str, Floats]) -> None:
    row = totals.total_row(np.array(list(numbers.values())), table.said_total.values())
    if row is not None:
        raise InputError(
            f"{table.name}, row {table.lines[row]}: this row is the total of other rows, "
            "not a data point; delete it, and any like it",
            "path",
        )


def _refuse_identifiers(table: Table, name: str) -> None:
    distinct = len(set(table.cells[name]))
    if distinct > max(len(table.lines) / 2, limits.CLASSES):
        raise InputError(
            f"{name} is text with {distinct:,} different values in {len(table.lines):,} rows, "
            f"such as {listed(table.cells[name], most=2)}, so neither numbers nor categories",
            "features",
        )
    limits.enforce("CATEGORIES", distinct, "features")


def _with_classes_that_remain(found: Observations, table: Table, keeps_all: bool) -> Observations:
    present, indices = np.unique(found.targets.astype(np.intp), return_inverse=True)
    names = [found.classes[at] for at in present]
    if len(names) < 2:
        raise InputError(
            f"{table.name}, column {found.target}: there is only one class, {listed(names)}; "
            "classification needs two or more",
            "path",
        )
    return found if keeps_all else replace(found, classes=names, targets=indices.astype(np.float64))
