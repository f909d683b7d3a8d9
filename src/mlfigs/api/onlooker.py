"""What the caller's classifier predicts across the plane, as it is now."""

import re
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlfigs.api.given import Labelled
from mlfigs.api.guest import Guest
from mlfigs.api.readings import Reading, Readings, logits
from mlfigs.arrays import Floats, Ints, grid_points
from mlfigs.errors import InputError
from mlfigs.models.classifier import Asked, Classifier
from mlfigs.models.emphasis import is_fitted_to
from mlfigs.models.outlines import Window, evenly
from mlfigs.models.progression import Verdict, softmax, winners
from mlfigs.models.recording import Frame, compact, is_smooth
from mlfigs.models.traced import Snapshot
from mlfigs.models.tracing import Tracer, accuracies

_NODES, _LINE_NODES = 97, 385
_COARSE = 12  # The stride at which the less likely reading of a frame is kept
_OF_TREES = re.compile("Tree|Forest|Boost|XGB|LGBM")

Take = dict[Reading, tuple[Frame, Verdict]]  # One moment, under each reading that is still open


class Onlooker:
    def __init__(self, given: Labelled, window: Window, detail: int, outputs: Reading | None):
        self._given, data = given, given.dataset
        self.readings, self._tracer = Readings(given.labels, outputs), Tracer(data, window, detail)
        self._shape = (2, _LINE_NODES) if data.is_line else (_NODES, _NODES)
        places = grid_points(evenly(window, self._shape[1])[0], evenly(window, self._shape[0])[1])
        self._nodes = places.shape[1]
        # Transposed twice, so that the rows which models get are contiguous.
        self._inputs = np.vstack([data.inputs_at(places).T, data.inputs(data.points).T]).T

    def snapshot(self, guest: Guest) -> Snapshot:
        """Exact, with all that the config would show of such a model."""
        self._probed(guest)
        classifier = self._classifier(guest, self.readings.decided())
        is_own = is_fitted_to(classifier, self._given.dataset)
        return self._traced(classifier, has_emphasis=is_own)

    def take(self, guest: Guest) -> Take:
        values = self._probed(guest)
        possible = self.readings.possible
        if possible[0] == "labels" and (values != values[0]).any():
            return dict.fromkeys(possible, self._frame(guest, values, "labels"))
        take = {reading: self._frame(guest, values, reading) for reading in possible}
        frame, verdict = take.get("logits", take[possible[0]])
        if len(possible) > 1 and values.ndim == 1 and frame.scores is not None:
            rows = 1 if self._shape[0] == 2 else _COARSE
            take["logits"] = (
                replace(frame, scores=frame.scores[:, ::rows, ::_COARSE].copy()),
                verdict,
            )
        return take

    def _probed(self, guest: Guest) -> NDArray[Any]:
        if guest.role == "regressor" and not self.readings.is_given:
            raise InputError(
                f'{guest.name} is a regressor; use mlfigs.fit, or Recorder(X, y, task="regression")'
            )
        values = guest(self._inputs)
        self.readings.narrow(values, self._given.dataset.labels)
        return values

    def _frame(self, guest: Guest, values: NDArray[Any], reading: Reading) -> tuple[Frame, Verdict]:
        """Scores on a grid where they vary smoothly, which is quickest; else outlines."""
        scores = None if reading == "labels" else logits(values, reading)
        if scores is None and hasattr(guest.model, "predict_proba"):
            scores = logits(self._probabilities(guest, self._inputs).T, "probabilities")
            if (winners(scores) != self.readings.answers(values, reading)).any():
                scores = None
        if scores is not None:
            grid = scores[:, : self._nodes].reshape(-1, *self._shape)
            if is_smooth(grid):
                verdict = Verdict.from_logits(scores[:, self._nodes :])
                found = accuracies(self._given.dataset, verdict.predicted)
                return Frame(found, scores=compact(grid)), verdict
        snapshot = self._traced(self._classifier(guest, reading), has_emphasis=False)
        assert snapshot.verdict
        bare = replace(snapshot, verdict=None, margins=[])
        found = accuracies(self._given.dataset, snapshot.verdict.predicted)
        return Frame(found, snapshot=bare), snapshot.verdict

    def _traced(self, classifier: Classifier, has_emphasis: bool) -> Snapshot:
        tracer = replace(self._tracer, has_emphasis=has_emphasis)
        return next(tracer.snapshots(classifier, [], is_last=True, has_bands=True))

    def _classifier(self, guest: Guest, reading: Reading) -> Classifier:
        classes = len(self._given.labels.names)
        if guest.is_scikit_learns and guest.role == "classifier":
            presented = self._given.columns.presented
            return Classifier(guest.model, self._order(guest), classes, presented=presented)

        def probabilities(inputs: Floats) -> Floats:
            if reading == "labels":
                return self._probabilities(guest, inputs)
            return softmax(logits(guest(inputs), reading))

        has_probabilities = self.readings.has_probabilities(reading) or (
            reading == "labels" and hasattr(guest.model, "predict_proba")
        )
        return Asked.of(
            lambda inputs: self.readings.answers(guest(inputs), reading),
            probabilities if has_probabilities else None,
            classes,
            is_striped=bool(_OF_TREES.search(guest.name)),
        )

    def _probabilities(self, guest: Guest, inputs: Floats) -> Floats:
        found, order = guest(inputs, "predict_proba").T, self._order(guest)
        found = np.array([1 - found, found]) if found.ndim == 1 else found
        if len(found) != len(order):
            raise InputError(
                f"predict_proba returns {len(found)} columns, but there are {len(order)} classes"
            )
        ordered = np.zeros((len(self._given.labels.names), inputs.shape[1]))
        ordered[order] = found
        return ordered

    def _order(self, guest: Guest) -> Ints:
        """For each of the model's classes, the dataset's."""
        labels = self._given.labels
        if not hasattr(guest.model, "classes_"):
            labels.require_one_order()
        return labels.indices(np.asarray(getattr(guest.model, "classes_", labels.values)))
