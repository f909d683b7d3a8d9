from mlfigs.classification.advice import notes
from mlfigs.classification.descent import descend
from mlfigs.classification.records import Dataset
from mlfigs.classification.tables import history_csv, metrics
from mlfigs.config.classification import Model, Training
from mlfigs.workflow.job import RunningJob


def run(job: RunningJob) -> None:
    dataset = job.load(Dataset, "dataset")
    model, train = Model(**job.settings["model"]), Training(**job.settings["train"])
    trajectory = descend(dataset, model, train, job.settings["seed"], job.progress)
    job.save(trajectory)
    job.publish_lines("history.csv", history_csv(dataset, trajectory))
    job.tell(metrics=metrics(dataset, trajectory), notes=list(notes(dataset, trajectory, train)))
