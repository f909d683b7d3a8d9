"""A fit job's units: each taken over from an earlier job where there is one, and else fitted."""

from collections.abc import Sequence
from functools import partial

from mlfigs import limits
from mlfigs.bias_variance.fitting import fit_from_stream, fit_independently
from mlfigs.bias_variance.records import Fits, TestSet, TrainingSets
from mlfigs.errors import InputError, under
from mlfigs.workflow.job import RunningJob


def fit_what_is_new(job: RunningJob) -> None:
    test = job.load(TestSet, "samples")
    repeats, seed = range(*job.settings["repeats"]), job.settings["seed"]
    predictions = len(repeats) * len(test.features) * len(job.settings["units"])
    limits.enforce("PREDICTIONS", predictions, "data")
    new = [unit for unit in job.settings["units"] if not job.reuse(Fits, unit[0])]
    for size in dict.fromkeys(size for _, _, size in new):
        units, specs, _ = zip(*(unit for unit in new if unit[2] == size), strict=True)
        training, announce = job.load(TrainingSets, "samples", size), partial(_announce, job, units)
        try:
            for index, fits in fit_independently(
                specs, training, test, repeats, seed, job.threads, announce
            ):
                job.save(fits, units[index])
        except InputError as error:
            raise InputError(error.message, *job.origins[units[int(error.key[0])]]) from None


def fit_in_turn(job: RunningJob) -> None:
    """With the shared stream, each model goes on from where the one before left it."""
    test, training = job.load(TestSet, "samples"), job.load(TrainingSets, "samples")
    stream = training.stream
    for unit, spec, _ in job.settings["units"]:
        with under(*job.origins[unit]):
            fits = job.reuse(Fits, unit) or fit_from_stream(
                spec, training, test, stream, partial(_announce, job, [unit])
            )
        job.save(fits, unit)
        stream = fits.stream


def _announce(job: RunningJob, units: Sequence[str], index: int, share: float) -> None:
    job.fitting(tuple(job.origins[units[index]]))
    job.progress(share)
