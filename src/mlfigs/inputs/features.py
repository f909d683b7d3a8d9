"""A feature: how its values are placed on an axis, written in a file, and given to a model."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from mlfigs.arrays import Floats
from mlfigs.inputs.dates import day_text

# Multiples of these fill the unit square evenly.
_EVEN_STRIDES = (0.7548776662, 0.5698402910)


@dataclass(frozen=True)
class Feature:
    """One column of data, whose values are numbers, category indices, or days since 1970."""

    name: str
    categories: list[str] = field(default_factory=list)
    first_day: float | None = None  # Set only for dates

    @property
    def input_names(self) -> list[str]:
        if self.first_day is not None:
            return [f"{self.name}: days since {day_text(self.first_day)}"]
        return [f"{self.name} = {self.categories[at]}" for at in self._indicated] or [self.name]

    def inputs(self, values: Floats) -> Floats:
        """Encode values as a model's (inputs, n). One between two categories is the nearer."""
        if not self.categories:
            return values[None] - (self.first_day or 0.0)
        nearest = np.clip(np.rint(values), 0, len(self.categories) - 1)
        return np.where(np.isnan(values), np.nan, nearest == np.array(self._indicated)[:, None])

    def spread(self, values: Floats, axis: int = 0) -> Floats:
        """Positions to draw values at, with each category's spread evenly across its strip."""
        if not self.categories:
            return values
        turns = np.arange(values.size).reshape(values.shape) * _EVEN_STRIDES[axis] % 1
        return values + 0.7 * (turns - 0.5)

    def text(self, value: float) -> str:
        if self.categories:
            return self.categories[int(value)]
        return repr(value).removesuffix(".0") if self.first_day is None else day_text(value)

    @property
    def _indicated(self) -> list[int]:
        """The categories that get an input of their own; of two, one tells the other."""
        return [1] if len(self.categories) == 2 else list(range(len(self.categories)))


def model_inputs(features: Sequence[Feature], values: Floats) -> Floats:
    """Encode (features, n) values as (inputs, n). Without features, they are plain numbers."""
    if not any(one.categories or one.first_day for one in features):
        return values
    return np.vstack([one.inputs(row) for one, row in zip(features, values, strict=True)])
