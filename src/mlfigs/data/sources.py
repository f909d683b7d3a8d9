"""Datasets from a config's `data` section."""

from collections.abc import Sequence

import numpy as np
from numpy.random import RandomState

from mlfigs import limits
from mlfigs.data import copies
from mlfigs.data.copies import hold_out
from mlfigs.data.dataset import Dataset
from mlfigs.data.generated import along_function, generate
from mlfigs.errors import InputError
from mlfigs.inputs.bundled import bundled_table
from mlfigs.inputs.observations import Observations, observations
from mlfigs.inputs.table import read_table
from mlfigs.settings.datasets import (
    Generated,
    LabelledCsv,
    LabelledData,
    MeasuredData,
    NoisyFunction,
)
from mlfigs.settings.tables import CsvFile, TargetBundle, TargetCsv

_TELLING_PAIRS = {
    "iris": ("petal length", "petal width"),
    "wine": ("alcohol", "flavanoids"),
    "breast_cancer": ("worst radius", "worst texture"),
}


def measured(data: MeasuredData, content: bytes = b"") -> Dataset:
    """A regression's dataset. `content` is that of the user's file, if the data has one."""
    if isinstance(data, NoisyFunction):
        return along_function(data)
    found = with_target(data, content, has_labels=False)
    count, held_out = len(found.targets), np.zeros(len(found.targets), dtype=bool)
    if data.test_fraction and count > 2:
        wanted = max(round(data.test_fraction * count), 1)
        originals = copies.originals(found.values, found.targets)
        held_out[copies.split(originals, wanted, RandomState(data.seed))[0]] = True
    if (~held_out).sum() < 2:
        raise InputError(f"a fit needs two rows to train on, and there are {count} in all", "path")
    left_out, name = found.rows_left_out, found.target
    return Dataset(found.values, found.targets, held_out, [], found.features, left_out, target=name)


def labelled(data: LabelledData, content: bytes = b"") -> Dataset:
    """A dataset of classes. `content` is that of the user's file, if the data has one."""
    seed = data.seed or 0
    if isinstance(data, Generated):
        return generate(data, seed)
    if isinstance(data, LabelledCsv):
        found = from_file(data, content, [*data.features, data.label], has_labels=True)
    else:
        names = None if data.features == ["all"] else data.features or _TELLING_PAIRS[data.kind]
        table = bundled_table(data.kind, names, None)
        found = observations(table, has_labels=True)
    limits.enforce("CLASSES", len(found.classes), "label")
    points, labels = found.values, found.targets.astype(np.intp)
    originals = copies.originals(points, labels) if data.test_fraction else labels
    held_out = hold_out(labels, originals, data.test_fraction, RandomState(seed))
    return Dataset(points, labels, held_out, found.classes, found.features, found.rows_left_out)


def from_file(
    data: CsvFile,
    content: bytes,
    wanted: Sequence[str],
    has_labels: bool,
    keeps_missing: bool = False,
) -> Observations:
    table = read_table(
        data.path,
        content,
        wanted,
        data.encoding,
        data.columns,
        data.header,
        data.sheet,
        data.decimal,
    )
    return observations(table, has_labels, keeps_missing, data.decimal, data.dates, data.classes)


def with_target(
    data: TargetCsv | TargetBundle, content: bytes, has_labels: bool, keeps_missing: bool = False
) -> Observations:
    if isinstance(data, TargetCsv):
        return from_file(data, content, [*data.features, data.target], has_labels, keeps_missing)
    return observations(bundled_table(data.kind, data.features, data.target), has_labels)
