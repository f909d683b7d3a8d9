"""What there is to say about a comparison."""

from collections.abc import Iterator

from mlfigs.kinds.classification import prose as classification
from mlfigs.kinds.narration import Description, Stored
from mlfigs.kinds.regression import prose as regression
from mlfigs.kinds.stepwise.prose import final_metrics
from mlfigs.look import Look


def metrics(settings: Stored, found: dict[str, Stored]) -> Stored:
    return {"runs": {name: final_metrics(run) for name, run in found.items()}}


def describe(look: Look, settings: Stored, metrics: Stored) -> Description:
    kind = regression if "mse" in next(iter(metrics["runs"].values())) else classification
    return kind.describe_runs(look, metrics["runs"])


def summary(settings: Stored, metrics: Stored) -> Iterator[str]:
    """Its runs have said it all."""
    return iter(())
