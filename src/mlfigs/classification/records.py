"""What the classification steps hand to one another."""

from dataclasses import dataclass

from mlfigs.arrays import Floats, Ints, Mask
from mlfigs.classification.network import Network


@dataclass(frozen=True)
class Dataset:
    points: Floats  # (n, 2)
    labels: Ints  # (n,), indices into `classes`
    held_out: Mask  # (n,)
    classes: list[str]
    features: list[str]  # Column names; empty for generated data, whose axes share a unit.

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
