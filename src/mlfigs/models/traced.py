"""What a model predicts, kept in place of the model: a pickle would run code."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from mlfigs.arrays import Floats
from mlfigs.models.outlines import Outline, Window
from mlfigs.models.progression import Steps, Verdict


@dataclass(frozen=True)
class Area:
    label: int
    band: int  # 0 for all of a class's region; else where it is at least this confident
    outline: Outline


@dataclass(frozen=True)
class Snapshot:
    """A model at one step."""

    ground: int  # The class wherever no area says otherwise; −1 for no answer
    areas: list[Area]
    verdict: Verdict | None = None  # This, and the bands, only of a step that may be the last
    has_probabilities: bool = False
    margins: list[Outline] = field(default_factory=list)
    emphasis: Floats | None = None  # For each point: 1 for a support vector, or its weight
    emphasis_is_weight: bool = False
    chances: Floats | None = None  # With one feature: (classes, n), evenly across the window


@dataclass(frozen=True)
class Tracing:
    """The snapshots of one fit: one, or several as an ensemble grows."""

    snapshots: list[Snapshot]
    members: list[int]  # The ensemble's size in each snapshot
    window: Window
    scores: list[dict[str, float]]  # The accuracies of the fit, or at every size of the ensemble
    caveats: list[str] = field(default_factory=list)


class Traced:
    """Snapshots as a `Progression`."""

    def __init__(
        self, snapshots: Sequence[Snapshot], steps: Steps, window: Window, curves: dict[str, Floats]
    ) -> None:
        self.snapshots, self.steps, self.window, self.curves = snapshots, steps, window, curves
        self.is_pinned, self.has_probabilities = False, snapshots[-1].has_probabilities

    def at(self, step: int) -> Snapshot:
        return self.snapshots[self.steps.frame(step)]

    def verdict(self) -> Verdict:
        assert self.snapshots[-1].verdict
        return self.snapshots[-1].verdict
