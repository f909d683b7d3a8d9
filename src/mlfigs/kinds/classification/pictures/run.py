"""A model over steps, with the data that it was fitted to."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from mlfigs.arrays import Floats, Mask
from mlfigs.data.dataset import Dataset
from mlfigs.kinds.stepwise.folds import Validation
from mlfigs.kinds.stepwise.requests import Casting
from mlfigs.models.log import Log
from mlfigs.models.progression import Smooth, Steps
from mlfigs.models.recording import Recording
from mlfigs.models.traced import Traced, Tracing
from mlfigs.models.trajectory import Descended, Trajectory


@dataclass(frozen=True)
class Run:
    name: str
    dataset: Dataset
    model: Smooth | Traced
    subject: str = ""  # The estimator's class
    trajectory: Trajectory | None = None  # For the hidden space
    log: Log | None = None  # Of a recording
    validation: Validation | None = None

    @property
    def steps(self) -> Steps:
        return self.model.steps

    @property
    def curves(self) -> dict[str, Floats]:
        return self.model.curves | (self.validation.curves("accuracy") if self.validation else {})

    @property
    def last_step(self) -> int:
        return len(self.model.steps.values) - 1

    def dataset_at(self, step: int) -> Dataset:
        steps = self.model.steps
        is_growing = steps.param == "n_train"
        return self.dataset.with_training_size(
            steps.values[steps.within(step)] if is_growing else None
        )

    @cached_property
    def final_dataset(self) -> Dataset:
        return self.dataset_at(self.last_step)

    @cached_property
    def wrong(self) -> Mask:
        """Which of those points the model gets wrong in the end."""
        return self.model.verdict().predicted != self.final_dataset.labels


def recorded_run(name: str, dataset: Dataset, recording: Recording) -> Run:
    return Run(name, dataset, recording.progression(dataset), log=recording.log)


def cast_runs(
    castings: Sequence[Casting],
    datasets: Sequence[Dataset],
    trajectories: Sequence[Trajectory],
    tracings: Mapping[str, Tracing],
    recordings: Sequence[Recording],
    validations: Sequence[Validation],
) -> list[Run]:
    runs, unused, unplayed = [], iter(trajectories), iter(recordings)
    for casting, dataset in zip(castings, datasets, strict=True):
        steps = Steps(casting.param, casting.values)
        if casting.is_recorded:
            runs.append(recorded_run(casting.name, dataset, next(unplayed)))
        elif casting.attempts:
            own = [tracings[attempt] for attempt in casting.attempts]
            snapshots = [snapshot for tracing in own for snapshot in tracing.snapshots]
            steps = Steps.of_fits(casting.param, casting.values, own[0].members)
            curves = steps.at_every_step([row for tracing in own for row in tracing.scores])
            traced = Traced(snapshots, steps, own[0].window, curves)
            runs.append(Run(casting.name, dataset, traced, casting.subject))
        elif casting.values:
            final = dataset.with_training_size(
                steps.values[-1] if steps.param == "n_train" else None
            )
            swept = Descended.by_value([next(unused) for _ in steps.values], steps, final)
            runs.append(Run(casting.name, dataset, swept))
        else:
            trajectory = next(unused)
            model = Descended.by_iteration(trajectory, dataset)
            runs.append(Run(casting.name, dataset, model, trajectory=trajectory))
    folds = iter(validations)
    return [
        replace(run, validation=next(folds)) if casting.has_folds else run
        for run, casting in zip(runs, castings, strict=True)
    ]
