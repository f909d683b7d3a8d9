"""What a regressor predicts at each step, kept in place of the regressor."""

from dataclasses import dataclass, field

import numpy as np

from mlfigs.arrays import Floats, Mask
from mlfigs.kinds.regression.descent import Descent
from mlfigs.kinds.regression.measurements import Measurements
from mlfigs.scene.axis import Axis, feature_axis, limited

_CURVE_POINTS = 1001  # Finer than pixels, so that a tree's steps stand upright
_MOST_OWN_POINTS = 300


@dataclass(frozen=True)
class Fit:
    curve: Floats  # At the places of its `Fits`
    predicted: Floats  # For the rows that are drawn
    errors: dict[str, float]
    spread: Floats | None = None  # The standard deviation along the curve
    tube: float = 0.0  # An SVR's epsilon
    coefficients: dict[str, float] = field(default_factory=dict)


@dataclass(frozen=True)
class Fits:
    """Of one attempt: a fit, one for each size of an ensemble, or a whole descent."""

    places: Floats  # Along the one feature; empty with more
    fits: list[Fit]
    scores: list[dict[str, float]]  # The errors of each fit, or at every size of the ensemble
    members: list[int] = field(default_factory=list)  # The ensemble's size in each fit
    descent: Descent | None = None
    caveats: list[str] = field(default_factory=list)


def x_axis(data: Measurements, label: str | None, xlim: list[float] | None) -> Axis:
    return limited(feature_axis(data.features[0], data.points[:, 0], label, 0.04), xlim)


def curve_places(data: Measurements, xlim: list[float] | None) -> Floats:
    """Evenly across the axis, and at the training points, where a fit may have a spike."""
    if not data.is_line:
        return np.empty(0)
    axis, own = x_axis(data, None, xlim), np.unique(data.points[~data.held_out])
    own = own[(own > axis.low) & (own < axis.high)] if len(own) <= _MOST_OWN_POINTS else own[:0]
    return np.union1d(np.linspace(axis.low, axis.high, _CURVE_POINTS), own)


def questions(data: Measurements, places: Floats) -> Floats:
    """The inputs to ask a regressor about: the curve's places, and then the data's points."""
    return np.hstack([data.inputs_at(places[None]), data.inputs]) if len(places) else data.inputs


def observed(answers: Floats, data: Measurements, trained: Mask) -> Fit:
    """The fit that a regressor's answers to those `questions` show."""
    curve, predicted = np.split(np.asarray(answers, np.float64), [len(answers) - len(trained)])
    return Fit(curve.copy(), predicted[data.drawn], data.errors(predicted, trained))
