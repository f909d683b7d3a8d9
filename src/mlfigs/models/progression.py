"""A model over steps: all that drawing knows of one."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from mlfigs.arrays import Bytes, Floats, Ints
from mlfigs.errors import shortened
from mlfigs.words import count_text, sweep_value

# The winning class's probability at which the next stronger tint starts.
CONFIDENCE_LEVELS = (0.7, 0.9)


@dataclass(frozen=True)
class Steps:
    param: str  # "iteration", "members", the setting that a sweep varies, or "" for a single fit
    values: Sequence[Any]
    known: Sequence[int] = ()  # The only steps at which the model was seen, if not all
    unit: str = ""  # The caller's word for an iteration

    @property
    def word(self) -> str:
        """What a step is called."""
        return self.unit or self.param

    @classmethod
    def of_fits(cls, param: str, values: Sequence[Any], members: Sequence[int]) -> "Steps":
        """A sweep's values, or every size of an ensemble that was seen at these sizes."""
        if members:
            return cls(param, range(1, members[-1] + 1), [count - 1 for count in members])
        return cls(param, values or [1])

    def within(self, step: int) -> int:
        """A model rests where it was last seen, as at its end beside a longer one."""
        return self.known[self.frame(step)] if self.known else min(step, len(self.values) - 1)

    def frame(self, step: int) -> int:
        """Which of the times that it was seen that is."""
        return bisect_right(self.known, step) - 1 if self.known else self.within(step)

    def at_every_step(self, frames: Sequence[dict[str, float]]) -> dict[str, Floats]:
        """Curves through numbers that are given for every step, or only for the known ones."""
        every = range(len(self.values))
        given = every if len(frames) == len(every) else self.known
        return {
            name: np.interp(every, given, [frame[name] for frame in frames]) for name in frames[-1]
        }

    def text(self, step: int) -> str:
        value = self.values[self.within(step)]
        if self.unit:
            return count_text(value)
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

    @property
    def window(self) -> list[float] | None:
        """The part of the plane where it is known, if not all of it."""
        ...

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


def softmax(scores: Floats) -> Floats:
    odds = np.exp(scores - scores.max(axis=0))
    return odds / odds.sum(axis=0)
