"""What a job yields. Jobs are pure: the workflow stores these, other callers just use them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

from mlfigs.errors import Key

Progress = Callable[[float], None]  # Told the share that is done
Fitting = Callable[[Key], None]  # Told the config key of each scikit-learn fit as it starts


@dataclass(frozen=True)
class Record:
    """A dataclass for later jobs. Tags tell several of one type apart."""

    value: object
    tag: str = ""


@dataclass(frozen=True)
class File:
    """A file for the figure's folder."""

    name: str
    content: bytes | Iterable[str]
    is_public: bool = True


@dataclass(frozen=True)
class Facts:
    """Numbers and notes for metrics.json and the build's summary."""

    metrics: dict[str, Any] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    frames: dict[str, list[int]] = field(default_factory=dict)  # The steps shown, by animation


Output = Record | File | Facts
