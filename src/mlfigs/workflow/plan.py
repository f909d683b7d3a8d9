"""The jobs that a config calls for, as plain data that every process of a build can read."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any

from mlfigs.errors import InputError, Key, located


@dataclass(frozen=True)
class Job:
    rule: str
    digest: str
    module: str  # That has the function of the rule's name, or for a rule that draws, `pictures`
    settings: dict[str, Any]
    inputs: dict[str, list[str]]  # Keys of other jobs, by the part they play
    sources: dict[str, dict[str, str]]  # The user's files that it reads: path and sha256
    # What follows changes no result, and is left out of the digest.
    figure: list[str]  # Section and name of the first figure that needed it
    origins: dict[str, Key] = field(default_factory=dict)  # Config keys, by fit
    threads: int = 1
    mem_mb: int = 500

    @property
    def key(self) -> str:
        return f"{self.rule}/{self.digest}"


@dataclass(frozen=True)
class PlannedFigure:
    kind: str  # Its section in the config
    settings: dict[str, Any]  # With every default filled in
    sources: dict[str, str]  # sha256 by path
    jobs: list[str]  # Those whose public files are its own
    numbers: dict[str, str]  # The jobs that hold its metrics, by run


@dataclass(frozen=True)
class Plan:
    jobs: dict[str, Job]
    figures: dict[str, PlannedFigure]
    selected: list[str]
    libraries: dict[str, str]
    gallery: bool
    site: dict[str, Any]
    budget: dict[str, float]  # The config's `limits`
    force: bool
    config_name: str  # Empty where a module was given its settings with no file
    config_folder: str
    figures_folder: str
    places: dict[str, str]

    def needed(self) -> list[str]:
        """The jobs behind the selected figures."""
        keys = [key for name in self.selected for key in self.figures[name].jobs]
        found: dict[str, None] = {}
        while keys:
            found |= dict.fromkeys(keys)
            groups = (group for key in keys for group in self.jobs[key].inputs.values())
            keys = [key for group in groups for key in group if key not in found]
        return list(found)

    def as_json(self) -> bytes:
        return json.dumps(self, default=vars).encode()

    @staticmethod
    def read(path: Path) -> "Plan":
        return _decoded(path.read_bytes())


@lru_cache(maxsize=1)
def _decoded(content: bytes) -> Plan:
    data = json.loads(content)
    data["jobs"] = {key: Job(**job) for key, job in data["jobs"].items()}
    data["figures"] = {name: PlannedFigure(**one) for name, one in data["figures"].items()}
    return Plan(**data)


@contextmanager
def errors_located(plan: Plan, job: Job) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(located(error.message, (*job.figure, *error.key), plan.places)) from None
