"""The steps that a run plays: iterations, an ensemble's members, or a sweep's values."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from mlfigs.arrays import Floats
from mlfigs.errors import shortened
from mlfigs.words import count_text, sweep_value


@dataclass(frozen=True)
class Steps:
    param: str = ""  # "iteration", "members", the setting that is swept, or none for a single fit
    values: Sequence[Any] = (1,)
    known: Sequence[int] = ()  # The only steps at which the model was seen, if not all
    unit: str = ""  # The caller's word for an iteration

    @classmethod
    def of_members(cls, sizes: Sequence[int]) -> "Steps":
        """An ensemble's, which was seen at these sizes."""
        return cls("members", range(1, sizes[-1] + 1), [size - 1 for size in sizes])

    @property
    def word(self) -> str:
        """What a step is called."""
        return self.unit or self.param

    @property
    def last(self) -> int:
        return len(self.values) - 1

    def within(self, step: int) -> int:
        """The step that is shown in place of this one: the last before it that was seen."""
        return self.known[self.frame(step)] if self.known else min(step, self.last)

    def frame(self, step: int) -> int:
        """The position of that step among those that were seen."""
        return bisect_right(self.known, step) - 1 if self.known else self.within(step)

    def curves(self, rows: Sequence[dict[str, float]]) -> dict[str, Floats]:
        """Curves through numbers that are given for every step, or only for the known ones."""
        every = range(len(self.values))
        given = every if len(rows) == len(every) else self.known
        return {name: np.interp(every, given, [row[name] for row in rows]) for name in rows[-1]}

    def text(self, step: int) -> str:
        value = self.values[self.within(step)]
        is_count = self.unit or type(value) is int
        return count_text(value) if is_count else shortened(sweep_value(value), 24)

    def for_filmstrip(self, values: Sequence[Any] | None) -> list[int]:
        """The steps with these values, or else six from first to last."""
        own, last = list(self.values), self.last
        if values and self.unit:
            wanted = [max(bisect_right(own, one) - 1, 0) for one in values]
        elif values:  # A run that ended early shows its end in place of later steps.
            wanted = [own.index(one) if one in own else last for one in values]
        elif self.param == "iteration":
            wanted = _milestones(last)
        elif self.param == "members":
            sizes = np.log1p(self.known)
            wanted = [
                self.known[np.abs(sizes - one).argmin()] for one in np.linspace(0, sizes[-1], 6)
            ]
        else:
            wanted = np.linspace(0, last, 6).round().astype(int).tolist()
        return list(dict.fromkeys(map(self.within, wanted)))


def _milestones(last: int) -> list[int]:
    """The start, the end, and round numbers between them at even ratios."""
    if last < 6:
        return list(range(last + 1))
    chosen = [0]
    for at in np.geomspace(1, last, 5)[:-1]:
        chosen.append(max(int(float(f"{at:.0e}")), chosen[-1] + 1))
    return [*chosen, last]
