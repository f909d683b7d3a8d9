"""Runs a rule's script: `python -m mlfigs.workflow.run STORE LOG THREADS [OUTPUT]`.

Snakemake's `script:` directive would import Snakemake again in every job, and fails when
Python's path has a space in it.
"""

import gc
import os
import runpy
import sys
import traceback
from concurrent.futures import BrokenExecutor
from pathlib import Path

from mlfigs import WORKFLOW
from mlfigs.errors import EXIT_BAD_INPUT, InputError, located
from mlfigs.workflow.plan import Plan
from mlfigs.workflow.store import Store


def run(step: str, store: Store, threads: int, digest: str | None) -> None:
    # Libraries load a million lasting objects, which the collector would keep scanning.
    gc.set_threshold(100_000)
    plan = Plan.read(store.plan)
    work = runpy.run_path(str(WORKFLOW / "scripts" / f"{step}.py"))["run"]
    if digest is None:
        work(plan, store)
        return

    from mlfigs.workflow.job import RunningJob

    job = plan.jobs[f"{step}/{digest}"]
    try:
        with store.writing(job.key) as folder:
            work(RunningJob(job, store, Path(plan.config_folder), folder, threads))
    except InputError as error:
        raise InputError(located(error.message, (*job.figure, *error.key), plan.places)) from None


def main(store: str, log: str, threads: str, output: str | None = None) -> int:
    step, digest = Path(output).parts[-2:] if output else ("publish", None)
    try:
        run(step, Store(Path(store)), int(threads), digest)
        status, message = 0, ""
    except InputError as error:
        status, message = EXIT_BAD_INPUT, error.report() + "\n"
    except KeyboardInterrupt:
        status, message = 130, ""
    except (OSError, MemoryError, BrokenExecutor) as error:
        reason = f"{step} failed: {str(error) or 'out of memory'}"
        print(InputError(reason).report(), file=sys.stderr)
        status, message = 1, ""
    except Exception:
        status, message = 1, traceback.format_exc()
    sys.stderr.write(message)
    Path(log).write_text(message, encoding="utf-8")
    return status


if __name__ == "__main__":
    exit_status = main(*sys.argv[1:])
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(exit_status)  # Unloading matplotlib takes a tenth of a second.
