"""Planning fits that a later build can take over one by one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from mlfigs.kinds.planning import Planned, Planning
from mlfigs.kinds.stepwise.prose import VALIDATION
from mlfigs.kinds.stepwise.requests import Attempt, Casting
from mlfigs.kinds.stepwise.settings import Stepwise
from mlfigs.settings.estimators import final_step
from mlfigs.settings.fields import Section
from mlfigs.settings.tables import CsvFile


@dataclass(frozen=True)
class PlannedRun:
    casting: Casting
    inputs: dict[str, list[str]]  # For the pictures: jobs, by the parameter that takes them
    fits: list[str]  # The jobs that hold its numbers


def gathered(runs: Sequence[PlannedRun], *roles: str) -> dict[str, list[str]]:
    """The pictures' inputs: a list in each of these roles, and any validation."""
    lists = {role: [key for run in runs for key in run.inputs.get(role, [])] for role in roles}
    validation = runs[0].inputs.get(VALIDATION)
    return lists | ({VALIDATION: validation} if validation else {})


def plan_alone(
    figure: Stepwise,
    planning: Planning,
    plan_run: Callable[..., PlannedRun],
    plan_pictures: Callable[..., list[str]],
) -> Planned:
    """A figure of one run, from the two functions that its kind also offers to comparisons."""
    if not figure.pictures:
        return Planned([], {})
    run = plan_run("", figure, figure.pictures, planning)
    (dataset,) = run.inputs["datasets"]
    numbers = {str(at): key for at, key in enumerate(run.fits)}
    if figure.sweep and figure.sweep.folds:
        shared = {"folds": figure.sweep.folds, "seed": figure.seed}
        job, _ = plan_attempts("cross_validate", figure, planning, dataset, shared)
        numbers[VALIDATION], run.inputs[VALIDATION] = job, [job]
    pictures = plan_pictures(
        [run], figure.pictures, figure.animation, figure.style, planning, figure.filmstrip
    )
    return Planned(
        list(dict.fromkeys([dataset, run.fits[-1], *run.inputs.get(VALIDATION, []), *pictures])),
        numbers,
    )


def plan_recording(name: str, figure: Stepwise, planning: Planning) -> PlannedRun:
    job = planning.job("open_recording", {}, {}, recording=figure.model.path, mem_mb=1500)
    return PlannedRun(casting_of(name, figure), {"datasets": [job], "recordings": [job]}, [job])


def plan_data(figure: Stepwise, planning: Planning, **settings: Any) -> str:
    table = figure.data.path if isinstance(figure.data, CsvFile) else None
    data = figure.data.seeded(figure.seed)
    return planning.job("generate_data", {}, {"data": data, **settings}, table)


def plan_attempts(
    rule: str,
    figure: Stepwise,
    planning: Planning,
    dataset: str,
    settings: dict[str, Any],
    of_last: dict[str, Any] | None = None,
) -> tuple[str, list[Attempt]]:
    """One job for all of a figure's variants. `of_last` are settings that only the last heeds."""
    attempts, origins, variants = [], {}, figure.variants()
    for one in variants:
        is_own = isinstance(one.model, Section)
        spec, training = (one.model.model_dump(), one.train) if is_own else (one.model, None)
        own = planning.fingerprint(dataset, settings, spec, training, one.size)
        as_last = planning.fingerprint(own, of_last) if of_last else own
        attempts.append(
            Attempt(as_last if one is variants[-1] else own, as_last, spec, one.size, training)
        )
        origins[attempts[-1].id] = one.key
    every = settings | (of_last or {}) | {"attempts": attempts}
    return planning.job(rule, {"dataset": dataset}, every, mem_mb=2000, origins=origins), attempts


def casting_of(name: str, figure: Stepwise, attempts: Sequence[Attempt] = ()) -> Casting:
    usual = "iteration" if figure.counts_iterations else "members"
    param, values = (figure.sweep.param, figure.sweep.values) if figure.sweep else (usual, [])
    subject = final_step(figure.model)[1]["class"] if isinstance(figure.model, dict) else ""
    ids = [attempt.id for attempt in attempts]
    return Casting(name, subject, param, values, ids, figure.plays == "recording")
