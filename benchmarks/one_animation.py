"""`python -m benchmarks.one_animation RECIPE FIGURE_JSON GIF` prints the CPU seconds it took.

That covers layout, drawing and encoding, in child processes too, but not imports or training.
"""

import json
import os
import sys
import time
from functools import partial
from pathlib import Path

from benchmarks.peers import PEERS, Scene
from mlfigs.animation.boundary import stage_training
from mlfigs.animation.film import render
from mlfigs.classification.datasets import generate
from mlfigs.classification.descent import descend
from mlfigs.config.classification import Classification, Generated
from mlfigs.plots.fonts import Fonts
from mlfigs.plots.runs import Run
from mlfigs.plots.text import Typesetter
from mlfigs.presentation import Look, Timing

SIZE = 640, 480


def trained(settings: dict[str, object]) -> Run:
    figure = Classification.model_validate(settings)
    assert isinstance(figure.data, Generated)
    dataset = generate(figure.data, figure.seed)
    return Run("", dataset, descend(dataset, figure.model, figure.train, figure.seed))


def cpu_seconds() -> float:
    return time.process_time() + os.times().children_user + os.times().children_system


if __name__ == "__main__":
    recipe, run, gif = sys.argv[1], trained(json.loads(sys.argv[2])), Path(sys.argv[3])
    steps = run.trajectory.iterations + 1
    start = cpu_seconds()
    if recipe == "mlfigs":
        stager = partial(stage_training, [run], ["boundary"], Typesetter(Fonts()))
        render(stager, steps, Look(width=SIZE[0], height=SIZE[1]), Timing(frames="all"), gif)
    else:
        PEERS[recipe](Scene(run, SIZE), range(steps), gif)
    print(cpu_seconds() - start)
