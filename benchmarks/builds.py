"""Whole builds: cold, with nothing to do, and after the edits that authors make most."""

import shutil
import sys
from collections.abc import Callable, Iterator
from itertools import count
from pathlib import Path
from typing import Any

from benchmarks.measure import (
    MLFIGS,
    REPOSITORY,
    SNAKEMAKE,
    Cost,
    cold_build,
    empty_workflow,
    fastest,
    header,
    project,
    row,
    timed,
    write_config,
)
from mlfigs import SNAKEFILE

COMMANDS = {"mlfigs": [*MLFIGS, "build"], "snakemake": [*SNAKEMAKE, "--snakefile", SNAKEFILE]}
TWO_ARTICLES = {
    "classification": {
        "linear-bias": {"train": {"learning_rate": 0.003}, "animation": {"frames": "all"}}
    },
    "bias_variance": {"tree-vs-bagging": {"random_stream": "shared", "animation": False}},
}
EDITS = {
    "nothing to do": ("# Article one", "# Article one{}"),
    "English title edited": ("with a bias, ja", "with a bias {}, ja"),
    "both titles edited": ("with a bias, ja: ", "with a bias {0}, ja: 第{0}回 "),
    "learning rate edited": ("learning_rate: 0.003", "learning_rate: 0.003{}"),
}


def table() -> Iterator[str]:
    empty = empty_workflow()
    yield f"An empty workflow takes {empty:.2f} s.\n"
    yield header("build", "s", "× empty")

    def line(name: str, cost: Cost) -> str:
        return row(name, *(f"{cost.seconds / unit:.2f}" for unit in (1, empty)))

    with project({}) as folder:
        original = our_config(folder)
        yield line("our config, cold", cold_build(folder))
        for edit, change in EDITS.items():
            for name, command in COMMANDS.items():
                yield line(
                    f"{edit}, `{name}`", fastest(3, _editor(folder, original, change, command))
                )
    per_figure = {}
    for figures in (5, 50):
        with project(_many(figures)) as folder:
            per_figure[figures] = cold_build(folder).seconds / figures
            idle = fastest(3, lambda folder=folder: timed(COMMANDS["mlfigs"], folder))
            yield line(f"{figures} figures, nothing to do", idle)
    yield f"\nCold, a figure takes {per_figure[5]:.2f} s among 5, {per_figure[50]:.2f} s among 50."

    with project({}) as folder:
        plain = timed([sys.executable, "-m", "benchmarks.plain_script", str(folder)]).seconds
        write_config(folder, TWO_ARTICLES)
        ours = fastest(3, lambda: cold_build(folder)).seconds
    yield f"Both articles, cold and with all 501 frames, take {ours:.1f} s."
    yield f"The plain script takes {plain:.1f} s, {plain / ours:.1f}× as long."


def our_config(folder: Path) -> str:
    """Copies it there, with the posts that it keeps current."""
    for name in ("config.yaml", "README.md", "README.ja.md"):
        shutil.copy(REPOSITORY / name, folder)
    return (folder / "config.yaml").read_text(encoding="utf-8")


_edit_numbers = count(1)


def _editor(
    folder: Path, original: str, change: tuple[str, str], command: list[str]
) -> Callable[[], Cost]:
    """Each call makes the edit anew, on top of a finished build of the original."""
    config, (old, new) = folder / "config.yaml", change
    assert old in original
    config.write_text(original, encoding="utf-8")
    timed(command, folder)

    def edit_and_build() -> Cost:
        config.write_text(original.replace(old, new.format(next(_edit_numbers))), encoding="utf-8")
        return timed(command, folder)

    return edit_and_build


def _many(figures: int) -> dict[str, Any]:
    return {"classification": {f"figure-{seed}": {"seed": seed} for seed in range(figures)}}
