from functools import partial

from mlfigs.animation.resampling import stage_resampling
from mlfigs.bias_variance.records import Decomposition
from mlfigs.workflow.drawing import Drawing
from mlfigs.workflow.job import RunningJob


def run(job: RunningJob) -> None:
    drawing, study = Drawing(job), job.load(Decomposition, "decomposition")
    stager = partial(stage_resampling, study, job.settings["models"], drawing.type)
    drawing.save_animation("resampling", stager, steps=study.fits.shape[1])
