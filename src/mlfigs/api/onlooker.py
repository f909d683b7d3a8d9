"""What the caller's classifier predicts across the plane, as it is now."""

import re
from dataclasses import replace

import numpy as np

from mlfigs.api.given import Labelled
from mlfigs.api.guest import Guest
from mlfigs.api.readings import Reading, Readings, logits
from mlfigs.arrays import Floats, Ints, grid_points
from mlfigs.errors import InputError
from mlfigs.models.asking import Answers
from mlfigs.models.classifier import Asked, Classifier
from mlfigs.models.emphasis import is_fitted_to
from mlfigs.models.estimators import last_step_of
from mlfigs.models.guards import optional
from mlfigs.models.outlines import Window, evenly
from mlfigs.models.progression import Verdict, softmax, winners
from mlfigs.models.recording import Frame, compact, is_smooth
from mlfigs.models.traced import Snapshot
from mlfigs.models.tracing import Tracer, accuracies

_NODES, _LINE_NODES = 97, 385
_COARSE = 12  # The stride at which the less likely reading of a frame is kept
_PROBED = 5  # Points at which `predict_proba` is tried out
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
        is_own = bool(optional(is_fitted_to, classifier, self._given.dataset))
        return self._traced(classifier, has_emphasis=is_own)

    def take(self, guest: Guest) -> Take:
        answers, possible = self._probed(guest), self.readings.possible
        values = answers.values
        if possible[0] == "labels" and (values != values[0]).any():
            return dict.fromkeys(possible, self._frame(guest, answers, "labels"))
        take = {reading: self._frame(guest, answers, reading) for reading in possible}
        frame, verdict = take.get("logits", take[possible[0]])
        if len(possible) > 1 and values.ndim == 1 and frame.scores is not None:
            rows = 1 if self._shape[0] == 2 else _COARSE
            take["logits"] = (
                replace(frame, scores=frame.scores[:, ::rows, ::_COARSE].copy()),
                verdict,
            )
        return take

    def _probed(self, guest: Guest) -> Answers:
        """Its answers on the grid and then at the points, which narrow what they can mean."""
        if guest.role not in (None, "classifier") and not self.readings.is_given:
            hint = '; use mlfigs.fit, or Recorder(X, y, task="regression")'
            role = guest.role.replace("_", " ") if guest.role else ""
            raise InputError(
                f"{guest.name} is a regressor{hint}"
                if role == "regressor"
                else f"{guest.name} is not a classifier, but of the kind {role}"
            )
        values, is_given = answers = _asked(guest, self._inputs)
        if not (is_own := is_given[self._nodes :]).any():
            raise InputError("the model has no answer at any of your points")
        self.readings.narrow(
            values if is_given.all() else values[is_given], self._given.dataset.labels[is_own]
        )
        return answers

    def _frame(self, guest: Guest, answers: Answers, reading: Reading) -> tuple[Frame, Verdict]:
        """Scores on a grid where they vary smoothly, which is quickest; else outlines."""
        values, is_whole = answers.values, answers.is_given.all()
        scores = logits(values, reading) if is_whole and reading != "labels" else None
        if scores is None and is_whole and self._has_probabilities(guest):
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
        def answers(inputs: Floats) -> Ints:
            (values, is_given), found = _asked(guest, inputs), np.full(inputs.shape[1], -1)
            found[is_given] = self.readings.answers(values[is_given], reading)
            return found

        def probabilities(inputs: Floats) -> Floats:
            if reading == "labels":
                return self._probabilities(guest, inputs)
            values, is_given = guest(inputs)
            return softmax(logits(values, reading)) * is_given

        has_probabilities = self.readings.has_probabilities(reading) or (
            reading == "labels" and self._has_probabilities(guest)
        )
        asked = Asked.of(
            answers, probabilities if has_probabilities else None, len(self._given.labels.names)
        )
        is_known = guest.is_scikit_learns and guest.role == "classifier" and reading == "labels"
        if not is_known or (order := optional(self._order, guest)) is None:
            return replace(asked, has_strips=bool(_OF_TREES.search(guest.name)))
        return replace(
            asked, estimator=guest.model, order=order, asker=guest.asker, presented=guest.presented
        )

    def _has_probabilities(self, guest: Guest) -> bool:
        """Whether it has a `predict_proba` that gives a column for each class."""
        if not hasattr(guest.model, "predict_proba"):
            return False
        some = self._inputs[:, self._nodes :][:, :_PROBED]
        found = optional(self._probabilities, guest, some)
        return found is not None and bool(found.sum(axis=0).max() < 1.01)

    def _probabilities(self, guest: Guest, inputs: Floats) -> Floats:
        found, order = guest(inputs, "predict_proba").filled(0.0).T, self._order(guest)
        found = np.array([1 - found, found]) if found.ndim == 1 else found
        ordered = np.zeros((len(self._given.labels.names), inputs.shape[1]))
        ordered[order] = found
        return ordered

    def _order(self, guest: Guest) -> Ints:
        """For each of the model's classes, the dataset's."""
        labels = self._given.labels
        if not hasattr(guest.model, "classes_"):
            labels.require_one_order()
        known = np.asarray(getattr(guest.model, "classes_", labels.values))
        if known.ndim != 1:
            raise InputError("a model of one-hot rows has no one list of classes")
        return labels.indices(known)


def _asked(guest: Guest, inputs: Floats) -> Answers:
    """Its answers. From a classifier, a one-hot row is a label, and a label of no class is none."""
    values, is_given = guest(inputs)
    if guest.role == "classifier" and values.ndim == 2:
        return Answers(values.argmax(axis=1), is_given & (np.count_nonzero(values, axis=1) == 1))
    if getattr(last_step_of(guest.model), "outlier_label", None) is not None:
        is_given &= np.isin(values, guest.model.classes_)
    return Answers(values, is_given)
