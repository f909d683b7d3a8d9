"""What a Recorder keeps of each step, and makes of them, for each task."""

from collections.abc import Sequence
from typing import Any

from mlfigs.api.given import Labelled, Pair
from mlfigs.api.guest import Guest
from mlfigs.api.journal import Journal
from mlfigs.api.onlooker import Onlooker
from mlfigs.api.options import Options
from mlfigs.api.readings import Reading
from mlfigs.errors import InputError, suggestion
from mlfigs.kinds.classification.pictures import film_of, stills_of
from mlfigs.kinds.classification.pictures.run import recorded_run
from mlfigs.kinds.classification.plan import detail_for
from mlfigs.kinds.classification.settings import RECORDED_PANELS
from mlfigs.kinds.classification.window import window_for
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
        panels: Sequence[str] | None,
        options: Options,
    ) -> None:
        self._panels = _chosen(panels, RECORDED_PANELS)
        self._given, look = Labelled.of(X, y, test, plane), options.look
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
        return Recording(
            self._window, list(journal.kept), frames, self._verdicts[reading], journal.curves()
        )


def _chosen(panels: Sequence[str] | None, known: Sequence[str]) -> list[str]:
    """Left out, the first two."""
    chosen = [panels] if isinstance(panels, str) else list(panels or known[:2])
    for name in chosen:
        if name not in known:
            raise InputError(f"cannot be {name}; {suggestion(str(name), known)}", "panels")
    return chosen
