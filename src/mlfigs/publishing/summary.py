"""What a build prints at its end."""

from collections.abc import Iterator
from typing import Any

from mlfigs.errors import listed
from mlfigs.presentation import Look, TermFormat, shown_terms, summed_terms, term_word
from mlfigs.publishing import gallery
from mlfigs.publishing.install import Outcome
from mlfigs.publishing.metrics import facts, metrics
from mlfigs.words import file_size, literal, number, percent, say, sweep_value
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
        if left_out := metrics(figure, store).get("rows_left_out"):
            yield f"  rows left out for missing values: {left_out:,}"
        if figure.kind == "classification":
            yield from (
                f"  {line}" for line in _training_lines(metrics(figure, store), figure.settings)
            )
        elif figure.kind == "bias_variance":
            yield from (
                f"  {line}" for line in _study_lines(metrics(figure, store), figure.settings)
            )
        yield from (
            f"  note: {note}" for key in figure.jobs for note in facts(store, key).get("notes", [])
        )
    if outcome.removed:
        yield f"Removed {len(outcome.removed)} files that the config no longer calls for."
    for path, copy in outcome.kept.items():
        yield f"Replaced {path}; what it held is in {copy}."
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
    name = "penalised loss" if "cross_entropy" in numbers else "loss"
    line = f"{name} {number(numbers['initial_loss'], 4)} → {number(numbers['loss'], 4)}"
    line += f", accuracy {percent(numbers['accuracy'])}"
    yield line + (
        f", on test points {percent(numbers['test_accuracy'])}" if numbers["test_points"] else ""
    )


def _study_lines(numbers: dict[str, Any], settings: dict[str, Any]) -> Iterator[str]:
    models, repeats = numbers["models"], settings["data"]["n_repeat"]
    text = TermFormat(list(models.values())).text
    for name, entry in models.items():
        is_real = entry["noise"] is None
        said = {
            term: f"{text(entry[term])} ({say('en', term_word(term, is_real)).lower()})"
            for term in ["error", *shown_terms(entry), "residual"]
        }
        summed = [said.pop(term) for term in summed_terms(entry)]
        summed += [said["residual"]] if entry["residual"] else []
        beside = f"; {said['variance']}" if "variance" in said else ""
        yield f"{name}: {said['error']} = {' + '.join(summed).replace('+ −', '− ')}{beside}"
    swept = [
        (f"{settings['sweep']['param']} = {sweep_value(entry['value'])}", entry)
        for entry in numbers.get("sweep", [])
    ]
    for name, entry in [*models.items(), *swept]:
        if entry["unconverged"]:
            yield (
                f"note: {entry['unconverged']:,} of {repeats:,} fits of {name} did not converge; "
                "scale the features, or raise max_iter"
            )
        if "one_class" in entry:
            yield (
                f"note: {entry['one_class']:,} of {repeats:,} bootstrap samples drew one class "
                f"only; there {name} predicts that class"
            )
