"""Each model fitted to each training set."""

import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from multiprocessing import get_context

import numpy as np

from mlfigs.errors import under
from mlfigs.methods.bias_variance.families import FamilyFit, fit_family
from mlfigs.methods.bias_variance.records import Fits, TestSet, TrainingSets
from mlfigs.methods.bias_variance.samples import saved_state
from mlfigs.models.estimators import estimator_class, families
from mlfigs.models.guards import global_stream
from mlfigs.processes import die_with_parent
from mlfigs.settings.estimators import Spec, final_step

FamilyRepeat = tuple[int, int]  # A family and a repeat
Announce = Callable[[int, float], None]  # The spec whose fit starts, and the share that is done


def fit_independently(
    specs: Sequence[Spec],
    training: TrainingSets,
    test: TestSet,
    repeats: range,
    seed: int,
    cores: int = 1,
    announce: Announce = lambda index, share: None,
) -> Iterator[tuple[int, Fits]]:
    """Yield each spec's index and fits. A fit's seed depends on its repeat and nothing else.

    An error's key is the index of its spec.
    """
    groups = families(specs)
    study = _Repeats([[specs[at] for at in group] for group in groups], training, test, seed)
    with global_stream(np.random.get_state()), _fitter(study, cores) as fit_all:
        for done, group in enumerate(groups):
            results, outcomes = fit_all([(done, repeat) for repeat in repeats]), []
            with under(group[-1]):
                for at in range(len(repeats)):
                    announce(group[-1], (done + at / len(repeats)) / len(groups))
                    outcomes.append(next(results))
            yield from ((index, _gathered(outcomes, at, [])) for at, index in enumerate(group))


def fit_from_stream(
    spec: Spec, training: TrainingSets, test: TestSet, stream: list[object], announce: Announce
) -> Fits:
    """One model's fits, drawing from NumPy's global stream as the published script does."""
    study, outcomes = _Repeats([[spec]], training, test, None), []
    with global_stream(tuple(stream)):
        for repeat in range(len(training.rows)):
            announce(0, repeat / len(training.rows))
            outcomes.append(study.fit((0, repeat)))
        return _gathered(outcomes, 0, saved_state(np.random))


def _gathered(outcomes: list[FamilyFit], member: int, stream: list[object]) -> Fits:
    return Fits(
        np.array([outcome.predictions[member] for outcome in outcomes]),
        np.array([outcome.train_errors[member] for outcome in outcomes]),
        [caveat for outcome in outcomes for caveat in outcome.caveats],
        stream,
    )


@dataclass(frozen=True)
class _Repeats:
    families: list[list[Spec]]
    training: TrainingSets
    test: TestSet
    seed: int | None
    _checked: set[int] = field(default_factory=set)  # Families whose parameters have passed

    def fit(self, task: FamilyRepeat) -> FamilyFit:
        from sklearn import config_context

        with config_context(skip_parameter_validation=task[0] in self._checked):
            outcome = self._fitted(*task)
        if "one_class" not in outcome.caveats:
            self._checked.add(task[0])
        return outcome

    def _fitted(self, family: int, repeat: int) -> FamilyFit:
        features, targets = self.training.of_repeat(repeat)
        return fit_family(
            self.families[family],
            (self.test.inputs(features), targets),
            self.test.inputs(self.test.queries),
            None if self.seed is None else (self.seed, repeat),
            self.test.classes,
        )


@contextmanager
def _fitter(
    study: _Repeats, cores: int
) -> Iterator[Callable[[list[FamilyRepeat]], Iterator[FamilyFit]]]:
    """Give a function that runs fits, on several cores if asked, with results in order."""
    for family in study.families:  # Importing is no part of a fit's time.
        estimator_class(final_step(family[0])[1])
    if cores == 1:
        yield partial(map, study.fit)
        return
    # Forked workers inherit those imports and the data; only on Linux is forking safe.
    context = get_context("fork" if sys.platform == "linux" else "spawn")
    pool = ProcessPoolExecutor(cores, context, _start_worker, (study,))
    try:
        yield partial(pool.map, _fit_in_worker)
    finally:
        pool.shutdown(cancel_futures=True)


_workers_study: list[_Repeats] = []


def _start_worker(study: _Repeats) -> None:
    die_with_parent()
    _workers_study.append(study)


def _fit_in_worker(task: FamilyRepeat) -> FamilyFit:
    return _workers_study[0].fit(task)
