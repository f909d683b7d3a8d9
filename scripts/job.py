"""`job.py PARENT STORE LOG THREADS OUTPUT` runs the job that makes that output.

Snakemake's `script:` directive would import Snakemake again in every job, and fails when
Python's path has a space in it.
"""

import os
import select
import sys

from mlfigs.errors import EXIT_INTERRUPTED
from mlfigs.workflow.orders import ADDRESS, Order, placed


def main(parent: str, folder: str, log: str, threads: str, output: str) -> int:
    def is_wanted() -> bool:
        return os.getppid() == int(parent)

    order = Order(folder, "/".join(output.split("/")[-2:]), log, int(threads))
    try:
        connection = placed(os.environ[ADDRESS], order)
    except (KeyError, OSError):  # As on a cluster's node
        from pathlib import Path

        from mlfigs.workflow.plan import Plan
        from mlfigs.workflow.store import Store
        from mlfigs.workflow.supervised import carry_out, prepare_process

        prepare_process()
        return carry_out(order, Plan.read(Store(Path(folder)).plan), is_wanted)
    try:
        while is_wanted():
            if select.select([connection], [], [], 0.1)[0]:
                return (connection.recv(1) or b"\1")[0]
    except (KeyboardInterrupt, ConnectionError):
        pass
    return EXIT_INTERRUPTED


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
