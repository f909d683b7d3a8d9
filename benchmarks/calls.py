"""Every call of `import mlfigs`, at its usual size and with ten times the work.

`python -m benchmarks.calls NAME SCALE` prints the seconds of one, imports and fitting aside.
"""

import sys
import time
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from sklearn.datasets import make_circles, make_friedman1
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.linear_model import Ridge
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeRegressor

from benchmarks.measure import header, project, row, timed
from mlfigs import Recorder, boundary, decompose, fit

Call = Callable[[str], object]  # Given the path to save under, less its suffix


def circles(points: int) -> tuple[np.ndarray, np.ndarray]:
    return make_circles(points, noise=0.2, factor=0.4, random_state=7)


def wave(points: int) -> tuple[np.ndarray, np.ndarray]:
    x = np.random.RandomState(7).rand(points, 1)
    return x, np.sin(9 * x[:, 0]) + np.random.RandomState(8).normal(0, 0.2, points)


def still(draw: Callable, model: object, data: tuple) -> Call:
    model.fit(*data)
    return lambda path: draw(model, *data).save(f"{path}.png")


def recorded(data: tuple, steps: int, task: str = "classification") -> Call:
    def scores(share: float, x: np.ndarray) -> np.ndarray:
        if task == "regression":
            return share * np.sin(9 * x[:, 0])
        return 8 * (0.5 - ((x - 1 + share) ** 2).sum(axis=1))

    def call(path: str) -> None:
        recorder = Recorder(*data, task=task)
        for step in range(steps):
            recorder.add(partial(scores, (step / steps) ** 0.3), loss=1 / (1 + step))
        recorder.save(f"{path}.gif")

    return call


def study(repeats: int) -> Call:
    models = {"Tree": DecisionTreeRegressor(), "Ridge": Ridge()}
    data = make_friedman1(1000, noise=1, random_state=7)
    return lambda path: (
        decompose(models, *data, n_repeat=repeats).pictures["terms"].save(f"{path}.png")
    )


# By name and what grows: the call at a scale of 1 or 10.
CALLS: dict[str, Callable[[int], Call]] = {
    "`boundary`, an SVM (points)": lambda scale: still(boundary, SVC(), circles(500 * scale)),
    "`boundary`, a forest (trees)": lambda scale: still(
        boundary, RandomForestClassifier(30 * scale, random_state=7), circles(500)
    ),
    "`fit`, a forest (points)": lambda scale: still(
        fit, RandomForestRegressor(random_state=7), wave(500 * scale)
    ),
    "`Recorder` (steps)": lambda scale: recorded(circles(500), 500 * scale),
    "`Recorder` (points)": lambda scale: recorded(circles(2000 * scale), 500),
    "`Recorder`, regression (steps)": lambda scale: recorded(wave(100), 500 * scale, "regression"),
    "`decompose` (repeats)": lambda scale: study(200 * scale),
}


def table() -> Iterator[str]:
    yield header("call (what grows)", "s", "10×", "peak MB", "10×")
    for name in CALLS:
        costs = [timed([sys.executable, "-m", __name__, name, str(scale)]) for scale in (1, 10)]
        seconds = (f"{float(cost.output):.2f}" for cost in costs)
        yield row(name, *seconds, *(f"{cost.megabytes:.0f}" for cost in costs))


if __name__ == "__main__":
    chosen = CALLS[sys.argv[1]](int(sys.argv[2]))
    with project({}) as folder:
        start = time.perf_counter()
        chosen(str(folder / "picture"))
        print(time.perf_counter() - start)
