"""The pictures of a comparison: those of classification, with several runs."""

from collections.abc import Iterator
from pathlib import Path

from mlfigs.data.dataset import Dataset
from mlfigs.kinds.classification.pictures.boundary import boundary
from mlfigs.kinds.classification.pictures.plane import Plane
from mlfigs.kinds.classification.pictures.run import Run, picture_of
from mlfigs.kinds.classification.pictures.stills import decision, loss
from mlfigs.kinds.drawing import film_files, still_files
from mlfigs.look import Look
from mlfigs.models.trajectory import Descended, Trajectory
from mlfigs.outputs import Output, Progress
from mlfigs.timing import Timing


def draw_stills(
    dataset: list[Dataset],
    trajectory: list[Trajectory],
    names: list[str],
    check_names: bool,
    look: Look,
    formats: list[str],
    font: Path | None = None,
) -> Iterator[Output]:
    runs = _runs(names, dataset, trajectory)
    if check_names:
        Plane(runs, look).check_class_names()
    pictures = {"decision": picture_of(decision, runs), "loss": picture_of(loss, runs)}
    return still_files(pictures, look, formats, font)


def animate(
    dataset: list[Dataset],
    trajectory: list[Trajectory],
    names: list[str],
    panels: list[str],
    look: Look,
    timing: Timing,
    progress: Progress,
    font: Path | None = None,
) -> Iterator[Output]:
    picture = picture_of(boundary, _runs(names, dataset, trajectory), panels=panels)
    return film_files("boundary", picture, look, timing, font, progress)


def _runs(names: list[str], datasets: list[Dataset], trajectories: list[Trajectory]) -> list[Run]:
    return [
        Run(name, dataset, Descended(trajectory, dataset))
        for name, dataset, trajectory in zip(names, datasets, trajectories, strict=True)
    ]
