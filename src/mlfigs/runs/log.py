"""What someone's own training loop told us at each step, and what can fairly be quoted of it."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from mlfigs.arrays import Floats, reported
from mlfigs.runs.steps import Steps
from mlfigs.words import split_of, those

_FEWEST_NOISY = 20


@dataclass(frozen=True)
class Log:
    seen: list[int]  # The steps at which the model was asked
    counts: Floats  # The caller's own count at each step
    unit: str  # Their word for a step
    curves: dict[str, Floats]  # At every step: NaN if not given, infinite if no number
    went_on: float | None = None  # The count that the loop reached, if the model was not seen there

    @property
    def steps(self) -> Steps:
        is_whole = not (self.counts % 1).any()
        counts = self.counts.astype(np.intp) if is_whole else self.counts
        return Steps("iteration", counts.tolist(), self.seen, self.unit)

    def is_held_out(self, key: str) -> bool:
        return split_of(key)[0] in ("validation", "test")

    def quoted(self, key: str) -> tuple[Floats, int]:
        """A curve as it is quoted, and the number of values in each mean.

        A held-out score is of all its points at that step, and so is no noisy estimate.
        """
        return (self.curves[key], 1) if self.is_held_out(key) else _running_mean(self.curves[key])

    @property
    def metrics(self) -> dict[str, Any]:
        """Each curve's last value for metrics.json, and where that needs saying, what it is."""
        steps, lasts, bases = self.steps, {}, {}
        for name, values in self.curves.items():
            quoted, window = self.quoted(name)
            at = int(np.flatnonzero(~np.isnan(values))[-1])
            lasts[name] = reported(quoted[at]) if np.isfinite(quoted[at]) else None
            basis = {
                "mean_of": window > 1 and window,
                "at": at < len(values) - 1 and steps.values[at],
            }
            if basis := {key: value for key, value in basis.items() if value is not False}:
                bases[name] = basis
        more = {
            "curve_basis": bases,
            "unit": self.unit != "iteration" and self.unit,
            "went_on": self.went_on,
        }
        found = {"iterations": steps.values[-1], "curves": lasts}
        return found | {key: more[key] for key in those(more)}


def _running_mean(values: Floats) -> tuple[Floats, int]:
    """A noisy curve's mean over its latest values, and their number; else the curve and 1."""
    given = np.flatnonzero(np.isfinite(values))
    own = values[given]
    moves = np.diff(own)
    # Independent noise turns round at two steps in three, and a trend hardly ever.
    is_noisy = (
        len(own) >= _FEWEST_NOISY
        and np.mean(np.sign(moves[1:]) * np.sign(moves[:-1]) < 0) > 0.4
        and np.median(np.abs(moves)) > 0.01 * np.median(np.abs(own))
    )
    if not is_noisy:
        return values, 1
    window = min(int(float(f"{max(len(own) / 10, 5):.0e}")), 1000)
    sums, means = np.convolve(own, np.ones(window))[: len(own)], values.copy()
    means[given] = sums / np.minimum(np.arange(1, len(own) + 1), window)
    return means, window
