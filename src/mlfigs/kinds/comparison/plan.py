"""The jobs of a comparison. Those of its runs are the runs' own, wherever the settings agree."""

from mlfigs.kinds.classification.plan import plan_pictures, plan_run
from mlfigs.kinds.comparison.settings import Comparison
from mlfigs.kinds.planning import Planned, Planning


def plan(figure: Comparison, planning: Planning) -> Planned:
    pictures, runs, numbers = figure.pictures or [], [], {}
    for name in figure.of if pictures else []:
        with planning.on_behalf_of("classification", name) as settings:
            run = plan_run(name, settings, planning, has_bands="decision" in pictures)
        runs.append(run)
        numbers[name] = run.fits[-1]
    if not runs:
        return Planned([], {})
    jobs = plan_pictures(
        runs, pictures, figure.animation, figure.style, planning, columns=figure.columns
    )
    return Planned(jobs, numbers)
