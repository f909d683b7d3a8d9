"""Which steps of a loop are kept, and the numbers logged at every one."""

import math
from array import array
from collections.abc import Callable, Mapping
from typing import Any, Generic, TypeVar

import numpy as np

from mlfigs import limits
from mlfigs.api.arrays import as_array
from mlfigs.errors import InputError, shortened
from mlfigs.runs.log import Log
from mlfigs.timing import AUTO_FRAMES, choose_steps, frame_count
from mlfigs.words import count_text

Kept = TypeVar("Kept")


class Journal(Generic[Kept]):
    """A loop's steps. With no known end, it keeps the first, then ever fewer, and the latest."""

    def __init__(self, steps: int | None, frames: int | str, unit: str) -> None:
        self.kept: dict[int, Kept] = {}
        self._steps, self._unit = steps or 0, unit
        self._counts = array("d")  # The caller's own, at each step
        self._curves: dict[str, array[float]] = {}
        self._planned = set(choose_steps(frame_count(frames, steps), steps) if steps else [])
        # A little denser than the frames that will be chosen from them
        self._density = (
            limits.FRAMES if frames == "all" else max(frame_count(frames, 10**9), AUTO_FRAMES) // 3
        )
        self._lasting, self._passing = -1, -1

    def __len__(self) -> int:
        return len(self._counts)

    @property
    def is_wanted(self) -> bool:
        """Whether the next step could be shown."""
        return len(self) in self._planned or len(self) >= self._steps

    def add(self, take: Callable[[], Kept], count: Any, keywords: Mapping[str, Any]) -> None:
        """Note a step, and keep what `take` gives if it is wanted. An error changes nothing."""
        step = len(self)
        limits.enforce("ITERATIONS", step)
        given = {name: value for name, value in keywords.items() if value is not None}
        limits.enforce("CURVES", len(self._curves.keys() | given.keys()))
        numbers = {name: _number(name, value) for name, value in given.items()}
        count = self._next_count(count)
        if self.is_wanted:
            kept = take()
            self.kept.pop(self._passing, None)
            self.kept[step] = kept
            is_early = step <= 4 * self._density
            if step in self._planned or is_early or step >= self._lasting * (1 + 1 / self._density):
                self._lasting = step
            else:
                self._passing = step
        for name, number in numbers.items():
            curve = self._curves.setdefault(name, array("d"))
            curve.extend([math.nan] * (step - len(curve)))
            curve.append(number)
        self._counts.append(count)

    def log(self, until: Any = None) -> Log:
        """The log up to the last step that was kept, or the last one by the count `until`."""
        if not self.kept:
            raise InputError("nothing is recorded yet; call add(model) in your loop")
        counts, unit = np.array(self._counts), self._unit
        until = counts[-1] if until is None else _number("step", until)
        if not counts[0] <= until <= counts[-1]:
            first, last = map(count_text, counts[[0, -1]])
            raise InputError(f"must be from {first} to {last}", "step")
        seen = [step for step in self.kept if counts[step] <= until]
        end, curves = seen[-1] + 1, {}
        for name, curve in self._curves.items():
            if np.isfinite(values := np.array(curve[:end])).any():
                curves[name] = np.pad(values, (0, end - len(values)), constant_values=np.nan)
        went_on = float(until) if until > counts[end - 1] else None
        return Log(seen, counts[:end], unit, curves, went_on)

    def _next_count(self, count: Any) -> float:
        last = self._counts[-1] if self._counts else None
        if count is None:
            return 0.0 if last is None else last + 1
        number = _number("step", count)
        if not 0 <= number <= limits.MAGNITUDE:
            raise InputError(f"must be a number from 0, not {count}", "step")
        if last is not None and number <= last:
            raise InputError(
                f"must rise, but {count_text(number)} follows {count_text(last)}", "step"
            )
        return number


def _number(name: str, value: Any) -> float:
    """NaN marks a step without a value, so a value that is no number is kept as infinity."""
    values = as_array(value, name)
    if values.size != 1 or values.dtype.kind not in "biuf":
        raise InputError(f"{name}= must be one number, not {shortened(repr(value))}")
    number = float(values.item())
    return number if abs(number) < 1e100 else math.inf
