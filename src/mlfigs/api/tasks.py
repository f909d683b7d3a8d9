"""What a Recorder keeps of each step, and makes of them, for each task."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mlfigs.api.columns import Columns
from mlfigs.api.given import Labelled, Pair, joined, parts_of
from mlfigs.api.guest import Guest
from mlfigs.api.journal import Journal
from mlfigs.api.onlooker import Onlooker
from mlfigs.api.options import Options
from mlfigs.api.readings import Reading
from mlfigs.api.targets import target_name, targets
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
from mlfigs.models.progression import Verdict
from mlfigs.models.recording import Frame, Recording
from mlfigs.scene.picture import Picture

Frames = dict[Reading, Frame]


class Classifying:
    film, still = "boundary", "decision"

    def __init__(
        self,
        X: Any,
        y: Any,
        test: Pair | None,
        outputs: Reading | None,
        plane: Sequence[str | int] | None,
        positive: Any,
        panels: Sequence[str] | None,
        options: Options,
    ) -> None:
        self._panels = _chosen(panels, RECORDED_PANELS)
        self._given, look = Labelled.of(X, y, test, plane, positive), options.look
        self._window = window_for(self._given.dataset, look.xlim, look.ylim)
        self._onlooker = Onlooker(self._given, self._window, detail_for(options.style), outputs)
        self._verdicts: dict[Reading, Verdict] = {}  # Of the latest step alone

    def take(self, model: Any) -> Frames:
        take = self._onlooker.take(Guest(model, self._given.columns))
        self._verdicts = {reading: verdict for reading, (_, verdict) in take.items()}
        return {reading: frame for reading, (frame, _) in take.items()}

    def pictures(self, journal: Journal[Frames]) -> tuple[dict[str, Picture], Picture]:
        runs = [recorded_run("", self._given.dataset, self._recording(journal))]
        return stills_of(runs), film_of(runs, self._panels)

    def file(self, journal: Journal[Frames]) -> bytes:
        return recording_file.encoded(self._given.dataset, self._recording(journal))

    def _recording(self, journal: Journal[Frames]) -> Recording:
        reading = self._onlooker.readings.decided()
        frames = [own[reading] for own in journal.kept.values()]
        are_margins = reading == "logits" and not self._onlooker.readings.has_probabilities(reading)
        verdict = self._verdicts[reading]
        return Recording(
            self._window, list(journal.kept), frames, verdict, journal.curves(), are_margins
        )


class Regressing:
    film, still = "fit.gif", "fit"

    def __init__(
        self, X: Any, y: Any, test: Pair | None, panels: Sequence[str] | None, options: Options
    ) -> None:
        self._panels = _chosen(panels, REGRESSION_PANELS)
        self.columns, parts = Columns(X), parts_of(X, y, test)
        found = joined(self.columns, parts, [targets(own) for _, own in parts])
        self.data = Measurements(*found, self.columns.features, target_name(y))
        self.places = curve_places(self.data, options.look.xlim)

    def take(self, model: Any) -> Fit:
        guest = Guest(model, self.columns)
        if guest.role == "classifier":
            raise InputError(
                f"{guest.name} is a classifier; use mlfigs.boundary, or leave out task="
            )

        values = guest(questions(self.data, self.places))
        if values.ndim != 1 or values.dtype.kind not in "fiu":
            raise InputError("the model must return one number for each point")
        answers = np.clip(values.astype(np.float64), -1e100, 1e100)
        return observed(answers, self.data, ~self.data.held_out)

    def pictures(self, journal: Journal[Fit]) -> tuple[dict[str, Picture], Picture]:
        runs = [replayed("", self.data, self._replay(journal))]
        return regression.stills_of(runs), regression.film_of(runs, self._panels)

    def file(self, journal: Journal[Fit]) -> bytes:
        return replay_file.encoded(self.data, self._replay(journal))

    def _replay(self, journal: Journal[Fit]) -> Replay:
        kept = list(journal.kept.values())
        fits = Fits(self.places, kept, [fit.errors for fit in kept])
        return Replay(list(journal.kept), fits, journal.curves())


def _chosen(panels: Sequence[str] | None, known: Sequence[str]) -> list[str]:
    """Left out, the first two."""
    chosen = [panels] if isinstance(panels, str) else list(panels or known[:2])
    for name in chosen:
        if name not in known:
            raise InputError(f"cannot be {name}; {suggestion(str(name), known)}", "panels")
    return chosen
