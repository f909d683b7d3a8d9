"""What a kind can ask of the workflow as it plans a figure."""

from collections.abc import Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import Any, Protocol

from mlfigs.errors import Key
from mlfigs.settings.style import Style

Inputs = Mapping[str, str | list[str]]  # Jobs' keys, by the parameter that takes their records


@dataclass(frozen=True)
class Planned:
    published: list[str]  # The jobs whose files go to the figure's folder, if it has one
    numbers: dict[str, str]  # The jobs whose metrics its prose gets, by any name
    known: dict[str, Any] = field(default_factory=dict)  # Passed on to its prose beside those


class Planning(Protocol):
    style: Style  # The figure's, in full

    def job(
        self,
        rule: str,
        inputs: Inputs,
        settings: dict[str, Any],
        table: str | None = None,
        recording: str | None = None,
        mem_mb: int = 500,
        threads: int = 1,
        origins: dict[str, Key] | None = None,
    ) -> str:
        """The key of a job that calls the step of the rule's name, with these as its arguments.

        `table` and `recording` are the user's files. `origins` are keys for its errors to name.
        """
        ...

    def pictures(self, inputs: Inputs, stills: dict[str, Any], film: dict[str, Any]) -> list[str]:
        """`draw_stills` if `stills` has `pictures`, and any `animate`, for each look."""
        ...

    def fingerprint(self, *parts: Any) -> str:
        """Of these settings or jobs, our code and the numerical libraries."""
        ...

    def compared_with(self) -> list[Any]:
        """The settings of this figure, and of all that comparisons link it to."""
        ...

    def kind_of(self, name: str) -> str:
        """Another figure's section."""
        ...

    def on_behalf_of(self, name: str) -> AbstractContextManager[Any]:
        """Another figure's settings. Jobs asked for meanwhile are that figure's own."""
        ...

    def with_steps_of(self, kind: str) -> AbstractContextManager[None]:
        """Jobs asked for meanwhile call that kind's functions."""
        ...
