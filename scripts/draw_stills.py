from mlfigs.plots.runs import Plane
from mlfigs.plots.training import stills
from mlfigs.workflow.drawing import Drawing
from mlfigs.workflow.job import RunningJob


def run(job: RunningJob) -> None:
    drawing = Drawing(job)
    if job.settings["check_names"]:
        Plane(drawing.runs, drawing.look, drawing.type).check_class_names()
    drawing.save_stills(stills(drawing.runs, drawing.look, drawing.type, job.settings["filmstrip"]))
