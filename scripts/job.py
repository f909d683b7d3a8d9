"""`job.py PARENT STORE LOG THREADS OUTPUT` runs the job that makes that output, or `publish`.

Snakemake's `script:` directive would import Snakemake again in every job, and fails when
Python's path has a space in it. Where there is a pool, this loads nothing of mlfigs.
"""

import _socket  # `socket` would double the time that this takes.
import os
import select
import sys

EXIT_INTERRUPTED = 130


def main(parent: str, *words: str) -> int:
    def is_wanted() -> bool:
        return os.getppid() == int(parent)

    request, pool = [os.getcwd(), *words], _socket.socket(_socket.AF_UNIX)  # noqa: PTH109
    try:
        pool.connect(os.environ["MLFIGS_WORKER_POOL"])
        streams = b"".join(stream.to_bytes(4, sys.byteorder) for stream in (1, 2))
        attached = [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, streams)]
        pool.sendmsg([os.fsencode("\0".join(request))], attached)
    except (KeyError, OSError):
        from mlfigs.running.supervision import run_alone
        from mlfigs.running.worker import JobRequest

        return run_alone(JobRequest(*request), is_wanted)
    try:
        while not select.select([pool], [], [], 0.1)[0]:
            if not is_wanted():
                return EXIT_INTERRUPTED
        return pool.recv(1)[0]
    except KeyboardInterrupt:
        return EXIT_INTERRUPTED
    except (ConnectionError, IndexError):
        print("mlfigs: error: the process that runs the jobs was stopped", file=sys.stderr)
        return 1


if __name__ == "__main__":
    os._exit(main(*sys.argv[1:]))
