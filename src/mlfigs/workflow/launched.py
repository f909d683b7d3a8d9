"""Snakemake's own command line, as `mlfigs` starts it: quicker to load, and tied to our life."""

import gc
import os
import threading


def _exit_with_launcher() -> None:
    """The launcher holds our stdin open for as long as it lives."""
    while os.read(0, 1):
        pass
    os._exit(1)


if __name__ == "__main__":
    threading.Thread(target=_exit_with_launcher, daemon=True).start()
    # Snakemake's imports make a million lasting objects, which the collector would keep scanning.
    gc.set_threshold(500_000)
    from snakemake.cli import main

    try:
        main()
    finally:
        gc.freeze()
