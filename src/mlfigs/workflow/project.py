"""What the Snakefile needs: the config found, checked and planned, and its rules' paths."""

import os
import shlex
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from typing import Any, NoReturn

from filelock import Timeout

from mlfigs.errors import EXIT_BAD_INPUT, PREFIX, InputError
from mlfigs.workflow.plan import Job, Plan
from mlfigs.workflow.pool import JOB_COMMAND, POOL_VARIABLE, has_shared_pool, shared_pool
from mlfigs.workflow.request import request_from
from mlfigs.workflow.snakemake_patches import lift_rate_limit
from mlfigs.workflow.store import Store

_EXIT_BUSY = 3
# Held until the process ends, however it ends.
_locks: list[Any] = []


class Project:
    def __init__(self, workflow: Any, config: Mapping[str, Any]) -> None:
        """Read the config and plan the build, without changing any file."""
        self._workflow, self._has_begun = workflow, False
        with _stopping_on_errors():
            request = request_from(workflow, config)
            self.store = Store.beside(request.home)
            if set("{}<") & set(str(request.home)):
                raise InputError(
                    f"Snakemake would read {request.home} as a pattern; "
                    "start it in that folder, or use `mlfigs build --config`"
                )
            # A cluster job follows the plan that it was submitted under.
            self._plan = request.plan() if workflow.is_main_process else Plan.read(self.store.plan)

    def result(self, rule: str) -> str:
        return f"{self.store.path(rule)}/{{digest}}"

    def log(self, rule: str) -> str:
        return str(self.store.log(rule, "{digest}"))

    @property
    def publish_log(self) -> str:
        return f"{self.store.logs}/publish.log"

    def command(self, target: str) -> str:
        """A rule's shell command. It has no params, since recording those imports pandas."""
        # With `exec`, the job's parent is Snakemake, and the job can tell when that has ended.
        start = f"exec {shlex.join(JOB_COMMAND)} $PPID {shlex.quote(str(self.store.folder))}"
        return start.replace("{", "{{").replace("}", "}}") + " {log:q} {threads} " + target

    def everything(self, wildcards: Any) -> list[str]:
        self._begin()
        return [str(self.store.path(key)) for key in self._plan.needed()]

    def start_of_build(self, wildcards: Any) -> list[str]:
        self._begin()
        return [str(self.store.started)] if self._has_begun else []

    def inputs(self, wildcards: Any) -> dict[str, list[str]]:
        """The results that a job takes, by the parameter of its function that gets them."""
        inputs = self._job(wildcards).inputs
        return {name: [str(self.store.path(key)) for key in keys] for name, keys in inputs.items()}

    def threads(self, wildcards: Any) -> int:
        return self._job(wildcards).threads

    def mem_mb(self, wildcards: Any) -> int:
        return self._job(wildcards).mem_mb

    def figure(self, wildcards: Any) -> str:
        return self._job(wildcards).figure[1]

    def exit_if_input_was_bad(self) -> None:
        """If jobs failed on bad input, print their errors and exit with that status."""
        logs = (log.read_text(encoding="utf-8") for log in sorted(self.store.logs.glob("*.log")))
        if reports := dict.fromkeys(log.strip() for log in logs if log.startswith(PREFIX)):
            _stop("\n".join(reports), EXIT_BAD_INPUT)

    def _job(self, wildcards: Any) -> Job:
        self._begin()
        return self._by_digest[wildcards.digest]

    @cached_property
    def _by_digest(self) -> dict[str, Job]:
        return {job.digest: job for job in self._plan.jobs.values()}

    def _begin(self) -> None:
        """Lock the folder and prepare the store, once Snakemake is about to run jobs.

        `onstart` would be too late to discard damaged results, and modules do not get one.
        """
        workflow = self._workflow
        is_running = workflow.executor_plugin and not workflow.dryrun and workflow.is_main_process
        if is_running and not self._has_begun:
            with _stopping_on_errors():
                self._lock()
                self.store.begin(self._plan.as_json())
            if workflow.local_exec:
                lift_rate_limit(workflow)
                self._use_pool()
            self._has_begun = True

    def _use_pool(self) -> None:
        is_worth_it = has_shared_pool() or self.store.unfinished(self._plan.needed())
        if is_worth_it and (pool := shared_pool()):
            os.environ[POOL_VARIABLE] = pool.address

    def _lock(self) -> None:
        lock = self.store.lock()
        try:
            lock.acquire(timeout=0)
        except Timeout:
            _stop(
                f"{PREFIX}another build is running in this folder; wait for it to end", _EXIT_BUSY
            )
        _locks.append(lock)


@contextmanager
def _stopping_on_errors() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        _stop(error.report(), EXIT_BAD_INPUT)
    except OSError as error:
        _stop(f"{PREFIX}{error}", 1)


def _stop(report: str, status: int) -> NoReturn:
    print(report, file=sys.stderr, flush=True)
    sys.exit(status)
