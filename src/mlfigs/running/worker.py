"""A child process that runs jobs one after another, and so keeps its fonts and libraries loaded."""

import gc
import json
import os
import signal
import sys
import tempfile
import traceback
from collections.abc import Callable, Sequence
from concurrent.futures import BrokenExecutor
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from multiprocessing.reduction import recv_handle, send_handle
from pathlib import Path
from typing import NamedTuple, TextIO

from mlfigs.errors import EXIT_BAD_INPUT, EXIT_INTERRUPTED, InputError, Key
from mlfigs.processes import die_with_parent, signal_descendants, tell
from mlfigs.workflow.plan import Plan
from mlfigs.workflow.store import Store

PUBLISH = "publish"


class JobRequest(NamedTuple):
    """A job to run: the working directory, and the arguments of scripts/job.py."""

    folder: str
    store: str
    log: str
    threads: str
    output: str

    @property
    def key(self) -> str:
        return "/".join(self.output.split("/")[-2:])

    @property
    def rule(self) -> str:
        return self.key.split("/")[0]

    def open_store(self) -> tuple[Store, Plan]:
        os.chdir(self.folder)
        store = Store(Path(self.store))
        return store, Plan.read(store.plan)


class Worker:
    def __init__(self) -> None:
        self.channel, theirs = Pipe()
        self.rules: set[str] = set()  # The rules that it has run
        self.pid = os.fork()
        if self.pid == 0:
            try:
                die_with_parent()
                signal.signal(signal.SIGTERM, signal.SIG_DFL)
                self.channel.close()
                while True:
                    _run_next(theirs)
            finally:
                os._exit(1)  # Unloading matplotlib takes a tenth of a second.
        theirs.close()

    def submit(self, request: JobRequest, streams: Sequence[int]) -> None:
        """Start a job, with these two file descriptors as its stdout and stderr."""
        self.channel.send_bytes(json.dumps(request).encode())
        for stream in streams:
            send_handle(self.channel, stream, self.pid)

    def receive(self) -> Key | int:
        """Read the key of a fit that starts, or the job's exit status. EOFError if it died."""
        found = json.loads(self.channel.recv_bytes())
        return found if isinstance(found, int) else tuple(found)

    def kill(self) -> int:
        """Kill the worker and its children; return its exit code, negative for a signal."""
        if not self.channel.closed:
            signal_descendants(self.pid, signal.SIGKILL)
            os.kill(self.pid, signal.SIGKILL)
            self.channel.close()
            self._exit_code = os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])
        return self._exit_code


def prepare_process() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # Libraries load a million lasting objects, which the collector would keep scanning.
    gc.set_threshold(100_000)
    # A notebook names a backend that may not be installed here, and we use none.
    os.environ.pop("MPLBACKEND", None)


def _run_next(channel: Connection) -> None:
    def send(message: Key | int) -> None:
        channel.send_bytes(json.dumps(message).encode())

    request = JobRequest(*json.loads(channel.recv_bytes()))
    for own in (1, 2):
        os.dup2(stream := recv_handle(channel), own)
        os.close(stream)
    try:
        _run(request, send)
        status = 0
    except KeyboardInterrupt:
        status = EXIT_INTERRUPTED
    except Exception as error:
        status = report_failure(error, request, sys.stderr)
    finally:
        Path(request.folder, request.log).touch()
    sys.stdout.flush()
    sys.stderr.flush()
    send(status)
    gc.collect()
    gc.freeze()


def _run(request: JobRequest, on_fit: Callable[[Key], None]) -> None:
    store, plan = request.open_store()
    # Imported after the fork, since NumPy may start threads.
    if request.rule == PUBLISH:
        from mlfigs.publishing.publish import publish

        tell(publish(plan, store))
    else:
        from mlfigs.workflow.job import run_job

        with store.scratch() as scratch:
            tempfile.tempdir = str(scratch.absolute())  # What a kill leaves there is cleared.
            run_job(plan, store, plan.jobs[request.key], int(request.threads), on_fit)


def report_failure(error: Exception, request: JobRequest, errors: TextIO) -> int:
    """Print and log a job's error, and return its exit status.

    A failure of the machine is not logged, since it would pass for bad input.
    """
    if isinstance(error, OSError | MemoryError | BrokenExecutor):
        cause = str(error) or "out of memory"
        print(InputError(f"{request.rule} failed: {cause}").report(), file=errors)
        return 1
    if isinstance(error, InputError):
        status, message = EXIT_BAD_INPUT, error.report() + "\n"
    else:
        status, message = 1, "".join(traceback.format_exception(error))
    errors.write(message)
    with Path(request.folder, request.log).open("a", encoding="utf-8") as file:
        file.write(message)
    return status
