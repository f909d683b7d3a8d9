"""A fit that moves, with its residuals and its loss, beside matplotlib.

`python -m benchmarks.regression FIGURE_JSON RECIPE` prints CPU seconds, imports and training aside.
"""

import json
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from benchmarks.measure import Cost, header, row, started, timed
from benchmarks.one_animation import SIZE
from benchmarks.peers import PEERS, THEME, Scene
from mlfigs.data.sources import measured
from mlfigs.film.render import render
from mlfigs.look import Look
from mlfigs.methods.regression import Regression
from mlfigs.methods.runs.jobs import Task
from mlfigs.pictures import pictures_of, view
from mlfigs.render.fonts import Fonts
from mlfigs.render.text import Typesetter
from mlfigs.runs.run import Run
from mlfigs.runs.window import where_to_ask
from mlfigs.timing import Timing

LINE = {"data": {"coefficients": [4, 3]}, "train": {"learning_rate": 0.002, "iterations": 300}}
SCENES = {
    "a line, 301 frames": LINE,
    "a network on 100 points, 301 frames": {
        "data": {"n_train": 100},
        "model": {"hidden": 16},
        "train": {"iterations": 300},
    },
}
RECIPES = ("blitting + one Pillow palette", "FuncAnimation + PillowWriter")


def table() -> Iterator[str]:
    def cost(figure: object, recipe: str, runs: int) -> Cost:
        command = ["env", "OPENBLAS_NUM_THREADS=1", sys.executable, "-m", "benchmarks.regression"]
        costs = (timed([*command, json.dumps(figure), recipe]) for _ in range(runs))
        return min(costs, key=lambda one: float(one.output))

    yield header("scene", "mlfigs CPU s", "peak MB", "× blitting", "× FuncAnimation")
    for name, figure in SCENES.items():
        ours, *peers = map(cost, [figure] * 3, ("mlfigs", *RECIPES), (3, 3, 1))
        ratios = (f"{float(peer.output) / float(ours.output):.1f}" for peer in peers)
        yield row(name, f"{float(ours.output):.2f}", f"{ours.megabytes:.0f}", *ratios)
    ours = cost(LINE | {"train": {"learning_rate": 0.0002, "iterations": 3000}}, "mlfigs", 1)
    yield row("a line, 3,001 frames", f"{float(ours.output):.2f}", f"{ours.megabytes:.0f}", "", "")


class FitScene(Scene):
    def __init__(self, run: Run) -> None:
        self._run, self._x, self._y = run, run.dataset.points[:, 0], run.dataset.targets
        self.figure = Figure(figsize=(8, 8 * SIZE[1] / SIZE[0]), dpi=SIZE[0] / 8)
        self.canvas = FigureCanvasAgg(self.figure)
        axes = self.figure.add_axes((0.1, 0.12, 0.5, 0.72), xlabel="x", ylabel="y")
        (self._dots,) = axes.plot(self._x, self._y, "o", color=THEME.classes[0], mec="w", ms=8)
        axes.set(xlim=axes.get_xlim(), ylim=axes.get_ylim())
        self._lines = [axes.plot([], [], color=THEME.fit, lw=width)[0] for width in (1, 2.4)]
        losses = self.figure.add_axes((0.7, 0.12, 0.27, 0.72), yscale="log", xlabel="Iteration")
        (self._curve,) = losses.plot(run.curves["mse"])
        self._numbers = []
        for at, label in enumerate(["Iteration", "Error"]):
            self.figure.text(0.02 + 0.3 * at, 0.9, label, fontsize=15)
            self._numbers.append(self.figure.text(0.16 + 0.3 * at, 0.9, "", fontsize=15))

    def update(self, step: int) -> list[Artist]:
        fit, errors = self._run.at(step), self._run.curves["mse"]
        ends = np.column_stack([self._y, fit.predicted, np.nan * self._y])
        self._lines[0].set_data(self._x.repeat(3), ends.ravel())
        self._lines[1].set_data(self._run.seen, fit.curve)
        self._curve.set_data(np.arange(step + 1), errors[: step + 1])
        for number, text in zip(self._numbers, (str(step), f"{errors[step]:.3g}"), strict=True):
            number.set_text(text)
        return [*self._lines, self._dots, self._curve, *self._numbers]


if __name__ == "__main__":
    figure = Regression.model_validate(json.loads(sys.argv[1])).resolved({})
    data = measured(figure.data)
    run = figure.run(data, Task(where_to_ask(data, None, None)))
    start = started()
    if sys.argv[2] == "mlfigs":
        look = Look(width=SIZE[0], height=SIZE[1])
        picture = pictures_of(view.Scene([run], ["fit", "loss"]))["fit.gif"]
        render(picture, look, Typesetter(Fonts()), Timing(frames="all"), "")
    else:
        with tempfile.TemporaryDirectory() as folder:
            PEERS[sys.argv[2]](FitScene(run), run.steps.values, Path(folder) / "a.gif")
    print(time.process_time() - start)
