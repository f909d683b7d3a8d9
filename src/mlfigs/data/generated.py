"""Labelled points in the plane, drawn at random."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.random import RandomState

from mlfigs.arrays import Floats, digits_for, rounded
from mlfigs.data.copies import hold_out
from mlfigs.data.dataset import Dataset
from mlfigs.settings.datasets import Blobs, Generated, Moons, Rings, Spirals, Xor, for_each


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
