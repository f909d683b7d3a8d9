"""Recording and saving 150 frames of the caller's own network, beside matplotlib.

`python -m benchmarks.recording NETWORK RECIPE` prints CPU seconds, imports and training aside.
"""

import json
import sys
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.measure import header, row, started, timed
from benchmarks.one_animation import SIZE, trained
from benchmarks.peers import PEERS, Scene
from mlfigs import Recorder
from mlfigs.arrays import Floats
from mlfigs.models.snapshots import Trajectory
from mlfigs.timing import choose_steps

NETWORKS = {
    "moons, 2-8-2": {"data": {"kind": "moons"}, "model": {"hidden": [8]}},
    "spirals, 2-16-16-3": {"data": {"kind": "spirals", "arms": 3}, "model": {"hidden": [16, 16]}},
}
RECIPES = ("blitting + one Pillow palette", "FuncAnimation + PillowWriter")


def table() -> Iterator[str]:
    yield header("network", "mlfigs CPU s", "without `steps`", "× blitting", "× FuncAnimation")
    for name, figure in NETWORKS.items():
        command = ["env", "OPENBLAS_NUM_THREADS=1", sys.executable, "-m", "benchmarks.recording"]
        ours, open_ended, *peers = (
            min(float(timed([*command, json.dumps(figure), recipe]).output) for _ in range(runs))
            for recipe, runs in zip(("steps", "no steps", *RECIPES), (3, 3, 3, 1), strict=True)
        )
        yield row(
            name, f"{ours:.2f}", f"{open_ended:.2f}", *(f"{peer / ours:.1f}" for peer in peers)
        )


def logits(path: Trajectory, step: int, points: Floats) -> Floats:
    return path.network.scores(path.parameters[step], points.T, rough=True).T


if __name__ == "__main__":
    (data, path), recipe = trained(json.loads(sys.argv[1])), sys.argv[2]
    steps, start = len(path.parameters), started()
    with tempfile.TemporaryDirectory() as folder:
        gif = Path(folder) / "out.gif"
        if recipe in PEERS:
            PEERS[recipe](Scene(data, path, SIZE, with_loss=True), choose_steps(150, steps), gif)
        else:
            known = steps if recipe == "steps" else None
            recorder = Recorder(
                data.points, data.targets, steps=known, width=SIZE[0], height=SIZE[1]
            )
            for step in range(steps):
                recorder.add(partial(logits, path, step), loss=path.curves["loss"][step])
            recorder.save(gif)
    print(time.process_time() - start)
