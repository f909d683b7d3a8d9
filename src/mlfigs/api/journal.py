"""Which steps of a loop are kept, and the numbers logged at every one."""

import math
from array import array
from collections.abc import Mapping
from typing import Any, Generic, TypeVar

import numpy as np

from mlfigs import limits
from mlfigs.api.arrays import as_array
from mlfigs.arrays import Floats
from mlfigs.errors import InputError, shortened
from mlfigs.timing import AUTO_FRAMES, choose_steps, frame_count

Kept = TypeVar("Kept")


class Journal(Generic[Kept]):
    """With no known end, it keeps the first steps, then ever fewer, and always the latest."""

    def __init__(self, steps: int | None, frames: int | str) -> None:
        self.count = 0
        self.kept: dict[int, Kept] = {}
        self._steps = steps or 0
        self._curves: dict[str, array[float]] = {}
        self._planned = set(choose_steps(frame_count(frames, steps), steps) if steps else [])
        # A little denser than the frames that will be chosen from them
        self._density = (
            limits.FRAMES if frames == "all" else max(frame_count(frames, 10**9), AUTO_FRAMES) // 3
        )
        self._lasting, self._passing = -1, -1

    @property
    def is_wanted(self) -> bool:
        """Whether the next step could be shown."""
        return self.count in self._planned or self.count >= self._steps

    def add(self, kept: Kept | None, numbers: Mapping[str, float]) -> None:
        step = self.count
        for name, number in numbers.items():
            curve = self._curves.setdefault(name, array("d"))
            curve.extend([math.nan] * (step - len(curve)))
            curve.append(number)
        if kept is not None:
            self.kept.pop(self._passing, None)
            self.kept[step] = kept
            is_early = step <= 4 * self._density
            if step in self._planned or is_early or step >= self._lasting * (1 + 1 / self._density):
                self._lasting = step
            else:
                self._passing = step
        self.count += 1

    def numbers(self, keywords: Mapping[str, Any]) -> dict[str, float]:
        """NaN marks a step without a value, so a value that is no number is kept as infinity."""
        limits.enforce("ITERATIONS", self.count)
        limits.enforce("CURVES", len(self._curves.keys() | keywords.keys()))
        found = {}
        for name, value in keywords.items():
            if value is None:
                continue
            values = as_array(value, name)
            if values.size != 1 or values.dtype.kind not in "biuf":
                raise InputError(
                    f"{name}= must be one number, for its curve, not {shortened(repr(value))}"
                )
            number = float(values.item())
            found[name] = number if abs(number) < 1e100 else math.inf
        return found

    def curves(self) -> dict[str, Floats]:
        """Up to the last step that was kept."""
        count, found = max(self.kept) + 1, {}
        for name, curve in self._curves.items():
            values = np.array(curve[:count])
            if np.isfinite(values).any():
                found[name] = np.pad(values, (0, count - len(values)), constant_values=np.nan)
        return found
