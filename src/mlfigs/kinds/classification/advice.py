"""What an author should know about a run that went badly."""

from collections.abc import Iterator

import numpy as np

from mlfigs.data.dataset import Dataset
from mlfigs.models.progression import winners
from mlfigs.models.trajectory import Trajectory
from mlfigs.settings.descent import Training


def notes(dataset: Dataset, trajectory: Trajectory, train: Training) -> Iterator[str]:
    if not trajectory.iterations or trajectory.accuracy[-1] == 1:
        return
    points, labels = dataset.part(held_out=False)
    given = winners(trajectory.network.scores(trajectory.parameters[-1], dataset.inputs(points)))
    if (given == given[0]).all():
        yield f"the trained model gives every point the class {dataset.classes[given[0]]}"
    if train.learning_rate == "auto" or trajectory.network.is_perceptron:
        return
    sizes = np.unique(labels, return_counts=True)[1]
    guessing = -(sizes * np.log(sizes / len(labels))).sum()
    if trajectory.cross_entropy[-1] > 0.98 * guessing:
        yield "this loss is no better than guessing; without a learning_rate, one is chosen"
    sizes = np.sqrt((dataset.inputs(points) ** 2).mean(axis=1))
    least, most = sizes[sizes > 0].min(initial=np.inf), sizes.max()
    if not train.standardize and (most > 30 or most > 10 * least):
        yield (
            f"the features' sizes range from {least:.2g} to {most:.2g}, which hampers descent; "
            "`standardize: true` under `train` puts them on one scale"
        )
