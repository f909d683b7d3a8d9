"""Labelled points."""

from dataclasses import dataclass

import numpy as np

from mlfigs.arrays import Floats, Ints, Mask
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
    def sizes(self) -> tuple[int, int]:
        """How many points are trained on, and how many are held out."""
        return int((~self.held_out).sum()), int(self.held_out.sum())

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
