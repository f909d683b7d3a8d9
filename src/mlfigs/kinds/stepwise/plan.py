"""Planning fits that a later build can take over one by one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from mlfigs.kinds.planning import Inputs, Planned, Planning
from mlfigs.kinds.stepwise.prose import STEPS, VALIDATION
from mlfigs.kinds.stepwise.requests import Attempt, Casting
from mlfigs.kinds.stepwise.settings import Stepwise, Variant
from mlfigs.settings.descent import Training, common_start
from mlfigs.settings.estimators import model_name
from mlfigs.settings.fields import Section
from mlfigs.settings.tables import CsvFile


@dataclass(frozen=True)
class PlannedRun:
    casting: Casting
    inputs: dict[str, list[str]]  # For the pictures: jobs, by the parameter that takes them
    fits: list[str]  # The jobs that hold its numbers

    @property
    def numbers(self) -> dict[str, str]:
        """Those jobs and any cross-validation, as `metrics_over_steps` names them."""
        folds = {VALIDATION: self.inputs[VALIDATION][0]} if VALIDATION in self.inputs else {}
        return {str(at): job for at, job in enumerate(self.fits)} | folds

    @property
    def known(self) -> dict[str, Any]:
        return {STEPS: {"param": self.casting.param, "values": self.casting.values}}


def gathered(runs: Sequence[PlannedRun], *roles: str) -> dict[str, list[str]]:
    """The pictures' inputs: a list of jobs in each of these roles, and of any validations."""
    return {
        role: [key for run in runs for key in run.inputs.get(role, [])]
        for role in (*roles, VALIDATION)
    }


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
    pictures = plan_pictures(
        [run], figure.pictures, figure.animation, figure.style, planning, figure.filmstrip
    )
    jobs = [*run.inputs["datasets"], run.fits[-1], *run.inputs.get(VALIDATION, []), *pictures]
    return Planned(list(dict.fromkeys(jobs)), run.numbers, run.known)


def plan_recording(name: str, figure: Stepwise, planning: Planning, **settings: Any) -> PlannedRun:
    job = planning.job("open_recording", {}, settings, recording=figure.model.path, mem_mb=1500)
    return PlannedRun(casting_of(name, figure), {"datasets": [job], "recordings": [job]}, [job])


def plan_data(figure: Stepwise, planning: Planning, **settings: Any) -> str:
    table = figure.data.path if isinstance(figure.data, CsvFile) else None
    data = figure.data.seeded(figure.seed)
    return planning.job("generate_data", {}, {"data": data, **settings}, table)


def plan_folds(figure: Stepwise, planning: Planning, dataset: str) -> dict[str, list[str]]:
    """The pictures' input of any cross-validation."""
    if not (figure.sweep and figure.sweep.folds):
        return {}
    shared = {"folds": figure.sweep.folds, "seed": figure.seed}
    return {VALIDATION: [plan_attempts("cross_validate", figure, planning, dataset, shared)[0]]}


def plan_landscape(
    inputs: Inputs,
    pictures: Sequence[str],
    panels: Sequence[str],
    planning: Planning,
    **settings: Any,
) -> dict[str, list[str]]:
    """The pictures' input of any landscape. Its errors name the key that asked for it."""
    if "landscape" not in [*pictures, *panels]:
        return {}
    key = ("animation", "panels") if "landscape" in panels else ("pictures",)
    return {"landscape": [planning.job("survey_landscape", inputs, settings, origins={"": key})]}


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
    for one, start_of in zip(variants, starts_of(figure, planning), strict=True):
        is_own = isinstance(one.model, Section)
        spec, training = (one.model.model_dump(), one.train) if is_own else (one.model, None)
        own = planning.fingerprint(dataset, settings, spec, training, one.size, start_of)
        as_last = planning.fingerprint(own, of_last) if of_last else own
        id_ = as_last if one is variants[-1] else own
        attempts.append(Attempt(id_, as_last, spec, one.size, training, start_of))
        origins[id_] = one.key
    every = settings | (of_last or {}) | {"attempts": attempts}
    return planning.job(rule, {"dataset": dataset}, every, mem_mb=2000, origins=origins), attempts


def starts_of(figure: Stepwise, planning: Planning) -> list[Training | None]:
    """For each variant, any other settings whose start it takes, to match the runs beside it."""

    def basis(of: Stepwise, variant: Variant) -> object:
        """Equal for runs of descent that share their data, model and seed."""
        model, data = variant.model, of.data.seeded(of.seed).model_dump(exclude={"n_test"})
        if not isinstance(model, Section) or variant.model.init:
            return None
        own = variant.model
        return data, of.seed, own.hidden_layers, own.activation or "tanh", own.bias

    others = [
        (basis(of, one), one.train) for of in planning.compared_with() for one in of.variants()
    ]
    return [
        common_start(one.train, [train for other, train in others if other == own])
        if (own := basis(figure, one))
        else None
        for one in figure.variants()
    ]


def casting_of(name: str, figure: Stepwise, attempts: Sequence[Attempt] = ()) -> Casting:
    usual = "iteration" if figure.counts_iterations else "members" if figure.members else ""
    param, values = (figure.sweep.param, figure.sweep.values) if figure.sweep else (usual, [])
    subject = model_name(attempts[-1].spec) if isinstance(figure.model, dict) else ""
    ids, has_folds = [one.id for one in attempts], bool(figure.sweep and figure.sweep.folds)
    return Casting(name, subject, param, values, ids, figure.plays == "recording", has_folds)
