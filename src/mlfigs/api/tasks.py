"""What a Recorder keeps of each step, and makes of them, for each task."""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from mlfigs.api.given import Given, Labelled, Pair
from mlfigs.api.guest import Guest
from mlfigs.api.onlooker import Onlooker
from mlfigs.api.options import Options
from mlfigs.api.readings import Reading
from mlfigs.api.targets import target_name, targets
from mlfigs.arrays import Bytes
from mlfigs.errors import InputError, suggestion
from mlfigs.kinds.classification.pictures import film_of, stills_of
from mlfigs.kinds.classification.pictures.run import recorded_run
from mlfigs.kinds.classification.plan import detail_for
from mlfigs.kinds.classification.settings import RECORDED_PANELS
from mlfigs.kinds.classification.window import window_for
from mlfigs.kinds.regression import pictures as regression
from mlfigs.kinds.regression import recording as replay_file
from mlfigs.kinds.regression.fits import Fit, Fits, curve_places, observed, questions
from mlfigs.kinds.regression.measurements import Measurements
from mlfigs.kinds.regression.pictures.run import replayed
from mlfigs.kinds.regression.recording import Replay
from mlfigs.kinds.regression.settings import RECORDED_PANELS as REGRESSION_PANELS
from mlfigs.models import recording_file
from mlfigs.models.log import Log
from mlfigs.models.progression import Verdict
from mlfigs.models.recording import Frame, Recording
from mlfigs.scene.picture import Picture


class _Taken(NamedTuple):
    frame: Frame
    mistakes: Bytes  # A bit for each point


Frames = dict[Reading, _Taken]


class Classifying:
    film, still = "boundary", "decision"

    def __init__(
        self,
        parts: list[Pair],
        outputs: Reading | None,
        plane: Sequence[str | int] | None,
        positive: Any,
        panels: Sequence[str] | None,
        options: Options,
    ) -> None:
        self._panels, self._options, self._outputs = (
            _chosen(panels, RECORDED_PANELS),
            options,
            outputs,
        )
        self._read = partial(Labelled.of, parts, plane, positive)
        self._verdicts: dict[Reading, Verdict] = {}  # Of the latest step alone
        self._start(self._read())

    @property
    def given(self) -> Given:
        return self._labelled.given

    def take(self, guest: Guest) -> Frames:
        known = getattr(guest.model, "classes_", ())
        if not self._verdicts and len(known) > len(self._labelled.labels.names):
            self._start(self._read(guest.model))
        take, labels = self._onlooker.take(guest), self._labelled.dataset.labels
        self._verdicts = {reading: verdict for reading, (_, verdict) in take.items()}
        return {
            reading: _Taken(frame, np.packbits(verdict.predicted != labels))
            for reading, (frame, verdict) in take.items()
        }

    def pictures(self, log: Log, kept: dict[int, Frames]) -> tuple[dict[str, Picture], Picture]:
        runs = [recorded_run("", self._labelled.dataset, self._recording(log, kept))]
        return stills_of(runs), film_of(runs, self._panels)

    def file(self, log: Log, kept: dict[int, Frames]) -> bytes:
        return recording_file.encoded(self._labelled.dataset, self._recording(log, kept))

    def _start(self, labelled: Labelled) -> None:
        look, detail = self._options.look, detail_for(self._options.style)
        self._labelled, self._window = labelled, window_for(labelled.dataset, look.xlim, look.ylim)
        self._onlooker = Onlooker(labelled, self._window, detail, self._outputs)

    def _recording(self, log: Log, kept: dict[int, Frames]) -> Recording:
        readings, labels = self._onlooker.readings, self._labelled.dataset.labels
        reading = readings.decided()
        taken, verdict = [kept[step][reading] for step in log.seen], self._verdicts[reading]
        if log.seen[-1] != max(kept):  # Of an earlier step, only which points were wrong is known.
            is_wrong = np.unpackbits(taken[-1].mistakes, count=len(labels))
            verdict = Verdict(np.where(is_wrong, -1, labels), None)
        are_margins = reading == "logits" and not readings.has_probabilities(reading)
        return Recording(self._window, log, [one.frame for one in taken], verdict, are_margins)


class Regressing:
    film, still = "fit.gif", "fit"

    def __init__(self, parts: list[Pair], panels: Sequence[str] | None, options: Options) -> None:
        self._panels, self.given = _chosen(panels, REGRESSION_PANELS), Given.of(parts, targets)
        given, name = self.given, target_name(parts[0][1])
        self.data = Measurements(
            given.points,
            given.targets,
            given.held_out,
            given.columns.features,
            name,
            None,
            given.rows_left_out,
        )
        self.places = curve_places(self.data, options.look.xlim)

    def take(self, guest: Guest) -> Fit:
        if guest.role not in (None, "regressor"):
            hint = "; use mlfigs.boundary, or leave out task=" * (guest.role == "classifier")
            raise InputError(f"{guest.name} is a {guest.role}, not a regressor{hint}")
        answers = guest(questions(self.data, self.places))
        if answers.values.ndim != 1 or answers.values.dtype.kind not in "fiu":
            raise InputError("the model must return one number for each point")
        values = np.clip(answers.filled(np.nan).astype(np.float64), -1e100, 1e100)
        return observed(values, self.data, ~self.data.held_out)

    def pictures(self, log: Log, kept: dict[int, Fit]) -> tuple[dict[str, Picture], Picture]:
        runs = [replayed("", self.data, self._replay(log, kept))]
        return regression.stills_of(runs), regression.film_of(runs, self._panels)

    def file(self, log: Log, kept: dict[int, Fit]) -> bytes:
        return replay_file.encoded(self.data, self._replay(log, kept))

    def _replay(self, log: Log, kept: dict[int, Fit]) -> Replay:
        fits = [kept[step] for step in log.seen]
        return Replay(log, Fits(self.places, fits, [fit.errors for fit in fits]))


def _chosen(panels: Sequence[str] | None, known: Sequence[str]) -> list[str]:
    """Left out, the first two."""
    chosen = [panels] if isinstance(panels, str) else list(panels or known[:2])
    for name in chosen:
        if name not in known:
            raise InputError(f"cannot be {name}; {suggestion(str(name), known)}", "panels")
    return chosen
