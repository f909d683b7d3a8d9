"""A figure's metrics.json, put together from what its jobs found."""

from mlfigs.kinds import KINDS
from mlfigs.kinds.narration import Stored
from mlfigs.workflow.plan import PlannedFigure
from mlfigs.workflow.store import Store


def metrics(figure: PlannedFigure, store: Store) -> Stored:
    found = {name: store.facts(key).metrics for name, key in figure.numbers.items()}
    numbers = KINDS[figure.kind].prose.metrics(figure.settings, figure.known | found)
    frames = {name: steps for key in figure.jobs for name, steps in store.facts(key).frames.items()}
    numbers["frames"] = next(iter(frames.values()), [])
    # A size budget can thin one language's or theme's animation more than another's.
    if any(steps != numbers["frames"] for steps in frames.values()):
        numbers["frames_by_animation"] = frames
    return numbers
