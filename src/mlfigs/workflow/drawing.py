"""What the drawing scripts share: reading their runs, and saving stills and animations."""

from collections.abc import Iterable
from functools import cached_property

from mlfigs.animation.film import Stager, render
from mlfigs.classification.records import Dataset, Landscape, Trajectory
from mlfigs.plots.fonts import Fonts
from mlfigs.plots.runs import Run
from mlfigs.plots.sheet import Sheet
from mlfigs.plots.text import Typesetter
from mlfigs.presentation import Look, Timing
from mlfigs.workflow.job import RunningJob
from mlfigs.workflow.store import MASTER_GIF


class Drawing:
    def __init__(self, job: RunningJob) -> None:
        self._job = job
        self.look = Look(**job.settings["look"])
        self.type = Typesetter(Fonts(job.source_path("font")))

    @cached_property
    def runs(self) -> list[Run]:
        job = self._job
        found = (
            job.settings["runs"],
            job.load_all(Dataset, "dataset"),
            job.load_all(Trajectory, "trajectory"),
        )
        landscape = next(iter(job.load_all(Landscape, "landscape")), None)
        return [Run(name, data, path, landscape) for name, data, path in zip(*found, strict=True)]

    def save_stills(self, sheets: Iterable[tuple[str, Sheet]]) -> None:
        for stem, sheet in sheets:
            for format_ in self._job.settings["formats"]:
                name = f"{stem}{self.look.suffix}.{format_}"
                self._job.public(name).write_bytes(sheet.encoded(format_))

    def save_animation(self, stem: str, stager: Stager, steps: int) -> None:
        job, timing = self._job, Timing(**self._job.settings["timing"])
        gif = job.public(f"{stem}{self.look.suffix}.gif")
        film = render(stager, steps, self.look, timing, gif, job.progress)
        if "gif" not in timing.formats:
            gif.rename(job.folder / MASTER_GIF)
        job.tell(animation=gif.stem, frames=film.steps, notes=film.notes)
