"""The pictures of a classification figure."""

from collections.abc import Iterator
from pathlib import Path

from mlfigs.data.dataset import Dataset
from mlfigs.kinds.classification.pictures import stills
from mlfigs.kinds.classification.pictures.boundary import boundary
from mlfigs.kinds.classification.pictures.plane import Plane
from mlfigs.kinds.classification.pictures.run import Run, picture_of
from mlfigs.kinds.drawing import film_files, still_files
from mlfigs.look import Look
from mlfigs.models.landscape import Landscape
from mlfigs.models.trajectory import Descended, Trajectory
from mlfigs.outputs import Output, Progress
from mlfigs.timing import Timing


def draw_stills(
    dataset: Dataset,
    trajectory: Trajectory,
    filmstrip: list[int] | None,
    check_names: bool,
    look: Look,
    formats: list[str],
    landscape: Landscape | None = None,
    font: Path | None = None,
) -> Iterator[Output]:
    runs = [Run("", dataset, Descended(trajectory, dataset), landscape)]
    if check_names:
        Plane(runs, look).check_class_names()
    pictures = {
        "decision": picture_of(stills.decision, runs),
        "loss": picture_of(stills.loss, runs),
        "dataset": picture_of(stills.dataset, runs),
        "filmstrip": picture_of(stills.filmstrip, runs, steps=filmstrip),
    }
    if landscape:
        pictures["landscape"] = picture_of(stills.landscape, runs)
    return still_files(pictures, look, formats, font)


def animate(
    dataset: Dataset,
    trajectory: Trajectory,
    panels: list[str],
    look: Look,
    timing: Timing,
    progress: Progress,
    landscape: Landscape | None = None,
    font: Path | None = None,
) -> Iterator[Output]:
    runs = [Run("", dataset, Descended(trajectory, dataset), landscape)]
    picture = picture_of(boundary, runs, panels=panels)
    return film_files("boundary", picture, look, timing, font, progress)
