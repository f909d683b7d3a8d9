"""A network's parameters at every iteration."""

from dataclasses import dataclass

from mlfigs.arrays import Floats
from mlfigs.data.dataset import Dataset
from mlfigs.models.network import Network
from mlfigs.models.progression import Steps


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


class Descended:
    """A trajectory as a `Progression`."""

    def __init__(self, trajectory: Trajectory, dataset: Dataset) -> None:
        self._trajectory, self._network, self._dataset = trajectory, trajectory.network, dataset
        self.steps = Steps("iteration", range(trajectory.iterations + 1))
        self.is_pinned = not trajectory.bias
        self.curves = {"loss": trajectory.cross_entropy, "accuracy": trajectory.accuracy}
        if len(trajectory.test_loss):
            self.curves["test_loss"] = trajectory.test_loss
            self.curves["test_accuracy"] = trajectory.test_accuracy
        if trajectory.l2.any():
            self.curves["penalty"] = trajectory.penalty
        if trajectory.sizes == [2, 1]:
            self.curves |= dict(zip(["w1", "w2", "b"], trajectory.parameters.T, strict=True))

    def log_probabilities(self, step: int, points: Floats, rough: bool = False) -> Floats:
        inputs = self._dataset.inputs(points.T)
        return self._network.scores(self._trajectory.parameters[step], inputs, rough)
