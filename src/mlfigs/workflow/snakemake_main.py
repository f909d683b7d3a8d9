"""Snakemake as `mlfigs` starts it: it loads faster, ends with `mlfigs`, and refuses templates."""

import gc
import os
import signal
import threading

from mlfigs.processes import signal_descendants
from mlfigs.workflow.pool import has_shared_pool, shared_pool
from mlfigs.workflow.snakemake_patches import quote_python_for_clusters, refuse_templates


def _exit_with_launcher() -> None:
    """Kill the jobs and exit once stdin closes, which it does when `mlfigs` ends."""
    while os.read(0, 1):
        pass
    signal_descendants(os.getpid(), signal.SIGKILL)
    if has_shared_pool() and (pool := shared_pool()):
        pool.close()
    os._exit(1)


if __name__ == "__main__":
    threading.Thread(target=_exit_with_launcher, daemon=True).start()
    if (os.cpu_count() or 1) > 1:
        shared_pool()  # It loads its libraries while Snakemake loads its own.
    # Snakemake's imports make a million lasting objects, which the collector would keep scanning.
    gc.set_threshold(500_000)
    refuse_templates()
    from snakemake.cli import main

    quote_python_for_clusters()
    try:
        main()
    finally:
        gc.freeze()
