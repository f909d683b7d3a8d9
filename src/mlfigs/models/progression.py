"""A model over steps: all that drawing knows of one."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from mlfigs.arrays import Bytes, Floats


@dataclass(frozen=True)
class Steps:
    label: str  # A phrase's key
    values: Sequence[Any]

    def within(self, step: int) -> int:
        """A model with fewer steps than its neighbours rests at its last."""
        return min(step, len(self.values) - 1)

    def text(self, step: int) -> str:
        return f"{self.values[step]:,}"


class Progression(Protocol):
    steps: Steps
    # A value for each step, under such names as accuracy, test_loss, penalty, or w1, w2 and b.
    curves: dict[str, Floats]
    is_pinned: bool  # Whether it has no bias

    def log_probabilities(self, step: int, points: Floats, rough: bool = False) -> Floats:
        """From (2, n) to (classes, n), up to a constant at each point.

        Logarithms, since they vary evenly where probabilities saturate. `rough` asks for only the
        precision that placing pixels needs.
        """
        ...


def winners(scores: Floats) -> Bytes:
    """argmax over the classes, several times faster than NumPy's. A tie goes to the first."""
    best, winner = scores[0], np.zeros(scores.shape[1], dtype=np.uint8)
    for label in range(1, len(scores)):
        np.maximum(winner, (scores[label] > best) * np.uint8(label), out=winner)
        best = np.maximum(best, scores[label])
    return winner
