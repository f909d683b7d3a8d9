"""A fitted scikit-learn classifier, asked in the dataset's own inputs and classes."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.random import RandomState
from numpy.typing import NDArray

from mlfigs.arrays import Floats, Ints, Mask, positions_in
from mlfigs.data.dataset import Dataset
from mlfigs.models.ensembles import staged_predictions, with_first_members
from mlfigs.models.estimators import label_codes, last_step_of, unfitted
from mlfigs.models.guards import global_stream
from mlfigs.models.tree_units import TreeUnits
from mlfigs.settings.estimators import Spec

BATCH = 20_000  # Points asked at once; kernel methods hold a row of the training set for each.
_STRIPED = ("DecisionTree", "ExtraTreeC", "AdaBoost", "GradientBoosting", "HistGradientBoosting")


@dataclass(frozen=True)
class Classifier:
    estimator: Any
    order: Ints  # For each of the estimator's classes, the dataset's
    classes: int  # In the dataset
    units: TreeUnits = field(default_factory=TreeUnits)
    presented: Callable[[Floats], Any] = np.asarray  # Rows, in the form that it was fitted to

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
        """−1 where it has no answer."""
        return np.where(self._knows(inputs), self._classes(self._ask("predict", inputs)), -1)

    def staged_predictions(self, inputs: Floats) -> Iterator[Ints]:
        """An ensemble's answers with one member, with two, and so on."""
        return map(self._classes, staged_predictions(self.estimator, self.prepared(inputs)))

    def probabilities(self, inputs: Floats) -> Floats:
        return self._by_class(np.nan_to_num(self._ask("predict_proba", inputs)).T, 0.0)

    def decisions(self, inputs: Floats) -> Floats:
        values = self._ask("decision_function", inputs).T
        return self._by_class(np.array([-values, values]) if values.ndim == 1 else values, -np.inf)

    def scores(self, inputs: Floats) -> Floats | None:
        """What to rank points by."""
        if self.has_probabilities:
            return self.probabilities(inputs)
        is_pairwise = (
            getattr(self.final, "decision_function_shape", "") == "ovo" and self.classes > 2
        )
        can_decide = hasattr(self.estimator, "decision_function") and not is_pairwise
        return self.decisions(inputs) if can_decide else None

    def first(self, members: int) -> "Classifier":
        """An ensemble as it was with so many members."""
        return replace(self, estimator=with_first_members(self.estimator, members))

    def _classes(self, answers: NDArray[Any]) -> Ints:
        ranks = positions_in(np.asarray(self.estimator.classes_), answers.ravel())
        return np.append(self.order, -1)[ranks]

    def _ask(self, method: str, inputs: Floats) -> NDArray[Any]:
        rows = self.prepared(inputs)
        if hasattr(self.estimator, "n_categories_"):
            rows = np.clip(rows, 0, self.estimator.n_categories_ - 1)
        batches = (rows[start : start + BATCH] for start in range(0, len(rows), BATCH))
        return np.concatenate(
            [getattr(self.estimator, method)(self.presented(batch)) for batch in batches]
        )

    def _knows(self, inputs: Floats) -> Mask | bool:
        """CategoricalNB refuses values that it has not seen the like of."""
        if not hasattr(self.estimator, "n_categories_"):
            return True
        rows = self.prepared(inputs)
        return np.all((rows >= 0) & (rows < self.estimator.n_categories_), axis=1)

    def _by_class(self, rows: Floats, absent: float) -> Floats:
        ordered = np.full((self.classes, rows.shape[1]), absent)
        ordered[self.order] = rows
        return ordered


@dataclass(frozen=True, kw_only=True)
class Asked(Classifier):
    """Any other model, known only by its answers."""

    answers: Callable[[Floats], Ints]
    chances: Callable[[Floats], Floats] | None
    has_strips: bool

    @classmethod
    def of(
        cls,
        answers: Callable[[Floats], Ints],
        chances: Callable[[Floats], Floats] | None,
        classes: int,
        is_striped: bool = False,
    ) -> "Asked":
        return cls(
            None,
            np.arange(classes),
            classes,
            answers=answers,
            chances=chances,
            has_strips=is_striped,
        )

    @property
    def is_striped(self) -> bool:
        return self.has_strips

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
    return Classifier(estimator, positions_in(codes, estimator.classes_), len(codes), units)
