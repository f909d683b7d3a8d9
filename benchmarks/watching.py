"""From a save to the new GIF under `mlfigs watch`, beside an empty Snakemake workflow."""

import statistics
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import psutil

from benchmarks.builds import EDITS, our_config
from benchmarks.measure import (
    MLFIGS,
    empty_workflow,
    header,
    project,
    row,
    timed,
    write_config,
)

SAVES, LONG_RUN = 5, 200
SMALL = """
classification:
  a:
    train: {{iterations: 5}}
    pictures: [boundary]
    style: {{title: Save {}}}
"""


class Watcher:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.process = subprocess.Popen(
            [*MLFIGS, "watch"], cwd=folder, stdout=subprocess.PIPE, text=True
        )
        self._finish()
        time.sleep(1)  # With nothing to build, the worker pool may still be loading.

    def save(self, config: str, figure: str) -> tuple[float, float]:
        """Seconds until the figure's GIF has changed, and until everything is current."""
        gif = self.folder / "figures" / figure / "boundary.gif"
        before, start = gif.stat().st_mtime_ns, time.perf_counter()
        (self.folder / "config.yaml").write_text(config, encoding="utf-8")
        while gif.stat().st_mtime_ns == before:
            time.sleep(0.005)
        shown = time.perf_counter() - start
        self._finish()
        return shown, time.perf_counter() - start

    def retitle(self, config: dict[str, Any]) -> float:
        """Seconds until every picture of this config has a new title."""
        start = time.perf_counter()
        write_config(self.folder, config | {"style": {"title": "A new title"}})
        self._finish()
        return time.perf_counter() - start

    def megabytes(self) -> float:
        """Of all its processes, with the pages that they share counted once."""
        own = psutil.Process(self.process.pid)
        return sum(one.memory_full_info().pss for one in [own, *own.children(recursive=True)]) / 1e6

    def stop(self) -> None:
        self.process.terminate()
        self.process.communicate()

    def stop_and_check(self) -> None:
        self.stop()
        timed([*MLFIGS, "check"], self.folder)

    def _finish(self) -> None:
        next(line for line in self.process.stdout or [] if line.startswith("Current"))


def table() -> Iterator[str]:
    empty = empty_workflow()
    yield f"An empty workflow takes {empty:.2f} s.\n"
    yield header("save", "new GIF s", "× empty", "all current s")
    with project({}) as folder:
        original = our_config(folder)
        watcher = Watcher(folder)
        for edit in ("English title edited", "learning rate edited"):
            old, new = EDITS[edit]
            times = [
                watcher.save(original.replace(old, new.format(number + 1)), "linear-bias")
                for number in range(SAVES)
            ]
            shown, done = map(statistics.median, zip(*times, strict=True))
            yield row(edit, f"{shown:.2f}", f"{shown / empty:.2f}", f"{done:.2f}")
        watcher.stop_and_check()
    with project({}) as folder:
        (folder / "config.yaml").write_text(SMALL.format(0))
        watcher, memory = Watcher(folder), []
        for number in range(LONG_RUN):
            watcher.save(SMALL.format(number + 1), "a")
            memory.append(watcher.megabytes())
        watcher.stop_and_check()
    yield f"\nMemory: {memory[19]:.0f} MB after 20 saves, {memory[-1]:.0f} MB after {LONG_RUN}."
