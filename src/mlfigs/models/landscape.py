"""A logistic model's loss over the plane that holds most of its path."""

from dataclasses import dataclass

import numpy as np

from mlfigs.arrays import Floats, rounded
from mlfigs.data.dataset import Dataset
from mlfigs.errors import InputError
from mlfigs.models.trajectory import Trajectory

_GRID = 72


@dataclass(frozen=True)
class Landscape:
    """A logistic model's loss over a plane through its last parameters."""

    x: Floats
    y: Floats
    loss: Floats  # (len(y), len(x))
    path: Floats  # (iterations + 1, 2), projected onto the plane
    share: float  # Of the path's variance that lies in the plane
    is_weight_plane: bool  # Whether the axes are w1 and w2 themselves


def survey(dataset: Dataset, trajectory: Trajectory) -> Landscape:
    if not trajectory.network.is_logistic:  # Only a data file can show this so late.
        message = "the landscape panel is for logistic models, which take two classes"
        raise InputError(message, "animation", "panels")
    if trajectory.sizes[0] != 2:
        message = "the landscape panel needs two weights, and each category has one of its own"
        raise InputError(message, "animation", "panels")
    parameters = trajectory.parameters
    if trajectory.bias:
        origin = parameters[-1]
        directions, share = _principal_plane(parameters - origin)
    else:
        origin, directions, share = np.zeros(3), np.eye(3)[:2], 1.0
    path = rounded((parameters - origin) @ directions.T)
    low, high = path.min(axis=0), path.max(axis=0)
    longest = (high - low).max()
    margin = np.maximum(0.25 * (high - low), 0.06 * longest if longest > 1e-9 else 1.0)
    margin = np.maximum(margin, 1e-6 * np.abs(path).max())
    x, y = np.linspace(low - margin, high + margin, _GRID).T

    points, labels = dataset.part(held_out=False)
    # Signed so that a point's loss is log(1 + exp(parameters · signed)).
    signed = np.vstack([dataset.inputs(points), np.ones(len(points))]) * (1 - 2 * labels)
    loss = np.zeros((_GRID, _GRID))
    for row, height in zip(loss, y, strict=True):
        line = origin + np.outer(x, directions[0]) + height * directions[1]
        row += (trajectory.l2 / 2 * line[:, :2] ** 2).sum(axis=1)
        for start in range(0, len(points), 1024):
            margins = line @ signed[:, start : start + 1024]
            row += (np.maximum(margins, 0) + np.log1p(np.exp(-np.abs(margins)))).sum(axis=1)
    return Landscape(x, y, rounded(loss), path, share, is_weight_plane=not trajectory.bias)


def _principal_plane(offsets: Floats) -> tuple[Floats, float]:
    """The two directions that hold most of the offsets' squared length, and that share."""
    variances, vectors = np.linalg.eigh(offsets.T @ offsets)
    directions = vectors.T[::-1][:2].copy()
    # An eigenvector's sign is arbitrary; this one puts the start at the upper left.
    directions *= np.where((directions @ offsets[0]) * [-1, 1] < 0, -1, 1)[:, None]
    total = variances.sum()
    return directions, float(variances[1:].sum() / total) if total else 1.0
