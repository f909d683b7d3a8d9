from mlfigs.classification import datasets
from mlfigs.classification.tables import points_csv
from mlfigs.config.classification import Classification, LabelledCsv
from mlfigs.errors import under
from mlfigs.workflow.job import RunningJob


def run(job: RunningJob) -> None:
    figure = Classification.model_validate(job.settings)
    with under("data"):
        if isinstance(figure.data, LabelledCsv):
            dataset = datasets.from_table(figure.data, job.source("data"), figure.seed)
        else:
            dataset = datasets.generate(figure.data, figure.seed)
    job.save(dataset)
    job.publish_lines("points.csv", points_csv(dataset))
