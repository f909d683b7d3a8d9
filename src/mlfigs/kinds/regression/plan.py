"""The jobs of a regression figure."""

from collections.abc import Sequence
from typing import Any

from mlfigs.kinds.planning import Planned, Planning
from mlfigs.kinds.regression.settings import Regression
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
)
from mlfigs.kinds.stepwise.settings import TrainingAnimation
from mlfigs.settings.recorded import Recorded
from mlfigs.settings.style import Style


def plan(figure: Regression, planning: Planning) -> Planned:
    return plan_alone(figure, planning, plan_run, plan_pictures)


def plan_run(
    name: str, figure: Regression, pictures: Sequence[str], planning: Planning
) -> PlannedRun:
    if isinstance(figure.model, Recorded):
        return plan_recording(name, figure, planning)
    dataset = plan_data(figure, planning)
    shared = {
        "seed": figure.seed,
        "members": figure.members,
        "xlim": planning.style.xlim,
        "keeps_path": not figure.sweep,
    }
    job, attempts = plan_attempts("fit_regressor", figure, planning, dataset, shared)
    inputs = {"datasets": [dataset], "fits": [job]} | plan_folds(figure, planning, dataset)
    return PlannedRun(casting_of(name, figure, attempts), inputs, [job])


def plan_pictures(
    runs: list[PlannedRun],
    pictures: Sequence[str],
    animation: TrainingAnimation | None,
    own_style: Style,
    planning: Planning,
    filmstrip: list[Any] | None = None,
    columns: int | None = None,
) -> list[str]:
    inputs, panels = (
        gathered(runs, "datasets", "fits", "recordings"),
        animation.panels if animation else [],
    )
    surveyed = {"dataset": inputs["datasets"][:1], "fits": inputs["fits"]}
    ids = [attempt for run in runs for attempt in run.casting.attempts]
    inputs |= plan_landscape(surveyed, pictures, panels, planning, attempts=ids)
    shared = {"castings": [run.casting for run in runs], "columns": columns}
    stills = {"pictures": pictures, "filmstrip": filmstrip}
    return planning.pictures(inputs, shared | stills, shared | {"panels": panels})
