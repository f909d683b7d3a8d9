"""Starting the worker pool, which loads the libraries once for all this machine's jobs.

Snakemake still schedules the jobs. Each runs scripts/job.py, which sends it to the pool and waits.
"""

import atexit
import os
import shutil
import socket
import subprocess
import sys
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path

from mlfigs import WORKFLOW

POOL_VARIABLE = "MLFIGS_WORKER_POOL"  # The environment variable that tells a job the socket's path
PYTHON = (sys.executable, "-P", "-X", "utf8")
JOB_COMMAND = (*PYTHON, str(WORKFLOW / "scripts" / "job.py"))
# A process with a library's threads in it cannot be forked safely.
_ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")
_HUGE_PAGES = {"GLIBC_TUNABLES": "glibc.malloc.hugetlb=1"}  # A third fewer page faults


class WorkerPool:
    """A handle on the dispatcher's process, which ends on `close` or when this process ends."""

    def __init__(self) -> None:
        self.address = str(Path(tempfile.mkdtemp(prefix="mlfigs-")) / "socket")
        with socket.socket(socket.AF_UNIX) as listener:
            try:
                listener.bind(self.address)
            except OSError:  # A socket's path can have only about 100 bytes.
                Path(self.address).parent.rmdir()
                raise
            listener.listen(1024)
            self._process = subprocess.Popen(
                [*PYTHON, "-m", "mlfigs.running.dispatcher", str(listener.fileno())],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                pass_fds=[listener.fileno()],
                env=_HUGE_PAGES | os.environ | _ONE_THREAD,
            )

    @property
    def is_running(self) -> bool:
        return self._process.poll() is None

    def close(self) -> None:
        self._process.terminate()
        self._process.communicate()
        shutil.rmtree(Path(self.address).parent, ignore_errors=True)


def start_pool() -> WorkerPool | None:
    """Start a pool, or return None if that fails: these libraries survive a fork only on Linux."""
    with suppress(OSError):
        return WorkerPool() if sys.platform == "linux" else None
    return None


@cache
def shared_pool() -> WorkerPool | None:
    """The pool that lasts as long as this process, started on first use."""
    if pool := start_pool():
        atexit.register(pool.close)
    return pool


def has_shared_pool() -> bool:
    return bool(shared_pool.cache_info().currsize)
