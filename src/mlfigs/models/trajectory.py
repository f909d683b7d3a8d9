"""A network's parameters at every iteration."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from mlfigs.arrays import Floats
from mlfigs.data.dataset import Dataset
from mlfigs.models.network import Network
from mlfigs.models.progression import Steps, Verdict


@dataclass(frozen=True)
class Trajectory:
    """Row k is the state after k updates. The test columns are empty without held-out points."""

    network: Network
    bias: bool
    l1: Floats  # The penalties' factors on the first layer's weights, in the data's units
    l2: Floats
    parameters: Floats  # (iterations + 1, parameters)
    cross_entropy: Floats
    penalty: Floats
    accuracy: Floats
    test_loss: Floats
    test_accuracy: Floats

    @property
    def has_penalty(self) -> bool:
        return bool(self.l1.any() or self.l2.any())

    @property
    def loss(self) -> Floats:
        return self.cross_entropy + self.penalty

    @property
    def iterations(self) -> int:
        return len(self.accuracy) - 1


class Descended:
    """Some states of networks, as a `Smooth` progression."""

    window = None

    def __init__(
        self, states: Sequence[tuple[Trajectory, int]], steps: Steps, dataset: Dataset
    ) -> None:
        self._states, self._dataset, self.steps = states, dataset, steps
        self.is_pinned = not any(trajectory.bias for trajectory, _ in (states[0], states[-1]))
        self.has_probabilities = not states[-1][0].network.is_perceptron
        self.curves: dict[str, Floats] = {}

    @classmethod
    def by_iteration(cls, trajectory: Trajectory, dataset: Dataset) -> Self:
        iterations = range(trajectory.iterations + 1)
        model = cls(
            [(trajectory, at) for at in iterations], Steps("iteration", iterations), dataset
        )
        model.curves = {"loss": trajectory.cross_entropy, "accuracy": trajectory.accuracy}
        if len(trajectory.test_loss):
            model.curves["test_loss"] = trajectory.test_loss
            model.curves["test_accuracy"] = trajectory.test_accuracy
        if trajectory.has_penalty:
            model.curves["penalty"] = trajectory.penalty
        if trajectory.network.sizes == [2, 1]:
            model.curves |= dict(zip(["w1", "w2", "b"], trajectory.parameters.T, strict=True))
        return model

    @classmethod
    def by_value(cls, trajectories: Sequence[Trajectory], steps: Steps, dataset: Dataset) -> Self:
        """The end of each run of a sweep."""
        model = cls([(trajectory, -1) for trajectory in trajectories], steps, dataset)
        for name in ("accuracy", "test_accuracy") if dataset.sizes[1] else ("accuracy",):
            model.curves[name] = np.array([getattr(one, name)[-1] for one in trajectories])
        return model

    def log_probabilities(self, step: int, places: Floats, rough: bool = False) -> Floats:
        return self._scores(step, self._dataset.inputs_at(places), rough)

    def verdict(self) -> Verdict:
        return Verdict.from_logits(self._scores(-1, self._dataset.inputs(self._dataset.points)))

    def _scores(self, step: int, inputs: Floats, rough: bool = False) -> Floats:
        trajectory, row = self._states[step]
        return trajectory.network.scores(trajectory.parameters[row], inputs, rough)
