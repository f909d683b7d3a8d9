"""Changes of coordinates that let descent cope with any units, offsets and outliers."""

from dataclasses import dataclass

import numpy as np

from mlfigs.arrays import Floats, Ints
from mlfigs.models import portable

# A point this many typical distances from the middle is an outlier.
_FENCE = 20.0
# With less than this share of its variance its own, a feature only repeats the others.
_REPEATED = 1e-10


@dataclass(frozen=True)
class Units:
    """Descent sees (x − centre) / scale; a first layer converts to and from the data's units."""

    centre: Floats
    scale: Floats

    @classmethod
    def as_given(cls, inputs: Floats) -> "Units":
        return cls(np.zeros(len(inputs)), np.ones(len(inputs)))

    @classmethod
    def standard(cls, inputs: Floats, bias: bool) -> "Units":
        """The units of scikit-learn's StandardScaler. Without a bias the origin has to stay."""
        offsets = inputs - inputs[:, :1]  # Exact zeros for a constant feature.
        spread = offsets.std(axis=1)
        return cls((inputs[:, 0] + offsets.mean(axis=1)) * bias, np.where(spread > 0, spread, 1.0))

    def of(self, inputs: Floats) -> Floats:
        return (inputs - self.centre[:, None]) / self.scale[:, None]

    def to_data(self, layer: Floats) -> Floats:
        weights = layer[:, :-1] / self.scale
        return np.column_stack([weights, layer[:, -1] - (weights * self.centre).sum(axis=1)])

    def from_data(self, layer: Floats) -> Floats:
        bias = layer[:, -1] + (layer[:, :-1] * self.centre).sum(axis=1)
        return np.column_stack([layer[:, :-1] * self.scale, bias])


def bulk(inputs: Floats, labels: Ints, bias: bool) -> tuple[Floats, Floats]:
    """The centre of the points but for outliers, and each one's influence: 1 unless it is one."""
    middle = _quantile(inputs, 0.5) * bias
    distances = np.abs(inputs - middle[:, None])
    # A whole class is never an outlier, however small and far off it is.
    by_class = [_quantile(distances[:, labels == label], 0.5) for label in np.unique(labels)]
    typical = np.max([_quantile(distances, 0.75), *by_class], axis=0)
    excess = distances[typical > 0] / (_FENCE * typical[typical > 0, None])
    influence = 1 / excess.max(axis=0, initial=1.0)
    inside = inputs[:, influence == 1] if (influence == 1).any() else inputs
    return (inside[:, 0] + (inside - inside[:, :1]).mean(axis=1)) * bias, influence


@dataclass(frozen=True)
class Basis:
    """Uncorrelated features of unit variance, one for each direction in which the data varies."""

    rows: Floats  # Map a centred (x, 1) to those features, and to 1 if there is a bias
    thickness: Floats  # For each, the share of its variance that the earlier ones do not explain

    @classmethod
    def whitening(cls, centred: Floats, bias: bool, l2: float) -> "Basis":
        count = centred.shape[1]
        moments = portable.row_products(centred, centred) / count
        rows, variances = portable.decorrelated(moments, _REPEATED)
        varies = variances > 1e-200
        linear = rows[varies] / np.sqrt(variances[varies, None])
        still = rows[~varies]
        still = portable.matmul(portable.inverse_root(portable.row_products(still, still)), still)
        linear = linear - portable.matmul(portable.row_products(linear, still), still)
        # The penalty curves the loss as more spread in the data would.
        curvature = np.eye(len(linear)) + l2 / count * portable.row_products(linear, linear)
        linear = portable.matmul(portable.inverse_root(curvature), linear)

        whole = np.pad(linear, [(0, bias), (0, 1)])
        whole[len(linear) :, -1] = 1
        thickness = variances[varies] / moments.diagonal()[varies]
        return cls(whole, np.pad(thickness, (0, bias), constant_values=1))

    def features(self, centred: Floats) -> Floats:
        return portable.matmul(self.rows[:, :-1], centred) + self.rows[:, -1:]

    def gradient(self, layer: Floats) -> Floats:
        """A first layer's gradient, with respect to weights on these features."""
        return portable.row_products(layer, self.rows)

    def layer(self, weights: Floats) -> Floats:
        """Weights on these features, as a first layer."""
        return portable.matmul(weights, self.rows)


def _quantile(values: Floats, share: float) -> Floats:
    return np.quantile(values, share, axis=1, method="lower")
