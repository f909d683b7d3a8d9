"""A model at its steps, as plain data, since a pickle of the model would run code."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from mlfigs.arrays import Floats, Ints
from mlfigs.data.dataset import Dataset
from mlfigs.models.network import Network
from mlfigs.models.outlines import Outline


@dataclass(frozen=True)
class Trajectory:
    """Row k is the state after k updates, in the data's units."""

    network: Network
    bias: bool
    l1: Floats  # The penalties' factors on the first layer's weights
    l2: Floats
    parameters: Floats  # (iterations + 1, parameters)
    # Of classes: loss (without the penalty), accuracy and any penalty. Of numbers: mse.
    # With held-out points, also test_loss and so on.
    curves: dict[str, Floats]

    @property
    def penalised_loss(self) -> Floats:
        return self.curves["loss"] + self.curves.get("penalty", 0.0)


@dataclass(frozen=True)
class Weights:
    """One of our own classifiers."""

    network: Network
    parameters: Floats
    bias: bool

    @property
    def has_probabilities(self) -> bool:
        return not self.network.is_perceptron


@dataclass(frozen=True)
class ScoreGrid:
    """A classifier whose scores vary smoothly, evenly over a window from its lower left."""

    scores: NDArray[np.float16]  # (classes, rows, columns)
    has_probabilities: bool = True  # Whether they are log-probabilities, and not margins


@dataclass(frozen=True)
class Area:
    label: int
    band: int  # 0 for all of a class's region; else where it is at least this confident
    outline: Outline


@dataclass(frozen=True)
class Outlines:
    """Any other classifier, by the outlines of its regions."""

    ground: int  # The class wherever no area says otherwise; −1 for no answer
    areas: list[Area]
    has_probabilities: bool = False
    margins: list[Outline] = field(default_factory=list)
    emphasis: Floats | None = None  # For each point: 1 for a support vector, or its weight
    emphasis_is_weight: bool = False
    chances: Floats | None = None  # With one feature: (classes, n), evenly across the window

    def classes_at(self, places: Floats) -> Ints:
        from matplotlib.path import Path

        found = np.full(places.shape[1], self.ground)
        for area in (area for area in self.areas if not area.band):
            rings = np.split(area.outline.vertices, area.outline.offsets[1:-1])
            is_inside = [Path(ring).contains_points(places.T) for ring in rings]
            found[np.logical_xor.reduce(is_inside)] = area.label
        return found


@dataclass(frozen=True)
class Fit:
    """A regressor, with NaN where it has no answer."""

    curve: Floats  # At its run's places
    predicted: Floats  # For the rows that are drawn
    spread: Floats | None = None  # The standard deviation along the curve
    tube: float = 0.0  # An SVR's epsilon
    coefficients: dict[str, float] = field(default_factory=dict)

    @staticmethod
    def questions(data: Dataset, places: Floats) -> Floats:
        """The inputs to ask a regressor about: the curve's places, and then the data's points."""
        along = [data.inputs_at(places[None])] if len(places) else []
        return np.hstack([*along, data.own_inputs])

    @classmethod
    def scored(cls, answers: Floats, data: Dataset) -> tuple["Fit", dict[str, float]]:
        """The fit that the answers to those questions show, and its errors."""
        curve, predicted = np.split(np.asarray(answers, np.float64), [-len(data.targets)])
        return cls(curve.copy(), predicted[data.drawn]), data.scores(predicted)


Snapshot = Weights | ScoreGrid | Outlines | Fit
