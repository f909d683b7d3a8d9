from mlfigs.bias_variance import samples
from mlfigs.config.bias_variance import BiasVariance, ResampledCsv, Truth
from mlfigs.errors import under
from mlfigs.workflow.job import RunningJob


def run(job: RunningJob) -> None:
    settings, sizes = job.settings, job.settings["sizes"]
    data = BiasVariance.model_validate({"data": settings["data"]}).data
    with under("data"):
        if isinstance(data, Truth):
            test, training = samples.generate(data, data.seed or 0, sizes)
        else:
            content = job.source("data") if isinstance(data, ResampledCsv) else b""
            found = samples.read(
                data, content, settings["loss"] == "zero_one", settings["keeps_missing"]
            )
            (test, training), split = samples.resample(found, data, data.seed or 0, sizes)
            job.publish_lines("split.csv", samples.split_csv(split))
    job.save(test)
    job.tell(notes=samples.notes(test))
    for size, sets in training.items():
        job.save(sets, size)
