from mlfigs.bias_variance import samples
from mlfigs.config.bias_variance import BiasVariance, ResampledCsv
from mlfigs.errors import under
from mlfigs.workflow.job import RunningJob


def run(job: RunningJob) -> None:
    figure, sizes = BiasVariance.model_validate(job.settings["figure"]), job.settings["sizes"]
    with under("data"):
        if isinstance(figure.data, ResampledCsv):
            has_labels = figure.loss == "zero_one"
            drawn, split = samples.from_table(
                figure.data, job.source("data"), has_labels, figure.seed, sizes
            )
            job.publish_lines("split.csv", samples.split_csv(split))
        else:
            drawn = samples.generate(figure.data, figure.seed, sizes)
    test, training = drawn
    job.save(test)
    shifts = zip(test.names, test.origins, strict=False)
    job.tell(
        notes=[
            f"models see {name} less {by:,.15g}, to keep its digits" for name, by in shifts if by
        ]
    )
    for size, sets in training.items():
        job.save(sets, size)
