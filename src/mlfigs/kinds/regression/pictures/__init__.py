"""The pictures of a regression figure."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from mlfigs.kinds.drawing import film_files, still_files
from mlfigs.kinds.regression.fits import Fits
from mlfigs.kinds.regression.measurements import Measurements
from mlfigs.kinds.regression.pictures import pages
from mlfigs.kinds.regression.pictures.run import Run, cast_runs
from mlfigs.kinds.regression.recording import Replay
from mlfigs.kinds.stepwise.folds import Validation
from mlfigs.kinds.stepwise.requests import Casting
from mlfigs.kinds.stepwise.runs import picture_of
from mlfigs.look import Look
from mlfigs.models.landscape import Landscape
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
        "fit": picture_of(pages.fit, runs, columns=columns),
        "dataset": picture_of(pages.dataset, runs),
        "filmstrip": picture_of(pages.filmstrip, runs, values=filmstrip),
        "loss": picture_of(pages.loss, runs),
        "residuals": picture_of(pages.residuals, runs),
    }
    if runs[0].log is None:
        described["sweep"] = picture_of(pages.sweep, runs)
        described["landscape"] = picture_of(pages.landscape, runs, surveyed=landscape)
        described["coefficients"] = picture_of(pages.coefficients, runs)
    return described


def film_of(
    runs: Sequence[Run],
    panels: Sequence[str],
    columns: int | None = None,
    landscape: Landscape | None = None,
) -> Picture:
    return picture_of(pages.fit, runs, panels=panels, columns=columns, surveyed=landscape)


def draw_stills(
    datasets: list[Measurements],
    fits: Mapping[str, Fits],
    recordings: list[Replay],
    castings: list[Casting],
    pictures: list[str],
    filmstrip: list[Any] | None,
    columns: int | None,
    look: Look,
    formats: list[str],
    validation: list[Validation],
    landscape: Landscape | None = None,
    font: Path | None = None,
) -> Iterator[Output]:
    described = stills_of(
        cast_runs(castings, datasets, fits, recordings, validation), filmstrip, columns, landscape
    )
    return still_files({name: described[name] for name in pictures}, look, formats, font)


def animate(
    datasets: list[Measurements],
    fits: Mapping[str, Fits],
    recordings: list[Replay],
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
    runs = cast_runs(castings, datasets, fits, recordings, validation)
    return film_files(
        "fit", film_of(runs, panels, columns, landscape), look, timing, font, progress
    )
