"""The pictures of a classification figure."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from mlfigs.data.dataset import Dataset
from mlfigs.kinds.classification.pictures import judged, stills
from mlfigs.kinds.classification.pictures.boundary import boundary
from mlfigs.kinds.classification.pictures.plane import Plane
from mlfigs.kinds.classification.pictures.run import Run, cast_runs
from mlfigs.kinds.drawing import film_files, still_files
from mlfigs.kinds.stepwise.folds import Validation
from mlfigs.kinds.stepwise.requests import Casting
from mlfigs.kinds.stepwise.runs import picture_of
from mlfigs.look import Look
from mlfigs.models.landscape import Landscape
from mlfigs.models.recording import Recording
from mlfigs.models.traced import Tracing
from mlfigs.models.trajectory import Trajectory
from mlfigs.outputs import Output, Progress
from mlfigs.scene.picture import Picture
from mlfigs.timing import Timing


def stills_of(
    runs: Sequence[Run],
    filmstrip: list[Any] | None = None,
    columns: int | None = None,
    landscape: Landscape | None = None,
) -> dict[str, Picture]:
    described = {
        "decision": picture_of(stills.decision, runs, columns=columns),
        "loss": picture_of(stills.loss, runs),
        "dataset": picture_of(stills.dataset, runs),
        "filmstrip": picture_of(stills.filmstrip, runs, values=filmstrip),
        "confusion": picture_of(judged.confusion_matrix, runs),
        "roc": picture_of(judged.roc, runs),
        "precision_recall": picture_of(judged.precision_recall, runs),
    }
    if landscape:
        described["landscape"] = picture_of(stills.landscape, runs, surveyed=landscape)
    if runs[0].model.steps.param != "iteration":
        described["sweep"] = picture_of(stills.sweep, runs)
    if runs[0].trajectory:
        described["hidden"] = picture_of(stills.hidden, runs)
    return described


def film_of(
    runs: Sequence[Run],
    panels: Sequence[str],
    columns: int | None = None,
    landscape: Landscape | None = None,
) -> Picture:
    return picture_of(boundary, runs, panels=panels, surveyed=landscape, columns=columns)


def draw_stills(
    datasets: list[Dataset],
    trajectories: list[Trajectory],
    tracings: Mapping[str, Tracing],
    recordings: list[Recording],
    castings: list[Casting],
    pictures: list[str],
    filmstrip: list[Any] | None,
    columns: int | None,
    check_names: bool,
    look: Look,
    formats: list[str],
    validation: list[Validation],
    landscape: Landscape | None = None,
    font: Path | None = None,
) -> Iterator[Output]:
    runs = cast_runs(castings, datasets, trajectories, tracings, recordings, validation)
    if check_names:
        Plane(runs, look).check_class_names()
    described = stills_of(runs, filmstrip, columns, landscape)
    chosen = {name: picture for name, picture in described.items() if name in pictures}
    return still_files(chosen, look, formats, font)


def animate(
    datasets: list[Dataset],
    trajectories: list[Trajectory],
    tracings: Mapping[str, Tracing],
    recordings: list[Recording],
    castings: list[Casting],
    panels: list[str],
    columns: int | None,
    look: Look,
    timing: Timing,
    progress: Progress,
    validation: list[Validation],
    landscape: Landscape | None = None,
    font: Path | None = None,
) -> Iterator[Output]:
    runs = cast_runs(castings, datasets, trajectories, tracings, recordings, validation)
    picture = film_of(runs, panels, columns, landscape)
    return film_files("boundary", picture, look, timing, font, progress)
