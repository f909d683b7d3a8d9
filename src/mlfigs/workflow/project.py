"""What the Snakefile needs: the config found, checked and planned, and its rules' paths."""

import shlex
import sys
from collections.abc import Mapping
from functools import cached_property
from typing import Any, NoReturn

from filelock import FileLock, Timeout

from mlfigs.errors import EXIT_BAD_INPUT, PREFIX, InputError
from mlfigs.workflow.plan import Job, Plan
from mlfigs.workflow.request import request_from
from mlfigs.workflow.store import Store

_EXIT_BUSY = 3
# Held until the process ends, however it ends.
_locks: list[Any] = []


class Project:
    def __init__(self, workflow: Any, config: Mapping[str, Any]) -> None:
        try:
            request = request_from(workflow, config)
            self.store = Store.beside(request.home)
            if set("{}<") & set(str(request.home)):
                raise InputError(
                    f"Snakemake would read {request.home} as a pattern; "
                    "start it in that folder, or use `mlfigs build --config`"
                )
            if not workflow.is_main_process:
                # A cluster job follows the plan that it was submitted under.
                self._plan = Plan.read(self.store.plan)
                return
            self._plan = request.plan()
            self._lock()
            self.store.begin(self._plan.as_json())
        except InputError as error:
            _stop(error.report(), EXIT_BAD_INPUT)
        except OSError as error:
            _stop(f"{PREFIX}{error}", 1)

    def result(self, step: str) -> str:
        return f"{self.store.path(step)}/{{digest}}"

    def log(self, step: str) -> str:
        return f"{self.store.logs}/{step}-{{digest}}.log"

    @property
    def publish_log(self) -> str:
        return f"{self.store.logs}/publish.log"

    @property
    def runner(self) -> str:
        """Not a param: to record those, Snakemake imports pandas wherever it is installed."""
        words = [sys.executable, "-P", "-X", "utf8", "-m", "mlfigs.workflow.run"]
        # With `exec`, the job's parent is Snakemake, and the job can tell when that has ended.
        command = f"exec {shlex.join(words)} $PPID {shlex.quote(str(self.store.folder))}"
        return command.replace("{", "{{").replace("}", "}}")

    def everything(self, wildcards: Any) -> list[str]:
        return [str(self.store.path(key)) for key in self._plan.needed()]

    def inputs(self, wildcards: Any) -> list[str]:
        groups = self._job(wildcards).inputs.values()
        return [str(self.store.path(key)) for group in groups for key in group]

    def threads(self, wildcards: Any) -> int:
        return self._job(wildcards).threads

    def mem_mb(self, wildcards: Any) -> int:
        return self._job(wildcards).mem_mb

    def figure(self, wildcards: Any) -> str:
        return self._job(wildcards).figure[1]

    def exit_if_input_was_bad(self) -> None:
        """End a failed build on the causes that the user can put right, and their exit status."""
        logs = (log.read_text(encoding="utf-8") for log in sorted(self.store.logs.glob("*.log")))
        if reports := dict.fromkeys(log.strip() for log in logs if log.startswith(PREFIX)):
            _stop("\n".join(reports), EXIT_BAD_INPUT)

    def _job(self, wildcards: Any) -> Job:
        return self._by_digest[wildcards.digest]

    @cached_property
    def _by_digest(self) -> dict[str, Job]:
        return {job.digest: job for job in self._plan.jobs.values()}

    def _lock(self) -> None:
        self.store.create()
        lock = FileLock(self.store.folder.absolute() / "lock", is_singleton=True)
        try:
            lock.acquire(timeout=0)
        except Timeout:
            _stop(
                f"{PREFIX}another build is running in this folder; wait for it to end", _EXIT_BUSY
            )
        _locks.append(lock)


def _stop(report: str, status: int) -> NoReturn:
    print(report, file=sys.stderr, flush=True)
    sys.exit(status)
