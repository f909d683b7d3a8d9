"""What a script sees of its job: settings, inputs, and a folder to write to."""

import json
import shutil
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Any, TypeVar

from mlfigs import records
from mlfigs.errors import InputError
from mlfigs.inputs.files import read_bytes
from mlfigs.workflow.digests import sha256
from mlfigs.workflow.plan import Job
from mlfigs.workflow.store import FACTS, PUBLIC, Store
from mlfigs.workflow.supervisor import Fitting

Record = TypeVar("Record")
_SECONDS_BETWEEN_REPORTS = 5


class RunningJob:
    def __init__(
        self,
        job: Job,
        store: Store,
        config_folder: Path,
        folder: Path,
        threads: int,
        fitting: Fitting,
    ) -> None:
        self.settings, self.origins = job.settings, job.origins
        self.folder, self.threads, self.fitting = folder, threads, fitting
        self._job, self._store, self._config_folder = job, store, config_folder
        self._reported = time.monotonic()

    def source_path(self, role: str) -> Path | None:
        """One of the user's files, if the job has one in this role."""
        if role not in self._job.sources:
            return None
        self.source(role)
        return self._config_folder / self._job.sources[role]["path"]

    def source(self, role: str) -> bytes:
        source = self._job.sources[role]
        content = read_bytes(self._config_folder / source["path"], "DATA_BYTES")
        if sha256(content) != source["sha256"]:
            raise InputError(f"{source['path']} changed while the build ran; build again")
        return content

    def load_all(self, kind: type[Record], role: str, tag: object = None) -> list[Record]:
        """The record of this kind and tag from each input in a role that has one."""
        files = (self._store.path(key) / _name(kind, tag) for key in self._job.inputs.get(role, []))
        return [records.load(kind, file) for file in files if file.exists()]

    def load(self, kind: type[Record], role: str, tag: object = None) -> Record:
        return self.load_all(kind, role, tag)[0]

    def save(self, record: object, tag: object = None) -> None:
        records.save(record, self.folder / _name(type(record), tag))

    def reuse(self, kind: type[Record], tag: object) -> Record | None:
        """Take over a record that an earlier job of this step saved under the same tag."""
        earlier = self._store.earlier(self._job.step, _name(kind, tag))
        return records.load(kind, Path(shutil.copy(earlier, self.folder))) if earlier else None

    def public(self, name: str) -> Path:
        """Where to write a file that goes to the figure's folder under this name."""
        return self.folder / PUBLIC / name

    def publish_lines(self, name: str, lines: Iterable[str]) -> None:
        with self.public(name).open("w", encoding="utf-8", newline="") as file:
            file.writelines(lines)

    def tell(self, **facts: Any) -> None:
        """Leave numbers and notes for metrics.json and the build's summary."""
        (self.folder / FACTS).write_text(json.dumps(facts))

    def progress(self, share: float) -> None:
        if time.monotonic() - self._reported > _SECONDS_BETWEEN_REPORTS:
            self._reported = time.monotonic()
            print(f"{self._job.figure[1]}: {self._job.step} {share:.0%}", flush=True)


def _name(kind: type, tag: object) -> str:
    return f"{kind.__name__}{'' if tag is None else f'-{tag}'}.npz"
