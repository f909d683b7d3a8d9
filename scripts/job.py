"""`job.py PARENT STORE LOG THREADS OUTPUT` runs the job that makes that output, or `publish`.

Snakemake's `script:` directive would import Snakemake again in every job, and fails when
Python's path has a space in it. Where there is a workshop, this loads nothing of mlfigs.
"""

import _socket  # `socket` would double the time that this takes.
import os
import select
import sys

EXIT_INTERRUPTED = 130


def main(parent: str, *words: str) -> int:
    def is_wanted() -> bool:
        return os.getppid() == int(parent)

    order, workshop = [os.getcwd(), *words], _socket.socket(_socket.AF_UNIX)  # noqa: PTH109
    try:
        workshop.connect(os.environ["MLFIGS_WORKSHOP"])
        streams = b"".join(stream.to_bytes(4, sys.byteorder) for stream in (1, 2))
        attached = [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, streams)]
        workshop.sendmsg([os.fsencode("\0".join(order))], attached)
    except (KeyError, OSError):
        from mlfigs.running.supervision import run_alone
        from mlfigs.running.worker import Order

        return run_alone(Order(*order), is_wanted)
    try:
        while not select.select([workshop], [], [], 0.1)[0]:
            if not is_wanted():
                return EXIT_INTERRUPTED
        return workshop.recv(1)[0]
    except KeyboardInterrupt:
        return EXIT_INTERRUPTED
    except (ConnectionError, IndexError):
        print("mlfigs: error: the process that runs the jobs was stopped", file=sys.stderr)
        return 1


if __name__ == "__main__":
    os._exit(main(*sys.argv[1:]))
