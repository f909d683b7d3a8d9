"""Points with a number to predict."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.random import RandomState

from mlfigs.arrays import Floats, Ints, Mask
from mlfigs.data import copies
from mlfigs.data.functions import on_grid, true_values, uniform_x
from mlfigs.data.sources import with_target
from mlfigs.errors import InputError
from mlfigs.inputs.features import Feature, model_inputs
from mlfigs.kinds.regression.settings import MeasuredData, NoisyFunction
from mlfigs.kinds.stepwise.tables import cell_writer

_MOST_DRAWN = 4000
_TRUTH_POINTS = 601


@dataclass(frozen=True, eq=False)
class Measurements:
    points: Floats  # (n, features)
    targets: Floats
    held_out: Mask
    features: list[Feature]
    target: str
    truth: Floats | None = None  # (2, n), of generated data
    rows_left_out: int = 0

    @property
    def is_line(self) -> bool:
        """With one feature, a fit is a curve."""
        return len(self.features) == 1

    @property
    def input_names(self) -> list[str]:
        return [name for feature in self.features for name in feature.input_names]

    @cached_property
    def inputs(self) -> Floats:
        """(inputs, n)."""
        return np.ascontiguousarray(self.inputs_at(self.points.T))

    @cached_property
    def drawn(self) -> Ints:
        """The rows that pictures show."""
        return np.sort(RandomState(0).permutation(len(self.targets))[:_MOST_DRAWN])

    def inputs_at(self, values: Floats) -> Floats:
        return model_inputs(self.features, values)

    def trained_on(self, size: int | None, among: Mask | None = None) -> Mask:
        """The training points, or so many of them. A smaller set is always within a larger."""
        among = ~self.held_out if among is None else among
        if size is None:
            return among
        rows = RandomState(0).permutation(np.flatnonzero(among))
        if size > len(rows):
            raise InputError(f"n_train must be at most {len(rows):,}, not {size:,}")
        return np.isin(np.arange(len(among)), rows[:size])

    def errors(self, predicted: Floats, trained: Mask) -> dict[str, float]:
        """The mean squared error of each part, over the points that have a prediction."""
        squares, found = (predicted - self.targets) ** 2, dict[str, float]()
        for name, part in {"mse": trained, "test_mse": self.held_out}.items():
            if not (answered := part & ~np.isnan(squares)).any() and part.any():
                which = "training" if name == "mse" else "test"
                raise InputError(f"the model has no prediction at any {which} point")
            found |= {name: float(squares[answered].mean())} if part.any() else {}
        # What is left of a perfect fit is rounding, which differs between CPUs.
        rounding = 1e-18 * self.targets.var() + 1e-29 * np.mean(self.targets**2)
        return {name: error if error > rounding else 0.0 for name, error in found.items()}


def measured(data: MeasuredData, content: bytes = b"") -> Measurements:
    if isinstance(data, NoisyFunction):
        return _generated(data)
    found = with_target(data, content, has_labels=False)
    count, held_out = len(found.targets), np.zeros(len(found.targets), dtype=bool)
    if data.test_fraction and count > 2:
        wanted, originals = (
            max(round(data.test_fraction * count), 1),
            copies.originals(found.values, found.targets),
        )
        held_out[copies.split(originals, wanted, RandomState(data.seed))[0]] = True
    if (~held_out).sum() < 2:
        raise InputError(f"a fit needs two rows to train on, and there are {count} in all", "path")
    return Measurements(
        found.values,
        found.targets,
        held_out,
        found.features,
        found.target,
        None,
        found.rows_left_out,
    )


def points_csv(data: Measurements) -> Iterator[str]:
    names = ["x"] if data.is_line else [f"x{at + 1}" for at in range(len(data.features))]
    yield ",".join(names) + ",y,split\n"
    columns = zip([*data.features, Feature("y")], [*data.points.T, data.targets], strict=True)
    cells = [map(cell_writer(feature), (values + 0.0).tolist()) for feature, values in columns]
    for *values, held_out in zip(*cells, data.held_out.tolist(), strict=True):
        yield f"{','.join(values)},{'test' if held_out else 'train'}\n"


def _generated(data: NoisyFunction) -> Measurements:
    """Training and test points have a stream each, so neither's number moves the other."""
    low, high = data.x_range
    across = np.linspace(low - 0.1 * (high - low), high + 0.1 * (high - low), _TRUTH_POINTS)
    spread = true_values(data, np.linspace(low, high, _TRUTH_POINTS), 0).std()
    noise = float(f"{0.3 * spread or 1:.2g}") if data.noise is None else data.noise
    parts = []
    for part, count in enumerate((data.n_train, data.n_test or 0)):
        stream = RandomState([data.seed or 0, part])
        x = uniform_x(data, count, stream)
        parts.append(
            [x, on_grid(true_values(data, x, noise) + stream.normal(0, noise, count), data, noise)]
        )
    x, y = np.hstack(parts)
    truth = np.array([across, true_values(data, across, noise)])
    return Measurements(
        x[:, None], y, np.arange(len(x)) >= data.n_train, [Feature("x")], "y", truth
    )
