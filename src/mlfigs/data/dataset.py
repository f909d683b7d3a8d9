"""Points with a class or a number to predict, and the plane that they are drawn on."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.random import RandomState
from numpy.typing import NDArray

from mlfigs.arrays import Floats, Ints, Mask
from mlfigs.errors import InputError, suggestion
from mlfigs.inputs.features import Feature, model_inputs

_MOST_DRAWN = 4000  # Of a regression's points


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
    targets: NDArray[Any]  # (n,): indices into `classes`, or without those, numbers
    held_out: Mask  # (n,)
    classes: list[str]
    features: list[Feature]  # Empty for generated classes, whose two axes share a unit.
    rows_left_out: int = 0
    slice: Slice | None = None
    named_positive: int | None = None
    target: str = ""  # The name of the number
    truth: Floats | None = None  # (2, n): the function behind generated numbers

    @property
    def score(self) -> str:
        """What a model of this data is judged by."""
        return "accuracy" if self.classes else "mse"

    @property
    def positive(self) -> int | None:
        """Of two classes, the one that is looked for: as named, or the rarer, or the second."""
        if len(self.classes) != 2 or self.named_positive is not None:
            return self.named_positive
        return int(2 * self.targets.sum() <= len(self.targets))

    def with_positive(self, label: str | None) -> "Dataset":
        """A copy with its positive class fixed, so that every subset has the same."""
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
        """Whether it has one feature, so that a panel's height is a probability or the target."""
        return bool(self.points.shape[1] == 1)

    @property
    def varying(self) -> list[int]:
        """The features that are not constant, as a column of ones for the bias is."""
        return np.flatnonzero(np.ptp(self.points, axis=0)).tolist()

    @property
    def on_axes(self) -> list[Feature]:
        """The features that lie along the plane's axes, if any do."""
        return [self.features[at] for at in self.slice.chosen] if self.slice else self.features

    @property
    def input_names(self) -> list[str]:
        return [name for feature in self.features for name in feature.input_names]

    @cached_property
    def drawn(self) -> Ints:
        """The rows that a regression's pictures show."""
        return np.sort(RandomState(0).permutation(len(self.targets))[:_MOST_DRAWN])

    @cached_property
    def own_inputs(self) -> Floats:
        """What a model is given for the points themselves, as (inputs, n)."""
        return np.ascontiguousarray(self.inputs(self.points))

    @cached_property
    def places(self) -> Floats:
        """Where the points are drawn, as (n, 2)."""
        if not self.classes:
            across = self.features[0].spread(self.points[self.drawn, 0])
            return np.column_stack([across, self.targets[self.drawn]])
        places = self.slice.places if self.slice else self.points
        spread = [one.spread(places[:, at], at) for at, one in enumerate(self.on_axes)]
        if self.is_line:  # Two classes lie at their probabilities, and more in rows below 0.
            labels = self.targets.astype(np.float64)
            spread.append(labels if len(self.classes) == 2 else -0.07 * (1 + labels))
        return np.column_stack(spread) if spread else places

    def inputs(self, points: Floats) -> Floats:
        """What a model is given for (n, features) points, as (inputs, n)."""
        return model_inputs(self.features, points.T)

    def inputs_at(self, places: Floats) -> Floats:
        """What a model is given for (2, n) places in the plane."""
        if self.slice is None:
            return self.inputs(places[: self.points.shape[1]].T)
        if not self.slice.chosen:
            return self.slice.origin[:, None] + self.slice.directions @ places
        points = np.tile(self.slice.origin, (places.shape[1], 1))
        points[:, self.slice.chosen] = places.T
        return self.inputs(points)

    def part(self, held_out: bool) -> tuple[Floats, NDArray[Any]]:
        """The points and the targets that are held out, or those that are not."""
        chosen = self.held_out == held_out
        return self.points[chosen], self.targets[chosen]

    def scores(self, predicted: NDArray[Any]) -> dict[str, float]:
        """The score of some predictions on the training points, and on any test points.

        A point without a prediction is a mistake among classes, and left out among numbers.
        """
        losses = predicted == self.targets if self.classes else (predicted - self.targets) ** 2
        found = {}
        for which, part in {"training": ~self.held_out, "test": self.held_out}.items():
            if part.any():
                if not len(own := losses[part & ~np.isnan(losses)]):
                    raise InputError(f"the model has no prediction at any {which} point")
                found[("test_" if which == "test" else "") + self.score] = float(own.mean())
        # What is left of a perfect fit is rounding, which differs between CPUs.
        rounding = 1e-18 * self.targets.var() + 1e-29 * np.mean(self.targets**2)
        return {
            name: score if self.classes or score > rounding else 0.0
            for name, score in found.items()
        }

    def only(self, kept: Mask) -> "Dataset":
        """The dataset with just these rows."""
        plane = self.slice and replace(self.slice, places=self.slice.places[kept])
        points, targets, held_out = self.points[kept], self.targets[kept], self.held_out[kept]
        return replace(self, points=points, targets=targets, held_out=held_out, slice=plane)

    def with_training_size(self, size: int | None) -> "Dataset":
        """A subset with so many training points, classes in proportion, within any larger one."""
        if size is None:
            return self
        rows, least = RandomState(0).permutation(np.flatnonzero(~self.held_out)), len(self.classes)
        if not least <= size <= len(rows):
            span = f"from {least} to" if least else "at most"
            raise InputError(f"n_train must be {span} {len(rows):,}, not {size:,}")
        turns = np.zeros(len(rows))
        for label in range(len(self.classes)):
            own = self.targets[rows] == label
            turns[own] = np.linspace(0, 1, own.sum(), endpoint=False)
        kept = self.held_out.copy()
        kept[rows[np.argsort(turns, kind="stable")[:size]]] = True
        return self.only(kept)
