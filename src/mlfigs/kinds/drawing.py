"""Pictures as files, for every kind's `draw_stills` and `animate`."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from mlfigs.film.render import render
from mlfigs.look import Look
from mlfigs.outputs import Facts, File, Output, Progress
from mlfigs.scene.picture import Picture
from mlfigs.scene.text import typesetter
from mlfigs.timing import Timing


def still_files(
    pictures: Mapping[str, Picture], look: Look, formats: Sequence[str], font: Path | None
) -> Iterator[Output]:
    type_ = typesetter(font)
    for name, picture in pictures.items():
        sheet = picture.still(look, type_)
        for format_ in formats:
            yield File(f"{name}{look.suffix}.{format_}", sheet.encoded(format_))


def film_files(
    name: str, picture: Picture, look: Look, timing: Timing, font: Path | None, progress: Progress
) -> Iterator[Output]:
    stem = name + look.suffix
    film = render(picture, look, typesetter(font), timing, stem, progress)
    for format_, content in film.files.items():
        yield File(f"{stem}.{format_}", content, is_public=format_ in timing.formats)
    steps = [picture.counts[step] for step in film.steps] if picture.counts else film.steps
    yield Facts(notes=film.notes, frames={stem: steps})
