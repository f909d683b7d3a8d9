"""The one change that we make to an estimator's data: units in which trees lose no digits."""

from dataclasses import dataclass

import numpy as np

from mlfigs.arrays import Floats
from mlfigs.settings.estimators import Spec

_TREES = ("DecisionTree", "ExtraTree", "RandomForest", "GradientBoosting")
_SMALLEST_GAP = 1e-7  # That scikit-learn's trees will split
_FEWEST_TOLD_APART = 0.9  # Of a feature's distinct values
# Past this ratio of offset to range, a tree's sums of squares are mostly rounding.
_LARGEST_TARGET_OFFSET = 1e5


@dataclass(frozen=True)
class TreeUnits:
    """Trees see (features − origins) · factors, and targets − target_origin.

    They split on order alone, so this changes nothing but what single precision would merge.
    """

    origins: Floats | float = 0.0
    factors: Floats | float = 1.0
    target_origin: float = 0.0

    @classmethod
    def choose(cls, spec: Spec, rows: Floats, targets: Floats | None = None) -> "TreeUnits":
        """The data's own units, unless the model is of trees that would lose digits in those."""
        if not _is_of_trees(spec):
            return cls()
        origins, factors = np.transpose([_feature_units(column) for column in rows.T])
        if targets is None or not 0 < _LARGEST_TARGET_OFFSET * np.ptp(targets) < abs(targets).min():
            return cls(origins, factors)
        return cls(origins, factors, float(targets.min()))

    @property
    def is_changed(self) -> bool:
        return bool(np.any(self.origins) or np.any(self.factors != 1) or self.target_origin)

    def features(self, rows: Floats) -> Floats:
        """A copy of (n, inputs) rows in these units. Some estimators change their input."""
        return np.ascontiguousarray((rows - self.origins) * self.factors)


def _is_of_trees(spec: Spec) -> bool:
    # A first guess by another model, or a Poisson loss, does depend on the origin.
    if "init" in spec or spec.get("criterion") == "poisson":
        return False
    if spec["class"].startswith(("Bagging", "AdaBoost")):
        return spec.get("estimator") is None or _is_of_trees(spec["estimator"])
    return bool(spec["class"].startswith(_TREES))


def _feature_units(values: Floats) -> tuple[float, float]:
    """An origin and a factor. The factor is a power of two, so that it rounds nothing."""
    distinct = np.unique(values[~np.isnan(values)])
    if len(distinct) < 2 or (told := _told_apart(distinct)) >= _FEWEST_TOLD_APART * len(distinct):
        return 0.0, 1.0
    origin, factor = distinct[0], np.ldexp(1.0, 20 - np.frexp(np.ptp(distinct))[1])
    gain = _told_apart((distinct - origin) * factor) - told
    return (origin, factor) if gain > (1 - _FEWEST_TOLD_APART) * len(distinct) else (0.0, 1.0)


def _told_apart(distinct: Floats) -> int:
    return 1 + int(np.count_nonzero(np.diff(distinct.astype(np.float32)) > _SMALLEST_GAP))
