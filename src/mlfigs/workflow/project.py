"""What the Snakefile needs: the config found, checked and planned, and its rules' paths."""

import os
import shlex
import sys
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, NoReturn

from filelock import FileLock, Timeout

from mlfigs import __version__
from mlfigs.config.load import load, problems
from mlfigs.errors import EXIT_BAD_INPUT, PREFIX, InputError, suggestion
from mlfigs.workflow.digests import DRAWING, NUMERIC, versions
from mlfigs.workflow.plan import Job, Plan
from mlfigs.workflow.planner import Planner
from mlfigs.workflow.store import Store

_OPTIONS = ("config", "only", "force", "aside")
_EXIT_BUSY = 3
# Held until the process ends, however it ends.
_locks: list[Any] = []


class Project:
    """`workflow` and `config` are Snakemake's; `config["mlfigs"]` holds our own options."""

    def __init__(self, workflow: Any, config: Mapping[str, Any]) -> None:
        try:
            options = _options(config)
            files, overrides, origin = _config_sources(workflow, config, options)
            config_folder = Path(os.path.relpath(files[0].parent)) if files else Path()
            home = Path() if "aside" in options else config_folder
            self._store = Store.beside(home)
            if not workflow.is_main_process:
                # A cluster job follows the plan that it was submitted under.
                self._plan = Plan.read(self._store.plan)
                return
            self._plan = _planned(files, overrides, origin, options, config_folder, home)
            self._lock()
            self._store.begin(self._plan.as_json())
        except InputError as error:
            _stop(error.report(), EXIT_BAD_INPUT)
        except OSError as error:
            _stop(f"{PREFIX}{error}", 1)

    def result(self, step: str) -> str:
        return _escaped(self._store.path(step)) + "/{digest}"

    def log(self, step: str) -> str:
        return f"{_escaped(self._store.logs)}/{step}-{{digest}}.log"

    @property
    def publish_log(self) -> str:
        return f"{_escaped(self._store.logs)}/publish.log"

    @property
    def runner(self) -> str:
        """Not a param: to record those, Snakemake imports pandas wherever it is installed."""
        words = [sys.executable, "-P", "-X", "utf8", "-m", "mlfigs.workflow.run"]
        return _escaped(shlex.join([*words, str(self._store.folder)]))

    def everything(self, wildcards: Any) -> list[str]:
        return [str(self._store.path(key)) for key in self._plan.needed()]

    def inputs(self, wildcards: Any) -> list[str]:
        groups = self._job(wildcards).inputs.values()
        return [str(self._store.path(key)) for group in groups for key in group]

    def threads(self, wildcards: Any) -> int:
        return self._job(wildcards).threads

    def mem_mb(self, wildcards: Any) -> int:
        return self._job(wildcards).mem_mb

    def figure(self, wildcards: Any) -> str:
        return self._job(wildcards).figure[1]

    def exit_if_input_was_bad(self) -> None:
        """End a failed build on the causes that the user can put right, and their exit status."""
        logs = (log.read_text(encoding="utf-8") for log in sorted(self._store.logs.glob("*.log")))
        if reports := dict.fromkeys(log.strip() for log in logs if log.startswith(PREFIX)):
            _stop("\n".join(reports), EXIT_BAD_INPUT)

    def _job(self, wildcards: Any) -> Job:
        return self._by_digest[wildcards.digest]

    @cached_property
    def _by_digest(self) -> dict[str, Job]:
        return {job.digest: job for job in self._plan.jobs.values()}

    def _lock(self) -> None:
        self._store.create()
        lock = FileLock(self._store.folder.absolute() / "lock", is_singleton=True)
        try:
            lock.acquire(timeout=0)
        except Timeout:
            _stop(
                f"{PREFIX}another build is running in this folder; wait for it to end", _EXIT_BUSY
            )
        _locks.append(lock)


def _options(config: Mapping[str, Any]) -> Mapping[str, Any]:
    options = config.get("mlfigs", {})
    if not isinstance(options, Mapping):
        raise InputError("`mlfigs` takes a mapping, such as {config: posts/config.yaml}")
    for option in options.keys() - set(_OPTIONS):
        raise InputError(f"mlfigs.{option}: unknown option; {suggestion(option, _OPTIONS[:3])}")
    return options


def _config_sources(
    workflow: Any, config: Mapping[str, Any], options: Mapping[str, Any]
) -> tuple[list[Path], dict[str, Any], str]:
    """The files to read, the values to lay over them, and where those came from.

    Files are always read again by us: Snakemake's loader misreads some YAML and knows no lines.
    """
    is_module = not workflow.modifier.is_main_snakefile()
    is_whole = not is_module or config is workflow.modifier.parent_modifier.globals["config"]
    loaded = [Path(file) for file in workflow.configfiles] if is_whole else []
    given = workflow.config_settings.config if is_whole else config
    overrides = {key: value for key, value in given.items() if key != "mlfigs"}
    if "config" in options:
        files = [Path(str(options["config"])), *(loaded if not is_module else [])]
    else:
        # A Snakefile's own `configfile:` comes before those from the command line.
        named = [Path(file) for file in workflow.overwrite_configfiles]
        files = [file for file in loaded if file not in named] + (named if is_whole else [])
    if not files and (is_whole or not overrides):
        files = [Path("config.yaml")]
    origin = "--config" if is_whole else "the module's config"
    return [_short(file) for file in files], overrides, origin


def _planned(
    files: Sequence[Path],
    overrides: Mapping[str, Any],
    origin: str,
    options: Mapping[str, Any],
    config_folder: Path,
    home: Path,
) -> Plan:
    loaded = load(files, overrides, origin)
    planner = Planner(loaded.config, config_folder)
    if planner.faults:
        raise problems(planner.faults, loaded.places)
    only = options.get("only") or list(planner.figures)
    selected = [str(name) for name in ([only] if isinstance(only, str) else only)]
    for name in selected:
        if name not in planner.figures:
            raise InputError(f"there is no figure {name}; {suggestion(name, planner.figures)}")
    return Plan(
        jobs=planner.jobs,
        figures=planner.figures,
        selected=selected,
        libraries={"mlfigs": __version__} | versions(NUMERIC + DRAWING),
        gallery=loaded.config.gallery,
        force=str(options.get("force")).lower() == "true",
        config_folder=str(config_folder),
        figures_folder=str(home / "figures"),
        places=loaded.places,
    )


def _short(file: Path) -> Path:
    return file.relative_to(Path.cwd()) if file.is_relative_to(Path.cwd()) else file


def _escaped(path: Path | str) -> str:
    return str(path).replace("{", "{{").replace("}", "}}")


def _stop(report: str, status: int) -> NoReturn:
    print(report, file=sys.stderr, flush=True)
    sys.exit(status)
