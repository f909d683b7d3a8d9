"""Timing whole commands."""

import gc
import json
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

REPOSITORY = Path(__file__).parents[1]
MLFIGS = [sys.executable, "-m", "mlfigs"]
SNAKEMAKE = [sys.executable, "-m", "snakemake"]


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # Peak of the largest single process
    output: str


# A process inherits its parent's peak memory, so a small one starts the command.
_LAUNCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
status = subprocess.call(sys.argv[1:])
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
sys.exit(status)
"""


def timed(command: list[str], folder: Path = REPOSITORY) -> Cost:
    done = subprocess.run(
        [sys.executable, "-c", _LAUNCHER, *command], cwd=folder, capture_output=True, text=True
    )
    if done.returncode:
        raise RuntimeError(f"{command} failed:\n{done.stdout}{done.stderr}")
    output, _, cost = done.stdout.rstrip().rpartition("\n")
    seconds, peak = map(float, cost.split())
    return Cost(seconds, peak / (1e6 if sys.platform == "darwin" else 1e3), output)


def fastest(runs: int, measure: Callable[[], Cost]) -> Cost:
    """Other work on the machine only ever adds time."""
    return min(measure() for _ in range(runs))


@contextmanager
def project(config: dict[str, Any]) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        write_config(Path(folder), config)
        yield Path(folder)


def write_config(folder: Path, config: dict[str, Any]) -> None:
    (folder / "config.yaml").write_text(json.dumps(config, indent=1))


def cold_build(folder: Path, command: list[str] | None = None) -> Cost:
    for made in ("figures", "results", ".snakemake"):
        shutil.rmtree(folder / made, ignore_errors=True)
    return timed(command or [*MLFIGS, "build"], folder)


def empty_workflow() -> float:
    """The seconds that stock Snakemake takes to do nothing."""
    with project({}) as folder:
        (folder / "Snakefile").write_text("rule all:\n    input: [],\n")
        return fastest(5, lambda: timed([*SNAKEMAKE, "--cores", "all"], folder)).seconds


def header(*columns: str) -> str:
    return row(*columns) + "\n|---|" + "--:|" * (len(columns) - 1)


def row(*cells: str) -> str:
    return "| " + " | ".join(cells) + " |"


def started(clock: Callable[[], float] = time.process_time) -> float:
    """The time now, after a collection, so that none of the imports falls in the timed work."""
    gc.collect()
    return clock()
