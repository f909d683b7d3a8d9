from mlfigs.bias_variance.records import Decomposition
from mlfigs.plots.study import stills
from mlfigs.plots.sweep import Swept
from mlfigs.workflow.drawing import Drawing
from mlfigs.workflow.job import RunningJob


def run(job: RunningJob) -> None:
    drawing, study = Drawing(job), job.load(Decomposition, "decomposition")
    swept = job.settings["sweep"] and Swept(**job.settings["sweep"])
    drawing.save_stills(stills(study, job.settings["models"], swept, drawing.look, drawing.type))
