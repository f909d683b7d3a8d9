"""The numbers of a classification figure."""

from collections.abc import Iterator

from mlfigs.data.dataset import Dataset
from mlfigs.data.labelled import load
from mlfigs.errors import under
from mlfigs.kinds.classification.advice import notes
from mlfigs.kinds.classification.tables import history_csv, metrics, points_csv
from mlfigs.models.descent import descend
from mlfigs.models.landscape import survey
from mlfigs.models.trajectory import Trajectory
from mlfigs.outputs import Facts, File, Output, Progress, Record
from mlfigs.settings.datasets import LabelledData
from mlfigs.settings.descent import Model, Training


def generate_data(data: LabelledData, table: bytes = b"") -> Iterator[Output]:
    with under("data"):
        dataset = load(data, table)
    yield Record(dataset)
    yield File("points.csv", points_csv(dataset))


def train(
    dataset: Dataset, model: Model, training: Training, seed: int, progress: Progress
) -> Iterator[Output]:
    trajectory = descend(dataset, model, training, seed, progress)
    yield Record(trajectory)
    yield File("history.csv", history_csv(dataset, trajectory))
    yield Facts(metrics(dataset, trajectory), list(notes(dataset, trajectory, training)))


def survey_landscape(dataset: Dataset, trajectory: Trajectory) -> Iterator[Output]:
    yield Record(survey(dataset, trajectory))
