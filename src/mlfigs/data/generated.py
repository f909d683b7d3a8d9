"""Points drawn at random: in classes in the plane, or along a known function."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.random import RandomState

from mlfigs.arrays import Floats, digits_for, rounded
from mlfigs.data.copies import hold_out
from mlfigs.data.dataset import Dataset
from mlfigs.inputs.features import Feature
from mlfigs.settings.datasets import (
    Blobs,
    Function,
    Generated,
    Moons,
    NoisyFunction,
    Rings,
    Spirals,
    Xor,
    for_each,
)

_TRUTH_POINTS = 601
TRUTHS: dict[str, Callable[[Floats], Floats]] = {
    "two_bumps": lambda x: np.exp(-(x**2)) + 1.5 * np.exp(-((x - 2) ** 2)),
    "sine": np.sin,
    "step": lambda x: (x >= 0).astype(np.float64),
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
        targets=labels,
        held_out=hold_out(labels, np.arange(len(labels)), data.test_fraction, stream),
        classes=[str(label) for label in range(len(groups))],
        features=[],
    )


def true_values(function: Function, x: Floats, noise: float) -> Floats:
    if function.coefficients:  # Only + and ×, so the same on every CPU, however small
        return np.asarray(np.polyval(function.coefficients[::-1], x), np.float64)
    return on_grid(TRUTHS[function.kind](x), function, noise)


def uniform_x(function: Function, count: int, stream: RandomState) -> Floats:
    low, high = function.x_range
    return np.sort(stream.rand(count) * (high - low) + low)


def on_grid(values: Floats, function: Function, noise: float) -> Floats:
    """Round off the last digits, which differ between CPUs and could tip a tree's split."""
    if function.coefficients:
        return rounded(values, 12)
    return np.round(values, 10 - len(str(int(noise))))


def along_function(data: NoisyFunction) -> Dataset:
    """Training and test points have a stream each, so neither's number moves the other."""
    low, high = data.x_range
    across = np.linspace(low - 0.1 * (high - low), high + 0.1 * (high - low), _TRUTH_POINTS)
    spread = true_values(data, np.linspace(low, high, _TRUTH_POINTS), 0).std()
    noise = float(f"{0.3 * spread or 1:.2g}") if data.noise is None else data.noise
    parts = []
    for part, count in enumerate((data.n_train, data.n_test or 0)):
        stream = RandomState([data.seed or 0, part])
        x = uniform_x(data, count, stream)
        y = true_values(data, x, noise) + stream.normal(0, noise, count)
        parts.append([x, on_grid(y, data, noise)])
    x, y = np.hstack(parts)
    truth = np.array([across, true_values(data, across, noise)])
    held_out = np.arange(len(x)) >= data.n_train
    return Dataset(x[:, None], y, held_out, [], [Feature("x")], target="y", truth=truth)
