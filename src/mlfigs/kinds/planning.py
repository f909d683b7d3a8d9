"""What a kind can ask of the workflow as it plans a figure."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol

from mlfigs.errors import Key

Inputs = Mapping[str, str | list[str]]  # Jobs' keys, by the parameter that takes their records


@dataclass(frozen=True)
class Planned:
    published: list[str]  # The jobs whose files go to the figure's folder
    numbers: dict[str, str]  # The jobs whose metrics its prose gets, by any name
    shared: dict[str, str] = field(default_factory=dict)  # Jobs that later figures can build on


class Planning(Protocol):
    def job(
        self,
        rule: str,
        inputs: Inputs,
        settings: dict[str, Any],
        table: str | None = None,
        mem_mb: int = 500,
        threads: int = 1,
        origins: dict[str, Key] | None = None,
    ) -> str:
        """The key of a job that calls the step of the rule's name, with these as its arguments.

        `table` is the path of the user's file. `origins` are config keys for its errors to name.
        """
        ...

    def pictures(self, inputs: Inputs, stills: dict[str, Any], film: dict[str, Any]) -> list[str]:
        """`draw_stills`, and `animate` unless it is off, in each language and theme."""
        ...

    def fingerprint(self, *parts: Any) -> str:
        """Of these settings or jobs, our code and the numerical libraries."""
        ...

    def earlier(self, name: str) -> Planned: ...
