"""Fitting a scikit-learn regressor, and asking it all that it can tell."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from inspect import signature
from typing import Any

import numpy as np
from numpy.random import RandomState

from mlfigs.arrays import Floats, Mask
from mlfigs.kinds.regression.fits import Fit, Fits, observed
from mlfigs.kinds.regression.measurements import Measurements
from mlfigs.models.classifier import BATCH
from mlfigs.models.estimators import is_of_trees, last_step_of, unfitted, with_first_members
from mlfigs.models.guards import global_stream, origin_of, quietly, refuse_divergence, tree_factors
from mlfigs.settings.estimators import Spec


@dataclass(frozen=True)
class Regressor:
    estimator: Any
    prepared: Callable[[Floats], Any]  # From (n, inputs) to what it was fitted to
    origin: float = 0.0  # Of the targets

    def predict(self, inputs: Floats) -> Floats:
        batches = (inputs.T[start : start + BATCH] for start in range(0, inputs.shape[1], BATCH))
        found = [np.ravel(self.estimator.predict(self.prepared(rows))) for rows in batches]
        return np.concatenate(found) + self.origin

    def with_insights(self, fit: Fit, data: Measurements, places: Floats) -> Fit:
        """Its band, its tube and its coefficients, where it has them."""
        final = last_step_of(self.estimator)
        if len(places) and "return_std" in signature(final.predict).parameters:
            rows = self.prepared(data.inputs_at(places[None]).T)
            fit = replace(fit, spread=np.ravel(self.estimator.predict(rows, return_std=True)[1]))
        if type(final).__name__ in ("SVR", "LinearSVR"):
            fit = replace(fit, tube=float(final.epsilon))
        if hasattr(final, "coef_"):
            weights = np.ravel(final.coef_).tolist()
            fit = replace(
                fit, coefficients=dict(zip(self._names(data, len(weights)), weights, strict=True))
            )
        return fit

    def _names(self, data: Measurements, count: int) -> list[str]:
        names = data.input_names
        try:
            for _, step in getattr(self.estimator, "steps", [])[:-1]:
                names = list(map(str, step.get_feature_names_out(names)))
        except (AttributeError, ValueError):  # Not every transformer names its outputs.
            names = []
        return names if len(set(names)) == count else [f"w{at + 1}" for at in range(count)]


def fitted_regressor(spec: Spec, data: Measurements, trained: Mask, seed: int) -> Regressor:
    inputs, targets = data.inputs[:, trained], data.targets[trained]
    origins = np.array([origin_of(row) for row in inputs])
    factors = tree_factors(inputs.T) if is_of_trees(spec) else 1.0
    regressor = Regressor(
        unfitted(spec, seed), lambda rows: (rows - origins) * factors, origin_of(targets)
    )
    with global_stream(RandomState(seed).get_state()):
        regressor.estimator.fit(regressor.prepared(inputs.T), targets - regressor.origin)
    return regressor


def estimated(
    spec: Spec,
    data: Measurements,
    trained: Mask,
    seed: int,
    places: Floats,
    members: list[int],
    starting: Callable[[], None],
) -> Fits:
    """`starting` is called before the fit, and again before each size of an ensemble."""
    unfitted(spec, seed)  # Importing is no part of a fit's time.
    with quietly() as is_unconverged:
        starting()
        whole, fits = fitted_regressor(spec, data, trained, seed), []
        final = last_step_of(whole.estimator)
        members = sorted(
            {min(count, len(final.estimators_)) for count in members}
        )  # It may stop early.
        stages = [
            replace(whole, estimator=with_first_members(whole.estimator, count))
            for count in members[:-1]
        ]
        for stage in [*stages, whole]:
            starting()
            fit = observed(stage.predict, data, places, trained)
            everything = np.r_[fit.curve, fit.predicted, np.sqrt(list(fit.errors.values()))]
            refuse_divergence(
                type(final).__name__,
                everything,
                fit.errors["mse"],
                data.targets[trained] - whole.origin,
            )
            fits.append(stage.with_insights(fit, data, places))
        return Fits(places, fits, members, None, is_unconverged())
