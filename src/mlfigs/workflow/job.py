"""Running one job: its function gets what its parameters ask for, and its outputs are stored."""

import json
import time
from collections import UserDict
from collections.abc import Mapping
from importlib import import_module
from pathlib import Path
from typing import Any, get_args, get_origin, get_type_hints

from pydantic import TypeAdapter

from mlfigs import records
from mlfigs.errors import InputError
from mlfigs.inputs.files import read_bytes
from mlfigs.methods import DRAWING_RULES
from mlfigs.outputs import Facts, Fitting, Output, Progress, Record
from mlfigs.processes import tell
from mlfigs.workflow.digests import sha256
from mlfigs.workflow.plan import Job, Plan, errors_located
from mlfigs.workflow.store import FACTS, PUBLIC, Store

_SECONDS_BETWEEN_REPORTS = 5


def run_job(
    plan: Plan, store: Store, job: Job, threads: int = 1, fitting: Fitting = lambda key: None
) -> None:
    module = import_module(job.module)
    offered: dict[str, Any] = {"threads": threads, "fitting": fitting, "progress": _reporter(job)}
    offered["origins"] = {name: tuple(key) for name, key in job.origins.items()}

    def call(function: Any) -> Any:
        arguments = {}
        for name, hint in get_type_hints(function, include_extras=True).items():
            if name in job.settings:
                arguments[name] = TypeAdapter(hint).validate_python(job.settings[name])
            elif name in job.inputs:
                arguments[name] = _loaded(hint, [store.path(key) for key in job.inputs[name]])
            elif name in job.sources:
                arguments[name] = _source(hint, Path(plan.config_folder), job.sources[name])
            elif name == "earlier":
                arguments[name] = _loaded(hint, store.finished(job.rule))
            elif name == "pictures":
                arguments[name] = call(module.pictures)
            elif name in offered:
                arguments[name] = offered[name]
        return function(**arguments)

    rules = module if hasattr(module, job.rule) else import_module(DRAWING_RULES)
    with errors_located(plan, job), store.writing(job.key) as folder:
        for output in call(getattr(rules, job.rule)):
            _save(output, folder)


class StoredRecords(UserDict[str, Any]):
    """Records by tag, each read from its file only when it is asked for."""

    def __getitem__(self, tag: str) -> Any:
        return records.load(self.data[tag])


def _loaded(hint: Any, folders: list[Path]) -> Any:
    """A record, one from each folder for a list, or all of them by tag for a mapping."""
    origin, parts = get_origin(hint), get_args(hint)
    if origin is list:
        return [_loaded(parts[0], [folder]) for folder in folders]
    kind = parts[1] if origin is Mapping else parts[0] if parts else hint
    pattern = f"{'*' if kind is Any else kind.__name__}-*.npz"
    files = (file for folder in folders for file in folder.glob(pattern))
    shelf = StoredRecords({file.stem.partition("-")[2]: file for file in files})
    return shelf if origin is Mapping else shelf[""]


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
            tell(f"{job.figure[1]}: {job.rule} {share:.0%}")

    return report
