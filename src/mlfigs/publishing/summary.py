"""What a build prints at its end."""

from collections.abc import Iterator

from mlfigs.kinds import KINDS
from mlfigs.publishing import gallery
from mlfigs.publishing.install import Outcome
from mlfigs.publishing.metrics import metrics
from mlfigs.words import file_size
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
        numbers = metrics(figure, store)
        if left_out := numbers.get("rows_left_out"):
            yield f"  rows left out for missing values: {left_out:,}"
        for line in KINDS[figure.kind].prose.summary(figure.settings, numbers):
            yield f"  {line}"
        yield from (f"  note: {note}" for key in figure.jobs for note in store.facts(key).notes)
    if outcome.copied:
        yield f"{plan.site['images']}: copied {outcome.copied} pictures"
    for revision in outcome.posts:
        yield f"{revision.path}: updated {len(revision.stale)} spans"
    if outcome.removed:
        yield f"Removed {len(outcome.removed)} files that the config no longer calls for."
    for path, copy in outcome.kept.items():
        yield f"Replaced {path}; what it held is in {copy}."
    for path in outcome.spared:
        yield f"Kept {path}: the config no longer calls for it, but it was edited."
    if plan.gallery:
        yield f"Gallery: {plan.figures_folder}/{gallery.NAME}"
