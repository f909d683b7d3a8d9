from mlfigs.workflow.fits import fit_in_turn, fit_what_is_new
from mlfigs.workflow.job import RunningJob


def run(job: RunningJob) -> None:
    if job.settings["repeats"]:
        fit_what_is_new(job)
    else:
        fit_in_turn(job)
