"""The part of the plane that pictures show, which is known before any layout."""

from collections.abc import Sequence

import numpy as np

from mlfigs.arrays import Floats
from mlfigs.data.dataset import Dataset
from mlfigs.figure.axis import Axis, feature_axis, limited
from mlfigs.inputs.features import Feature
from mlfigs.look import Look

_FLATTEST, _TALLEST = 0.55, 1.1  # Of a panel's height over its width
_CURVE_POINTS = 1001  # Finer than pixels, so that a tree's steps stand upright
_MOST_OWN_POINTS = 300


def plane_axes(datasets: Sequence[Dataset], look: Look) -> tuple[Axis, Axis]:
    first, places = datasets[0], np.vstack([data.places for data in datasets])
    if first.slice and not first.slice.chosen:
        features = [Feature(look.say("component", number=number)) for number in (1, 2)]
    else:
        features = first.on_axes or [Feature("x₁"), Feature("x₂")]
    x = limited(feature_axis(features[0], places[:, 0], look.xlabel), look.xlim)
    if first.is_line:
        marks = {0.0: "0", 0.5: "0.5", 1.0: "1"}
        return x, Axis(places[:, 1].min() - 0.07, 1.07, look.ylabel or "", marks=marks)
    return x, limited(feature_axis(features[1], places[:, 1], look.ylabel), look.ylim)


def has_one_unit(dataset: Dataset, look: Look) -> bool:
    """Whether a unit should be equally long on both axes."""
    is_principal = dataset.slice is not None and not dataset.slice.chosen
    return (is_principal or not dataset.features) and not (look.xlim or look.ylim)


def fit_axis(data: Dataset, look: Look) -> Axis:
    """The axis of a regression's one feature."""
    return limited(feature_axis(data.features[0], data.points[:, 0], look.xlabel, 0.04), look.xlim)


def where_to_ask(data: Dataset, xlim: list[float] | None, ylim: list[float] | None) -> Floats:
    """For classes, a window that holds any usual panel; for numbers, the places of a curve."""
    look = Look(xlim=xlim, ylim=ylim)
    if data.classes:
        x, y = plane_axes([data], look)
        if has_one_unit(data, look):
            x, y = x.widened((y.high - y.low) / _FLATTEST), y.widened((x.high - x.low) * _TALLEST)
        return np.array([x.low, x.high, y.low, y.high])
    if not data.is_line:
        return np.empty(0)
    # The training points are among them, since a fit may have a spike at each.
    x, own = fit_axis(data, look), np.unique(data.points[~data.held_out])
    own = own[(own > x.low) & (own < x.high)] if len(own) <= _MOST_OWN_POINTS else own[:0]
    return np.union1d(np.linspace(x.low, x.high, _CURVE_POINTS), own)
