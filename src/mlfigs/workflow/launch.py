"""Running Snakemake on the bundled Snakefile, showing only progress and errors from its log."""

import json
import re
import signal
import subprocess
import sys
import time
from collections import deque
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from mlfigs import SNAKEFILE, WORKFLOW
from mlfigs.errors import EXIT_INTERRUPTED, PREFIX
from mlfigs.processes import signal_descendants, tell
from mlfigs.workflow.pool import PYTHON

_JOBS_DONE = re.compile(r"(\d+) of (\d+) steps")
_SECONDS_BETWEEN_LINES = 3
_STOPS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


def launch(
    folder: Path, options: dict[str, Any], arguments: Sequence[str] = (), verbose: bool = False
) -> int:
    """Run the workflow in a folder, and return its exit status."""
    ours = "mlfigs=" + json.dumps(options, ensure_ascii=False)
    arguments = list(arguments)
    # A second --config would replace the first, so ours joins the user's.
    flags = [at for at, word in enumerate(arguments) if word in ("--config", "-C")]
    if flags:
        arguments.insert(flags[-1] + 1, ours)
    else:
        arguments += ["--config", ours]
    command = [
        *(*PYTHON, "-m", "mlfigs.workflow.snakemake_main"),
        *("--snakefile", SNAKEFILE, "--workflow-profile", str(WORKFLOW / "profiles" / "default")),
        *arguments,
    ]
    with subprocess.Popen(
        command,
        cwd=folder,
        stdin=subprocess.PIPE,
        stderr=None if verbose else subprocess.PIPE,
        encoding="utf-8",
        errors="replace",
    ) as snakemake:
        interrupted = False

        def interrupt(*_: object) -> None:
            nonlocal interrupted
            interrupted = True
            # Snakemake cancels a cluster's jobs, but would wait for those on this machine.
            signal_descendants(snakemake.pid, signal.SIGTERM)
            snakemake.send_signal(signal.SIGINT)

        # A signal that the caller ignores, as under nohup, stays ignored.
        heeded = [how for how in _STOPS if signal.getsignal(how) != signal.SIG_IGN]
        usual_handlers = {how: signal.signal(how, interrupt) for how in heeded}
        errors, last_lines = _follow(snakemake.stderr or [])
        status = snakemake.wait()
        for how, handler in usual_handlers.items():
            signal.signal(how, handler)

    if (folder / ".snakemake").is_dir():
        (folder / ".snakemake" / ".gitignore").write_text("*\n")
    if interrupted and status:
        print("Interrupted. Build again to carry on from here.", file=sys.stderr)
        return EXIT_INTERRUPTED
    if status and not verbose:
        sys.stderr.writelines(errors or last_lines)
    return status if status >= 0 else 128 - status


def _follow(log: Iterable[str]) -> tuple[list[str], list[str]]:
    """Show progress; return our own error lines, and the end of the log for other failures."""
    errors: dict[str, None] = {}
    last_lines: deque[str] = deque(maxlen=60)
    shown = time.monotonic()
    for line in log:
        last_lines.append(line)
        if line.startswith(PREFIX):
            errors[line] = None
        done = _JOBS_DONE.match(line)
        if done and done[1] != done[2] and time.monotonic() - shown > _SECONDS_BETWEEN_LINES:
            shown = time.monotonic()
            tell(f"{done[1]} of {done[2]} jobs done")
    return list(errors), list(last_lines)
