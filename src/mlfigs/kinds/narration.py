"""What a kind says about a figure, from its settings and metrics as the stored files hold them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, Protocol

from mlfigs.look import Look

Stored = dict[str, Any]
Grid = list[list[str]]  # A table whose first row is its header


@dataclass(frozen=True)
class Description:
    caption: str
    alts: dict[str, str]  # By picture, in an article's order; an animation's name ends in .gif
    tables: list[Grid]
    notes: list[str] = field(default_factory=list)  # Under the tables
    rows_left_out: int = 0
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


def class_of(spec: Stored) -> str:
    """Of an estimator, or of the step of a Pipeline that predicts."""
    return class_of(spec["steps"][-1][1]) if spec["class"] == "Pipeline" else str(spec["class"])


def counted(look: Look, runs: dict[str, Stored]) -> Callable[[int], str]:
    """A step as its iteration, where the runs have those."""
    if any(run.get("iterations") for run in runs.values()):
        return lambda step: f"{look.say('iteration')} {step:,}"
    return lambda step: f"{step + 1:,}"
