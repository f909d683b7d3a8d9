"""A linear model's loss over the plane that holds most of its paths."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mlfigs.arrays import Floats, grid_points, rounded
from mlfigs.data.dataset import Dataset
from mlfigs.data.slices import principal_plane
from mlfigs.errors import InputError
from mlfigs.models.conditioning import Units
from mlfigs.models.snapshots import Trajectory

_GRID = 72
# Features whose spreads, or offset and spread, differ by more than this would give only stripes.
_MOST_UNEVEN = 3


@dataclass(frozen=True)
class Landscape:
    x: Floats
    y: Floats
    loss: Floats  # (len(y), len(x))
    paths: list[Floats]  # For each run, (iterations + 1, 2), projected onto the plane
    share: float  # Of the paths' squared distance from their end that lies in the plane
    names: list[str]  # Of the two parameters, where there are only two; else empty
    is_standardised: bool  # Whether the parameters are those of standardised features


def survey(dataset: Dataset, trajectories: Sequence[Trajectory]) -> Landscape:
    first = trajectories[0]
    points, labels = dataset.part(held_out=False)
    inputs = dataset.inputs(points)
    if not dataset.classes:
        paths = [one.parameters for one in trajectories]
        return _survey_line(inputs, labels, paths, first.l1[0], first.l2[0])
    free = len(inputs) + first.bias
    # Only a data file can show these faults so late.
    if not all(one.network.has_one_unit for one in trajectories):
        raise InputError("the landscape is for logistic models, which take two classes")
    if free < 2:
        raise InputError("the landscape needs two parameters, and this model has one")
    uneven = is_uneven(inputs, first.bias)
    units = Units.standard(inputs, first.bias) if uneven else Units.as_given(inputs)
    paths = [units.from_data(trajectory.parameters) for trajectory in trajectories]

    names = []
    if free == 2:
        origin, directions, share = np.zeros(len(inputs) + 1), np.eye(len(inputs) + 1)[:2], 1.0
        names = ["w", "b"] if first.bias else ["w₁", "w₂"]
    else:
        origin = paths[int(np.argmin([one.penalised_loss[-1] for one in trajectories]))][-1]
        directions, share = principal_plane(np.vstack(paths) - origin)
    paths = [rounded((path - origin) @ directions.T) for path in paths]
    x, y = grid_around(np.vstack(paths))

    # Signed so that a point's loss is log(1 + exp(parameters · signed)).
    signed = np.vstack([units.of(inputs), np.ones(len(points))]) * (1 - 2 * labels)
    loss = np.zeros((_GRID, _GRID))
    for row, height in zip(loss, y, strict=True):
        line = origin + np.outer(x, directions[0]) + height * directions[1]
        weights = line[:, :-1] / units.scale
        row += (first.l2 / 2 * weights**2 + first.l1 * np.abs(weights)).sum(axis=1)
        for start in range(0, len(points), 1024):
            margins = line @ signed[:, start : start + 1024]
            row += (np.maximum(margins, 0) + np.log1p(np.exp(-np.abs(margins)))).sum(axis=1)
    return Landscape(x, y, rounded(loss), paths, share, names, uneven)


def is_uneven(inputs: Floats, bias: bool) -> bool:
    standard = Units.standard(inputs, bias)
    reach = np.maximum(standard.scale, np.abs(standard.centre) / _MOST_UNEVEN).max()
    return bool(max(reach / standard.scale.min(), reach / 3, 1 / reach) > _MOST_UNEVEN)


def grid_around(places: Floats) -> Floats:
    """The x and the y of a grid with a margin around (n, 2) places."""
    low, high = places.min(axis=0), places.max(axis=0)
    longest = (high - low).max()
    margin = np.maximum(0.25 * (high - low), 0.06 * longest if longest > 1e-9 else 1.0)
    margin = np.maximum(margin, 1e-6 * np.abs([low, high]).max())
    return np.linspace(low - margin, high + margin, _GRID).T


def _survey_line(x: Floats, y: Floats, paths: Sequence[Floats], l1: float, l2: float) -> Landscape:
    """The mean squared error over a line's slope and intercept, a bowl that can be worked out."""
    if len(x) != 1:
        raise InputError(f"the landscape is for a line, and these features make {len(x)} inputs")
    uneven = is_uneven(x, bias=True)
    units = Units.standard(x, bias=True) if uneven else Units.as_given(x)
    own, paths = units.of(x)[0], [units.from_data(path) for path in paths]
    covariance = np.mean((own - own.mean()) * (y - y.mean()))
    slope = covariance / own.var() if own.var() else 0.0
    across, up = grid_around(np.vstack([*paths, [slope, y.mean() - slope * own.mean()]]))
    w, b = grid_points(across, up)
    loss = own.var() * w**2 - 2 * covariance * w + y.var() + (w * own.mean() + b - y.mean()) ** 2
    in_data_units = w / units.scale
    loss = np.maximum(loss, 0) + l1 * np.abs(in_data_units) + l2 / 2 * in_data_units**2
    return Landscape(across, up, loss.reshape(len(up), -1), paths, 1.0, ["w", "b"], uneven)
