"""Timing whole commands."""

import json
import os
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


def timed(command: list[str], folder: Path = REPOSITORY) -> Cost:
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        start = time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, stdout=output, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        if process.returncode:
            raise RuntimeError(f"{command} failed:\n{output.read()}{errors.read()}")
        return Cost(
            seconds, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3), output.read()
        )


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


def header(*columns: str) -> str:
    return row(*columns) + "\n|---|" + "--:|" * (len(columns) - 1)


def row(*cells: str) -> str:
    return "| " + " | ".join(cells) + " |"
