"""Runs a rule's script: `python -m mlfigs.workflow.run PARENT STORE LOG THREADS [OUTPUT]`.

Snakemake's `script:` directive would import Snakemake again in every job, and fails when
Python's path has a space in it.
"""

import gc
import os
import runpy
import sys
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from mlfigs import WORKFLOW
from mlfigs.errors import EXIT_BAD_INPUT, EXIT_INTERRUPTED, InputError, located
from mlfigs.processes import die_with_parent
from mlfigs.workflow.plan import Job, Plan
from mlfigs.workflow.store import Store
from mlfigs.workflow.supervisor import Fitting, supervise


def run_job(
    plan: Plan, store: Store, job: Job, threads: int = 1, fitting: Fitting = lambda key: None
) -> None:
    from mlfigs.workflow.job import RunningJob

    with _located(plan, job), store.writing(job.key) as folder:
        running = RunningJob(job, store, Path(plan.config_folder), folder, threads, fitting)
        _script(job.step)(running)


def main(parent: str, folder: str, log: str, threads: str, output: str | None = None) -> int:
    # Libraries load a million lasting objects, which the collector would keep scanning.
    gc.set_threshold(100_000)
    # A notebook names a backend that may not be installed here, and we use none.
    os.environ.pop("MPLBACKEND", None)
    store, reported = Store(Path(folder)), partial(_reported, Path(log))
    plan = Plan.read(store.plan)
    if output is None:
        die_with_parent()
        return reported("publish", lambda: _script("publish")(plan, store))
    job = plan.jobs["/".join(Path(output).parts[-2:])]

    def work(fitting: Fitting) -> int:
        return reported(job.step, lambda: run_job(plan, store, job, int(threads), fitting))

    def supervised() -> int:
        with _located(plan, job):
            status = supervise(work, plan.budget, store.spent, int(parent))
        if status < 0:
            raise OSError(f"it was killed by signal {-status}")
        return status

    return reported(job.step, supervised)


def _script(step: str) -> Callable[..., Any]:
    return runpy.run_path(str(WORKFLOW / "scripts" / f"{step}.py"))["run"]


@contextmanager
def _located(plan: Plan, job: Job) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(located(error.message, (*job.figure, *error.key), plan.places)) from None


def _reported(log: Path, step: str, action: Callable[[], int | None]) -> int:
    """An action's exit status, with the cause of any failure on stderr and in the log."""
    message = ""
    try:
        status = action() or 0
    except InputError as error:
        status, message = EXIT_BAD_INPUT, error.report() + "\n"
    except KeyboardInterrupt:
        status = EXIT_INTERRUPTED
    except (OSError, MemoryError, BrokenExecutor) as error:
        reason = f"{step} failed: {str(error) or 'out of memory'}"
        print(InputError(reason).report(), file=sys.stderr)
        status = 1
    except Exception:
        status, message = 1, traceback.format_exc()
    sys.stderr.write(message)
    with log.open("a", encoding="utf-8") as file:
        file.write(message)
    return status


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
