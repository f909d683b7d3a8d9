"""What the caller's classifier predicts across the plane, as it is now."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from mlfigs.api.adapter import ModelAdapter
from mlfigs.api.given import Labelled, Pair
from mlfigs.api.options import Options
from mlfigs.api.readings import Reading, Readings, logits
from mlfigs.arrays import Bytes, Floats, Ints, grid_points
from mlfigs.errors import InputError
from mlfigs.methods.classification import detail_for
from mlfigs.models.asking import Answers
from mlfigs.models.emphasis import is_fitted_to
from mlfigs.models.estimators import last_step_of
from mlfigs.models.fitted import AnyClassifier, Classifier
from mlfigs.models.guards import optional
from mlfigs.models.outlines import evenly
from mlfigs.models.score_grid import compact, is_smooth
from mlfigs.models.scores import Predictions, softmax, winners
from mlfigs.models.snapshots import Outlines, ScoreGrid
from mlfigs.models.tracing import OutlineFinder
from mlfigs.runs.log import Log
from mlfigs.runs.run import Run
from mlfigs.runs.steps import Steps
from mlfigs.runs.window import where_to_ask

_NODES, _LINE_NODES = 97, 385
_COARSE = 12  # The stride at which the less likely reading of a frame is kept
_PROBED = 5  # Points at which `predict_proba` is tried out
_OF_TREES = re.compile("Tree|Forest|Boost|XGB|LGBM")


class _Frame(NamedTuple):
    snapshot: ScoreGrid | Outlines
    scores: dict[str, float]
    mistakes: Bytes  # A bit for each point


Frames = dict[Reading, _Frame]  # One step, under each reading that is still possible


class BoundarySampler:
    def __init__(
        self,
        parts: list[Pair],
        options: Options,
        outputs: Reading | None,
        plane: Sequence[str | int] | None,
        positive: Any = None,
        model: Any = None,
    ) -> None:
        self._options, self._outputs = options, outputs
        self._read = partial(Labelled.of, parts, plane, positive)
        self._latest: dict[Reading, Predictions] = {}
        self._start(model)

    def exact(self, adapter: ModelAdapter) -> Run:
        """A run of one step, with all that a config would show of such a model."""
        self._probed(adapter)
        classifier, data = self._classifier(adapter, self.readings.decided()), self.dataset
        outlines = self._outlines(classifier, bool(optional(is_fitted_to, classifier, data)))
        final = classifier.predictions(data.own_inputs)
        curves = Steps().curves([data.scores(final.predicted)])
        return Run(
            data, Steps(), curves, self._window, [outlines], final=final, subject=adapter.name
        )

    def take(self, adapter: ModelAdapter) -> Frames:
        known = getattr(adapter.model, "classes_", ())
        if not self._latest and len(known) > len(self.dataset.classes):
            self._start(adapter.model)
        answers, possible = self._probed(adapter), self.readings.possible
        if possible[0] == "labels" and (answers.values != answers.values[0]).any():
            seen = dict.fromkeys(possible, self._seen(adapter, answers, "labels"))
        else:
            seen = {reading: self._seen(adapter, answers, reading) for reading in possible}
            grid, predictions = seen.get("logits", seen[possible[0]])
            if len(possible) > 1 and answers.values.ndim == 1 and isinstance(grid, ScoreGrid):
                rows = 1 if self.dataset.is_line else _COARSE
                seen["logits"] = ScoreGrid(grid.scores[:, ::rows, ::_COARSE].copy()), predictions
        self._latest, frames = {}, {}
        for reading, (snapshot, predictions) in seen.items():
            self._latest[reading], predicted = predictions, predictions.predicted
            mistakes = np.packbits(predicted != self.dataset.targets)
            frames[reading] = _Frame(snapshot, self.dataset.scores(predicted), mistakes)
        return frames

    def run(self, log: Log, kept: dict[int, Frames]) -> Run:
        reading, labels = self.readings.decided(), self.dataset.targets
        frames, final = [kept[step][reading] for step in log.seen], self._latest[reading]
        if log.seen[-1] != max(kept):  # Of an earlier step, only which points were wrong is known.
            is_wrong = np.unpackbits(frames[-1].mistakes, count=len(labels))
            final = Predictions(np.where(is_wrong, -1, labels), None)
        are_margins = reading == "logits" and not self.readings.has_probabilities(reading)
        seen = [
            (ScoreGrid(one.scores, not are_margins) if isinstance(one, ScoreGrid) else one, scores)
            for one, scores, _ in frames
        ]
        return Run.recorded(self.dataset, self._window, log, seen, final)

    def _start(self, model: Any) -> None:
        """Read the points, with any classes that only the model knows, and lay out the grid."""
        self.given, self._labels, self.dataset = self._read(model)
        data, look = self.dataset, self._options.look
        self.readings = Readings(self._labels, self._outputs)
        self._window = where_to_ask(data, look.xlim, look.ylim)
        self._shape = (2, _LINE_NODES) if data.is_line else (_NODES, _NODES)
        window = self._window.tolist()
        places = grid_points(evenly(window, self._shape[1])[0], evenly(window, self._shape[0])[1])
        self._nodes = places.shape[1]
        # Transposed twice, so that the rows which models get are contiguous.
        self._inputs = np.vstack([data.inputs_at(places).T, data.own_inputs.T]).T

    def _probed(self, adapter: ModelAdapter) -> Answers:
        """Ask the model on the grid and at the points, and narrow what its answers can mean."""
        if adapter.role not in (None, "classifier") and not self.readings.is_given:
            hint = '; use mlfigs.fit, or Recorder(X, y, task="regression")'
            role = adapter.role.replace("_", " ") if adapter.role else ""
            raise InputError(
                f"{adapter.name} is a regressor{hint}"
                if role == "regressor"
                else f"{adapter.name} is not a classifier, but of the kind {role}"
            )
        values, is_given = answers = _asked(adapter, self._inputs)
        if not (is_own := is_given[self._nodes :]).any():
            raise InputError("the model has no answer at any of your points")
        self.readings.narrow(
            values if is_given.all() else values[is_given], self.dataset.targets[is_own]
        )
        return answers

    def _seen(
        self, adapter: ModelAdapter, answers: Answers, reading: Reading
    ) -> tuple[ScoreGrid | Outlines, Predictions]:
        """Scores on a grid where they vary smoothly, which is quickest; else outlines."""
        values, is_whole = answers.values, answers.is_given.all()
        scores = logits(values, reading) if is_whole and reading != "labels" else None
        if scores is None and is_whole and self._has_probabilities(adapter):
            scores = logits(self._probabilities(adapter, self._inputs).T, "probabilities")
            if (winners(scores) != self.readings.answers(values, reading)).any():
                scores = None
        if scores is not None:
            grid = scores[:, : self._nodes].reshape(-1, *self._shape)
            if is_smooth(grid):
                return ScoreGrid(compact(grid)), Predictions.from_logits(scores[:, self._nodes :])
        classifier = self._classifier(adapter, reading)
        outlines = replace(self._outlines(classifier, has_emphasis=False), margins=[])
        return outlines, classifier.predictions(self.dataset.own_inputs)

    def _outlines(self, classifier: Classifier, has_emphasis: bool) -> Outlines:
        finder = OutlineFinder(
            self.dataset, self._window.tolist(), detail_for(self._options.style), has_emphasis
        )
        return next(finder.outlines(classifier, has_bands=True))

    def _classifier(self, adapter: ModelAdapter, reading: Reading) -> Classifier:
        def answers(inputs: Floats) -> Ints:
            (values, is_given), found = _asked(adapter, inputs), np.full(inputs.shape[1], -1)
            found[is_given] = self.readings.answers(values[is_given], reading)
            return found

        def probabilities(inputs: Floats) -> Floats:
            if reading == "labels":
                return self._probabilities(adapter, inputs)
            values, is_given = adapter(inputs)
            return softmax(logits(values, reading)) * is_given

        has_probabilities = self.readings.has_probabilities(reading) or (
            reading == "labels" and self._has_probabilities(adapter)
        )
        asked = AnyClassifier.of(
            answers, probabilities if has_probabilities else None, len(self._labels.names)
        )
        is_known = adapter.is_scikit_learns and adapter.role == "classifier" and reading == "labels"
        if not is_known or (order := optional(self._order, adapter)) is None:
            return replace(asked, has_strips=bool(_OF_TREES.search(adapter.name)))
        return replace(
            asked,
            estimator=adapter.model,
            order=order,
            asker=adapter.asker,
            presented=adapter.presented,
        )

    def _has_probabilities(self, adapter: ModelAdapter) -> bool:
        """Whether it has a `predict_proba` that gives a column for each class."""
        if not hasattr(adapter.model, "predict_proba"):
            return False
        some = self._inputs[:, self._nodes :][:, :_PROBED]
        found = optional(self._probabilities, adapter, some)
        return found is not None and bool(found.sum(axis=0).max() < 1.01)

    def _probabilities(self, adapter: ModelAdapter, inputs: Floats) -> Floats:
        found, order = adapter(inputs, "predict_proba").filled(0.0).T, self._order(adapter)
        found = np.array([1 - found, found]) if found.ndim == 1 else found
        ordered = np.zeros((len(self._labels.names), inputs.shape[1]))
        ordered[order] = found
        return ordered

    def _order(self, adapter: ModelAdapter) -> Ints:
        """The dataset's index of each of the model's classes."""
        labels = self._labels
        if not hasattr(adapter.model, "classes_"):
            labels.require_one_order()
        known = np.asarray(getattr(adapter.model, "classes_", labels.values))
        if known.ndim != 1:
            raise InputError("a model of one-hot rows has no one list of classes")
        return labels.indices(known)


def _asked(adapter: ModelAdapter, inputs: Floats) -> Answers:
    """The model's answers. A one-hot row is a label, and a label of no class is no answer."""
    values, is_given = adapter(inputs)
    if adapter.role == "classifier" and values.ndim == 2:
        return Answers(values.argmax(axis=1), is_given & (np.count_nonzero(values, axis=1) == 1))
    if getattr(last_step_of(adapter.model), "outlier_label", None) is not None:
        is_given &= np.isin(values, adapter.model.classes_)
    return Answers(values, is_given)
