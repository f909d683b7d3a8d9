"""Running one job: its step is called with what its parameters ask for, and its outputs stored."""

import json
import time
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, get_args, get_origin, get_type_hints

from mlfigs import records
from mlfigs.errors import InputError
from mlfigs.inputs.files import read_bytes
from mlfigs.kinds import KINDS
from mlfigs.outputs import Facts, Fitting, Output, Progress, Record
from mlfigs.processes import tell
from mlfigs.workflow.digests import sha256
from mlfigs.workflow.plan import Job, Plan, errors_located
from mlfigs.workflow.store import FACTS, PUBLIC, Store

_SECONDS_BETWEEN_REPORTS = 5


def run_job(
    plan: Plan, store: Store, job: Job, threads: int = 1, fitting: Fitting = lambda key: None
) -> None:
    step = getattr(KINDS[job.kind].module(job.module), job.step)
    hints = get_type_hints(step, include_extras=True)
    offered = {"threads": threads, "fitting": fitting, "progress": _reporter(job)}
    with errors_located(plan, job), store.writing(job.key) as folder:
        arguments = {name: value for name, value in offered.items() if name in hints}
        for name, value in job.settings.items():
            arguments[name] = records.typed(hints[name], value)
        for name, keys in job.inputs.items():
            arguments[name] = _loaded(hints[name], [store.path(key) for key in keys])
        for name, source in job.sources.items():
            arguments[name] = _source(hints[name], Path(plan.config_folder), source)
        if "origins" in hints:
            arguments["origins"] = {name: tuple(key) for name, key in job.origins.items()}
        if "earlier" in hints:
            arguments["earlier"] = _loaded(hints["earlier"], store.finished(job.step))
        for output in step(**arguments):
            _save(output, folder)


class Shelf(Mapping[str, Any]):
    """The records of one type in some jobs' folders, by tag. Each is read when it is asked for."""

    def __init__(self, kind: type, folders: Iterable[Path]) -> None:
        self._kind = kind
        files = (file for folder in folders for file in folder.glob(f"{kind.__name__}-*.npz"))
        self._files = {file.stem.partition("-")[2]: file for file in files}

    def __getitem__(self, tag: str) -> Any:
        return records.load(self._kind, self._files[tag])

    def __contains__(self, tag: object) -> bool:
        return tag in self._files

    def __iter__(self) -> Iterator[str]:
        return iter(self._files)

    def __len__(self) -> int:
        return len(self._files)


def _loaded(hint: Any, folders: list[Path]) -> Any:
    """A record, one from each folder for a list, or all of them by tag for a mapping."""
    origin, parts = get_origin(hint), get_args(hint)
    if origin is Mapping:
        return Shelf(parts[1], folders)
    if origin is list:
        once = {folder: _loaded(parts[0], [folder]) for folder in set(folders)}
        return [once[folder] for folder in folders]
    return next(shelf[""] for kind in parts or [hint] if "" in (shelf := Shelf(kind, folders)))


def _source(hint: Any, folder: Path, source: dict[str, str]) -> bytes | Path:
    content = read_bytes(folder / source["path"], "DATA_BYTES")
    if sha256(content) != source["sha256"]:
        raise InputError(f"{source['path']} changed while the build ran; build again")
    return content if hint is bytes else folder / source["path"]


def _save(output: Output, folder: Path) -> None:
    if isinstance(output, Record):
        records.save(output.value, folder / f"{type(output.value).__name__}-{output.tag}.npz")
    elif isinstance(output, Facts):
        (folder / FACTS).write_text(json.dumps(vars(output)))
    else:
        content = output.content
        with ((folder / PUBLIC if output.is_public else folder) / output.name).open("wb") as file:
            file.writelines([content] if isinstance(content, bytes) else map(str.encode, content))


def _reporter(job: Job) -> Progress:
    reported = time.monotonic()

    def report(share: float) -> None:
        nonlocal reported
        if time.monotonic() - reported > _SECONDS_BETWEEN_REPORTS:
            reported = time.monotonic()
            tell(f"{job.figure[1]}: {job.step} {share:.0%}")

    return report
