"""A model over steps: all that drawing knows of one."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from mlfigs.arrays import Bytes, Floats, Ints
from mlfigs.errors import shortened
from mlfigs.words import sweep_value

# The winning class's probability at which the next stronger tint starts.
CONFIDENCE_LEVELS = (0.7, 0.9)


@dataclass(frozen=True)
class Steps:
    param: str  # "iteration", "members", or the setting that a sweep varies
    values: Sequence[Any]

    def within(self, step: int) -> int:
        """A model with fewer steps than its neighbours rests at its last."""
        return min(step, len(self.values) - 1)

    def text(self, step: int) -> str:
        value = self.values[self.within(step)]
        return f"{value:,}" if type(value) is int else shortened(sweep_value(value), 24)


@dataclass(frozen=True)
class Verdict:
    """What a model makes of the data's own points."""

    predicted: Ints  # −1 where it has no answer
    scores: Floats | None  # (classes, n), rising with its belief in each class

    @classmethod
    def from_logits(cls, logits: Floats) -> "Verdict":
        """Each class's log odds, which unlike probabilities do not saturate into ties."""
        others = [np.logaddexp.reduce(np.delete(logits, at, 0)) for at in range(len(logits))]
        return cls(winners(logits).astype(np.intp), np.round(logits - others, 9))


class Progression(Protocol):
    steps: Steps
    # A value for each step, under such names as accuracy, test_loss, penalty, or w1, w2 and b.
    curves: dict[str, Floats]
    is_pinned: bool  # Whether it has no bias
    has_probabilities: bool

    def verdict(self) -> Verdict:
        """At the last step."""
        ...


class Smooth(Progression, Protocol):
    """One that can be asked about any place as it is drawn. For the other sort, see `Traced`."""

    def log_probabilities(self, step: int, places: Floats, rough: bool = False) -> Floats:
        """From (2, n) to (classes, n), up to a constant at each place.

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
