"""The numbers of a bias-variance figure."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

import numpy as np

from mlfigs import limits
from mlfigs.errors import InputError, Key, under
from mlfigs.methods.bias_variance import samples
from mlfigs.methods.bias_variance.decomposition import summarise
from mlfigs.methods.bias_variance.fitting import fit_from_stream, fit_independently
from mlfigs.methods.bias_variance.records import Fits, TestSet, TrainingSets
from mlfigs.methods.bias_variance.settings import FitUnit, RepeatedFunction, StudyData
from mlfigs.outputs import Facts, File, Fitting, Output, Progress, Record


def sample(
    data: StudyData, has_labels: bool, keeps_missing: bool, sizes: list[int], table: bytes = b""
) -> Iterator[Output]:
    with under("data"):
        if isinstance(data, RepeatedFunction):
            test, training = samples.generate(data, data.seed or 0, sizes)
        else:
            found = samples.read(data, table, has_labels, keeps_missing)
            (test, training), split = samples.resample(found, data, data.seed or 0, sizes)
            yield File("split.csv", samples.split_csv(split))
    yield Record(test)
    yield from (Record(sets, str(size or "")) for size, sets in training.items())


def fit(
    test_set: TestSet,
    training_sets: Mapping[str, TrainingSets],
    units: list[FitUnit],
    repeats: list[int] | None,
    seed: int,
    earlier: Mapping[str, Fits],
    origins: dict[str, Key],
    threads: int,
    progress: Progress,
    fitting: Fitting,
) -> Iterator[Output]:
    """Fit each unit that `earlier` lacks. Without `repeats`, all share one random stream."""

    def announce(group: Sequence[FitUnit], index: int, share: float) -> None:
        fitting(origins[group[index].id])
        progress(share)

    if repeats is None:
        training = training_sets[""]
        stream = training.stream
        for unit in units:
            with under(*origins[unit.id]):
                fits = earlier.get(unit.id) or fit_from_stream(
                    unit.spec, training, test_set, stream, partial(announce, [unit])
                )
            stream = fits.stream
            yield Record(fits, unit.id)
        return

    stretch = range(*repeats)
    limits.enforce("PREDICTIONS", len(stretch) * len(test_set.features) * len(units), "data")
    yield from (Record(earlier[unit.id], unit.id) for unit in units if unit.id in earlier)
    new = [unit for unit in units if unit.id not in earlier]
    for size in dict.fromkeys(unit.size for unit in new):
        group, training = [one for one in new if one.size == size], training_sets[str(size or "")]
        specs = [unit.spec for unit in group]
        try:
            for index, fits in fit_independently(
                specs, training, test_set, stretch, seed, threads, partial(announce, group)
            ):
                yield Record(fits, group[index].id)
        except InputError as error:
            raise InputError(error.message, *origins[group[int(error.key[0])].id]) from None


def decompose(
    test_set: TestSet,
    training_sets: Mapping[str, TrainingSets],
    fits: Mapping[str, Fits],
    models: list[list[str]],
    sweep: list[list[str]],
) -> Iterator[Output]:
    def joined(units: list[str]) -> Fits:
        stretches = [fits[unit] for unit in units]
        return Fits(
            np.vstack([one.predictions for one in stretches]),
            np.concatenate([one.train_errors for one in stretches]),
            [caveat for one in stretches for caveat in one.caveats],
            stream=[],
        )

    study = summarise(test_set, training_sets[""], map(joined, models), map(joined, sweep))
    yield Record(study)
    yield Facts(study.numbers | {"rows_left_out": test_set.rows_left_out})
