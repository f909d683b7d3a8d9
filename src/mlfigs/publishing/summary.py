"""What a build prints at its end."""

import math
from collections.abc import Iterator
from typing import Any

from mlfigs.errors import listed
from mlfigs.presentation import Look, summed_terms, term_text, term_word
from mlfigs.publishing import gallery
from mlfigs.publishing.install import Outcome
from mlfigs.publishing.metrics import facts, metrics
from mlfigs.words import file_size, literal, number, percent, say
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
        if figure.kind == "classification":
            yield from (
                f"  {line}" for line in _training_lines(metrics(figure, store), figure.settings)
            )
        elif figure.kind == "bias_variance":
            yield from (f"  {line}" for line in _study_lines(metrics(figure, store)))
        yield from (
            f"  note: {note}" for key in figure.jobs for note in facts(store, key).get("notes", [])
        )
    if outcome.removed:
        yield f"Removed {len(outcome.removed)} files that the config no longer calls for."
    for path in outcome.overwritten:
        yield f"Replaced {path}, which had been edited."
    for path in outcome.spared:
        yield f"Kept {path}: the config no longer calls for it, but it was edited."
    if plan.gallery:
        yield f"Gallery: {plan.figures_folder}/{gallery.NAME}"


def _training_lines(numbers: dict[str, Any], settings: dict[str, Any]) -> Iterator[str]:
    style = settings["style"]
    if settings["data"]["kind"] == "csv":  # Shows up a mistyped label, or names in the wrong order.
        look = Look.from_style(style, style["languages"][0])
        classes = []
        for at, (label, size) in enumerate(
            zip(numbers["classes"], numbers["class_sizes"], strict=True)
        ):
            name = look.class_name(at, label, is_generated=False)
            classes.append(f"{label} ({size:,})" + f" as {name}" * (name != literal(label)))
        yield f"classes: {listed(classes)}"
    line = f"loss {number(numbers['initial_loss'], 4)} → {number(numbers['loss'], 4)}"
    line += f", accuracy {percent(numbers['accuracy'])}"
    yield line + (
        f", on test points {percent(numbers['test_accuracy'])}" if numbers["test_points"] else ""
    )
    # Guessing evenly costs log(classes) a point.
    guessing = (numbers["points"] - numbers["test_points"]) * math.log(len(numbers["classes"]))
    if (
        settings["train"]["learning_rate"] != "auto"
        and numbers["iterations"]
        and numbers["loss"] > 0.98 * guessing
    ):
        yield "note: this loss is no better than guessing; without a learning_rate, one is chosen"


def _study_lines(numbers: dict[str, Any]) -> Iterator[str]:
    for name, entry in numbers["models"].items():
        words = {term: term_word(term, entry["noise"] is None) for term in summed_terms(entry)}
        error, *terms = (
            f"{term_text(entry, entry[term])} ({say('en', word).lower()})"
            for term, word in ({"error": "error"} | words).items()
        )
        residual = f", residual {term_text(entry, entry['residual'])}" if entry["residual"] else ""
        yield f"{name}: {error} = {' + '.join(terms).replace('+ −', '− ')}{residual}"
