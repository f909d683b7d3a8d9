"""The `publish` rule, which ends every build, and the summary that it prints."""

from collections.abc import Iterator

from mlfigs.look import FILMS
from mlfigs.methods import METHODS
from mlfigs.publishing import gallery
from mlfigs.publishing.contents import metrics
from mlfigs.publishing.install import PublishResult, install
from mlfigs.words import file_size, so_many
from mlfigs.workflow.plan import Plan, PlannedFigure
from mlfigs.workflow.store import Store


def publish(plan: Plan, store: Store) -> str:
    """Update figures/, tidy the cache, and say what was done."""
    outcome = install(plan, store)
    tidy(plan, store, outcome)
    return "\n".join(summary(plan, store, outcome))


def tidy(plan: Plan, store: Store, outcome: PublishResult) -> None:
    configs = {entry["config"] for entry in outcome.manifest.figures.values()}
    store.keep_only(plan.config_name, plan.jobs, configs)


def summary(
    plan: Plan, store: Store, outcome: PublishResult, only_changed: bool = False
) -> Iterator[str]:
    """The lines to print; with `only_changed`, none for unchanged figures or the gallery."""
    written = {path.split("/")[0] for path in outcome.written}
    for name in plan.selected:
        if name in written or not only_changed:
            yield from _figure_lines(name, plan.figures[name], store, outcome)
    yield from _other_lines(plan, outcome)
    if plan.gallery and not only_changed:
        yield f"Gallery: {plan.figures_folder}/{gallery.NAME}"


def _figure_lines(
    name: str, figure: PlannedFigure, store: Store, outcome: PublishResult
) -> Iterator[str]:
    sizes = {path: entry["bytes"] for path, entry in outcome.manifest.files_of(name).items()}
    written = [path for path in sizes if path in outcome.written]
    state = f"built {len(written)} of" if written else "unchanged,"
    yield f"{name}: {state} {len(sizes)} files, {file_size(sum(sizes.values()))}"
    for path in written:
        if path.endswith(FILMS):
            yield f"  {path.split('/')[1]} {file_size(sizes[path])}"
    numbers = metrics(figure, store)
    if left_out := numbers.get("rows_left_out"):
        yield f"  rows left out for missing values: {left_out:,}"
    for line in METHODS[figure.kind].prose.summary(figure.settings, numbers):
        yield f"  {line}"
    yield from (f"  note: {note}" for key in figure.jobs for note in store.facts(key).notes)


def _other_lines(plan: Plan, outcome: PublishResult) -> Iterator[str]:
    if outcome.copied:
        yield f"{plan.site['images']}: copied {so_many(outcome.copied, 'picture')}"
    for revision in outcome.posts:
        yield f"{revision.path}: updated {so_many(len(revision.stale), 'span')}"
    if outcome.removed:
        files = so_many(len(outcome.removed), "file")
        yield f"Removed {files} that the config no longer calls for."
    for path, copy in outcome.kept.items():
        yield f"Replaced {path}; what it held is in {copy}."
    for path in outcome.spared:
        yield f"Kept {path}: the config no longer calls for it, but it was edited."
