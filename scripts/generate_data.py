from mlfigs.classification import datasets
from mlfigs.classification.tables import points_csv
from mlfigs.config.classification import Classification, LabelledCsv
from mlfigs.errors import under
from mlfigs.workflow.job import RunningJob


def run(job: RunningJob) -> None:
    data = Classification.model_validate(job.settings).data
    with under("data"):
        dataset = datasets.load(data, job.source("data") if isinstance(data, LabelledCsv) else b"")
    job.save(dataset)
    job.publish_lines("points.csv", points_csv(dataset))
