"""A model over steps, with the data that it was fitted to."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

from mlfigs.arrays import Mask
from mlfigs.data.dataset import Dataset
from mlfigs.models.landscape import Landscape
from mlfigs.models.progression import Progression, winners
from mlfigs.scene.picture import Picture
from mlfigs.scene.stacks import Stacks


@dataclass(frozen=True)
class Run:
    name: str
    dataset: Dataset
    model: Progression
    landscape: Landscape | None = None

    @property
    def last_step(self) -> int:
        return len(self.model.steps.values) - 1

    @cached_property
    def stacks(self) -> Stacks:
        data = self.dataset
        return Stacks.among(data.places, 2 * data.labels + data.held_out)

    @cached_property
    def wrong(self) -> Mask:
        """Which points the model gets wrong in the end."""
        scores = self.model.log_probabilities(self.last_step, self.dataset.points.T)
        return winners(scores) != self.dataset.labels


def picture_of(compose: Callable[..., None], runs: Sequence[Run], **options: Any) -> Picture:
    return Picture(partial(compose, runs=runs, **options), 1 + max(run.last_step for run in runs))
