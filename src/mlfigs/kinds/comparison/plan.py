"""The jobs of a comparison. Those of its runs are the runs' own, wherever the settings agree."""

from mlfigs.kinds import KINDS
from mlfigs.kinds.comparison.settings import Comparison
from mlfigs.kinds.planning import Planned, Planning


def plan(figure: Comparison, planning: Planning) -> Planned:
    if not (pictures := figure.pictures):
        return Planned([], {})
    kind, runs = planning.kind_of(figure.of[0]), []
    plans = KINDS[kind].module("plan")
    with planning.with_steps_of(kind):
        for name in figure.of:
            with planning.on_behalf_of(name) as settings:
                runs.append(plans.plan_run(name, settings, pictures, planning))
        jobs = plans.plan_pictures(
            runs, pictures, figure.animation, figure.style, planning, columns=figure.columns
        )
    # No figure's name holds a slash.
    numbers = {f"{run.casting.name}/{key}": job for run in runs for key, job in run.numbers.items()}
    known = {f"{run.casting.name}/{key}": one for run in runs for key, one in run.known.items()}
    return Planned(jobs, numbers, known)
