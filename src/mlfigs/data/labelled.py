"""A dataset from its settings."""

import numpy as np
from numpy.random import RandomState

from mlfigs import limits
from mlfigs.data import copies
from mlfigs.data.copies import hold_out
from mlfigs.data.dataset import Dataset
from mlfigs.data.generated import generate
from mlfigs.data.sources import from_file
from mlfigs.inputs.bundled import bundled_table
from mlfigs.inputs.observations import observations
from mlfigs.settings.datasets import Generated, LabelledCsv, LabelledData

_TELLING_PAIRS = {
    "iris": ("petal length", "petal width"),
    "wine": ("alcohol", "flavanoids"),
    "breast_cancer": ("worst radius", "worst texture"),
}


def load(data: LabelledData, content: bytes = b"") -> Dataset:
    """`content` is that of the user's file, if the data has one."""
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
