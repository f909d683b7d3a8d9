"""The jobs of a comparison, which only draws what its runs have found."""

from mlfigs.kinds.comparison.settings import Comparison
from mlfigs.kinds.planning import Planned, Planning


def plan(figure: Comparison, planning: Planning) -> Planned:
    runs = [planning.earlier(name) for name in figure.of]
    inputs = {role: [run.shared[role] for run in runs] for role in ("dataset", "trajectory")}
    stills = {"names": figure.of, "check_names": bool(figure.style.class_names)}
    film = {"names": figure.of, "panels": figure.animation and figure.animation.panels}
    numbers = {name: run.numbers[""] for name, run in zip(figure.of, runs, strict=True)}
    return Planned(planning.pictures(inputs, stills, film), numbers)
