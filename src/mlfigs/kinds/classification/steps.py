"""The numbers of a classification figure."""

from collections.abc import Iterator, Mapping
from functools import partial

import numpy as np

from mlfigs.arrays import reported
from mlfigs.data.copies import originals
from mlfigs.data.dataset import Dataset
from mlfigs.data.labelled import load
from mlfigs.data.slices import sliced
from mlfigs.errors import InputError, Key, under
from mlfigs.kinds.classification.advice import notes
from mlfigs.kinds.classification.tables import (
    descent_metrics,
    points_csv,
    shared_metrics,
    trajectory_csv,
)
from mlfigs.kinds.classification.window import window_for
from mlfigs.kinds.stepwise.fitting import blamed, step_metrics
from mlfigs.kinds.stepwise.folds import Validation, folds_of, validated
from mlfigs.kinds.stepwise.requests import Attempt
from mlfigs.models import recording_file
from mlfigs.models.descent import descend
from mlfigs.models.guards import quietly
from mlfigs.models.landscape import survey
from mlfigs.models.progression import Steps
from mlfigs.models.traced import Tracing
from mlfigs.models.trajectory import Descended, Trajectory
from mlfigs.outputs import Facts, File, Fitting, Output, Progress, Record
from mlfigs.settings.datasets import LabelledData
from mlfigs.settings.descent import Model, Training


def generate_data(
    data: LabelledData, plane: list[str] | None, positive: str | None, table: bytes = b""
) -> Iterator[Output]:
    with under("data"):
        dataset = load(data, table)
    if plane and dataset.points.shape[1] <= 2:
        raise InputError("is for more than two features", "plane")
    yield Record(sliced(dataset.with_positive(positive), plane))
    yield File("points.csv", points_csv(dataset))


def train(
    dataset: Dataset,
    model: Model,
    training: Training,
    size: int | None,
    seed: int,
    start_of: Training | None,
    progress: Progress,
) -> Iterator[Output]:
    with under("sweep", "values"):
        dataset = dataset.with_training_size(size)
    trajectory = descend(dataset, model, training, seed, progress, start_of)
    verdict = Descended.by_value([trajectory], Steps("iteration", [0]), dataset).verdict()
    yield Record(trajectory)
    yield File("history.csv", trajectory_csv(dataset, trajectory))
    numbers = descent_metrics(dataset, trajectory) | shared_metrics(dataset, verdict)
    yield Facts(numbers, list(notes(dataset, trajectory, training)))


def open_recording(recording: bytes, positive: str | None) -> Iterator[Output]:
    with under("model", "path"):
        dataset, recorded = recording_file.decoded(recording)
    dataset = dataset.with_positive(positive)
    yield Record(dataset)
    yield Record(recorded)
    yield File("points.csv", points_csv(dataset))
    numbers = {key: reported(value) for key, value in recorded.frames[-1].accuracies.items()}
    numbers |= recorded.log.metrics
    yield Facts(numbers | shared_metrics(dataset, recorded.verdict))


def survey_landscape(
    dataset: Dataset, trajectories: list[Trajectory], origins: dict[str, Key]
) -> Iterator[Output]:
    with under(*origins[""]):
        yield Record(survey(dataset, trajectories))


def fit_classifier(
    dataset: Dataset,
    attempts: list[Attempt],
    members: list[int],
    has_bands: bool,
    xlim: list[float] | None,
    ylim: list[float] | None,
    detail: int,
    seed: int,
    earlier: Mapping[str, Tracing],
    origins: dict[str, Key],
    fitting: Fitting,
) -> Iterator[Output]:
    """Each attempt is taken from `earlier` if it is there."""
    # Imported here, since descent needs none of it.
    from mlfigs.kinds.classification.estimators import traced
    from mlfigs.models.estimators import unfitted

    new = [one for one in attempts if one.id not in earlier and one.id_as_last not in earlier]
    for attempt in new:  # All are checked before any is fitted.
        with under(*origins[attempt.id]), blamed(attempt.spec):
            dataset.with_training_size(attempt.size)
            unfitted(attempt.spec, seed, dataset.classes)
    window, found = window_for(dataset, xlim, ylim), []
    for attempt in attempts:
        own = dataset.with_training_size(attempt.size)
        if attempt in new:
            key, is_last = origins[attempt.id], attempt is attempts[-1]
            with under(*key):
                tracing = traced(
                    attempt.spec,
                    own,
                    seed,
                    window,
                    detail,
                    members,
                    is_last,
                    has_bands,
                    partial(fitting, key),
                )
        else:
            tracing = earlier.get(attempt.id) or earlier[attempt.id_as_last]
        yield Record(tracing, attempt.id)
        found.append((tracing.scores, tracing.caveats))
    verdict = tracing.snapshots[-1].verdict
    assert verdict
    yield Facts(step_metrics(found, shared_metrics(own, verdict)))


def cross_validate(
    dataset: Dataset,
    attempts: list[Attempt],
    folds: int,
    seed: int,
    earlier: Mapping[str, Validation],
    origins: dict[str, Key],
    fitting: Fitting,
) -> Iterator[Output]:
    from mlfigs.models.classifier import fitted_classifier

    points, labels = dataset.part(held_out=False)
    fold_of = folds_of(originals(points, labels), labels, folds, seed)

    def accuracy(attempt: Attempt, fold: int) -> float:
        own = Dataset(points, labels, fold_of == fold, dataset.classes, dataset.features)
        own = own.with_training_size(attempt.size)
        if attempt.training:
            model, start_of = Model(**attempt.spec), attempt.start_of
            return descend(own, model, attempt.training, seed, start_of=start_of).test_accuracy[-1]
        judged, truth = own.part(held_out=True)
        with blamed(attempt.spec), quietly():
            return np.mean(
                fitted_classifier(attempt.spec, own, seed).predict(own.inputs(judged)) == truth
            )

    return validated("accuracy", accuracy, attempts, fold_of, earlier, origins, fitting)
