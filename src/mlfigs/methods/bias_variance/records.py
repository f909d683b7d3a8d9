"""What the bias-variance jobs hand to one another."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlfigs.arrays import Floats
from mlfigs.inputs.features import Feature, model_inputs


@dataclass(frozen=True)
class TestSet:
    __test__ = False  # Its name is not meant for pytest.

    features: Floats  # (points, features)
    truth: Floats  # f(x), or on real data the target, classes as indices
    targets: Floats  # (repeats, points) noisy targets; empty on real data
    columns: list[Feature]  # The features and then the target; empty for generated data
    classes: list[str]  # In the order that scikit-learn gives the labels; empty for regression
    curve: Floats  # (points, 2): x and any f(x) for drawing fits; empty if the test points do
    rows_left_out: int = 0

    def inputs(self, features: Floats) -> Floats:
        """What a model is given for these rows of features."""
        return model_inputs(self.columns[:-1], features.T).T

    @property
    def queries(self) -> Floats:
        """Where models predict: the test points, and then the curve's."""
        return np.vstack([self.features, self.curve[:, :1]]) if len(self.curve) else self.features


@dataclass(frozen=True)
class TrainingSets:
    features: Floats  # (pool, features)
    targets: Floats  # (pool,)
    rows: NDArray[Any]  # (repeats, size), indices into the pool
    stream: list[Any]  # The random state that drawing the data left

    def of_repeat(self, repeat: int) -> tuple[Floats, Floats]:
        rows = self.rows[repeat]
        return self.features[rows], self.targets[rows]


@dataclass(frozen=True)
class Fits:
    predictions: Floats  # (repeats, queries)
    train_errors: Floats  # (repeats,)
    caveats: list[str]  # Each one once for every fit that it applies to
    stream: list[Any]  # With the shared stream, the state that these fits left


@dataclass(frozen=True)
class Decomposition:
    """All that the pictures show: arrays are thinned to what a page can resolve."""

    view: str  # What x is: "feature", "target" (several features) or "difficulty" (0-1 loss)
    is_real: bool
    columns: list[Feature]  # The features and then the target
    terms: list[dict[str, Any]]  # For each model, then each sweep value, as in metrics.json
    differences: list[list[dict[str, float]]]  # Each model's error less each other's
    x: Floats  # (points,)
    truth: Floats  # (points,)
    span: list[float]  # The lowest and highest of the data's true values and targets
    fits: NDArray[Any]  # (models, repeats, points)
    training: Floats  # (repeats, shown points, 2); no points unless the view is "feature"
    training_size: int
    term_x: Floats  # (bins,)
    term_curves: Floats  # (models, terms, bins): error, bias², variance and any noise
    running: Floats  # (models, repeats): variance so far, or with 0-1 loss the error rate

    @property
    def repeats(self) -> int:
        return int(self.fits.shape[1])

    @property
    def numbers(self) -> dict[str, Any]:
        return {"terms": self.terms, "differences": self.differences}
