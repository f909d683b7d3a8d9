"""Labelled points in the plane: generated, or read from the user's table."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.random import RandomState

from mlfigs import limits
from mlfigs.arrays import Floats, Ints, Mask, digits_for, rounded
from mlfigs.classification.records import Dataset
from mlfigs.config.classification import (
    Blobs,
    Generated,
    LabelledBundle,
    LabelledCsv,
    Moons,
    Rings,
    Spirals,
    Xor,
    for_each,
)
from mlfigs.inputs import copies
from mlfigs.inputs.bundled import bundled_table
from mlfigs.inputs.observations import observations
from mlfigs.inputs.sources import from_file

_TELLING_PAIRS = {
    "iris": ("petal length", "petal width"),
    "wine": ("alcohol", "flavanoids"),
    "breast_cancer": ("worst radius", "worst texture"),
}


def blobs(data: Blobs, stream: RandomState) -> list[Floats]:
    # The same draws as scikit-learn's make_blobs, without the seconds that importing it takes.
    clouds = zip(data.centers, for_each(data.std, data.class_count), data.class_sizes, strict=True)
    return [np.array(center) + std * stream.randn(count, 2) for center, std, count in clouds]


def rings(data: Rings, stream: RandomState) -> list[Floats]:
    from sklearn.datasets import make_circles

    inner, outer = data.radii
    points, labels = make_circles(
        2 * data.samples_per_class,
        shuffle=False,
        noise=data.std / outer,
        factor=inner / outer,
        random_state=stream,
    )
    return [outer * points[labels == 1], outer * points[labels == 0]]


def moons(data: Moons, stream: RandomState) -> list[Floats]:
    from sklearn.datasets import make_moons

    count = 2 * data.samples_per_class
    points, labels = make_moons(count, shuffle=False, noise=data.std, random_state=stream)
    return [points[labels == 0], points[labels == 1]]


def xor(data: Xor, stream: RandomState) -> list[Floats]:
    count = data.samples_per_class
    sides = np.resize([1.0, -1.0], count)[:, None]
    return [sides * corner + data.std * stream.randn(count, 2) for corner in ([1, 1], [-1, 1])]


def spirals(data: Spirals, stream: RandomState) -> list[Floats]:
    # Square roots space the points evenly along an arm.
    radius = np.sqrt(np.linspace(0.02, 1, data.samples_per_class))
    angles = [2 * np.pi * (data.turns * radius + arm / data.arms) for arm in range(data.arms)]
    arms = [radius[:, None] * np.column_stack([np.cos(at), np.sin(at)]) for at in angles]
    return [arm + data.std * stream.randn(*arm.shape) for arm in arms]


# Each returns the points of class 0, class 1 and so on.
GENERATORS: dict[type[Generated], Callable[[Any, RandomState], list[Floats]]] = {
    Blobs: blobs,
    Rings: rings,
    Moons: moons,
    Xor: xor,
    Spirals: spirals,
}


def generate(data: Generated, seed: int) -> Dataset:
    stream = RandomState(seed)
    groups = GENERATORS[type(data)](data, stream)
    labels = np.repeat(np.arange(len(groups)), data.class_sizes)
    points = np.vstack(groups)
    return Dataset(
        points=rounded(points, digits_for(points)),
        labels=labels,
        held_out=hold_out(labels, np.arange(len(labels)), data.test_fraction, stream),
        classes=[str(label) for label in range(len(groups))],
        features=[],
    )


def load(data: Generated | LabelledCsv | LabelledBundle, content: bytes = b"") -> Dataset:
    """`content` is that of the user's file, if the data has one."""
    seed = data.seed or 0
    if isinstance(data, Generated):
        return generate(data, seed)
    if isinstance(data, LabelledCsv):
        found = from_file(data, content, [*data.features, data.label], has_labels=True)
    else:
        table = bundled_table(data.kind, data.features or _TELLING_PAIRS[data.kind], None)
        found = observations(table, has_labels=True)
    limits.enforce("CLASSES", len(found.classes), "label")
    points, labels = found.values, found.targets.astype(np.intp)
    originals = copies.originals(points, labels) if data.test_fraction else labels
    held_out = hold_out(labels, originals, data.test_fraction, RandomState(seed))
    return Dataset(points, labels, held_out, found.classes, found.features, found.rows_left_out)


def hold_out(labels: Ints, originals: Ints, fraction: float, stream: RandomState) -> Mask:
    """That share of each class, but at least one point, and never all of them."""
    held_out = np.zeros(len(labels), dtype=bool)
    if fraction:
        for label in np.unique(labels):
            rows = np.flatnonzero(labels == label)
            test, _ = copies.split(originals[rows], max(round(fraction * len(rows)), 1), stream)
            held_out[rows[test]] = True
    return held_out
