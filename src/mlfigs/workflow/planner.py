"""Which jobs each figure needs. A job is given only the settings that change its result."""

from collections.abc import Iterator
from dataclasses import asdict
from itertools import product
from pathlib import Path
from typing import Any

from mlfigs import limits
from mlfigs.config.bias_variance import BiasVariance
from mlfigs.config.classification import Classification, Comparison
from mlfigs.config.estimators import Spec
from mlfigs.config.fields import Section
from mlfigs.config.root import Config, Figure
from mlfigs.config.style import Playback
from mlfigs.config.tables import CsvFile
from mlfigs.errors import InputError, Key
from mlfigs.inputs.files import read_bytes
from mlfigs.presentation import Look, Timing
from mlfigs.workflow.digests import DRAWING, NUMERIC, VIDEO, digest, sha256, version, versions
from mlfigs.workflow.plan import Job, PlannedFigure

Inputs = dict[str, list[str]]


class Planner:
    def __init__(self, config: Config, folder: Path) -> None:
        self.jobs: dict[str, Job] = {}
        self.figures: dict[str, PlannedFigure] = {}
        self.faults: list[tuple[Key, str]] = []
        self._folder = folder
        self._hashes: dict[str, str] = {}
        self._runs: dict[str, Inputs] = {}
        for section, name, figure in config.figures():
            self._figure, self._sources = [section, name], dict[str, str]()
            self._style = config.style_of(figure)
            if isinstance(figure, BiasVariance):
                jobs, numbers = self._bias_variance(figure)
            elif isinstance(figure, Comparison):
                jobs, numbers = self._comparison(figure)
            else:
                jobs, numbers = self._classification(name, figure)
            settings = figure.model_dump(mode="json") | {
                "style": self._style.model_dump(mode="json")
            }
            self.figures[name] = PlannedFigure(section, settings, self._sources, jobs, numbers)

    def _classification(
        self, name: str, figure: Classification
    ) -> tuple[list[str], dict[str, str]]:
        data = self._add("generate_data", _seeded_data(figure), sources=self._table(figure.data))
        train = self._add(
            "train", _dump(figure, "seed", "model", "train"), {"dataset": [data]}, mem_mb=1500
        )
        self._runs[name] = inputs = {"dataset": [data], "trajectory": [train]}
        if figure.has_landscape:
            inputs = inputs | {"landscape": [self._add("survey_landscape", {}, inputs)]}
        pictures = self._training_pictures(figure, [""], inputs, figure.filmstrip)
        return [data, train, *pictures], {"": train}

    def _comparison(self, figure: Comparison) -> tuple[list[str], dict[str, str]]:
        inputs = {
            role: [self._runs[run][role][0] for run in figure.of]
            for role in ("dataset", "trajectory")
        }
        pictures = self._training_pictures(figure, figure.of, inputs, None)
        return pictures, dict(zip(figure.of, inputs["trajectory"], strict=True))

    def _training_pictures(
        self,
        figure: Classification | Comparison,
        runs: list[str],
        inputs: Inputs,
        filmstrip: list[int] | None,
    ) -> list[str]:
        # Names from the top-level style may be meant for other figures.
        stills = {
            "runs": runs,
            "filmstrip": filmstrip,
            "check_names": bool(figure.style.class_names),
        }
        film = {"runs": runs, "panels": figure.animation and figure.animation.panels}
        return list(self._pictures(figure, inputs, ("draw_stills", stills), ("animate", film)))

    def _fits(self, figure: BiasVariance) -> tuple[Inputs, list[list[str]]]:
        """The sample and fit jobs, and the units of each model and then each sweep value.

        A unit is one estimator fitted to one stretch of repeats. Its id leaves out the other
        units, so a new job can take over what an earlier one has fitted.
        """
        swept, drawn, table = (
            figure.swept(),
            _seeded_data(figure) | {"loss": figure.loss, "keeps_missing": figure.keeps_missing},
            self._table(figure.data),
        )
        sizes = sorted({size for _, size in swept if size})
        sample = self._add("sample", drawn | {"sizes": sizes}, sources=table, mem_mb=2000)
        basis = [figure.seed, drawn, table, versions(NUMERIC)]
        wanted: list[tuple[Spec, int | None, Key]] = [
            *((spec, None, ("models", name)) for name, spec in figure.models.items()),
            *((spec, size, ("sweep", "values", at)) for at, (spec, size) in enumerate(swept)),
        ]
        ids: list[list[str]] = [[] for _ in wanted]

        def job(members: range, repeats: list[int] | None) -> str:
            units, origins = {}, {}
            for at in members:
                spec, size, origin = wanted[at]
                # In the shared stream, a fit depends on all that drew from it before.
                unit = digest(basis, spec, size, repeats or ids[:at])
                ids[at].append(unit)
                units[unit], origins[unit] = [unit, spec, size], list(origin)
            ordered = [units[unit] for unit in (sorted(units) if repeats else units)]
            settings = {"seed": figure.seed, "repeats": repeats, "units": ordered}
            threads = min(repeats[1] - repeats[0], 64) if repeats else 1
            return self._add(
                "fit",
                settings,
                {"samples": [sample]},
                origins=origins,
                threads=threads,
                mem_mb=4000,
            )

        shared = range(len(figure.models) if figure.random_stream == "shared" else 0)
        independent = range(len(shared), len(wanted))
        fits = [job(shared, None)] if shared else []
        fits += [job(independent, repeats) for repeats in _stretches(figure) if independent]
        return {"samples": [sample], "fits": fits}, ids

    def _bias_variance(self, figure: BiasVariance) -> tuple[list[str], dict[str, str]]:
        inputs, ids = self._fits(figure)
        models = list(figure.models)
        split = {"models": ids[: len(models)], "sweep": ids[len(models) :]}
        decomposed = self._add("decompose", split, inputs, mem_mb=2000)

        sweep = figure.sweep and figure.sweep.model_dump(mode="json") | {
            "model": figure.swept_model,
            "subject": figure.swept_subject,
        }
        stills = ("draw_decomposition", {"models": models, "sweep": sweep})
        film = ("animate_resampling", {"models": models})
        pictures = self._pictures(figure, {"decomposition": [decomposed]}, stills, film)
        return [*inputs["samples"], *pictures], {"": decomposed}

    def _pictures(
        self,
        figure: Figure,
        inputs: Inputs,
        stills: tuple[str, dict[str, Any]],
        film: tuple[str, dict[str, Any]],
    ) -> Iterator[str]:
        """A job for the stills and one for the animation, in each language and theme."""
        style = self._style
        font = self._source("font", style.font, "style", "font") if style.font else {}
        filled_in = style.model_dump(mode="json")
        for language, theme in product(style.languages, style.themes):
            look = Look.from_style(filled_in, language, theme)
            step, settings = stills
            settings = settings | {"look": asdict(look), "formats": sorted(style.formats)}
            yield self._add(step, settings, inputs, font, DRAWING, mem_mb=1500)
            if figure.animation:
                step, settings = film
                settings = settings | {
                    "look": asdict(look),
                    "timing": asdict(self._timing(figure.animation)),
                }
                libraries = DRAWING + VIDEO * ("mp4" in figure.animation.formats)
                yield self._add(step, settings, inputs, font, libraries, mem_mb=1500)

    def _timing(self, playback: Playback) -> Timing:
        if "mp4" in playback.formats and not version("imageio-ffmpeg"):
            message = (
                "mp4 needs ffmpeg, which is optional; get it with `pip install imageio-ffmpeg`"
            )
            self.faults.append(((*self._figure, "animation", "formats"), message))
        may_shrink = "width" not in self._style.model_fields_set and not self._style.height
        return Timing(**playback.model_dump(exclude={"panels"}), may_shrink=may_shrink)

    def _table(self, data: Section) -> dict[str, dict[str, str]]:
        return self._source("data", data.path, "data", "path") if isinstance(data, CsvFile) else {}

    def _source(self, role: str, path: str, *key: str) -> dict[str, dict[str, str]]:
        try:
            if path not in self._hashes:
                self._hashes[path] = sha256(read_bytes(self._folder / path, "DATA_BYTES"))
            self._sources[path] = self._hashes[path]
        except InputError as error:
            self.faults.append(((*self._figure, *key), error.message))
        return {role: {"path": path, "sha256": self._hashes.get(path, "")}}

    def _add(
        self,
        step: str,
        settings: dict[str, Any],
        inputs: Inputs | None = None,
        sources: dict[str, dict[str, str]] | None = None,
        libraries: tuple[str, ...] = NUMERIC,
        **hints: Any,
    ) -> str:
        parts = settings, inputs or {}, sources or {}
        job = Job(step, digest(step, *parts, versions(libraries)), *parts, self._figure, **hints)
        self.jobs.setdefault(job.key, job)
        limits.enforce("JOBS", len(self.jobs))
        return job.key


def _dump(figure: Figure, *keys: str) -> dict[str, Any]:
    return figure.model_dump(mode="json", include=set(keys))


def _seeded_data(figure: Classification | BiasVariance) -> dict[str, Any]:
    return {"data": figure.data.seeded(figure.seed).model_dump(mode="json")}


def _stretches(figure: BiasVariance) -> list[list[int]]:
    """The repeats, split evenly into jobs."""
    repeats = figure.data.n_repeat
    jobs = -(-repeats // figure.repeats_per_job)
    return [[repeats * job // jobs, repeats * (job + 1) // jobs] for job in range(jobs)]
