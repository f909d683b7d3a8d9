"""What a kind says about a figure, from its settings and metrics as the stored files hold them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, Protocol

from mlfigs.look import Look
from mlfigs.settings.estimators import is_estimator, model_name
from mlfigs.words import count_text

Stored = dict[str, Any]
Grid = list[list[str]]  # A table whose first row is its header


@dataclass(frozen=True)
class Description:
    caption: str
    alts: dict[str, str]  # By picture, in an article's order; an animation's name ends in .gif
    tables: list[Grid]
    notes: list[str] = field(default_factory=list)  # Under the tables
    method: list[str] = field(default_factory=list)  # Sentences that end any caption
    step_text: Callable[[int], str] = lambda step: f"{step + 1:,}"  # For the gallery's player


class Narrator(Protocol):
    def metrics(self, settings: Stored, found: dict[str, Stored]) -> Stored:
        """metrics.json, from the metrics of the jobs that the plan named."""
        ...

    def describe(self, look: Look, settings: Stored, metrics: Stored) -> Description: ...

    def summary(self, settings: Stored, metrics: Stored) -> Iterator[str]:
        """Lines for the end of a build."""
        ...


def each(look: Look, values: dict[str, str]) -> str:
    """Values in a row, each with the name of its run or model, if that has one."""
    named = (
        look.say("named", value=value, name=look.name(name)) if name else value
        for name, value in values.items()
    )
    return look.say("comma").join(named)


def swept_heading(look: Look, sweep: Stored, model: Stored) -> str:
    """The swept setting, with the model's name unless the sweep changes that too."""
    heading = look.parameter(sweep["param"], capital=True)
    if "class" not in model or any(map(is_estimator, sweep["values"])):
        return heading
    return look.say("named", value=heading, name=model_name(model))


def left_out(look: Look, metrics: Stored) -> list[str]:
    """A sentence on the rows with missing values, if there are any."""
    count = metrics.get("rows_left_out", 0)
    return look.say_those({"left_out": count > 1, "left_out_one": count == 1}, count=count)


def counted(look: Look, runs: dict[str, Stored]) -> Callable[[int], str]:
    """A step as its iteration, where all the runs play those."""
    if len(runs) == 1 and "curves" in (run := next(iter(runs.values()))):
        unit = look.parameter(run.get("unit", "iteration"), capital=True)
        return lambda count: f"{unit} {count_text(count)}"
    if shared_iterations(runs) and not any("curves" in run for run in runs.values()):
        return lambda step: f"{look.say('iteration')} {step:,}"
    return lambda step: f"{step + 1:,}"


def shared_iterations(runs: dict[str, Stored]) -> int:
    """The number of iterations, if every run plays just so many; else 0."""
    counts = {
        0 if "sweep" in run or "unit" in run else run.get("iterations", 0) for run in runs.values()
    }
    return counts.pop() if len(counts) == 1 else 0
