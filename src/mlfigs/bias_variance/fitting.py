"""Each model fitted to each training set."""

import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import product
from multiprocessing import get_context

import numpy as np

from mlfigs.arrays import Floats
from mlfigs.bias_variance.estimators import estimator_class, families, fit_family
from mlfigs.bias_variance.records import Fits, TrainingSets
from mlfigs.bias_variance.samples import saved_state
from mlfigs.config.estimators import Spec, final_step
from mlfigs.errors import under

Task = tuple[int, int]  # A family and a repeat


def fit_independently(
    specs: Sequence[Spec],
    training: TrainingSets,
    test_features: Floats,
    repeats: range,
    seed: int,
    cores: int = 1,
    progress: Callable[[float], None] = lambda share: None,
) -> Iterator[tuple[int, Fits]]:
    """Each spec's index and fits. A fit's seed depends on its repeat and on nothing else.

    An error's key is the index of its spec.
    """
    groups = families(specs)
    study = _Study([[specs[at] for at in group] for group in groups], training, test_features, seed)
    tasks = list(product(range(len(groups)), repeats))
    with _fitter(study, cores) as fit_all:
        results = fit_all(tasks)
        for done, group in enumerate(groups):
            predictions = np.empty((len(group), len(repeats), len(test_features)))
            with under(group[-1]):
                for at in range(len(repeats)):
                    predictions[:, at] = next(results)
                    progress((done + at / len(repeats)) / len(groups))
            yield from (
                (index, Fits(fits, [])) for index, fits in zip(group, predictions, strict=True)
            )


@dataclass(frozen=True)
class _Study:
    families: list[list[Spec]]
    training: TrainingSets
    test_features: Floats
    seed: int

    def fit(self, task: Task) -> Floats:
        family, at = task
        training = self.training.of_repeat(at)
        return fit_family(self.families[family], training, self.test_features, (self.seed, at))


@contextmanager
def _fitter(study: _Study, cores: int) -> Iterator[Callable[[list[Task]], Iterator[Floats]]]:
    """Something that runs tasks, and gives their results in order."""
    if cores == 1:
        yield partial(map, study.fit)
        return
    for family in study.families:
        estimator_class(final_step(family[0])[1])
    # Forked workers inherit those imports and the data; only on Linux is forking safe.
    context = get_context("fork" if sys.platform == "linux" else "spawn")
    pool = ProcessPoolExecutor(cores, context, _adopt, (study,))
    try:
        yield partial(pool.map, _fit_adopted)
    finally:
        pool.shutdown(cancel_futures=True)


_adopted: list[_Study] = []


def _adopt(study: _Study) -> None:
    _adopted.append(study)


def _fit_adopted(task: Task) -> Floats:
    return _adopted[0].fit(task)


def fit_from_stream(
    spec: Spec, training: TrainingSets, test_features: Floats, stream: list[object]
) -> Fits:
    """One model's fits, drawing from NumPy's global stream as the published script does."""
    np.random.set_state(tuple(stream))  # type: ignore[arg-type]
    predictions = [
        fit_family([spec], training.of_repeat(at), test_features, None)[0]
        for at in range(len(training.rows))
    ]
    return Fits(np.array(predictions), saved_state(np.random))
