from functools import partial

from mlfigs.animation.boundary import stage_training
from mlfigs.workflow.drawing import Drawing
from mlfigs.workflow.job import RunningJob


def run(job: RunningJob) -> None:
    drawing = Drawing(job)
    stager = partial(stage_training, drawing.runs, job.settings["panels"], drawing.type)
    steps = 1 + max(run.trajectory.iterations for run in drawing.runs)
    drawing.save_animation("boundary", stager, steps)
