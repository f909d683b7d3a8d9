"""`python -m benchmarks.one_animation RECIPE FIGURE_JSON GIF` prints the CPU seconds it took.

That covers layout, drawing and encoding, in child processes too, but not imports or training.
"""

import json
import os
import sys
import time
from pathlib import Path

import numpy as np

from benchmarks.measure import started
from benchmarks.peers import PEERS, Scene
from mlfigs.data.dataset import Dataset
from mlfigs.data.generated import generate
from mlfigs.film.render import render
from mlfigs.look import Look
from mlfigs.methods.classification import Classification
from mlfigs.models.descent import descend
from mlfigs.models.snapshots import Trajectory
from mlfigs.pictures import pictures_of, view
from mlfigs.render.fonts import Fonts
from mlfigs.render.text import Typesetter
from mlfigs.runs.run import Run
from mlfigs.runs.steps import Steps
from mlfigs.timing import Timing

SIZE = 640, 480


def trained(settings: dict[str, object]) -> tuple[Dataset, Trajectory]:
    figure = Classification.model_validate(settings)
    dataset = generate(figure.data, figure.seed)
    return dataset, descend(dataset, figure.model, figure.train, figure.seed)


def cpu_seconds() -> float:
    return time.process_time() + os.times().children_user + os.times().children_system


if __name__ == "__main__":
    recipe, run, gif = sys.argv[1], trained(json.loads(sys.argv[2])), Path(sys.argv[3])
    start = started(cpu_seconds)
    if recipe == "mlfigs":
        look, timing = Look(width=SIZE[0], height=SIZE[1]), Timing(frames="all")
        dataset, trajectory = run
        steps = Steps("iteration", range(len(trajectory.parameters)))
        own = Run(dataset, steps, trajectory.curves, np.empty(0), descent=trajectory)
        picture = pictures_of(view.Scene([own], ["boundary"]))["boundary"]
        gif.write_bytes(render(picture, look, Typesetter(Fonts()), timing, "").files["gif"])
    else:
        PEERS[recipe](Scene(*run, SIZE), range(len(run[1].parameters)), gif)
    print(cpu_seconds() - start)
