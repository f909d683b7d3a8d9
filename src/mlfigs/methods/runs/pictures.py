"""The pictures of a figure's runs."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from mlfigs.figure.figure import Picture
from mlfigs.look import Look
from mlfigs.models.landscape import Landscape
from mlfigs.pictures import pictures_of
from mlfigs.pictures.view import Scene
from mlfigs.runs.run import Run


def pictures(
    runs: list[Run],
    names: list[str],
    columns: int | None,
    look: Look,
    panels: Sequence[str] = (),
    filmstrip: list[Any] | None = None,
    landscape: Landscape | None = None,
    checks_names: bool = False,
) -> dict[str, Picture]:
    if checks_names and (classes := [one for run in runs for one in run.dataset.classes]):
        look.check_class_names(list(dict.fromkeys(classes)))
    named = [replace(run, name=name) for run, name in zip(runs, names, strict=True)]
    return pictures_of(Scene(named, panels, columns, filmstrip, landscape))
