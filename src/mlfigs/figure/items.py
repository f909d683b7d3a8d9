"""The items of a heading, a key or a row of numbers: texts, swatches and counters."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from mlfigs.arrays import Floats
from mlfigs.words import decimals_for, fixed, number

_SWATCH_WIDTHS = {"marker": 13.0, "line": 25.0, "patch": 14.0}


@dataclass(frozen=True)
class Swatch:
    """A sample of a mark, in matplotlib's keywords."""

    kind: str  # marker, line or patch
    style: dict[str, Any] = field(default_factory=dict)
    inside: "Swatch | None" = None

    @classmethod
    def marker(cls, **style: Any) -> "Swatch":
        return cls("marker", style)

    @classmethod
    def line(cls, **style: Any) -> "Swatch":
        return cls("line", style)

    @classmethod
    def patch(cls, **style: Any) -> "Swatch":
        return cls("patch", style)

    @property
    def width(self) -> float:
        return max(_SWATCH_WIDTHS[self.kind] + (4 if self.inside else 0), self.style.get("ms", 0))


@dataclass(frozen=True)
class Quiet:
    """Text in the muted colour."""

    text: str


@dataclass(frozen=True)
class Strong:
    """Text in the semibold, as counters are."""

    text: str


@dataclass(frozen=True, eq=False)
class Counter:
    """A number that an animation fills in: its text in each frame, by step."""

    texts: dict[int, str]


# The parts of an item stay together on one line.
Item = Sequence[str | Quiet | Strong | Swatch | Counter]


def steady_counter(steps: Sequence[int], values: Floats, like: float = 0.0) -> Counter:
    """A counter with the same decimals at every step: those of the last value, or a near `like`."""
    largest = float(np.abs(values).max())
    last = abs(values[-1])
    size = max(last, like if like < 10 * last else 0, largest / 1000)
    decimals = decimals_for(size, 3) if largest < 1e7 else None
    if decimals is not None and values.min() > 0 and last < 10.0**-decimals:  # It would read 0.
        return Counter(dict(zip(steps, map(number, values.tolist()), strict=True)))
    return Counter(
        {step: fixed(value, decimals) for step, value in zip(steps, values.tolist(), strict=True)}
    )
