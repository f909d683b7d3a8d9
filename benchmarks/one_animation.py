"""`python -m benchmarks.one_animation RECIPE FIGURE_JSON GIF` prints the CPU seconds it took.

That covers layout, drawing and encoding, in child processes too, but not imports or training.
"""

import json
import os
import sys
import time
from pathlib import Path

from benchmarks.peers import PEERS, Scene
from mlfigs.data.dataset import Dataset
from mlfigs.data.generated import generate
from mlfigs.kinds.classification.pictures import animate
from mlfigs.kinds.classification.settings import Classification
from mlfigs.look import Look
from mlfigs.models.descent import descend
from mlfigs.models.trajectory import Trajectory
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
    start = cpu_seconds()
    if recipe == "mlfigs":
        look, timing = Look(width=SIZE[0], height=SIZE[1]), Timing(frames="all")
        gif.write_bytes(next(animate(*run, ["boundary"], look, timing, lambda share: None)).content)
    else:
        PEERS[recipe](Scene(*run, SIZE), range(run[1].iterations + 1), gif)
    print(cpu_seconds() - start)
