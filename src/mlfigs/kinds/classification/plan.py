"""The jobs of a classification figure."""

from collections.abc import Sequence
from typing import Any

from mlfigs.kinds.classification.settings import Classification
from mlfigs.kinds.planning import Planned, Planning
from mlfigs.kinds.stepwise.plan import (
    PlannedRun,
    casting_of,
    gathered,
    plan_alone,
    plan_attempts,
    plan_data,
    plan_folds,
    plan_landscape,
    plan_recording,
    starts_of,
)
from mlfigs.kinds.stepwise.settings import TrainingAnimation
from mlfigs.settings.descent import Model
from mlfigs.settings.recorded import Recorded
from mlfigs.settings.style import Style

# Wider pictures get their regions traced twice as finely.
_WIDEST_AT_USUAL_DETAIL = 1100


def detail_for(style: Style) -> int:
    return 1 if style.width <= _WIDEST_AT_USUAL_DETAIL else 2


def plan(figure: Classification, planning: Planning) -> Planned:
    return plan_alone(figure, planning, plan_run, plan_pictures)


def plan_run(
    name: str, figure: Classification, pictures: Sequence[str], planning: Planning
) -> PlannedRun:
    if isinstance(figure.model, Recorded):
        return plan_recording(name, figure, planning, positive=figure.positive)
    dataset = plan_data(figure, planning, plane=figure.plane, positive=figure.positive)
    inputs = {"datasets": [dataset]} | plan_folds(figure, planning, dataset)
    if isinstance(figure.model, Model):
        jobs = []
        for one, start_of in zip(figure.variants(), starts_of(figure, planning), strict=True):
            settings = {"model": one.model, "training": one.train, "size": one.size}
            settings |= {"seed": figure.seed, "start_of": start_of}
            jobs.append(planning.job("train", {"dataset": dataset}, settings, mem_mb=1500))
        return PlannedRun(casting_of(name, figure), inputs | {"trajectories": jobs}, jobs)

    style, of_last = planning.style, {"has_bands": "decision" in pictures}
    shared = {
        "seed": figure.seed,
        "members": figure.members,
        "xlim": style.xlim,
        "ylim": style.ylim,
        "detail": detail_for(style),
    }
    job, attempts = plan_attempts("fit_classifier", figure, planning, dataset, shared, of_last)
    return PlannedRun(casting_of(name, figure, attempts), inputs | {"tracings": [job]}, [job])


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
    inputs = gathered(runs, "datasets", "trajectories", "tracings", "recordings")
    surveyed = {"dataset": inputs["datasets"][:1], "trajectories": inputs["trajectories"]}
    inputs |= plan_landscape(surveyed, pictures, panels, planning)
    shared = {"castings": [run.casting for run in runs], "columns": columns}
    stills = {
        "pictures": [name for name in pictures if name != "boundary"],
        "filmstrip": filmstrip,
        # Names from the top-level style may be meant for other figures.
        "check_names": bool(own_style.class_names),
    }
    return planning.pictures(inputs, shared | stills, shared | {"panels": panels})
