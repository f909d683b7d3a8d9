"""`job.py PARENT STORE LOG THREADS OUTPUT` runs the job that makes that output.

Snakemake's `script:` directive would import Snakemake again in every job, and fails when
Python's path has a space in it.
"""

import gc
import os
import sys
from functools import partial
from pathlib import Path

from mlfigs.outputs import Fitting
from mlfigs.workflow.plan import Plan, errors_located
from mlfigs.workflow.reporting import exit_status
from mlfigs.workflow.store import Store
from mlfigs.workflow.supervisor import supervise


def main(parent: str, folder: str, log: str, threads: str, output: str) -> int:
    # Libraries load a million lasting objects, which the collector would keep scanning.
    gc.set_threshold(100_000)
    # A notebook names a backend that may not be installed here, and we use none.
    os.environ.pop("MPLBACKEND", None)
    store = Store(Path(folder))
    plan = Plan.read(store.plan)
    job = plan.jobs["/".join(Path(output).parts[-2:])]
    report = partial(exit_status, Path(log), job.step)

    def work(fitting: Fitting) -> int:
        from mlfigs.workflow.job import run_job  # After the fork, since NumPy starts threads.

        return report(lambda: run_job(plan, store, job, int(threads), fitting))

    def supervised() -> int:
        with errors_located(plan, job):
            status = supervise(work, plan.budget, store.spent, int(parent))
        if status < 0:
            raise OSError(f"it was killed by signal {-status}")
        return status

    return report(supervised)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
