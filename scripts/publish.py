"""`publish.py PARENT STORE LOG` brings figures/ in line with the finished jobs."""

import os
import sys
from pathlib import Path

from mlfigs.errors import EXIT_INTERRUPTED
from mlfigs.processes import die_with_parent
from mlfigs.publishing.publish import publish
from mlfigs.workflow.plan import Plan
from mlfigs.workflow.reporting import exit_status
from mlfigs.workflow.store import Store


def main(parent: str, folder: str, log: str) -> int:
    die_with_parent()
    if os.getppid() != int(parent):
        return EXIT_INTERRUPTED
    store = Store(Path(folder))
    return exit_status(Path(log), "publish", lambda: print(publish(Plan.read(store.plan), store)))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
