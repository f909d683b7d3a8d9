"""The jobs of a classification figure."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, cast

from mlfigs.kinds.classification.requests import Attempt, Casting
from mlfigs.kinds.classification.settings import Classification, TrainingAnimation
from mlfigs.kinds.planning import Inputs, Planned, Planning
from mlfigs.settings.descent import Model
from mlfigs.settings.estimators import Spec, final_step
from mlfigs.settings.recorded import Recorded
from mlfigs.settings.style import Style
from mlfigs.settings.tables import CsvFile

# Wider pictures get their regions traced twice as finely.
_WIDEST_AT_USUAL_DETAIL = 1100


@dataclass(frozen=True)
class PlannedRun:
    casting: Casting
    dataset: str
    trajectories: list[str]
    tracings: list[str]
    recordings: list[str] = field(default_factory=list)

    @property
    def fits(self) -> list[str]:
        return self.trajectories or self.tracings or self.recordings


def detail_for(style: Style) -> int:
    return 1 if style.width <= _WIDEST_AT_USUAL_DETAIL else 2


def plan(figure: Classification, planning: Planning) -> Planned:
    if not figure.pictures:
        return Planned([], {})
    run = plan_run("", figure, planning, has_bands="decision" in figure.pictures)
    pictures = plan_pictures(
        [run], figure.pictures, figure.animation, figure.style, planning, figure.filmstrip
    )
    numbers = {str(at): key for at, key in enumerate(run.fits)}
    return Planned([run.dataset, *run.trajectories[-1:], *run.tracings, *pictures], numbers)


def plan_run(name: str, figure: Classification, planning: Planning, has_bands: bool) -> PlannedRun:
    if isinstance(figure.model, Recorded):
        job = planning.job("open_recording", {}, {}, recording=figure.model.path, mem_mb=1500)
        return PlannedRun(Casting(name, "", "iteration", [], [], True), job, [], [], [job])
    table = figure.data.path if isinstance(figure.data, CsvFile) else None
    data = {"data": figure.data.seeded(figure.seed), "plane": figure.plane}
    dataset, variants = planning.job("generate_data", {}, data, table), figure.variants()
    param, values = (figure.sweep.param, figure.sweep.values) if figure.sweep else ("", [])
    if isinstance(figure.model, Model):
        trajectories = [
            planning.job(
                "train",
                {"dataset": dataset},
                {"model": one.model, "training": one.train, "size": one.size, "seed": figure.seed},
                mem_mb=1500,
            )
            for one in variants
        ]
        casting = Casting(name, "", param or "iteration", values, [])
        return PlannedRun(casting, dataset, trajectories, [])

    style = planning.style
    shared = {
        "seed": figure.seed,
        "members": figure.members,
        "xlim": style.xlim,
        "ylim": style.ylim,
        "detail": detail_for(style),
    }
    attempts = []
    for one in variants:
        basis = dataset, shared, one.model, one.size
        as_last = planning.fingerprint(*basis, has_bands)
        own = as_last if one is variants[-1] else planning.fingerprint(*basis)
        attempts.append(Attempt(own, as_last, cast(Spec, one.model), one.size))
    origins = {attempt.id: one.key for attempt, one in zip(attempts, variants, strict=True)}
    settings = shared | {"attempts": attempts, "has_bands": has_bands}
    job = planning.job(
        "fit_classifier", {"dataset": dataset}, settings, mem_mb=2000, origins=origins
    )
    subject = final_step(figure.model)[1]["class"]
    casting = Casting(name, subject, param or "members", values, [one.id for one in attempts])
    return PlannedRun(casting, dataset, [], [job])


def plan_pictures(
    runs: list[PlannedRun],
    pictures: Sequence[str],
    animation: TrainingAnimation | None,
    own_style: Style,
    planning: Planning,
    filmstrip: list[Any] | None = None,
    columns: int | None = None,
) -> list[str]:
    panels = animation.panels if animation else []
    inputs = {
        "datasets": [run.dataset for run in runs],
        "trajectories": [key for run in runs for key in run.trajectories],
        "tracings": [key for run in runs for key in run.tracings],
        "recordings": [key for run in runs for key in run.recordings],
    }
    if "landscape" in [*pictures, *panels]:
        surveyed: Inputs = {"dataset": runs[0].dataset, "trajectories": inputs["trajectories"]}
        inputs["landscape"] = [planning.job("survey_landscape", surveyed, {})]
    shared = {"castings": [run.casting for run in runs], "columns": columns}
    stills = {
        "pictures": [name for name in pictures if name != "boundary"],
        "filmstrip": filmstrip,
        # Names from the top-level style may be meant for other figures.
        "check_names": bool(own_style.class_names),
    }
    return planning.pictures(inputs, shared | stills, shared | {"panels": panels})
