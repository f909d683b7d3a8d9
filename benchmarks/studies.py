"""Bias-variance studies on a table: a whole cold `mlfigs build` beside a script around mlxtend."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.measure import cold_build, header, project, row, timed

ROWS, REPEATS = 2000, 200
FEATURES = [f"x{at}" for at in range(8)]
STUDIES: dict[str, tuple[dict[str, Any], int, list[int], int]] = {
    "a forest of 40 trees": (
        {"class": "RandomForestRegressor", "n_estimators": 40},
        REPEATS,
        [],
        ROWS,
    ),
    "bagging with 5, 10, … 50 trees": (
        {"class": "BaggingRegressor", "n_estimators": 10},
        40,
        list(range(5, 51, 5)),
        ROWS,
    ),
    "bagging with 1, 2, 5, … 100 trees": (
        {"class": "BaggingRegressor", "n_estimators": 10},
        50,
        [1, 2, 5, 10, 20, 50, 100],
        ROWS,
    ),
    "bagging with 1, 3, 10, 30, 60 trees, 80 points": (
        {"class": "BaggingRegressor", "n_estimators": 10},
        REPEATS,
        [1, 3, 10, 30, 60],
        114,
    ),
}


def table() -> Iterator[str]:
    yield header("study", "mlfigs s", "mlxtend s", "ratio")
    for name, (model, repeats, sizes, rows) in STUDIES.items():
        data = {"path": "data.csv", "features": FEATURES, "target": "y", "n_repeat": repeats}
        sweep = {"param": "n_estimators", "values": sizes} if sizes else None
        figure = {"data": data, "models": {"model": model}, "sweep": sweep, "animation": False}
        with project({"bias_variance": {"study": figure}}) as folder:
            write_table(folder / "data.csv", rows)
            ours = cold_build(folder).seconds
            work = json.dumps(
                [
                    str(folder / "data.csv"),
                    model["class"],
                    repeats,
                    sizes or [model["n_estimators"]],
                ]
            )
            theirs = timed([sys.executable, "-m", "benchmarks.studies", work]).seconds
        yield row(name, f"{ours:.1f}", f"{theirs:.1f}", f"{theirs / ours:.2f}")


def write_table(path: Path, rows: int) -> None:
    """Friedman's first regression problem, and a column of labels."""
    stream = np.random.RandomState(1)
    x = stream.rand(rows, len(FEATURES)).T
    y = (
        10 * np.sin(np.pi * x[0] * x[1])
        + 20 * (x[2] - 0.5) ** 2
        + 10 * x[3]
        + 5 * x[4]
        + stream.randn(rows)
    )
    names = ",".join([*FEATURES, "y", "high"])
    np.savetxt(path, np.column_stack([*x, y, y > 14]), "%.6g", ",", header=names, comments="")


def with_mlxtend(path: str, estimator: str, repeats: int, sizes: list[int]) -> None:
    from mlxtend.evaluate import bias_variance_decomp
    from sklearn import ensemble

    values = np.loadtxt(path, delimiter=",", skiprows=1)
    test, train = np.split(values, [round(0.3 * len(values))])
    parts = train[:, :-2], train[:, -2], test[:, :-2], test[:, -2]
    for size in sizes:
        model = getattr(ensemble, estimator)(n_estimators=size)
        print(bias_variance_decomp(model, *parts, loss="mse", num_rounds=repeats))


if __name__ == "__main__":
    with_mlxtend(*json.loads(sys.argv[1]))
