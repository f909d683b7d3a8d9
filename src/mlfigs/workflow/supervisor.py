"""Runs a job in a child process, which is stopped at a limit or when its build has ended.

A thread could not do this: a library's compiled loop need never let another thread run.
"""

import json
import os
import signal
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection, Pipe
from pathlib import Path

from mlfigs.errors import InputError, Key
from mlfigs.outputs import Fitting
from mlfigs.processes import die_with_parent, signal_descendants

_SECONDS_BETWEEN_LOOKS = 0.05


def supervise(
    work: Callable[[Fitting], int],
    budget: dict[str, float],
    spent: Path,
    is_wanted: Callable[[], bool],
) -> int:
    """The work's exit status. `spent` lists the seconds of this build's finished jobs."""
    news, teller = Pipe(duplex=False)
    if (child := os.fork()) == 0:
        die_with_parent()
        status = 1
        try:
            status = work(lambda key: teller.send_bytes(json.dumps(key).encode()))
            sys.stdout.flush()
            sys.stderr.flush()
        finally:
            os._exit(status)  # Unloading matplotlib takes a tenth of a second.
    teller.close()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        seconds = _watch(news, budget, _total(spent), is_wanted)
    except BaseException:
        signal_descendants(os.getpid(), signal.SIGKILL)
        raise
    finally:
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    with spent.open("a") as file:
        file.write(f"{seconds:.2f}\n")
    return status


def _watch(
    news: Connection, budget: dict[str, float], before: float, is_wanted: Callable[[], bool]
) -> float:
    """The seconds until the child has ended."""
    key: Key = ()
    seconds = fit_started = looked = 0.0
    while is_wanted():
        start = time.monotonic()
        has_news = news.poll(_SECONDS_BETWEEN_LOOKS)
        seconds += min(time.monotonic() - start, 1.0)  # Time spent suspended does not count.
        if has_news:
            try:
                key, fit_started = tuple(json.loads(news.recv_bytes())), seconds
            except EOFError:
                return seconds
        if key and seconds - fit_started > budget["fit_seconds"]:
            raise _over("one fit took more than {:g} seconds", budget, "fit_seconds", key)
        if before + seconds > 60 * budget["minutes"]:
            raise _over("the build's jobs took more than {:g} minutes", budget, "minutes", key)
        if seconds - looked > 4 * _SECONDS_BETWEEN_LOOKS:
            looked = seconds
            if _holds_more_than(1e9 * budget["memory_gb"]):
                raise _over("this took more than {:g} GB of memory", budget, "memory_gb", key)
    raise KeyboardInterrupt


def _over(what: str, budget: dict[str, float], name: str, key: Key) -> InputError:
    return InputError(f"{what.format(budget[name])}; ask for less, or raise `limits.{name}`", *key)


def _total(spent: Path) -> float:
    return sum(map(float, spent.read_text().split())) if spent.exists() else 0.0


def _holds_more_than(size: float) -> bool:
    import psutil

    with suppress(psutil.Error):
        job, *workers = processes = psutil.Process().children(recursive=True) or [psutil.Process()]
        # Forked workers share most of their pages, and finding their own is slow.
        return sum(one.memory_info().rss for one in processes) > size and (
            job.memory_info().rss + sum(one.memory_full_info().uss for one in workers) > size
        )
    return False
