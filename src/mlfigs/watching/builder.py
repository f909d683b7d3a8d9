"""Running a build for `watch`: the same jobs and publishing, without starting Snakemake."""

import asyncio
import os
import signal
import tempfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from itertools import count

from filelock import Timeout

from mlfigs.errors import PREFIX, InputError
from mlfigs.processes import tell
from mlfigs.publishing.install import PublishResult, install
from mlfigs.publishing.publish import summary, tidy
from mlfigs.workflow.plan import Plan
from mlfigs.workflow.pool import JOB_COMMAND, POOL_VARIABLE, start_pool
from mlfigs.workflow.store import Store


class Builder:
    def __init__(self, store: Store, show: Callable[[PublishResult], None]) -> None:
        self._store, self._show = store, show
        self._cores = os.cpu_count() or 1
        self._pool = start_pool()

    def close(self) -> None:
        if self._pool:
            self._pool.close()

    async def build(self, plan: Plan) -> None:
        """Run and publish a plan. Cancelling stops its jobs, and keeps those that finished."""
        lock = self._store.lock()
        for attempt in count():
            with suppress(Timeout):
                lock.acquire(timeout=0)
                break
            if attempt == 0:
                tell("Waiting for another build in this folder to end.")
            await asyncio.sleep(0.2)
        try:
            self._store.begin(plan.as_json())
            self._store.logs.mkdir(exist_ok=True)
            await self._run_all(plan)
            outcome = self._publish(plan)
            tidy(plan, self._store, outcome)
        finally:
            lock.release()

    def _publish(self, plan: Plan) -> PublishResult:
        self._show(outcome := install(plan, self._store))
        for line in summary(plan, self._store, outcome, only_changed=True):
            tell(line)
        return outcome

    async def _run_all(self, plan: Plan) -> None:
        """Run the jobs figure by figure, publishing the first changed figure without waiting."""
        needs = {
            name: self._store.unfinished(replace(plan, selected=[name]).needed())
            for name in plan.selected
        }
        changing = [name for name in needs if needs[name]]
        waiting = list(dict.fromkeys(key for keys in needs.values() for key in keys))
        running: dict[asyncio.Task[None], str] = {}
        try:
            while waiting or running:
                for key in list(waiting):
                    inputs = {one for keys in plan.jobs[key].inputs.values() for one in keys}
                    if len(running) < self._cores and inputs.isdisjoint(
                        [*waiting, *running.values()]
                    ):
                        waiting.remove(key)
                        running[asyncio.create_task(self._run(plan, key))] = key
                if len(changing) > 1 and not {*waiting, *running.values()} & set(
                    needs[changing[0]]
                ):
                    await asyncio.sleep(0)  # The next jobs start first.
                    self._publish(replace(plan, selected=changing[:1]))
                    changing = []
                for task in (await asyncio.wait(running, return_when=asyncio.FIRST_COMPLETED))[0]:
                    del running[task]
                    task.result()
        finally:
            for task in running:
                task.cancel()
            await asyncio.gather(*running, return_exceptions=True)

    async def _run(self, plan: Plan, key: str) -> None:
        job = plan.jobs[key]
        log = self._store.log(job.rule, job.digest)
        words = os.getpid(), self._store.folder, log, min(job.threads, self._cores), key
        with tempfile.TemporaryFile("w+", encoding="utf-8") as errors:
            if await self._status_of(list(map(str, words)), errors.fileno()):
                errors.seek(0)
                said = errors.read().replace(PREFIX, "").strip()
                raise InputError(said or f"{job.figure[1]}: {job.rule} failed")

    async def _status_of(self, words: list[str], errors: int) -> int:
        if self._pool and not self._pool.is_running:
            self._pool.close()
            self._pool = start_pool()
        address = {POOL_VARIABLE: self._pool.address} if self._pool else {}
        # In a session of its own, or Ctrl-C would reach it first and look like its failure.
        job = await asyncio.create_subprocess_exec(
            *JOB_COMMAND,
            *words,
            stderr=errors,
            env=os.environ | address,
            start_new_session=True,
        )
        try:
            return await job.wait()
        finally:
            if job.returncode is None:
                with suppress(ProcessLookupError):
                    os.kill(job.pid, signal.SIGTERM)
                await job.wait()
