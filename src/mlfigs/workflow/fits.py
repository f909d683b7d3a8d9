"""A fit job's units: each taken over from an earlier job where there is one, and else fitted."""

from mlfigs import limits
from mlfigs.bias_variance.fitting import fit_from_stream, fit_independently
from mlfigs.bias_variance.records import Fits, TestSet, TrainingSets
from mlfigs.errors import InputError, under
from mlfigs.workflow.job import RunningJob


def fit_what_is_new(job: RunningJob) -> None:
    features = job.load(TestSet, "samples").features
    repeats, seed = range(*job.settings["repeats"]), job.settings["seed"]
    limits.enforce("PREDICTIONS", len(repeats) * len(features) * len(job.settings["units"]), "data")
    new = [unit for unit in job.settings["units"] if not job.reuse(Fits, unit[0])]
    for size in dict.fromkeys(size for _, _, size in new):
        units, specs, _ = zip(*(unit for unit in new if unit[2] == size), strict=True)
        training = job.load(TrainingSets, "samples", size)
        try:
            for index, fits in fit_independently(
                specs, training, features, repeats, seed, job.threads, job.progress
            ):
                job.save(fits, units[index])
        except InputError as error:
            raise InputError(error.message, *job.origins[units[int(error.key[0])]]) from None


def fit_in_turn(job: RunningJob) -> None:
    """With the shared stream, each model goes on from where the one before left it."""
    features, training = job.load(TestSet, "samples").features, job.load(TrainingSets, "samples")
    stream = training.stream
    for done, (unit, spec, _) in enumerate(job.settings["units"]):
        job.progress(done / len(job.settings["units"]))
        with under(*job.origins[unit]):
            fits = job.reuse(Fits, unit) or fit_from_stream(spec, training, features, stream)
        job.save(fits, unit)
        stream = fits.stream
