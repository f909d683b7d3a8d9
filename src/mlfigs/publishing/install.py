"""Bringing figures/ in line with a build, without ever losing the only copy of a file.

The journal is written first and the manifest last, so that after a kill at any instant the next
build knows every file that either version holds as ours.
"""

import json
import os
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from mlfigs.publishing.contents import Contents
from mlfigs.publishing.manifest import Manifest
from mlfigs.publishing.ownership import JOURNAL, Ownership
from mlfigs.workflow.plan import Plan
from mlfigs.workflow.store import Store

_UNFINISHED = ".mlfigs-new-"


@dataclass
class Outcome:
    manifest: Manifest
    written: list[str] = field(default_factory=list)
    kept: dict[str, Path] = field(default_factory=dict)  # Copies of what was written over
    removed: list[str] = field(default_factory=list)
    spared: list[str] = field(default_factory=list)  # No longer wanted, but edited by someone


def install(plan: Plan, store: Store) -> Outcome:
    folder = Path(plan.figures_folder)
    ownership = Ownership(folder, plan)
    contents = Contents(plan, store, ownership)
    outcome, journal = Outcome(contents.manifest), folder / JOURNAL
    with store.scratch() as scratch:
        for path, content in contents:
            if _read(folder / path) != content:
                (scratch / str(len(outcome.written))).write_bytes(content)
                outcome.written.append(path)
        if not outcome.written and not journal.exists():
            return outcome
        ownership.refuse_to_write(outcome.written, plan.force)
        both = [one.encoded().decode() for one in (ownership.recorded, outcome.manifest)]
        _staged(journal, json.dumps(both).encode()).replace(journal)
        _clear_unfinished(folder)
        try:
            # All is staged first, so that a full disk or a read-only folder changes nothing.
            staged = {
                path: _staged(folder / path, (scratch / str(at)).read_bytes())
                for at, path in enumerate(outcome.written)
            }
            _remove_unwanted(ownership, outcome)
            for path, file in staged.items():
                found = _read(folder / path)
                if found and (not ownership.is_as_written(path, found) or ownership.is_input(path)):
                    outcome.kept[path] = _keep(folder, path, found)
                file.replace(folder / path)
        finally:
            _clear_unfinished(folder)
    journal.unlink()
    return outcome


def _remove_unwanted(ownership: Ownership, outcome: Outcome) -> None:
    for path in ownership.unwanted(outcome.manifest):
        file = ownership.folder / path
        if ownership.is_as_written(path, file.read_bytes()):
            file.unlink()
            outcome.removed.append(path)
        else:
            outcome.spared.append(path)
    for name in ownership.recorded.figures.keys() - outcome.manifest.figures.keys():
        with suppress(OSError):  # Not empty.
            (ownership.folder / name).rmdir()


def _keep(folder: Path, path: str, content: bytes) -> Path:
    """A copy beside figures/, under a name that no other content has."""
    usual = folder.with_name("figures.kept") / path
    names = (usual.with_stem(f"{usual.stem}-{at}") if at > 1 else usual for at in count(1))
    copy = next(name for name in names if not name.exists() or _read(name) == content)
    _staged(copy, content).replace(copy)
    return copy


def _staged(target: Path, content: bytes) -> Path:
    """Beside its target, since a rename cannot cross file systems."""
    target.parent.mkdir(parents=True, exist_ok=True)
    path = target.with_name(_UNFINISHED + target.name)
    with path.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    return path


def _clear_unfinished(folder: Path) -> None:
    for file in [*folder.glob(f"{_UNFINISHED}*"), *folder.glob(f"*/{_UNFINISHED}*")]:
        file.unlink()


def _read(path: Path) -> bytes | None:
    return path.read_bytes() if path.is_file() else None
