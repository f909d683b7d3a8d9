"""Rendering and encoding at 640×480 with `panels: [boundary]`, beside the peers."""

import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.measure import header, row, timed

ARTICLE: dict[str, Any] = {"train": {"learning_rate": 0.003}}
NINE_CENTRES = [[4 * (at % 3), 4 * (at // 3)] for at in range(9)]
BLITTING = "blitting + one Pillow palette"
SCENES = {
    "article": (
        ARTICLE,
        [BLITTING, "blitting + ffmpeg palettegen", "FuncAnimation + PillowWriter"],
    ),
    "spirals, 2-16-16-2 network": (
        {"data": {"kind": "spirals"}, "model": {"hidden": [16, 16]}},
        [BLITTING],
    ),
    "nine classes": ({"data": {"centers": NINE_CENTRES, "std": 1}}, [BLITTING]),
}


class Film(NamedTuple):
    cpu_seconds: float
    megabytes: float
    size: int
    optimised_size: int


def film(recipe: str, figure: dict[str, Any], runs: int = 3) -> Film:
    with tempfile.TemporaryDirectory() as folder:
        gif = Path(folder) / "out.gif"
        # One BLAS thread, as in a Snakemake job: idle ones would count as CPU time.
        python = ["env", "OPENBLAS_NUM_THREADS=1", sys.executable]
        command = [*python, "-m", "benchmarks.one_animation", recipe, json.dumps(figure), str(gif)]
        cost = min((timed(command) for _ in range(runs)), key=lambda cost: float(cost.output))
        optimised = subprocess.run(["gifsicle", "-O3", gif], capture_output=True, check=True)
        return Film(float(cost.output), cost.megabytes, gif.stat().st_size, len(optimised.stdout))


def table() -> Iterator[str]:
    yield header("scene, recipe", "CPU s", "× mlfigs", "peak MB", "file MB", "× gifsicle -O3")
    for scene, (figure, peers) in SCENES.items():
        ours = film("mlfigs", figure)
        yield _row(f"{scene}: mlfigs", ours, ours)
        for peer in peers:
            yield _row(f"{scene}: {peer}", film(peer, figure, 1 if "Func" in peer else 3), ours)
    ours = film("mlfigs", {})
    yield _row("automatic rate, 80 points: mlfigs", ours, ours)
    yield _row(
        "100,000 points: mlfigs", film("mlfigs", {"data": {"samples_per_class": 50_000}}), ours
    )
    longer = {"train": ARTICLE["train"] | {"iterations": 5000}}
    yield _row("article, 5,001 frames: mlfigs", film("mlfigs", longer, 1), None)


def _row(name: str, result: Film, ours: Film | None) -> str:
    return row(
        name,
        f"{result.cpu_seconds:.2f}",
        f"{result.cpu_seconds / ours.cpu_seconds:.1f}" if ours else "",
        f"{result.megabytes:.0f}",
        f"{result.size / 1e6:.2f}",
        f"{result.size / result.optimised_size:.2f}",
    )
