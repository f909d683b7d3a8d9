from mlfigs.bias_variance import samples
from mlfigs.config.bias_variance import BiasVariance, ResampledCsv
from mlfigs.errors import under
from mlfigs.workflow.job import RunningJob


def run(job: RunningJob) -> None:
    figure, sizes = BiasVariance.model_validate(job.settings["figure"]), job.settings["sizes"]
    with under("data"):
        if isinstance(figure.data, ResampledCsv):
            has_labels = figure.loss == "zero_one"
            drawn = samples.from_table(
                figure.data, job.source("data"), has_labels, figure.seed, sizes
            )
        else:
            drawn = samples.generate(figure.data, figure.seed, sizes)
    test, training = drawn
    job.save(test)
    for size, sets in training.items():
        job.save(sets, size)
