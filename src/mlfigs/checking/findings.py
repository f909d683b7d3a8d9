"""Each way in which figures/ is not what a clean build gives."""

import shlex
from dataclasses import dataclass, replace
from pathlib import Path

from mlfigs.checking.compare import Change, compare
from mlfigs.errors import InputError
from mlfigs.publishing import manifest
from mlfigs.publishing.contents import Contents
from mlfigs.publishing.manifest import Manifest
from mlfigs.publishing.ownership import Ownership
from mlfigs.workflow.plan import Plan
from mlfigs.workflow.store import Store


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


class Audit:
    """The manifest only words a finding, as stale or as edited; it never makes a file pass."""

    def __init__(self, folder: Path, plan: Plan, store: Store) -> None:
        self._folder, self._ownership = folder, Ownership(folder, plan)
        self._recorded = self._ownership.recorded
        self._judged: dict[str, Finding | None] = {}
        self._differing: list[str] = []
        contents = Contents(plan, store, self._ownership, self._is_current)
        for path, fresh in contents:
            if path == manifest.NAME:
                self._is_current(path, self._with_recorded_provenance(contents.manifest).encoded())
            elif path not in self._judged:
                self._is_current(path, fresh)
        self.compared = len(self._judged)
        self.findings = [finding for finding in self._judged.values() if finding] + [
            Finding(path, "left over", old=(folder / path).read_bytes())
            for path in self._ownership.unwanted(contents.manifest)
        ]
        found = (file.relative_to(folder) for file in folder.glob("**/[!.]*") if file.is_file())
        known = self._judged.keys() | self._recorded.files.keys()
        self.strangers = sorted({file.as_posix() for file in found} - known)
        self.foreign = list(self._ownership.foreign.figures)

    def advice(self, config: Path) -> str:
        """What makes the check pass."""
        command = "mlfigs build"
        if config != Path("config.yaml"):
            command += f" --config {shlex.quote(str(config))}"
        try:
            self._ownership.refuse_to_write(self._differing, force=False)
        except InputError as error:
            return f"A build would stop: {error.message.replace('mlfigs build', command)}."
        return f"Run `{command}`."

    def _is_current(self, path: str, fresh: bytes) -> bool:
        file = self._folder / path
        committed = file.read_bytes() if file.is_file() else None
        if committed != fresh:
            self._differing.append(path)
        self._judged[path] = None
        if committed is None:
            self._judged[path] = Finding(path, "missing", new=fresh)
        elif change := compare(path, committed, fresh):
            is_edited = path in self._recorded.files and not self._recorded.vouches_for(
                path, committed
            )
            state = "edited" if is_edited else "stale"
            self._judged[path] = Finding(path, state, change, committed, fresh)
        return self._judged[path] is None

    def _with_recorded_provenance(self, fresh: Manifest) -> Manifest:
        """Other libraries, or other bytes in a source, are no fault where the figures agree."""
        figures = {}
        for name, entry in fresh.figures.items():
            recorded = self._recorded.figures.get(name, entry)
            figures[name] = entry | {key: recorded.get(key) for key in ("libraries", "sources")}
        return replace(fresh, figures=figures)
