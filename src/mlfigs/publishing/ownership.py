"""Who owns each file in figures/: this config, another config, or the user."""

import json
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from mlfigs.errors import InputError, listed
from mlfigs.publishing import manifest
from mlfigs.publishing.manifest import Manifest
from mlfigs.workflow.plan import Plan

# While files are being published, this holds the manifests from before and after.
JOURNAL = ".mlfigs-journal"
_CONFLICT = re.compile(
    rb"^<{7}[^\n]*\n(.*?)(?:^\|{7}.*?)?^={7}\r?\n(.*?)^>{7}[^\n]*\n?", re.MULTILINE | re.DOTALL
)


class Ownership:
    def __init__(self, folder: Path, plan: Plan) -> None:
        self.folder, self._plan = folder, plan
        self.is_damaged = False
        self.recorded = self._with_owners(_merged(folder, list(self._manifests())))
        # The figures of other configs that this one does not name, while they have any files.
        self.foreign = Manifest()
        for name, entry in self.recorded.figures.items():
            files = self.recorded.files_of(name)
            is_foreign = entry["config"] != plan.config_name and name not in plan.figures
            if is_foreign and any((folder / path).exists() for path in files):
                self.foreign.figures[name] = entry
                self.foreign.files.update(files)
        self._listed = _PathIndex(folder, self.recorded.files)

    def is_as_written(self, path: str, content: bytes) -> bool:
        """Whether these bytes are only an earlier build's, and need no keeping."""
        if path == manifest.NAME:
            return not self.is_damaged
        spelling = self._listed.spelling(path) or path
        return self.recorded.matches(spelling, content) and not self._is_taken_over(spelling)

    def is_input(self, path: str) -> bool:
        """Whether a figure of any config here reads this file."""
        sources = [source for figure in self._plan.figures.values() for source in figure.sources]
        sources += [
            path for one in self.foreign.figures.values() for path in one.get("sources", [])
        ]
        return self._is_among(path, sources)

    def unwanted(self, wanted: Manifest) -> list[str]:
        """The files that we wrote and that nothing needs any longer."""
        paths = _PathIndex(self.folder, wanted.files)
        return [
            path
            for path in self.recorded.files
            if not paths.spelling(path) and (self.folder / path).is_file()
            if not self.is_input(path)
        ]

    def refuse_to_write(self, paths: list[str], force: bool) -> None:
        """Raise InputError, with the way out, if something that is not ours is in the way."""
        if blocked := list(dict.fromkeys(map(str, _obstacles(self.folder, paths)))):
            raise InputError(
                f"in the way of the figures, and not ours: {listed(blocked)}; move them"
            )
        for name in self._plan.selected:
            for path in paths:
                if self._is_among(path, self._plan.figures[name].sources):
                    raise InputError(
                        f"{name} reads {self.folder / path}, which this build would write anew; "
                        "copy it out of figures/ and read the copy"
                    )
        if not force and (reason := next(self._reasons_for_force(paths), None)):
            raise InputError(f"{reason}, or run `mlfigs build --force`, which keeps copies")

    def _reasons_for_force(self, paths: list[str]) -> Iterator[str]:
        if self.is_damaged:
            yield f"{self.folder / manifest.NAME} is damaged or not ours; restore it"
        for name in self._plan.selected:
            owner = self.recorded.figures.get(name, {}).get("config")
            if owner and owner != self._plan.config_name and self._still_has(owner, name):
                yield f"{self.folder / name} is a figure of {owner}; rename one of the two"
        unknown = [
            str(self.folder / path)
            for path in paths
            if os.path.lexists(self.folder / path) and path != manifest.NAME
            if not self._listed.spelling(path)
        ]
        if unknown:
            yield f"mlfigs has no record of writing {listed(unknown, most=5)}; move them away"

    def _is_among(self, path: str, sources: Iterable[str]) -> bool:
        home = Path(self._plan.config_folder)
        return any(_is_same_file(self.folder / path, home / source) for source in sources)

    def _is_taken_over(self, path: str) -> bool:
        """Whether a file is of another config's figure, and so may be all that is left of it."""
        name = path.split("/")[0]
        owner = self.recorded.figures.get(name, {}).get("config", self._plan.config_name)
        return bool(owner != self._plan.config_name)

    def _still_has(self, config: str, name: str) -> bool:
        from mlfigs.config.load import figure_names

        path = Path(self._plan.config_folder) / config
        with suppress(InputError):
            return path.exists() and name in figure_names(path)
        return True

    def _manifests(self) -> Iterator[Manifest]:
        """The manifests on disk: several after a merge conflict, or a kill while publishing."""
        if (file := self.folder / manifest.NAME).is_file():
            content = file.read_bytes()
            sides = dict.fromkeys(_CONFLICT.sub(side, content) for side in (rb"\1", rb"\2"))
            try:
                yield from map(Manifest.decoded, sides)
            except ValueError:
                self.is_damaged = True
        with suppress(OSError, ValueError):
            texts = json.loads((self.folder / JOURNAL).read_bytes())
            yield from (Manifest.decoded(text.encode()) for text in texts)

    def _with_owners(self, recorded: Manifest) -> Manifest:
        """Give format 1's figures to this config, if it names one or is the only config."""
        unowned = {name for name, entry in recorded.figures.items() if entry["config"] is None}
        others = {file.name for file in Path(self._plan.config_folder).glob("[!.]*.y*ml")}
        if not (unowned & self._plan.figures.keys() or others <= {self._plan.config_name}):
            return recorded
        owned = {
            name: recorded.figures[name] | {"config": self._plan.config_name} for name in unowned
        }
        return replace(recorded, figures=recorded.figures | owned)


class _PathIndex:
    """_PathIndex, and their other spellings where the file system ignores case, as macOS's does."""

    def __init__(self, folder: Path, paths: Iterable[str]) -> None:
        self._folder, self._by_folded = folder, {path.casefold(): path for path in paths}

    def spelling(self, path: str) -> str | None:
        """A path as the index spells it, or None if it is not listed."""
        own = self._by_folded.get(path.casefold())
        is_same = own and (own == path or _is_same_file(self._folder / own, self._folder / path))
        return own if is_same else None


def _merged(folder: Path, manifests: list[Manifest]) -> Manifest:
    """Merge manifests. Where they disagree on a file, the one that matches the disk wins."""
    merged = Manifest()
    for one in manifests:
        for name, entry in one.figures.items():
            merged.figures.setdefault(name, entry)
        for path, entry in one.files.items():
            file = folder / path
            is_disputed = merged.files.setdefault(path, entry) != entry
            if is_disputed and file.is_file() and one.matches(path, file.read_bytes()):
                merged.files[path] = entry
    return merged


def _obstacles(folder: Path, paths: list[str]) -> Iterator[Path]:
    for target in (folder / path for path in paths):
        if target.is_dir():
            yield target
        elif os.path.lexists(target.parent) and not target.parent.is_dir():
            yield target.parent


def _is_same_file(one: Path, other: Path) -> bool:
    with suppress(OSError):
        return one.samefile(other)
    return False
