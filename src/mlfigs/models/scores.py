"""From a classifier's scores to classes and probabilities."""

from dataclasses import dataclass

import numpy as np

from mlfigs.arrays import Bytes, Floats, Ints

# The winning class's probability at which the next stronger tint starts.
CONFIDENCE_LEVELS = (0.7, 0.9)


@dataclass(frozen=True)
class Predictions:
    """What a classifier makes of the data's own points."""

    predicted: Ints  # −1 where it has no answer
    scores: Floats | None  # (classes, n), rising with its belief in each class

    @classmethod
    def from_logits(cls, logits: Floats) -> "Predictions":
        """Scored by each class's log odds, which unlike probabilities do not saturate into ties."""
        others = [np.logaddexp.reduce(np.delete(logits, at, 0)) for at in range(len(logits))]
        return cls(winners(logits).astype(np.intp), np.round(logits - others, 9))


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
