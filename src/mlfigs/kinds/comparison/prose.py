"""What there is to say about a comparison."""

from collections.abc import Iterator
from dataclasses import replace

from mlfigs.kinds.classification import prose as classification
from mlfigs.kinds.narration import Description, Stored
from mlfigs.kinds.regression import prose as regression
from mlfigs.kinds.stepwise.prose import metrics_over_steps
from mlfigs.look import Look


def metrics(settings: Stored, found: dict[str, Stored]) -> Stored:
    runs: dict[str, dict[str, Stored]] = {}
    for key, numbers in found.items():
        name, part = key.split("/")
        runs.setdefault(name, {})[part] = numbers
    return {"runs": {name: metrics_over_steps(parts) for name, parts in runs.items()}}


def describe(look: Look, settings: Stored, metrics: Stored) -> Description:
    kind = regression if "mse" in next(iter(metrics["runs"].values())) else classification
    said, animation = kind.describe_runs(look, metrics["runs"]), settings["animation"]
    has_chart = animation and {"accuracy", "error"} & set(animation["panels"])
    has_folds = all({"cv_mse", "cv_accuracy"} & run.keys() for run in metrics["runs"].values())
    band = look.say_those({"folds_note": bool(has_chart and has_folds)})
    return replace(said, method=[*said.method, *band])


def summary(settings: Stored, metrics: Stored) -> Iterator[str]:
    """Print nothing: each run prints its own summary."""
    return iter(())
