"""results/mlfigs/: a folder for each finished job, named by its digest.

A folder appears in one rename, with a receipt of its files, so it is whole or absent.
"""

import hashlib
import json
import shutil
import tempfile
import uuid
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from mlfigs.outputs import Facts

# In a job's folder: the files that go to figures/, and what publishing needs to know besides.
PUBLIC = "public"
FACTS = "facts.json"
_RECEIPT = "receipt.json"


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.plan = folder / "plan.json"
        self.started, self.published = folder / "started", folder / "published"
        self.player = folder / "player"
        self.logs = folder / "logs"
        self.spent = self.logs / "seconds"
        self._needs = folder / "needs.json"
        self._jobs = folder / "jobs"
        self._scratch = folder / "scratch"

    @classmethod
    def beside(cls, config_folder: Path) -> "Store":
        """A config's store, in a subfolder so that tidying spares a workflow's own results/."""
        return cls(config_folder / "results" / "mlfigs")

    def path(self, key: str) -> Path:
        return self._jobs / key

    def log(self, rule: str, digest: str) -> Path:
        return self.logs / f"{rule}-{digest}.log"

    def create(self) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        (self.folder / ".gitignore").write_text("*\n")

    def lock(self) -> Any:
        """The file lock that a build in this folder must hold."""
        from filelock import FileLock

        self.create()
        return FileLock(self.folder.absolute() / "lock", is_singleton=True)

    def unfinished(self, keys: Iterable[str]) -> list[str]:
        return [key for key in keys if not self.path(key).exists()]

    def begin(self, plan: bytes) -> None:
        """Clear away what an interrupted build left, and any result that was damaged since."""
        discarded = self.folder / f"discarded-{uuid.uuid4().hex}"
        # In one rename, or a dying job could finish with half its files.
        with suppress(FileNotFoundError):
            self._scratch.rename(discarded)
        for leftover in (*self.folder.glob("discarded-*"), self.logs):
            shutil.rmtree(leftover, ignore_errors=True)
        for result in self._jobs.glob("*/*"):
            if not _is_intact(result):
                _remove(result)
        self.plan.write_bytes(plan)
        self.published.unlink(missing_ok=True)
        self.started.write_text(uuid.uuid4().hex)  # Snakemake compares small files by content.

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        self._scratch.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=self._scratch, ignore_cleanup_errors=True) as folder:
            yield Path(folder)

    @contextmanager
    def writing(self, key: str) -> Iterator[Path]:
        with self.scratch() as scratch:
            result = scratch / "result"
            (result / PUBLIC).mkdir(parents=True)
            yield result
            (result / _RECEIPT).write_text(json.dumps(_hashes(result)))
            self.path(key).parent.mkdir(parents=True, exist_ok=True)
            try:
                result.rename(self.path(key))
            except OSError:
                # A job that outlived a killed build may have got there first, with the same bytes.
                if not _is_intact(self.path(key)):
                    raise

    def finished(self, rule: str) -> list[Path]:
        return list(self._jobs.glob(f"{rule}/*"))

    def facts(self, key: str) -> Facts:
        file = self.path(key) / FACTS
        return Facts(**json.loads(file.read_bytes())) if file.exists() else Facts()

    def file(self, key: str, name: str) -> Path:
        """The path of a file that a job wrote, public or not."""
        public = self.path(key) / PUBLIC / name
        return public if public.exists() else self.path(key) / name

    def keep_only(self, config: str, own_keys: Collection[str], configs: Collection[str]) -> None:
        """Remove what neither this config nor, at their last builds, the other configs needed."""
        needs: dict[str, list[str]] = {}
        with suppress(OSError, ValueError):
            needs = json.loads(self._needs.read_bytes())
        needs = {name: needs[name] for name in configs if name in needs} | {config: list(own_keys)}
        self._needs.write_text(json.dumps(needs))
        keys = {key for group in needs.values() for key in group}
        for result in self._jobs.glob("*/*"):
            if f"{result.parent.name}/{result.name}" not in keys:
                _remove(result)


def _hashes(result: Path) -> dict[str, str]:
    hashes = {}
    for file in [*result.iterdir(), *(result / PUBLIC).iterdir()]:
        if file.name not in (PUBLIC, _RECEIPT) and not file.name.startswith("."):
            with file.open("rb") as content:
                hashes[file.name] = hashlib.file_digest(content, "sha256").hexdigest()
    return hashes


def _is_intact(result: Path) -> bool:
    with suppress(OSError, ValueError):
        return bool(json.loads((result / _RECEIPT).read_bytes()) == _hashes(result))
    return False


def _remove(result: Path) -> None:
    if result.is_dir():
        shutil.rmtree(result)
    else:
        result.unlink()
