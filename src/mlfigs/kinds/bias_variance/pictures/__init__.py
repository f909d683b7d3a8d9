"""The pictures of a bias-variance figure."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from mlfigs.kinds.bias_variance.pictures.decomposition import fits_and_terms
from mlfigs.kinds.bias_variance.pictures.resampling import resampling
from mlfigs.kinds.bias_variance.pictures.sweep import sweep
from mlfigs.kinds.bias_variance.pictures.terms import terms
from mlfigs.kinds.bias_variance.records import Decomposition
from mlfigs.kinds.bias_variance.requests import Swept
from mlfigs.kinds.drawing import film_files, still_files
from mlfigs.look import Look
from mlfigs.outputs import Output, Progress
from mlfigs.scene.picture import Picture
from mlfigs.timing import Timing


def stills_of(study: Decomposition, models: list[str], swept: Swept | None) -> dict[str, Picture]:
    described = {
        "decomposition": Picture(
            partial(fits_and_terms, study=study, models=models), study.repeats
        ),
        "terms": Picture(partial(terms, study=study, models=models)),
    }
    if swept:
        entries = study.terms[len(models) :]
        described["sweep"] = Picture(partial(sweep, study=study, entries=entries, swept=swept))
    return described


def film_of(study: Decomposition, models: list[str]) -> Picture:
    return Picture(partial(resampling, study=study, models=models), study.repeats)


def draw_stills(
    decomposition: Decomposition,
    models: list[str],
    swept: Swept | None,
    pictures: list[str],
    look: Look,
    formats: list[str],
    font: Path | None = None,
) -> Iterator[Output]:
    described = stills_of(decomposition, models, swept)
    return still_files({name: described[name] for name in pictures}, look, formats, font)


def animate(
    decomposition: Decomposition,
    models: list[str],
    look: Look,
    timing: Timing,
    progress: Progress,
    font: Path | None = None,
) -> Iterator[Output]:
    return film_files("resampling", film_of(decomposition, models), look, timing, font, progress)
