"""Bringing figures/ in line with a build, without ever losing the only copy of a file.

The journal is written first and the manifest last, so that after a kill at any instant the next
build knows every file that either version holds as ours.
"""

import json
from dataclasses import dataclass, field
from pathlib import Path

from mlfigs.publishing import disk
from mlfigs.publishing.built import BuiltFigure
from mlfigs.publishing.contents import Contents
from mlfigs.publishing.gallery import write_player_scripts
from mlfigs.publishing.manifest import Manifest
from mlfigs.publishing.mirror import Mirror
from mlfigs.publishing.ownership import JOURNAL, Ownership
from mlfigs.publishing.posts import Posts, Revision
from mlfigs.workflow.plan import Plan
from mlfigs.workflow.store import Store


@dataclass
class PublishResult:
    manifest: Manifest
    written: list[str] = field(default_factory=list)
    kept: dict[str, Path] = field(default_factory=dict)  # Copies of what was written over
    removed: list[str] = field(default_factory=list)
    spared: list[str] = field(default_factory=list)  # No longer wanted, but edited by someone
    posts: list[Revision] = field(default_factory=list)
    figures: list[BuiltFigure] = field(default_factory=list)
    copied: int = 0  # Pictures, to `site.images`


def install(plan: Plan, store: Store) -> PublishResult:
    folder = Path(plan.figures_folder)
    ownership = Ownership(folder, plan)
    contents, mirror = Contents(plan, store, ownership), Mirror(plan, ownership)
    outcome, fresh, copies = PublishResult(contents.manifest), dict[str, Path](), dict[Path, str]()
    with store.scratch() as scratch:
        for path, content in contents:
            copy = mirror.place_of(path)
            if disk.read_if_present(folder / path) != content:
                outcome.written.append(path)
            if copy and disk.read_if_present(copy) != content:
                copies[copy] = path
            if outcome.written[-1:] == [path] or copy in copies:
                fresh[path] = scratch / str(len(fresh))
                fresh[path].write_bytes(content)
        posts, outcome.figures = Posts(plan, contents), contents.figures
        outcome.posts, outcome.copied = posts.revisions(), len(copies)
        if outcome.written or copies or (folder / JOURNAL).exists():
            ownership.refuse_to_write(outcome.written, plan.force)
            mirror.refuse_to_write(list(copies))
            _replace(ownership, mirror, outcome, fresh, copies)
    for revision in outcome.posts:
        if copy := posts.write(revision):
            outcome.kept[f"text between the markers of {revision.path}"] = copy
    write_player_scripts(plan, store, contents.figures)
    return outcome


def _replace(
    ownership: Ownership,
    mirror: Mirror,
    outcome: PublishResult,
    fresh: dict[str, Path],
    copies: dict[Path, str],
) -> None:
    folder, journal = ownership.folder, ownership.folder / JOURNAL
    both = [one.encoded().decode() for one in (ownership.recorded, outcome.manifest)]
    disk.write_staged(journal, json.dumps(both).encode()).replace(journal)
    targets = copies | {folder / path: path for path in outcome.written}
    places = [place for place in (folder, mirror.folder) if place]
    disk.clear_unfinished(*places)
    try:
        # All is staged first, so that a full disk or a read-only folder changes nothing.
        ready = {
            target: disk.write_staged(target, fresh[path].read_bytes())
            for target, path in targets.items()
        }
        _remove_unwanted(ownership, mirror, outcome)
        for target, path in targets.items():
            found = disk.read_if_present(target)
            if found and target in copies:
                if not mirror.is_as_written(target):
                    outcome.kept[str(target)] = disk.keep_copy(folder, path, found)
            elif found and (not ownership.is_as_written(path, found) or ownership.is_input(path)):
                outcome.kept[path] = disk.keep_copy(folder, path, found)
            ready[target].replace(target)
    finally:
        disk.clear_unfinished(*places)
    journal.unlink()


def _remove_unwanted(ownership: Ownership, mirror: Mirror, outcome: PublishResult) -> None:
    """Delete the files and copies that nothing needs, unless they were edited."""

    def remove(file: Path, name: str, is_as_written: bool) -> None:
        if is_as_written:
            file.unlink()
        (outcome.removed if is_as_written else outcome.spared).append(name)

    folder = ownership.folder
    for path in ownership.unwanted(outcome.manifest):
        remove(folder / path, path, ownership.is_as_written(path, (folder / path).read_bytes()))
    for name in ownership.recorded.figures.keys() - outcome.manifest.figures.keys():
        disk.remove_if_empty(folder / name)
    for copy in mirror.unwanted(outcome.manifest):
        remove(copy, str(copy), mirror.is_as_written(copy))
        disk.remove_if_empty(copy.parent)
