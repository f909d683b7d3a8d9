import numpy as np

from mlfigs.arrays import Floats
from mlfigs.bias_variance.decomposition import summarise
from mlfigs.bias_variance.records import Fits, TestSet, TrainingSets
from mlfigs.workflow.job import RunningJob


def run(job: RunningJob) -> None:
    def predictions(units: list[str]) -> Floats:
        return np.vstack([job.load(Fits, "fits", unit).predictions for unit in units])

    models, sweep = (map(predictions, job.settings[key]) for key in ("models", "sweep"))
    study = summarise(
        job.load(TestSet, "samples"), job.load(TrainingSets, "samples"), models, sweep
    )
    job.save(study)
    job.tell(metrics=study.terms)
