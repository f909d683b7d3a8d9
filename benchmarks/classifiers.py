"""Animated sweeps and ensembles, beside DecisionBoundaryDisplay with FuncAnimation.

`python -m benchmarks.classifiers SCENE RECIPE` prints the CPU seconds of fitting, drawing and
encoding, but not of imports. RECIPE is `mlfigs`, or the side of the peer's grid.
"""

import sys
import tempfile
import time
from collections.abc import Iterator
from copy import copy
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.animation import FuncAnimation, PillowWriter
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from sklearn.inspection import DecisionBoundaryDisplay

from benchmarks.measure import header, row, timed
from mlfigs.data.dataset import Dataset
from mlfigs.data.generated import generate
from mlfigs.film.render import render
from mlfigs.kinds.classification.estimators import traced
from mlfigs.kinds.classification.pictures.boundary import boundary
from mlfigs.kinds.classification.pictures.run import Run
from mlfigs.kinds.classification.settings import Classification
from mlfigs.kinds.classification.window import window_for
from mlfigs.kinds.stepwise.runs import picture_of
from mlfigs.look import Look
from mlfigs.models.estimators import build, estimator_class
from mlfigs.models.progression import Steps
from mlfigs.models.traced import Traced
from mlfigs.scene.fonts import Fonts
from mlfigs.scene.text import Typesetter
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
    window = window_for(data, None, None)
    fits = figure.variants()
    tracings = [
        traced(one.model, data, 0, window, 1, figure.members, one is fits[-1], False, lambda: None)
        for one in fits
    ]
    swept = (figure.sweep.param, figure.sweep.values) if figure.sweep else ("members", [])
    steps = Steps.of_fits(*swept, figure.members)
    curves = steps.at_every_step([row for tracing in tracings for row in tracing.scores])
    snapshots = [one for tracing in tracings for one in tracing.snapshots]
    model = Traced(snapshots, steps, window, curves)
    picture = picture_of(boundary, [Run("", data, model)], panels=["boundary", "accuracy"])
    render(picture, Look(width=SIZE[0], height=SIZE[1]), Typesetter(Fonts()), Timing(), "")


def with_the_display(figure: Classification, data: Dataset, grid: int) -> None:
    """An ensemble is fitted once and cut short, and only what changes is drawn again."""
    training, test = data.part(False), data.part(True)
    models = [build(one.model).fit(*training) for one in figure.variants()]
    if figure.members:
        models = [copy(models[0]) for _ in figure.members]
        for model, size in zip(models, figure.members, strict=True):
            model.estimators_, model.n_estimators = model.estimators_[:size], size
    scores = np.array([[model.score(*part) for part in (training, test)] for model in models])
    page = Figure(figsize=(SIZE[0] / 100, SIZE[1] / 100))
    FigureCanvasAgg(page)
    plane, chart = page.subplots(1, 2, width_ratios=[1.6, 1])
    plane.scatter(*data.points.T, c=data.labels, edgecolors="white", zorder=3)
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
    start = time.process_time()
    if sys.argv[2] == "mlfigs":
        with_mlfigs(settings, dataset)
    else:
        with_the_display(settings, dataset, int(sys.argv[2]))
    print(time.process_time() - start)
