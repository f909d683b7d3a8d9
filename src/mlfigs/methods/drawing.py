"""The rules that draw: every method's pictures, as files."""

from collections.abc import Iterator
from pathlib import Path

from mlfigs.figure.figure import Picture
from mlfigs.film.render import render
from mlfigs.look import Look
from mlfigs.outputs import Facts, File, Output, Progress
from mlfigs.render.stills import still
from mlfigs.render.text import typesetter
from mlfigs.timing import Timing


def draw_stills(
    pictures: dict[str, Picture],
    wanted: list[str],
    look: Look,
    formats: list[str],
    font: Path | None = None,
) -> Iterator[Output]:
    for name in (name for name in pictures if name in wanted and not pictures[name].moves):
        sheet = still(pictures[name], look, typesetter(font))
        for format_ in formats:
            yield File(f"{name}{look.suffix}.{format_}", sheet.encoded(format_))


def animate(
    pictures: dict[str, Picture],
    look: Look,
    timing: Timing,
    progress: Progress,
    font: Path | None = None,
) -> Iterator[Output]:
    name, picture = next(item for item in pictures.items() if item[1].moves)
    stem = name.removesuffix(".gif") + look.suffix
    film = render(picture, look, typesetter(font), timing, stem, progress)
    for format_, content in film.files.items():
        yield File(f"{stem}.{format_}", content, is_public=format_ in timing.formats)
    steps = [picture.counts[step] for step in film.steps] if picture.counts else film.steps
    yield Facts(notes=film.notes, frames={stem: steps})
