"""The parts of captions and tables, from settings and metrics as the stored files hold them."""

from collections.abc import Callable, Container, Sequence, Sized
from dataclasses import dataclass, field
from typing import Any

from mlfigs.look import Look
from mlfigs.words import count_text, literal, split_of

Stored = dict[str, Any]
Grid = list[list[str]]  # A table whose first row is its header
# The phrase for each usual quantity
_QUANTITIES = {
    "loss": "loss",
    "error": "error",
    "mse": "mean_squared_error",
    "mean_squared_error": "mean_squared_error",
    "acc": "accuracy",
    "accuracy": "accuracy",
    "lr": "learning_rate",
    "learning_rate": "learning_rate",
}


@dataclass(frozen=True)
class Description:
    caption: str
    alts: dict[str, str]  # By picture, in an article's order; an animation's name ends in .gif
    tables: list[Grid]
    notes: list[str] = field(default_factory=list)  # Under the tables
    method: list[str] = field(default_factory=list)  # Sentences that end any caption
    step_text: Callable[[int], str] = lambda step: f"{step + 1:,}"  # For the gallery's player
    title: str = ""


def each(look: Look, values: dict[str, str]) -> str:
    """Values in a row, each with the name of its run or model, if that has one."""
    named = (
        look.say("named", value=value, name=look.name(name)) if name else value
        for name, value in values.items()
    )
    return look.say("comma").join(named)


def left_out(look: Look, metrics: Stored) -> list[str]:
    """A sentence on the rows with missing values, if there are any."""
    count = metrics.get("rows_left_out", 0)
    return look.say_those({"left_out": count > 1, "left_out_one": count == 1}, count=count)


def went_on(look: Look, run: Stored) -> list[str]:
    """A sentence if a recording ends before its loop did."""
    if "went_on" not in run:
        return []
    unit, counts = look.parameter(run.get("unit", "iteration")), (run["went_on"], run["iterations"])
    reached, last = (look.say("step_of", unit=unit, count=count_text(one)) for one in counts)
    return [look.say("went_on_note", reached=reached, last=last)]


def judged_by(score: str, known: Container[str]) -> list[str]:
    """The curves of a score that are among the `known`, the most telling last."""
    return [key for key in (score, f"test_{score}", f"cv_{score}") if key in known]


def is_sheet(runs: Sized) -> bool:
    """Whether runs are so many that they get small panels with no ticks, and no curves."""
    return len(runs) > 4


def is_loss_per_point(sizes: Sequence[tuple[int, int]]) -> bool:
    """Whether losses are divided by the numbers of points, since their sums would mislead."""
    return len(set(sizes)) > 1 or any(tests for _, tests in sizes)


def is_quoted(key: str) -> bool:
    """False for a score that we measure ourselves, on the very model that is drawn."""
    split, quantity = split_of(key)
    return split == "validation" or _QUANTITIES.get(quantity) != "accuracy"


def curve_name(look: Look, key: str, mean_of: int = 1) -> str:
    """A keyword in words, with the number of values in its running mean."""
    split, quantity = split_of(key)
    if key in look.names:
        name = look.names[key]
    elif quantity in _QUANTITIES:
        name = look.say(_QUANTITIES[quantity])
        name = look.say("of_split", split=look.say(split), name=name.lower()) if split else name
    else:
        name = literal(key.replace("_", " "))
        name = name[0].upper() + name[1:] if len(key) > 3 else name
    return look.say("mean_of", name=name, count=mean_of) if mean_of > 1 else name
