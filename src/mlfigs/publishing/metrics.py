"""A figure's metrics.json, put together from what its jobs found."""

import json
from typing import Any

from mlfigs.workflow.plan import PlannedFigure
from mlfigs.workflow.store import FACTS, Store


def facts(store: Store, key: str) -> dict[str, Any]:
    file = store.path(key) / FACTS
    return json.loads(file.read_bytes()) if file.exists() else {}


def metrics(figure: PlannedFigure, store: Store) -> dict[str, Any]:
    found = {run: facts(store, key)["metrics"] for run, key in figure.numbers.items()}
    if figure.kind == "bias_variance":
        numbers = _by_model(found[""], figure.settings)
        numbers["rows_left_out"] = facts(store, figure.numbers[""])["rows_left_out"]
    else:
        numbers = {"runs": found} if figure.kind == "comparisons" else found[""]
    told = (facts(store, key) for key in figure.jobs)
    frames = {film["animation"]: film["frames"] for film in told if "frames" in film}
    numbers["frames"] = next(iter(frames.values()), [])
    # A size budget can thin one language's or theme's animation more than another's.
    if any(steps != numbers["frames"] for steps in frames.values()):
        numbers["frames_by_animation"] = frames
    return numbers


def _by_model(terms: list[dict[str, Any]], settings: dict[str, Any]) -> dict[str, Any]:
    models = settings["models"]
    numbers: dict[str, Any] = {"models": dict(zip(models, terms, strict=False))}
    if settings["sweep"]:
        swept = zip(settings["sweep"]["values"], terms[len(models) :], strict=True)
        numbers["sweep"] = [{"value": value} | entry for value, entry in swept]
    return numbers
