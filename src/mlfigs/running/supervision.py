"""Enforcing the config's time and memory limits on a running job.

It is done from outside the worker: a library's compiled loop need never let another thread run.
"""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress

import psutil

from mlfigs.errors import EXIT_INTERRUPTED, InputError, Key
from mlfigs.processes import die_with_parent
from mlfigs.running.worker import PUBLISH, JobRequest, Worker, prepare_process, report_failure
from mlfigs.workflow.plan import errors_located

POLL_SECONDS = 0.1
# What a worker still holds would count against its next job.
_MOST_BYTES_KEPT, _MOST_OF_LIMIT_KEPT = 350e6, 0.1


class Supervisor:
    def __init__(self, request: JobRequest, worker: Worker, streams: Sequence[int]) -> None:
        self._request, self.worker, self._errors = request, worker, streams[1]
        store, self._plan = request.open_store()
        self._job = None if request.rule == PUBLISH else self._plan.jobs[request.key]
        self._spent = store.spent.absolute()
        listed = self._spent.read_text().split() if self._spent.exists() else []
        self._before = sum(map(float, listed))  # The seconds of this build's finished jobs
        self._fit: Key = ()
        self._seconds = self._fit_started = self._memory_checked = 0.0
        self._polled = time.monotonic()
        worker.submit(request, streams)

    def status(self) -> int | None:
        """The job's exit status, or None while it runs. After a failure, kill the worker."""
        try:
            if (status := self._read_messages()) is None and self._job:
                with errors_located(self._plan, self._job):
                    self._enforce_limits()
            return status
        except (InputError, OSError) as error:
            with open(self._errors, "w", encoding="utf-8", closefd=False) as errors:
                return report_failure(error, self._request, errors)

    @property
    def can_reuse_worker(self) -> bool:
        """False if it holds much memory, or a user's font, which matplotlib would never reload."""
        most = min(_MOST_BYTES_KEPT, _MOST_OF_LIMIT_KEPT * 1e9 * self._plan.budget["memory_gb"])
        is_large = psutil.Process(self.worker.pid).memory_info().rss > most
        return not (is_large or (self._job and "font" in self._job.sources))

    def _read_messages(self) -> int | None:
        earlier, self._polled = self._polled, time.monotonic()
        self._seconds += min(self._polled - earlier, 1.0)  # Time spent suspended does not count.
        while self.worker.channel.poll():
            try:
                message = self.worker.receive()
            except (EOFError, ConnectionError):
                code = self.worker.kill()
                how = f"was killed by signal {-code}" if code < 0 else "stopped early"
                raise OSError(f"it {how}") from None
            if isinstance(message, int):
                with self._spent.open("a") as file:
                    file.write(f"{self._seconds:.2f}\n")
                return message
            self._fit, self._fit_started = message, self._seconds
        return None

    def _enforce_limits(self) -> None:
        budget = self._plan.budget

        def over(what: str, name: str) -> InputError:
            advice = f"ask for less, or raise `limits.{name}`"
            return InputError(f"{what.format(budget[name])}; {advice}", *self._fit)

        if self._fit and self._seconds - self._fit_started > budget["fit_seconds"]:
            raise over("one fit, with its predictions, took more than {:g} s", "fit_seconds")
        if self._before + self._seconds > 60 * budget["minutes"]:
            raise over("the build's jobs took more than {:g} minutes", "minutes")
        if self._seconds - self._memory_checked > 2 * POLL_SECONDS:
            self._memory_checked = self._seconds
            if _holds_more_than(self.worker.pid, 1e9 * budget["memory_gb"]):
                raise over("this took more than {:g} GB of memory", "memory_gb")


def run_alone(request: JobRequest, is_wanted: Callable[[], bool]) -> int:
    """Run one job without a worker pool, as on a cluster's node, and return its exit status."""
    prepare_process()
    die_with_parent()
    worker = Worker()
    try:
        supervisor = Supervisor(request, worker, (1, 2))
        while is_wanted():
            worker.channel.poll(POLL_SECONDS)
            if (status := supervisor.status()) is not None:
                return status
    except KeyboardInterrupt:
        pass
    finally:
        worker.kill()
    return EXIT_INTERRUPTED


def _holds_more_than(pid: int, size: float) -> bool:
    with suppress(psutil.Error):
        worker = psutil.Process(pid)
        own, helpers = worker.memory_info().rss, worker.children(recursive=True)
        # Forked helpers share most of their pages, and finding their own is slow.
        return own + sum(one.memory_info().rss for one in helpers) > size and (
            own + sum(map(_unshared_bytes, helpers)) > size
        )
    return False


def _unshared_bytes(process: psutil.Process) -> int:
    try:
        return process.memory_full_info().uss
    except psutil.AccessDenied:  # As on macOS, where the shared pages must count too
        return process.memory_info().rss
