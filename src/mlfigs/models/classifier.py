"""A fitted classifier, asked in the dataset's own inputs and classes."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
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
from mlfigs.models.tree_units import TreeUnits
from mlfigs.settings.estimators import Spec

_STRIPED = ("DecisionTree", "ExtraTreeC", "AdaBoost", "GradientBoosting", "HistGradientBoosting")


@dataclass(frozen=True)
class Classifier:
    """One of scikit-learn's."""

    estimator: Any
    order: Ints  # For each of the estimator's classes, the dataset's
    classes: int  # In the dataset
    asker: Asker
    units: TreeUnits = field(default_factory=TreeUnits)
    presented: Callable[[Floats], Any] = np.array  # Rows, in the form that it was fitted to

    @property
    def final(self) -> Any:
        """The step of any Pipeline that predicts."""
        return last_step_of(self.estimator)

    @property
    def is_striped(self) -> bool:
        """Whether it leaves strips too thin for a coarse grid to notice, and is quick to ask."""
        return type(self.final).__name__.startswith(_STRIPED)

    @property
    def has_probabilities(self) -> bool:
        return hasattr(self.estimator, "predict_proba")

    def prepared(self, inputs: Floats) -> Floats:
        return self.units.features(inputs.T)

    def predict(self, inputs: Floats) -> Ints:
        """The class of each of (inputs, n), or −1 where it has no answer."""
        values, is_given = self._ask("predict", inputs)
        return np.where(is_given, self._classes(values), -1)

    def staged_predictions(self, inputs: Floats) -> Iterator[Ints]:
        """An ensemble's answers with one member, with two, and so on."""
        rows = self.prepared(inputs)
        is_given = self._ask("predict", inputs).is_given
        for answers in staged_predictions(self.estimator, rows[is_given]):
            found = np.full(len(rows), -1)
            found[is_given] = self._classes(answers)
            yield found

    def probabilities(self, inputs: Floats) -> Floats:
        """(classes, n), and 0 where it has no answer."""
        return self._by_class(self._ask("predict_proba", inputs).filled(0.0).T, 0.0)

    def decisions(self, inputs: Floats) -> Floats:
        values = self._ask("decision_function", inputs).filled(np.nan).T
        return self._by_class(np.array([-values, values]) if values.ndim == 1 else values, -np.inf)

    def scores(self, inputs: Floats, predicted: Ints) -> Floats | None:
        """What to rank points by, if it has a score for each class."""
        if self.has_probabilities:
            return self.probabilities(inputs)
        if (decisions := optional(self.decisions, inputs)) is None:
            return None
        # One-against-one has a score for each pair, which is as many for three classes.
        is_by_class = self.classes == 2 or np.mean(decisions.argmax(axis=0) == predicted) > 0.9
        return np.where(predicted < 0, -np.inf, decisions) if is_by_class else None

    def first(self, members: int) -> "Classifier":
        """An ensemble as it was with so many members."""
        return replace(self, estimator=with_first_members(self.estimator, members))

    def _classes(self, answers: NDArray[Any]) -> Ints:
        ranks = positions_in(np.asarray(self.estimator.classes_), answers.ravel())
        return np.append(self.order, -1)[ranks]

    def _ask(self, method: str, inputs: Floats) -> Answers:
        own = getattr(self.estimator, method)
        return self.asker(lambda rows: own(self.presented(rows)), self.prepared(inputs))

    def _by_class(self, rows: Floats, absent: float) -> Floats:
        ordered = np.full((self.classes, rows.shape[1]), absent)
        ordered[self.order] = rows
        return ordered


@dataclass(frozen=True, kw_only=True)
class Asked(Classifier):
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
    ) -> "Asked":
        nowhere = Asker(np.empty((0, 0)))
        return cls(None, np.arange(classes), classes, nowhere, answers=answers, chances=chances)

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


def fitted_classifier(spec: Spec, dataset: Dataset, seed: int) -> Classifier:
    points, labels = dataset.part(held_out=False)
    rows, codes = dataset.inputs(points).T, label_codes(dataset.classes)
    units, estimator = TreeUnits.choose(spec, rows), unfitted(spec, seed, dataset.classes)
    with global_stream(RandomState(seed).get_state()):
        estimator.fit(units.features(rows), codes[labels])
    order, asker = positions_in(codes, estimator.classes_), Asker(units.features(rows), estimator)
    return Classifier(estimator, order, len(codes), asker, units)
