"""Each way in which figures/ is not what a clean build gives."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

from mlfigs.checking.compare import Change, compare
from mlfigs.errors import InputError
from mlfigs.publishing import manifest
from mlfigs.publishing.contents import Contents
from mlfigs.publishing.install import is_as_written
from mlfigs.publishing.manifest import Manifest, NewerFormatError, read_manifest
from mlfigs.workflow.plan import Plan
from mlfigs.workflow.store import Store

# Names that only mlfigs would give a file, by which a leftover is known without the manifest.
_OUR_NAMES = re.compile(
    r"[^/]+/(dataset|decision|loss|filmstrip|landscape|boundary|decomposition|terms|sweep"
    r"|resampling|points|history|metrics|snippet)(\.ja)?(\.dark)?"
    r"\.(png|svg|pdf|gif|webp|mp4|frames\.js|csv|json|md)"
)


@dataclass(frozen=True)
class Finding:
    path: str
    state: str  # stale, edited, missing or left over
    change: Change | None = None
    old: bytes | None = None
    new: bytes | None = None

    @property
    def headline(self) -> str:
        return f"{self.state}: {self.path}" + (f" ({self.change.what})" if self.change else "")


class Comparison:
    """The manifest only words a finding, as stale or as edited; it never makes a file pass."""

    def __init__(self, folder: Path, plan: Plan, store: Store) -> None:
        self._folder, self._recorded = folder, _recorded(folder)
        self._judged: dict[str, Finding | None] = {}
        contents = Contents(plan, store, Manifest(), self._adopt)
        for path, fresh in contents:
            if path == manifest.NAME:
                fresh = self._with_recorded_libraries(contents.manifest).encoded()
            if path not in self._judged:
                self._adopt(path, fresh)
        self.findings = [finding for finding in self._judged.values() if finding]
        self.compared = len(self._judged)
        self.strangers: list[str] = []
        for file in sorted(folder.glob("**/[!.]*")):
            path = file.relative_to(folder).as_posix()
            if path in self._judged or not file.is_file() or path.startswith("."):
                continue
            if path in self._recorded.files or _OUR_NAMES.fullmatch(path):
                self.findings.append(Finding(path, "left over", old=file.read_bytes()))
            else:
                self.strangers.append(path)

    def _adopt(self, path: str, fresh: bytes) -> bytes:
        """Judge a file. If it passes, the sizes and hashes listed elsewhere must be its own."""
        file = self._folder / path
        if not file.is_file():
            self._judged[path] = Finding(path, "missing", new=fresh)
            return fresh
        committed = file.read_bytes()
        if change := compare(path, committed, fresh):
            recorded = self._recorded.sha256(path)
            state = "stale" if not recorded or is_as_written(committed, recorded) else "edited"
            self._judged[path] = Finding(path, state, change, committed, fresh)
            return fresh
        self._judged[path] = None
        is_text = path.endswith((".csv", ".json", ".svg", ".js"))
        return committed.replace(b"\r\n", b"\n") if is_text else committed

    def _with_recorded_libraries(self, fresh: Manifest) -> Manifest:
        """Other library versions are no fault where they draw the same figures."""
        figures = {
            name: entry | {"libraries": self._recorded.figures.get(name, entry).get("libraries")}
            for name, entry in fresh.figures.items()
        }
        return replace(fresh, figures=figures)


def _recorded(folder: Path) -> Manifest:
    try:
        return read_manifest(folder)
    except NewerFormatError:
        raise
    except InputError:
        return Manifest()
