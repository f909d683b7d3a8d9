import numpy as np

from mlfigs.bias_variance.decomposition import summarise
from mlfigs.bias_variance.records import Fits, TestSet, TrainingSets
from mlfigs.workflow.job import RunningJob


def run(job: RunningJob) -> None:
    def joined(units: list[str]) -> Fits:
        stretches = [job.load(Fits, "fits", unit) for unit in units]
        return Fits(
            np.vstack([fits.predictions for fits in stretches]),
            sum(fits.unconverged for fits in stretches),
            sum(fits.one_class for fits in stretches),
            stream=[],
        )

    models, sweep = (map(joined, job.settings[key]) for key in ("models", "sweep"))
    test = job.load(TestSet, "samples")
    study = summarise(test, job.load(TrainingSets, "samples"), models, sweep)
    job.save(study)
    job.tell(metrics=study.terms, rows_left_out=test.rows_left_out)
