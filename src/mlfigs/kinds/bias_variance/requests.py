"""What the plan asks of the steps. Kept apart from the records, so that planning needs no NumPy."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Unit:
    """One estimator, fitted to one stretch of repeats.

    Its id leaves out the other units, so a new job can take over what an earlier one has fitted.
    """

    id: str
    spec: dict[str, Any]
    size: int | None  # Of the training sets, in a sweep over that


@dataclass(frozen=True)
class Swept:
    model: str
    subject: str | None  # What to call the model, if not by its name
    param: str
    values: list[Any]
