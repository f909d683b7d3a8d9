"""Bringing figures/ in line with a build, without ever losing a file that is not ours."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from mlfigs.errors import InputError, listed
from mlfigs.publishing import manifest
from mlfigs.publishing.contents import Contents
from mlfigs.publishing.manifest import Manifest, NewerFormatError, read_manifest
from mlfigs.workflow.digests import sha256
from mlfigs.workflow.plan import Plan
from mlfigs.workflow.store import Store

STAGING = ".mlfigs-staging"


@dataclass
class Outcome:
    manifest: Manifest
    written: list[str] = field(default_factory=list)
    overwritten: list[str] = field(default_factory=list)  # Written over someone's edits
    removed: list[str] = field(default_factory=list)
    spared: list[str] = field(default_factory=list)  # No longer wanted, but edited by someone


class _Listing:
    """Paths, and their other spellings where the file system ignores case, as macOS's does."""

    def __init__(self, folder: Path, paths: Iterable[str]) -> None:
        self._folder, self._by_folded = folder, {path.casefold(): path for path in paths}

    def __contains__(self, path: str) -> bool:
        listed = self._by_folded.get(path.casefold())
        with suppress(OSError):
            return listed is not None and (
                listed == path or (self._folder / listed).samefile(self._folder / path)
            )
        return False


def install(plan: Plan, store: Store) -> Outcome:
    """Everything is staged first, so all that is left to go wrong is a handful of renames."""
    folder = Path(plan.figures_folder)
    earlier = _earlier_manifest(folder, plan.force)
    contents = Contents(plan, store, earlier)
    outcome, staging = Outcome(contents.manifest), folder / STAGING
    shutil.rmtree(staging, ignore_errors=True)
    try:
        for path, content in contents:
            if (found := _read(folder / path)) != content:
                if (
                    found
                    and path in earlier.files
                    and not is_as_written(found, earlier.sha256(path))
                ):
                    outcome.overwritten.append(path)
                staging.mkdir(parents=True, exist_ok=True)
                _write_durably(staging / str(len(outcome.written)), content)
                outcome.written.append(path)
        _refuse_strangers(folder, outcome.written, earlier, plan.force)
        wanted = _Listing(folder, outcome.manifest.files)
        for path in earlier.files:
            if path not in wanted:
                _remove(folder, path, earlier, outcome)
        # The manifest goes first: if we are killed now, the next build knows these files as ours.
        for number, path in reversed(list(enumerate(outcome.written))):
            (folder / path).parent.mkdir(exist_ok=True)
            (staging / str(number)).replace(folder / path)
    finally:
        shutil.rmtree(staging, ignore_errors=True)
    return outcome


def _earlier_manifest(folder: Path, force: bool) -> Manifest:
    try:
        return read_manifest(folder)
    except InputError as error:
        if force and not isinstance(error, NewerFormatError):
            return Manifest()
        raise


def _refuse_strangers(folder: Path, paths: list[str], earlier: Manifest, force: bool) -> None:
    if blocked := list(dict.fromkeys(map(str, _obstacles(folder, paths)))):
        raise InputError(f"in the way of the figures, and not ours: {listed(blocked)}; move them")
    ours = _Listing(folder, [*earlier.files, manifest.NAME])
    existing = (path for path in paths if os.path.lexists(folder / path))
    strangers = [str(folder / path) for path in existing if path not in ours and not force]
    if strangers:
        raise InputError(
            f"mlfigs has no record of writing {listed(strangers, most=5)}, so nothing was changed; "
            "move them away, or run `mlfigs build --force` to replace them"
        )


def _obstacles(folder: Path, paths: list[str]) -> Iterator[Path]:
    for target in (folder / path for path in paths):
        if target.is_dir():
            yield target
        elif os.path.lexists(target.parent) and not target.parent.is_dir():
            yield target.parent


def _remove(folder: Path, path: str, earlier: Manifest, outcome: Outcome) -> None:
    if (content := _read(folder / path)) is None:
        return
    if not is_as_written(content, earlier.sha256(path)):
        outcome.spared.append(path)
        return
    (folder / path).unlink()
    outcome.removed.append(path)
    with suppress(OSError):  # Not empty.
        (folder / path).parent.rmdir()


def is_as_written(content: bytes, recorded: str | None) -> bool:
    """Git may have changed a text file's line ends."""
    return recorded in (sha256(content), sha256(content.replace(b"\r\n", b"\n")))


def _read(path: Path) -> bytes | None:
    return path.read_bytes() if path.is_file() else None


def _write_durably(path: Path, content: bytes) -> None:
    with path.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
