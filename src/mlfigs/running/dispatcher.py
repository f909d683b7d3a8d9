"""The worker pool's main process, which gives each job to a worker forked from itself."""

import gc
import os
import shutil
import signal
import socket
import sys
from contextlib import suppress
from importlib import import_module
from multiprocessing.connection import wait
from pathlib import Path
from typing import NamedTuple

from mlfigs.errors import EXIT_INTERRUPTED, PREFIX
from mlfigs.methods import DRAWING_RULES, METHODS
from mlfigs.running.supervision import POLL_SECONDS, Supervisor
from mlfigs.running.worker import JobRequest, Worker, prepare_process


class _Client(NamedTuple):
    """A scripts/job.py that waits for its job, and disconnects if the job is no longer wanted."""

    connection: socket.socket
    streams: list[int]

    def answer(self, status: int) -> None:
        for stream in self.streams:
            os.close(stream)
        with self.connection, suppress(OSError):
            self.connection.send(bytes([status]))


class Dispatcher:
    def __init__(self, listener: socket.socket) -> None:
        self._listener = listener
        self._idle: list[Worker] = []
        self._running: dict[Supervisor, _Client] = {}

    def serve(self) -> None:
        """Hand jobs to workers until stdin closes."""
        while True:
            channels = [one.worker.channel for one in self._running]
            connections = [one.connection for one in self._running.values()]
            ready = wait(
                [0, self._listener, *channels, *connections],
                POLL_SECONDS if self._running else None,
            )
            if 0 in ready:
                return
            for job, client in list(self._running.items()):
                status = EXIT_INTERRUPTED if client.connection in ready else job.status()
                if status is not None:
                    self._finish(job, status)
            if self._listener in ready:
                self._accept_request()

    def kill_workers(self) -> None:
        for worker in [*self._idle, *(one.worker for one in self._running)]:
            worker.kill()

    def _accept_request(self) -> None:
        connection, _ = self._listener.accept()
        message, streams, _, _ = socket.recv_fds(connection, 65_536, 2)
        client, worker = _Client(connection, streams), None
        try:
            request = JobRequest(*os.fsdecode(message).split("\0"))
            worker = self._worker_for(request.rule)
            self._running[Supervisor(request, worker, streams)] = client
        except Exception as error:  # As when its build has been superseded
            if worker:
                worker.kill()
            with suppress(OSError, IndexError):
                os.write(streams[1], f"{PREFIX}a job could not start: {error!r}\n".encode())
            client.answer(1)

    def _worker_for(self, rule: str) -> Worker:
        """An idle or new worker, preferring one that has run this rule and loaded its libraries."""
        for dead in [one for one in self._idle if one.channel.poll()]:
            self._idle.remove(dead)
            dead.kill()
        self._idle.sort(key=lambda one: rule in one.rules)
        worker = self._idle.pop() if self._idle else Worker()
        worker.rules.add(rule)
        return worker

    def _finish(self, job: Supervisor, status: int) -> None:
        if status == 0 and job.can_reuse_worker:
            self._idle.append(job.worker)
        else:
            job.worker.kill()
        self._running.pop(job).answer(status)


def _load_libraries() -> None:
    gc.disable()
    modules = (kind.module_name(name) for kind in METHODS.values() for name in ("jobs", "pictures"))
    for module in ["mlfigs.workflow.job", "mlfigs.publishing.publish", DRAWING_RULES, *modules]:
        with suppress(Exception):  # A job will report any that it needs and cannot load.
            import_module(module)
    gc.freeze()  # Or the collector would make each worker copy the pages that it scans.
    gc.enable()


if __name__ == "__main__":
    for how in (signal.SIGINT, signal.SIGHUP):  # Only the pool's owner may end it.
        signal.signal(how, signal.SIG_IGN)
    own = socket.socket(fileno=int(sys.argv[1]))
    dispatcher = Dispatcher(own)
    try:
        prepare_process()
        _load_libraries()
        dispatcher.serve()
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        shutil.rmtree(Path(own.getsockname()).parent, ignore_errors=True)
        dispatcher.kill_workers()
        os._exit(0)
