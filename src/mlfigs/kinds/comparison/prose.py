"""What there is to say about a comparison."""

from collections.abc import Iterator

from mlfigs.kinds.classification.prose import describe_runs, final_metrics
from mlfigs.kinds.narration import Description, Stored
from mlfigs.look import Look


def metrics(settings: Stored, found: dict[str, Stored]) -> Stored:
    return {"runs": {name: final_metrics(run) for name, run in found.items()}}


def describe(look: Look, settings: Stored, metrics: Stored) -> Description:
    return describe_runs(look, metrics["runs"], "caption_comparisons")


def summary(settings: Stored, metrics: Stored) -> Iterator[str]:
    """Its runs have said it all."""
    return iter(())
