"""The plane in which a network's output layer draws straight lines."""

import numpy as np

from mlfigs.arrays import Floats
from mlfigs.data.dataset import Dataset
from mlfigs.data.slices import principal_plane
from mlfigs.errors import InputError
from mlfigs.models.snapshots import Trajectory


class HiddenSpace:
    """The last hidden layer, seen along two directions.

    A wider layer is seen along the directions that the outputs depend on, so the regions are exact.
    """

    def __init__(self, trajectory: Trajectory, dataset: Dataset) -> None:
        *_, units, classes = trajectory.network.sizes
        if units < 2 or (units > 2 and classes > 3):
            raise InputError(
                "the hidden space is a plane only for a last layer of two units, "
                "or of more with at most three classes",
                "model",
                "hidden",
            )
        self._trajectory, self.is_whole = trajectory, units == 2
        # With two classes, the second direction is the one in which the points spread most.
        ends = trajectory.network.last_hidden(
            trajectory.parameters[-1], dataset.inputs(dataset.points)
        )
        normal = _unit(self._gaps(-1)[0])
        offsets = ends.T - ends.mean(axis=1)
        self._spread = principal_plane(offsets - np.outer(offsets @ normal, normal))[0][0]

    def image(self, step: int, inputs: Floats) -> Floats:
        """Where the network puts these inputs, as (2, n)."""
        path = self._trajectory
        return self._directions(step) @ path.network.last_hidden(path.parameters[step], inputs)

    def scores(self, step: int, places: Floats, rough: bool = False) -> Floats:
        layer = self._output_layer(step)
        return layer[:, :-1] @ self._directions(step).T @ places + layer[:, -1:]

    def _output_layer(self, step: int) -> Floats:
        return self._trajectory.network.layers(self._trajectory.parameters[step])[-1]

    def _gaps(self, step: int) -> Floats:
        weights = self._output_layer(step)[:, :-1]
        return weights[1:] - weights[0]

    def _directions(self, step: int) -> Floats:
        if self.is_whole:
            return np.eye(2)
        first, second, *_ = [*self._gaps(step), self._spread]
        first = _unit(first)
        return np.array([first, _unit(second - (second @ first) * first)])


def _unit(vector: Floats) -> Floats:
    return vector / (np.linalg.norm(vector) or 1.0)
