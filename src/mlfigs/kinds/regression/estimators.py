"""Fitting a scikit-learn regressor, and asking it all that it can tell."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from inspect import signature
from typing import Any

import numpy as np
from numpy.random import RandomState

from mlfigs.arrays import Floats, Mask
from mlfigs.kinds.regression.fits import Fit, Fits, observed, questions
from mlfigs.kinds.regression.measurements import Measurements
from mlfigs.models.asking import Asker
from mlfigs.models.ensembles import staged_predictions
from mlfigs.models.estimators import last_step_of, unfitted
from mlfigs.models.guards import global_stream, has_lost_rank, optional, quietly, refuse_divergence
from mlfigs.models.tree_units import TreeUnits
from mlfigs.settings.estimators import Spec
from mlfigs.words import those


@dataclass(frozen=True)
class Regressor:
    estimator: Any
    prepared: Callable[[Floats], Any]  # From (n, inputs) to what it was fitted to
    asker: Asker
    origin: float = 0.0  # Of the targets

    def predict(self, inputs: Floats) -> Floats:
        """A number for each of (inputs, n), or NaN where it has no answer."""
        return self._ask(self.estimator.predict, inputs) + self.origin

    def staged_predictions(self, inputs: Floats) -> Iterator[Floats]:
        """An ensemble's predictions with one member, with two, and so on."""
        is_given = ~np.isnan(self.predict(inputs))
        for answers in staged_predictions(self.estimator, self.prepared(inputs.T[is_given])):
            found = np.full(len(is_given), np.nan)
            found[is_given] = answers + self.origin
            yield found

    def _ask(self, method: Callable[[Any], Any], inputs: Floats) -> Floats:
        return self.asker(lambda rows: np.ravel(method(self.prepared(rows))), inputs.T).filled(
            np.nan
        )

    def with_insights(self, fit: Fit, data: Measurements, places: Floats) -> Fit:
        """Its band, its tube and its coefficients, where it has them."""
        final = last_step_of(self.estimator)
        if len(places) and "return_std" in signature(final.predict).parameters:
            spread = optional(
                self._ask,
                lambda rows: self.estimator.predict(rows, return_std=True)[1],
                data.inputs_at(places[None]),
            )
            fit = replace(fit, spread=spread)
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
    estimator = unfitted(spec, seed)  # Importing is no part of a fit's time.
    rows, targets = data.inputs[:, trained].T, data.targets[trained]
    units, asked = TreeUnits.choose(spec, rows, targets), questions(data, places)
    regressor = Regressor(estimator, units.features, Asker(rows, estimator), units.target_origin)
    with quietly() as is_unconverged:
        starting()
        with global_stream(RandomState(seed).get_state()):
            estimator.fit(units.features(rows), targets - units.target_origin)
        final, fits, scores = last_step_of(estimator), [], []
        # Boosting may have stopped early.
        members = sorted({min(count, len(final.estimators_)) for count in members})
        starting()
        stages = regressor.staged_predictions(asked) if members else [regressor.predict(asked)]
        for count, answers in enumerate(stages, 1):
            starting()
            if np.isnan(answers).all():
                refuse_divergence(type(final).__name__, answers, np.nan, targets)
            fit = observed(answers, data, trained)
            refuse_divergence(
                type(final).__name__, answers, fit.errors["mse"], targets - units.target_origin
            )
            scores.append(fit.errors)
            if count in members or not members:
                fits.append(optional(regressor.with_insights, fit, data, places) or fit)
        caveats = {
            "unconverged": is_unconverged(),
            "rescaled": units.is_changed,
            "unanswered": np.isnan(answers[len(places) :]).any(),
            "lost_rank": has_lost_rank(estimator, units.features(rows)),
        }
    return Fits(places, fits, scores, members, None, those(caveats))
