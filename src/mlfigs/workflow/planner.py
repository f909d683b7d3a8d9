"""The jobs that a config's figures ask for, each named by all that can change its result."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

from pydantic_core import to_jsonable_python

from mlfigs import limits
from mlfigs.config.root import Config
from mlfigs.errors import InputError, Key
from mlfigs.inputs.files import read_bytes
from mlfigs.look import Look
from mlfigs.methods import METHODS
from mlfigs.settings.style import NO_FFMPEG, Playback
from mlfigs.timing import Timing
from mlfigs.workflow.digests import DRAWING, NUMERIC, VIDEO, digest, sha256, version, versions
from mlfigs.workflow.plan import Job, PlannedFigure

Inputs = Mapping[str, str | list[str]]  # Jobs' keys, by the parameter that takes their records


class Planner:
    """Collects the jobs that each figure's method asks it for."""

    def __init__(self, config: Config, folder: Path) -> None:
        self.jobs: dict[str, Job] = {}
        self.figures: dict[str, PlannedFigure] = {}
        self.faults: list[tuple[Key, str]] = []
        self.paths: set[Path] = set()  # The files that figures read, even if they are missing
        self._folder = folder
        self._hashes: dict[str, str] = {}
        self._figures = figures = config.figures
        self._sections = {name: section for section, name, _ in config.by_section()}
        for section, name, written in config.by_section():
            figure = written.resolved(figures)
            self._place, self._sources = [section, name], dict[str, str]()
            self.style, self._playback = figure.full_style(config.style, figures), figure.animation
            published, numbers = METHODS[section].module("plan").plan(figure, self)
            settings = _plain(figure) | {"style": _plain(self.style)}
            if published:
                self.figures[name] = PlannedFigure(
                    section, settings, self._sources, published, numbers
                )

    @property
    def section(self) -> str:
        """The config's section of the figure whose jobs are being asked for."""
        return self._place[0]

    def job(
        self,
        rule: str,
        inputs: Inputs,
        settings: dict[str, Any],
        table: str | None = None,
        recording: str | None = None,
        mem_mb: int = 500,
        threads: int = 1,
        origins: dict[str, Key] | None = None,
    ) -> str:
        """The key of a job that calls the function of the rule's name with these arguments.

        `table` and `recording` are the user's files. `origins` are keys for its errors to name.
        """
        sources = {"table": self._source(table, "data", "path")} if table else {}
        if recording:
            sources["recording"] = self._source(recording, "model", "path")
        hints = {"mem_mb": mem_mb, "threads": threads, "origins": origins or {}}
        return self._add(rule, "jobs", inputs, settings, sources, NUMERIC, **hints)

    def pictures(self, inputs: Inputs, stills: dict[str, Any], film: dict[str, Any]) -> list[str]:
        """The jobs of any stills and any animation, in each language and theme."""
        style, playback, keys = self.style, self._playback, []
        font = {"font": self._source(style.font, "style", "font")} if style.font else {}
        add = partial(self._add, module="pictures", inputs=inputs, sources=font, mem_mb=1500)
        for language, theme in product(style.languages, style.themes):
            look = Look.from_style(_plain(style), language, theme)
            settings = stills | {"look": look, "formats": sorted(style.formats)}
            if stills["wanted"]:
                keys.append(add("draw_stills", settings=settings, libraries=DRAWING))
            if playback:
                settings = film | {"look": look, "timing": self._timing(playback)}
                libraries = DRAWING + VIDEO if "mp4" in playback.formats else DRAWING
                keys.append(add("animate", settings=settings, libraries=libraries))
        return keys

    def fingerprint(self, *parts: Any) -> str:
        """A digest of these settings or jobs, our code and the numerical libraries."""
        tables = sorted(self._sources.items())
        return digest(_plain(parts), tables, versions(NUMERIC))

    def compared_with(self) -> list[Any]:
        """The settings of this figure, and of all that comparisons link it to."""
        names, groups = {self._place[1]}, [set(one.compared) for one in self._figures.values()]
        while more := set().union(*(group - names for group in groups if group & names)):
            names |= more
        return [self._figures[name].resolved(self._figures) for name in sorted(names)]

    @contextmanager
    def on_behalf_of(self, name: str) -> Iterator[Any]:
        """Give another figure's settings. Jobs that are asked for meanwhile are that figure's."""
        own_place, self._place = self._place, [self._sections[name], name]
        try:
            yield self._figures[name].resolved(self._figures)
        finally:
            self._place = own_place

    def _timing(self, playback: Playback) -> Timing:
        if "mp4" in playback.formats and not version("imageio-ffmpeg"):
            self.faults.append(((*self._place, "animation", "formats"), NO_FFMPEG))
        return playback.timing(self.style)

    def _source(self, path: str, *key: str) -> dict[str, str]:
        self.paths.add(self._folder / path)
        try:
            if path not in self._hashes:
                self._hashes[path] = sha256(read_bytes(self._folder / path, "DATA_BYTES"))
            self._sources[path] = self._hashes[path]
        except InputError as error:
            self.faults.append(((*self._place, *key), error.message))
        return {"path": path, "sha256": self._hashes.get(path, "")}

    def _add(
        self,
        rule: str,
        module: str,
        inputs: Inputs,
        settings: dict[str, Any],
        sources: dict[str, dict[str, str]],
        libraries: tuple[str, ...],
        **hints: Any,
    ) -> str:
        lists = {role: [keys] if isinstance(keys, str) else keys for role, keys in inputs.items()}
        parts = METHODS[self.section].module_name(module), _plain(settings), lists, sources
        own = digest(rule, *parts, versions(libraries))
        job = Job(rule, own, *parts, self._place, **hints)
        self.jobs.setdefault(job.key, job)
        limits.enforce("JOBS", len(self.jobs))
        return job.key


def _plain(settings: Any) -> Any:
    return to_jsonable_python(settings, by_alias=True)
