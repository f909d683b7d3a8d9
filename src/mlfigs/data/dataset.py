"""Labelled points, and the plane that they are drawn on."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.random import RandomState

from mlfigs.arrays import Floats, Ints, Mask
from mlfigs.errors import InputError, suggestion
from mlfigs.inputs.features import Feature, model_inputs


@dataclass(frozen=True)
class Slice:
    """A plane through more than two features: two of them, or the principal components."""

    chosen: list[int]  # The features on the axes; empty for principal components
    origin: Floats  # A point's features, of which the others stay; or the inputs' mean
    directions: Floats  # (inputs, 2): what a unit along each principal component adds to them
    places: Floats  # (n, 2)
    share: float = 1.0  # Of the standardised inputs' variance that the components hold


@dataclass(frozen=True, eq=False)
class Dataset:
    points: Floats  # (n, features)
    labels: Ints  # (n,), indices into `classes`
    held_out: Mask  # (n,)
    classes: list[str]
    features: list[Feature]  # Empty for generated data, whose two axes share a unit.
    rows_left_out: int = 0
    slice: Slice | None = None
    named_positive: int | None = None

    @property
    def positive(self) -> int | None:
        """Of two classes, the one that is looked for: as named, or the rarer, or the second."""
        if len(self.classes) != 2 or self.named_positive is not None:
            return self.named_positive
        return int(2 * self.labels.sum() <= len(self.labels))

    def with_positive(self, label: str | None) -> "Dataset":
        """With its positive class fixed, so that every subset of the points has the same."""
        if label is None:
            return replace(self, named_positive=self.positive)
        if len(self.classes) != 2:
            raise InputError(
                f"is for two classes, and the data has {len(self.classes)}", "positive"
            )
        if label not in self.classes:
            raise InputError(
                f"no class has this label; {suggestion(label, self.classes)}", "positive"
            )
        return replace(self, named_positive=self.classes.index(label))

    @property
    def sizes(self) -> tuple[int, int]:
        """How many points are trained on, and how many are held out."""
        return int((~self.held_out).sum()), int(self.held_out.sum())

    @property
    def is_line(self) -> bool:
        """With one feature, the plane's height is a probability."""
        return bool(self.points.shape[1] == 1)

    @property
    def varying(self) -> list[int]:
        """The features that are not constant, as a column of ones for the bias is."""
        return np.flatnonzero(np.ptp(self.points, axis=0)).tolist()

    @property
    def on_axes(self) -> list[Feature]:
        """The features that lie along the plane's axes, if any do."""
        return [self.features[at] for at in self.slice.chosen] if self.slice else self.features

    @cached_property
    def places(self) -> Floats:
        """Where the points are drawn."""
        places = self.slice.places if self.slice else self.points
        spread = [one.spread(places[:, at], at) for at, one in enumerate(self.on_axes)]
        if self.is_line:  # Two classes lie at their probabilities, and more in rows below 0.
            labels = self.labels.astype(np.float64)
            spread.append(labels if len(self.classes) == 2 else -0.07 * (1 + labels))
        return np.column_stack(spread) if spread else places

    def inputs(self, points: Floats) -> Floats:
        """What a model is given for (n, features) points, as (inputs, n)."""
        return model_inputs(self.features, points.T)

    def inputs_at(self, places: Floats) -> Floats:
        """Likewise for (2, n) places in the plane."""
        if self.slice is None:
            return self.inputs(places[: self.points.shape[1]].T)
        if not self.slice.chosen:
            return self.slice.origin[:, None] + self.slice.directions @ places
        points = np.tile(self.slice.origin, (places.shape[1], 1))
        points[:, self.slice.chosen] = places.T
        return self.inputs(points)

    def part(self, held_out: bool) -> tuple[Floats, Ints]:
        chosen = self.held_out == held_out
        return self.points[chosen], self.labels[chosen]

    def with_training_size(self, size: int | None) -> "Dataset":
        """Each class in proportion, and a smaller set always within a larger."""
        if size is None:
            return self
        rows = RandomState(0).permutation(np.flatnonzero(~self.held_out))
        if not len(self.classes) <= size <= len(rows):
            raise InputError(
                f"n_train must be from {len(self.classes)} to {len(rows):,}, not {size:,}"
            )
        turns = np.empty(len(rows))
        for label in range(len(self.classes)):
            own = self.labels[rows] == label
            turns[own] = np.linspace(0, 1, own.sum(), endpoint=False)
        kept = self.held_out.copy()
        kept[rows[np.argsort(turns, kind="stable")[:size]]] = True
        plane = self.slice and replace(self.slice, places=self.slice.places[kept])
        return replace(
            self,
            points=self.points[kept],
            labels=self.labels[kept],
            held_out=self.held_out[kept],
            slice=plane,
        )
