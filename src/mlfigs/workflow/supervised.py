"""One job from its order to its exit status, within the config's limits."""

import gc
import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

from mlfigs.outputs import Fitting
from mlfigs.workflow.orders import Order
from mlfigs.workflow.plan import Plan, errors_located
from mlfigs.workflow.reporting import exit_status
from mlfigs.workflow.store import Store
from mlfigs.workflow.supervisor import supervise


def carry_out(
    order: Order,
    plan: Plan,
    is_wanted: Callable[[], bool],
    afterwards: Callable[[], None] = lambda: None,
) -> int:
    """`afterwards` runs in the process that did the work."""
    store, job = Store(Path(order.store)), plan.jobs[order.key]
    report = partial(exit_status, Path(order.log), job.step)

    def work(fitting: Fitting) -> int:
        from mlfigs.workflow.job import run_job  # After the fork, since NumPy may start threads.

        status = report(lambda: run_job(plan, store, job, order.threads, fitting))
        afterwards()
        return status

    def supervised() -> int:
        with errors_located(plan, job):
            status = supervise(work, plan.budget, store.spent, is_wanted)
        if status < 0:
            raise OSError(f"it was killed by signal {-status}")
        return status

    return report(supervised)


def prepare_process() -> None:
    # Libraries load a million lasting objects, which the collector would keep scanning.
    gc.set_threshold(100_000)
    # A notebook names a backend that may not be installed here, and we use none.
    os.environ.pop("MPLBACKEND", None)
