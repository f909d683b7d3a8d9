"""What the plan asks of the steps. Kept apart from the records, so that planning needs no NumPy."""

from dataclasses import dataclass
from typing import Any

from mlfigs.settings.descent import Training


@dataclass(frozen=True)
class Attempt:
    """One fit. Its id leaves out the others, so a later job can take it over."""

    id: str
    id_as_last: str  # A last step has all that another has, and more.
    spec: dict[str, Any]  # An estimator, or with `training`, the settings of one of our models
    size: int | None  # Of the training set, in a sweep over that
    training: Training | None = None
    start_of: Training | None = None  # Other settings, whose start it takes


@dataclass(frozen=True)
class Casting:
    """How to put one run together from the jobs' records."""

    name: str
    subject: str  # The estimator's name; empty for our own models
    param: str  # As in `Steps`
    values: list[Any]  # Of a sweep
    attempts: list[str]  # Ids, where the fits are stored by those
    is_recorded: bool = False
    has_folds: bool = False
