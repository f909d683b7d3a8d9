"""What the classification steps hand to one another."""

from dataclasses import dataclass

import numpy as np

from mlfigs.arrays import Floats, Ints, Mask
from mlfigs.classification.network import Network
from mlfigs.inputs.features import Feature, model_inputs


@dataclass(frozen=True)
class Dataset:
    points: Floats  # (n, 2)
    labels: Ints  # (n,), indices into `classes`
    held_out: Mask  # (n,)
    classes: list[str]
    features: list[Feature]  # Empty for generated data, whose axes share a unit.
    rows_left_out: int = 0

    @property
    def places(self) -> Floats:
        """Where the points are drawn."""
        spread = [one.spread(self.points[:, at], at) for at, one in enumerate(self.features)]
        return np.column_stack(spread) if spread else self.points

    def inputs(self, points: Floats) -> Floats:
        """What a model is given for (n, 2) points, as (inputs, n)."""
        return model_inputs(self.features, points.T)

    def part(self, held_out: bool) -> tuple[Floats, Ints]:
        chosen = self.held_out == held_out
        return self.points[chosen], self.labels[chosen]


@dataclass(frozen=True)
class Trajectory:
    """Row k is the state after k updates. The test columns are empty without held-out points."""

    sizes: list[int]
    activation: str
    bias: bool
    l2: Floats  # The penalty's factor on the first layer's weights, by feature, in the data's units
    parameters: Floats  # (iterations + 1, parameters)
    cross_entropy: Floats
    penalty: Floats
    accuracy: Floats
    test_loss: Floats
    test_accuracy: Floats

    @property
    def network(self) -> Network:
        return Network(self.sizes, self.activation)

    @property
    def loss(self) -> Floats:
        return self.cross_entropy + self.penalty

    @property
    def iterations(self) -> int:
        return len(self.accuracy) - 1


@dataclass(frozen=True)
class Landscape:
    """A logistic model's loss over a plane through its last parameters."""

    x: Floats
    y: Floats
    loss: Floats  # (len(y), len(x))
    path: Floats  # (iterations + 1, 2), projected onto the plane
    share: float  # Of the path's variance that lies in the plane
    is_weight_plane: bool  # Whether the axes are w1 and w2 themselves
