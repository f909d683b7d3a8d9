"""The part of the plane that pictures show, which is known before any layout."""

from collections.abc import Sequence

import numpy as np

from mlfigs.data.dataset import Dataset
from mlfigs.inputs.features import Feature
from mlfigs.look import Look
from mlfigs.models.outlines import Window
from mlfigs.scene.axis import Axis, feature_axis, limited

_FLATTEST, _TALLEST = 0.55, 1.1  # Of a panel's height over its width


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


def window_for(dataset: Dataset, xlim: list[float] | None, ylim: list[float] | None) -> Window:
    """Wide enough for the axes of any usual panel."""
    look = Look(xlim=xlim, ylim=ylim)
    x, y = plane_axes([dataset], look)
    if has_one_unit(dataset, look):
        x, y = x.widened((y.high - y.low) / _FLATTEST), y.widened((x.high - x.low) * _TALLEST)
    return [x.low, x.high, y.low, y.high]
