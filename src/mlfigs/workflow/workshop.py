"""A process that has loaded the libraries once, and forks for each job on this machine.

Jobs stay Snakemake's: each is a small process that places its order here and waits.
"""

import gc
import json
import os
import select
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from contextlib import suppress
from functools import lru_cache
from importlib import import_module
from pathlib import Path
from typing import NoReturn

from mlfigs.processes import die_with_parent
from mlfigs.workflow.orders import Order
from mlfigs.workflow.plan import Plan
from mlfigs.workflow.store import Store
from mlfigs.workflow.supervised import carry_out, prepare_process

# A process with a library's threads in it cannot be forked safely.
_ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")
_SOCKET = "socket"


class Workshop:
    """It lives until this is closed, or this process ends, however that happens."""

    def __init__(self, modules: list[str]) -> None:
        """`modules` are loaded while it has nothing else to do."""
        self.address = str(Path(tempfile.mkdtemp(prefix="mlfigs-")) / _SOCKET)
        with socket.socket(socket.AF_UNIX) as listener:
            listener.bind(self.address)
            listener.listen(1024)
            self._process = subprocess.Popen(
                [
                    sys.executable,
                    "-P",
                    "-X",
                    "utf8",
                    "-m",
                    __name__,
                    str(listener.fileno()),
                    *modules,
                ],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                pass_fds=[listener.fileno()],
                env=os.environ | _ONE_THREAD,
            )

    @property
    def is_open(self) -> bool:
        return self._process.poll() is None

    def close(self) -> None:
        self._process.kill()
        self._process.communicate()
        shutil.rmtree(Path(self.address).parent, ignore_errors=True)


def open_workshop(modules: list[str]) -> Workshop | None:
    """None where it cannot be had: only on Linux do these libraries survive a fork."""
    with suppress(OSError):
        return Workshop(modules) if sys.platform == "linux" else None
    return None


def _serve(listener: socket.socket, modules: list[str]) -> None:
    notes = Path(listener.getsockname()).parent
    while True:
        ready = select.select([listener, sys.stdin], [], [], 0 if modules else 5)[0]
        with suppress(ChildProcessError):
            while os.waitpid(-1, os.WNOHANG)[0]:
                pass
        if sys.stdin in ready:
            return
        if not ready:
            _load(modules[:1])
            modules = modules[1:]
            continue
        connection, _ = listener.accept()
        with connection:
            message, streams, _, _ = socket.recv_fds(connection, 65_536, 2)
            with suppress(OSError, ValueError, KeyError):  # Its build has been superseded.
                _start(Order(*json.loads(message)), connection, streams, notes)
            for stream in streams:
                os.close(stream)


def _start(order: Order, connection: socket.socket, streams: list[int], notes: Path) -> None:
    plan = _plan(Store(Path(order.store)).plan.read_bytes())
    job = plan.jobs[order.key]
    # What a step loads only as it runs, such as scikit-learn, is known once it has run before.
    note = notes / f"{job.kind}.{job.step}"
    _load(
        [
            "mlfigs.workflow.job",
            job.module_name,
            *(note.read_text().split() if note.exists() else []),
        ]
    )
    gc.freeze()  # Or the collector would make each job copy the pages that it scans.
    if os.fork() == 0:
        _work(order, plan, connection, streams, note)


def _work(
    order: Order, plan: Plan, connection: socket.socket, streams: list[int], note: Path
) -> NoReturn:
    def tell_imports() -> None:
        if new := [name for name in sys.modules if name not in loaded]:
            note.write_text(" ".join(new))

    try:
        loaded = set(sys.modules)
        die_with_parent()
        for own, stream in enumerate(streams, 1):
            os.dup2(stream, own)
        status = carry_out(
            order, plan, lambda: not select.select([connection], [], [], 0)[0], tell_imports
        )
        sys.stderr.flush()
        connection.send(bytes([status]))
    finally:
        os._exit(0)


@lru_cache(maxsize=1)
def _plan(content: bytes) -> Plan:
    return Plan.from_json(content)


def _load(modules: list[str]) -> None:
    for name in modules:
        with suppress(Exception):  # The job itself will tell of any that it cannot load.
            import_module(name)


if __name__ == "__main__":
    prepare_process()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Whoever opened it decides when it ends.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with socket.socket(fileno=int(sys.argv[1])) as own:
        try:
            _serve(own, sys.argv[2:])
        finally:
            shutil.rmtree(Path(own.getsockname()).parent, ignore_errors=True)
            os._exit(0)
