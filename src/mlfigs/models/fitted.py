"""A fitted estimator, asked in the dataset's own inputs, classes and numbers."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from inspect import signature
from typing import Any

import numpy as np
from numpy.random import RandomState
from numpy.typing import NDArray

from mlfigs.arrays import Floats, Ints, positions_in
from mlfigs.data.dataset import Dataset
from mlfigs.models.asking import Answers, Asker
from mlfigs.models.ensembles import staged_predictions, with_first_members
from mlfigs.models.estimators import label_codes, last_step_of, unfitted
from mlfigs.models.guards import global_stream, optional
from mlfigs.models.scores import Predictions
from mlfigs.models.snapshots import Fit
from mlfigs.models.tree_units import TreeUnits
from mlfigs.settings.estimators import Spec

_STRIPED = ("DecisionTree", "ExtraTreeC", "AdaBoost", "GradientBoosting", "HistGradientBoosting")


@dataclass(frozen=True)
class Fitted:
    estimator: Any
    asker: Asker
    units: TreeUnits = field(default_factory=TreeUnits)
    presented: Callable[[Floats], Any] = np.array  # Rows, in the form that it was fitted to

    @property
    def final(self) -> Any:
        """The step of any Pipeline that predicts."""
        return last_step_of(self.estimator)

    def prepared(self, inputs: Floats) -> Floats:
        return self.units.features(inputs.T)

    def predict(self, inputs: Floats) -> NDArray[Any]:
        """Its answer for each of (inputs, n): a class or −1, or else a number or NaN."""
        return self._read(self._ask(self.estimator.predict, inputs))

    def staged_predictions(self, inputs: Floats) -> Iterator[NDArray[Any]]:
        """An ensemble's answers with one member, with two, and so on."""
        values, is_given = self._ask(self.estimator.predict, inputs)
        for stage in staged_predictions(self.estimator, self.prepared(inputs)[is_given]):
            values[is_given] = stage
            yield self._read(Answers(values, is_given))

    def _read(self, answers: Answers) -> NDArray[Any]:
        raise NotImplementedError

    def _ask(self, method: Callable[[Any], Any], inputs: Floats) -> Answers:
        return self.asker(lambda rows: method(self.presented(rows)), self.prepared(inputs))


@dataclass(frozen=True)
class Regressor(Fitted):
    def with_extras(self, fit: Fit, data: Dataset, places: Floats) -> Fit:
        """The fit with its band, its tube and its coefficients, where it has them."""
        final, predict = self.final, self.estimator.predict
        if len(places) and "return_std" in signature(final.predict).parameters:
            inputs = data.inputs_at(places[None])
            spread = optional(self._ask, lambda rows: predict(rows, return_std=True)[1], inputs)
            fit = replace(fit, spread=spread.filled(np.nan).ravel()) if spread else fit
        if type(final).__name__ in ("SVR", "LinearSVR"):
            fit = replace(fit, tube=float(final.epsilon))
        if hasattr(final, "coef_"):
            weights = np.ravel(final.coef_).tolist()
            names = optional(self._output_names, data.input_names) or []
            if len(set(names)) != len(weights):  # Not every transformer names its outputs.
                names = [f"w{at + 1}" for at in range(len(weights))]
            fit = replace(fit, coefficients=dict(zip(names, weights, strict=True)))
        return fit

    def _output_names(self, names: list[str]) -> list[str]:
        for _, step in getattr(self.estimator, "steps", [])[:-1]:
            names = list(map(str, step.get_feature_names_out(names)))
        return names

    def _read(self, answers: Answers) -> Floats:
        return answers.filled(np.nan).ravel() + self.units.target_origin


@dataclass(frozen=True, kw_only=True)
class Classifier(Fitted):
    order: Ints  # For each of the estimator's classes, the dataset's
    classes: int  # In the dataset

    @property
    def is_striped(self) -> bool:
        """Whether it leaves strips too thin for a coarse grid to notice, and is quick to ask."""
        return type(self.final).__name__.startswith(_STRIPED)

    @property
    def has_probabilities(self) -> bool:
        return hasattr(self.estimator, "predict_proba")

    def probabilities(self, inputs: Floats) -> Floats:
        """Each class's probability, as (classes, n), and 0 where the model has no answer."""
        return self._by_class(self._ask(self.estimator.predict_proba, inputs).filled(0.0).T, 0.0)

    def decisions(self, inputs: Floats) -> Floats:
        values = self._ask(self.estimator.decision_function, inputs).filled(np.nan).T
        return self._by_class(np.array([-values, values]) if values.ndim == 1 else values, -np.inf)

    def predictions(self, inputs: Floats) -> Predictions:
        """Its answers, with what to rank the points by if it has a score for each class."""
        predicted = self.predict(inputs)
        if self.has_probabilities:
            return Predictions(predicted, self.probabilities(inputs))
        scores = optional(self.decisions, inputs)
        # One-against-one has a score for each pair, which is as many for three classes.
        if scores is None or (
            self.classes > 2 and np.mean(scores.argmax(axis=0) == predicted) < 0.9
        ):
            return Predictions(predicted, None)
        return Predictions(predicted, np.where(predicted < 0, -np.inf, scores))

    def first(self, members: int) -> "Classifier":
        """An ensemble as it was with so many members."""
        return replace(self, estimator=with_first_members(self.estimator, members))

    def _read(self, answers: Answers) -> Ints:
        ranks = positions_in(np.asarray(self.estimator.classes_), answers.values.ravel())
        return np.where(answers.is_given & (ranks >= 0), self.order[ranks], -1)

    def _by_class(self, rows: Floats, absent: float) -> Floats:
        ordered = np.full((self.classes, rows.shape[1]), absent)
        ordered[self.order] = rows
        return ordered


@dataclass(frozen=True, kw_only=True)
class AnyClassifier(Classifier):
    """Any model, known by its answers. Its estimator, if it has one, gives only the extras."""

    answers: Callable[[Floats], Ints]
    chances: Callable[[Floats], Floats] | None
    has_strips: bool = False

    @classmethod
    def of(
        cls,
        answers: Callable[[Floats], Ints],
        chances: Callable[[Floats], Floats] | None,
        classes: int,
    ) -> "AnyClassifier":
        nowhere = Asker(np.empty((0, 0)))
        order = np.arange(classes)
        return cls(None, nowhere, order=order, classes=classes, answers=answers, chances=chances)

    @property
    def is_striped(self) -> bool:
        return self.has_strips or super().is_striped

    @property
    def has_probabilities(self) -> bool:
        return self.chances is not None

    def predict(self, inputs: Floats) -> Ints:
        return self.answers(inputs)

    def probabilities(self, inputs: Floats) -> Floats:
        assert self.chances
        return self.chances(inputs)


def fit_estimator(spec: Spec, dataset: Dataset, seed: int) -> Classifier | Regressor:
    points, targets = dataset.part(held_out=False)
    rows, codes = dataset.inputs(points).T, label_codes(dataset.classes)
    units = TreeUnits.choose(spec, rows, None if dataset.classes else targets)
    estimator = unfitted(spec, seed, dataset.classes)
    y = codes[targets] if dataset.classes else targets - units.target_origin
    with global_stream(RandomState(seed).get_state()):
        estimator.fit(units.features(rows), y)
    asker = Asker(units.features(rows), estimator)
    if not dataset.classes:
        return Regressor(estimator, asker, units)
    order = positions_in(codes, estimator.classes_)
    return Classifier(estimator, asker, units, order=order, classes=len(codes))
