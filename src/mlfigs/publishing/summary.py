"""What a build prints at its end."""

from collections.abc import Iterator
from typing import Any

from mlfigs.presentation import summed_terms, term_word
from mlfigs.publishing import gallery
from mlfigs.publishing.install import Outcome
from mlfigs.publishing.metrics import facts, metrics
from mlfigs.words import decimals_for, file_size, fixed, number, percent, say
from mlfigs.workflow.plan import Plan
from mlfigs.workflow.store import Store


def summary(plan: Plan, store: Store, outcome: Outcome) -> Iterator[str]:
    sizes = {path: entry["bytes"] for path, entry in outcome.manifest.files.items()}
    for name in plan.selected:
        figure = plan.figures[name]
        own = [path for path in sizes if path.startswith(f"{name}/")]
        written = [path for path in own if path in outcome.written]
        state = (
            f"built {len(written)} of {len(own)} files"
            if written
            else f"unchanged, {len(own)} files"
        )
        yield f"{name}: {state}, {file_size(sum(sizes[path] for path in own))}"
        for path in written:
            if path.endswith((".gif", ".webp", ".mp4")):
                yield f"  {path.split('/')[1]} {file_size(sizes[path])}"
        yield from (f"  {line}" for line in _numbers(metrics(figure, store)))
        yield from (
            f"  note: {note}" for key in figure.jobs for note in facts(store, key).get("notes", [])
        )
    if outcome.removed:
        yield f"Removed {len(outcome.removed)} files that the config no longer calls for."
    for path in outcome.spared:
        yield f"Kept {path}: the config no longer calls for it, but it was edited."
    if plan.gallery:
        yield f"Gallery: {plan.figures_folder}/{gallery.NAME}"


def _numbers(numbers: dict[str, Any]) -> Iterator[str]:
    if "loss" in numbers:
        losses = f"{number(numbers['initial_loss'], 4)} → {number(numbers['loss'], 4)}"
        test = (
            f", on test points {percent(numbers['test_accuracy'])}"
            if "test_accuracy" in numbers
            else ""
        )
        yield f"loss {losses}, accuracy {percent(numbers['accuracy'])}{test}"
    for name, entry in numbers.get("models", {}).items():
        decimals = decimals_for(entry["error"], 3)
        decimals = None if decimals is None else max(decimals, 4 if entry["error"] < 1 else 0)
        words = {term: term_word(term, entry["noise"] is None) for term in summed_terms(entry)}
        error, *terms = (
            f"{fixed(entry[term], decimals)} ({say('en', word).lower()})"
            for term, word in ({"error": "error"} | words).items()
        )
        residual = f", residual {fixed(entry['residual'], decimals)}" if entry["residual"] else ""
        yield f"{name}: {error} = {' + '.join(terms)}{residual}"
