"""Snakemake as `mlfigs` starts it: quicker to load, tied to our life, and running no config."""

import gc
import os
import shlex
import signal
import sys
import threading
from types import SimpleNamespace
from typing import IO, Any

from mlfigs.errors import EXIT_BAD_INPUT, TEMPLATES_REFUSED, InputError
from mlfigs.processes import signal_descendants
from mlfigs.workflow.pool import has_shared_pool, shared_pool


def _exit_with_launcher() -> None:
    """The launcher holds our stdin open for as long as it lives."""
    while os.read(0, 1):
        pass
    signal_descendants(os.getpid(), signal.SIGKILL)
    if has_shared_pool() and (pool := shared_pool()):
        pool.close()
    os._exit(1)


def _read_without_templates(file: IO[str], **_: Any) -> Any:
    """Stands in for yte, through which Snakemake reads every config file and profile."""
    import yaml

    data = yaml.safe_load(file)
    if isinstance(data, dict) and "__use_yte__" in data:
        refusal = InputError(f"{file.name}: __use_yte__: {TEMPLATES_REFUSED}")
        print(refusal.report(), file=sys.stderr)
        sys.exit(EXIT_BAD_INPUT)
    return data


def _quote_python_for_clusters() -> None:
    """Snakemake writes Python's path into a cluster job's script as it is."""
    from snakemake_interface_executor_plugins.executors.remote import RemoteExecutor

    unquoted = RemoteExecutor.get_python_executable
    RemoteExecutor.get_python_executable = lambda executor: shlex.quote(unquoted(executor))


if __name__ == "__main__":
    threading.Thread(target=_exit_with_launcher, daemon=True).start()
    if (os.cpu_count() or 1) > 1:
        shared_pool()  # It loads its libraries while Snakemake loads its own.
    # Snakemake's imports make a million lasting objects, which the collector would keep scanning.
    gc.set_threshold(500_000)
    sys.modules["yte"] = SimpleNamespace(process_yaml=_read_without_templates)  # type: ignore[assignment]
    from snakemake.cli import main

    _quote_python_for_clusters()
    try:
        main()
    finally:
        gc.freeze()
