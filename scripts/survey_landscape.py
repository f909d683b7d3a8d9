from mlfigs.classification.landscape import survey
from mlfigs.classification.records import Dataset, Trajectory
from mlfigs.workflow.job import RunningJob


def run(job: RunningJob) -> None:
    job.save(survey(job.load(Dataset, "dataset"), job.load(Trajectory, "trajectory")))
