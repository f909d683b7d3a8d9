"""Cold builds and wide networks beside release 0.1.0, which is taken from git."""

import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from benchmarks.measure import MLFIGS, REPOSITORY, cold_build, header, project, row, timed

RELEASE = "ad03427"
NETWORKS = [([64, 64], 2000, 100), ([128, 128], 2000, 40), ([64, 64], 20_000, 10)]
TRAINING = """
import time
from {} import generate
from {} import descend
from {} import Classification
figure = Classification.model_validate({})
dataset, start = generate(figure.data, 0), time.perf_counter()
descend(dataset, figure.model, figure.train, 0)
print(time.perf_counter() - start)
"""
NOW = "mlfigs.data.generated", "mlfigs.models.descent", "mlfigs.methods.classification"
THEN = (
    "mlfigs.classification.datasets",
    "mlfigs.classification.descent",
    "mlfigs.config.classification",
)
ONE_THREAD = ["env", "OPENBLAS_NUM_THREADS=1"]


def table() -> Iterator[str]:
    with project({}) as old, project({}) as folder:
        archive = subprocess.check_output(["git", "archive", RELEASE], cwd=REPOSITORY)
        subprocess.run(["tar", "-x"], input=archive, cwd=old, check=True)
        timed([sys.executable, "-m", "compileall", "-q", "src"], old)
        as_then = ["env", f"PYTHONPATH={old / 'src'}"]
        shutil.copy(old / "config.yaml", folder)
        commands = [*MLFIGS, "build"], [*as_then, *MLFIGS, "build"]
        # In turns, since a shared machine's speed drifts.
        turns = [[cold_build(folder, one).seconds for one in commands] for _ in range(5)]
        now, then = map(statistics.median, zip(*turns, strict=True))
        yield header("work", "s", "0.1.0 s", "0.1.0 ÷ ours", "ours ÷ plain NumPy")
        yield row("0.1.0's config, cold", f"{now:.2f}", f"{then:.2f}", f"{then / now:.2f}", "")
        for hidden, points, iterations in NETWORKS:
            figure = {
                "data": {"kind": "spirals", "samples_per_class": points // 2},
                "model": {"hidden": hidden},
                "train": {"iterations": iterations, "learning_rate": 1e-5},
            }
            now, then, plain = (
                float(timed([*ONE_THREAD, *prefix, sys.executable, "-c", code]).output)
                for prefix, code in [
                    ([], TRAINING.format(*NOW, figure)),
                    (as_then, TRAINING.format(*THEN, figure)),
                    ([], f"import {__name__} as b; b.with_numpy{hidden, points, iterations}"),
                ]
            )
            name = f"{'-'.join(map(str, hidden))} on {points:,} points"
            yield row(name, f"{now:.2f}", f"{then:.2f}", f"{then / now:.1f}", f"{now / plain:.2f}")


def with_numpy(hidden: list[int], points: int, iterations: int) -> None:
    stream = np.random.RandomState(0)
    x, y = stream.randn(points, 2), np.eye(2)[stream.randint(2, size=points)]
    layers = [
        (stream.randn(ins, outs) / ins**0.5, np.zeros(outs))
        for ins, outs in pairwise([2, *hidden, 2])
    ]
    start = time.perf_counter()
    for _ in range(iterations):
        signals = [x]
        for weights, bias in layers[:-1]:
            signals.append(np.tanh(signals[-1] @ weights + bias))
        odds = np.exp(signals[-1] @ layers[-1][0] + layers[-1][1])
        error = odds / odds.sum(axis=1, keepdims=True) - y
        for (weights, bias), signal in zip(layers[::-1], signals[::-1], strict=True):
            slope = signal.T @ error
            bias -= 1e-5 * error.sum(axis=0)
            error = error @ weights.T * (1 - signal * signal)
            weights -= 1e-5 * slope
    print(time.perf_counter() - start)
