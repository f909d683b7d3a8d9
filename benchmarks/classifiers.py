"""Animated sweeps and ensembles, beside DecisionBoundaryDisplay with FuncAnimation.

`python -m benchmarks.classifiers SCENE RECIPE` prints the CPU seconds of fitting, drawing and
encoding, but not of imports. RECIPE is `mlfigs`, or the side of the peer's grid.
"""

import sys
import tempfile
import time
from collections.abc import Iterator
from copy import copy
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.animation import FuncAnimation, PillowWriter
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from sklearn.inspection import DecisionBoundaryDisplay

from benchmarks.measure import header, row, started, timed
from mlfigs.data.dataset import Dataset
from mlfigs.data.generated import generate
from mlfigs.film.render import render
from mlfigs.look import Look
from mlfigs.methods.classification import Classification
from mlfigs.methods.runs.jobs import Task
from mlfigs.models.estimators import build, estimator_class
from mlfigs.pictures import pictures_of
from mlfigs.pictures.view import Scene
from mlfigs.render.fonts import Fonts
from mlfigs.render.text import Typesetter
from mlfigs.runs.run import Run
from mlfigs.runs.steps import Steps
from mlfigs.runs.window import where_to_ask
from mlfigs.timing import Timing

DATA = {"kind": "moons", "std": 0.3, "samples_per_class": 200, "test_fraction": 0.25}
SCENES: dict[str, dict[str, Any]] = {
    "a tree at 15 depths": {
        "model": "DecisionTreeClassifier",
        "sweep": {"param": "max_depth", "values": list(range(1, 16))},
    },
    "k-NN at 15 values of k": {
        "model": "KNeighborsClassifier",
        "sweep": {"param": "n_neighbors", "values": list(range(1, 30, 2))},
    },
    "an SVM at 15 values of gamma": {
        "model": "SVC",
        "sweep": {"param": "gamma", "values": np.geomspace(0.05, 100, 15).round(2).tolist()},
    },
}
SCENES |= {
    f"{name} growing to 200, in {frames} frames": {
        "model": {"class": f"{kind}Classifier", "n_estimators": 200},
        "animation": {"frames": frames},
    }
    for frames in (40, 200)
    for name, kind in (("a forest", "RandomForest"), ("boosting", "GradientBoosting"))
}
SIZE = 800, 560
# The display's default, and one cell a pixel of its panel, which is as exact as ours.
GRIDS = 100, 400


def table() -> Iterator[str]:
    yield header("scene", "mlfigs CPU s", "peak MB", *(f"× a {grid}² grid" for grid in GRIDS))
    for scene in SCENES:
        command = [
            "env",
            "OMP_NUM_THREADS=1",
            sys.executable,
            "-m",
            "benchmarks.classifiers",
            scene,
        ]
        ours, *peers = (
            min(
                (timed([*command, str(recipe)]) for _ in range(2)),
                key=lambda cost: float(cost.output),
            )
            for recipe in ("mlfigs", *GRIDS)
        )
        ratios = (f"{float(peer.output) / float(ours.output):.1f}" for peer in peers)
        yield row(scene, f"{float(ours.output):.2f}", f"{ours.megabytes:.0f}", *ratios)


def with_mlfigs(figure: Classification, data: Dataset) -> None:
    task = Task(where_to_ask(data, None, None), figure.members)
    fits = figure.variants()
    runs = [one.settings.run(data, replace(task, is_last=one is fits[-1])) for one in fits]
    sweep = figure.sweep
    run = Run.swept(data, Steps(sweep.param, sweep.values), runs) if sweep else runs[0]
    picture = pictures_of(Scene([run], ["boundary", "accuracy"]))["boundary"]
    render(picture, Look(width=SIZE[0], height=SIZE[1]), Typesetter(Fonts()), Timing(), "")


def with_the_display(figure: Classification, data: Dataset, grid: int) -> None:
    """An ensemble is fitted once and cut short, and only what changes is drawn again."""
    training, test = data.part(False), data.part(True)
    models = [build(one.settings.model).fit(*training) for one in figure.variants()]
    if figure.members:
        models = [copy(models[0]) for _ in figure.members]
        for model, size in zip(models, figure.members, strict=True):
            model.estimators_, model.n_estimators = model.estimators_[:size], size
    scores = np.array([[model.score(*part) for part in (training, test)] for model in models])
    page = Figure(figsize=(SIZE[0] / 100, SIZE[1] / 100))
    FigureCanvasAgg(page)
    plane, chart = page.subplots(1, 2, width_ratios=[1.6, 1])
    plane.scatter(*data.points.T, c=data.targets, edgecolors="white", zorder=3)
    lines, title, shown = chart.plot(scores), plane.set_title(""), []

    def update(step: int) -> None:
        while shown:
            shown.pop().remove()
        display = DecisionBoundaryDisplay.from_estimator(
            models[step],
            data.points,
            grid_resolution=grid,
            response_method="predict",
            ax=plane,
            eps=0.2,
        )
        shown.append(display.surface_)
        title.set_text(f"Step {step}, accuracy {scores[step, 1]:.1%}")
        for line, values in zip(lines, scores.T, strict=True):
            line.set_data(range(step + 1), values[: step + 1])

    with tempfile.TemporaryDirectory() as folder:
        animation = FuncAnimation(page, update, len(models), init_func=lambda: None)
        animation.save(Path(folder) / "out.gif", PillowWriter(fps=2))


if __name__ == "__main__":
    settings = Classification.model_validate({"data": DATA} | SCENES[sys.argv[1]])
    dataset = generate(settings.data, 0)
    estimator_class(settings.model)
    start = started()
    if sys.argv[2] == "mlfigs":
        with_mlfigs(settings, dataset)
    else:
        with_the_display(settings, dataset, int(sys.argv[2]))
    print(time.process_time() - start)
