"""Every feature, built cold at its usual size and with ten times the work."""

from collections.abc import Callable, Iterator
from typing import Any

from benchmarks.builds import COMMANDS
from benchmarks.measure import MLFIGS, cold_build, header, project, row, timed
from benchmarks.studies import FEATURES, write_table
from benchmarks.watching import Watcher

Settings = dict[str, Any]


def _classification(**figure: Any) -> Settings:
    return {"classification": {"figure": {"seed": 7, **figure}}}


def _study(**figure: Any) -> Settings:
    return {"bias_variance": {"figure": {"seed": 7, **figure}}}


def _long(scale: int, **animation: Any) -> Settings:
    train = {"iterations": 150 * scale, "learning_rate": 0.002}
    return _classification(train=train, animation={"frames": "all", **animation})


def _comparison(scale: int) -> Settings:
    runs = {
        f"rate-{rate}": {
            "train": {"learning_rate": rate, "iterations": 150 * scale},
            "animation": False,
        }
        for rate in (0.0005, 0.002, 0.004)
    }
    return {
        "classification": runs,
        "comparisons": {"rates": {"of": list(runs), "animation": {"frames": "all"}}},
    }


_CENTRES = [[0, 0], [4, 1], [1, 5], [-3, 3], [5, 6]]
_TABLE = {"path": "data.csv", "features": FEATURES, "n_repeat": 50}
# By name and what grows: the config at a scale of 1 or 10.
ROWS: dict[str, Callable[[int], Settings]] = {
    "logistic (points)": lambda scale: _classification(data={"samples_per_class": 2000 * scale}),
    "softmax (points)": lambda scale: _classification(
        data={"centers": _CENTRES, "samples_per_class": 500 * scale}
    ),
    "mlp (points)": lambda scale: _classification(
        data={"kind": "spirals", "samples_per_class": 300 * scale}, model={"hidden": [12, 12]}
    ),
    "mini-batches (iterations)": lambda scale: _classification(
        train={"batch_size": 8, "iterations": 3000 * scale}
    ),
    "CSV classification (rows)": lambda scale: _classification(
        data={"path": "data.csv", "features": ["x0", "x3"], "label": "high"}
    ),
    "boundary panel (frames)": lambda scale: _long(scale, panels="boundary"),
    "loss panel (frames)": lambda scale: _long(scale, panels="loss"),
    "landscape panel (frames)": lambda scale: _long(scale, panels="landscape"),
    "WebP (frames)": lambda scale: _long(scale, formats="webp"),
    "MP4 (frames)": lambda scale: _long(scale, formats="mp4"),
    "SVG and PDF (points)": lambda scale: _classification(
        data={"samples_per_class": 500 * scale}, style={"formats": ["svg", "pdf"]}, animation=False
    ),
    "PNG and GIF (pixels)": lambda scale: _classification(style={"width": round(800 * scale**0.5)}),
    "comparison (frames)": _comparison,
    "k-NN sweep (points)": lambda scale: _classification(
        data={"kind": "rings", "std": 0.8, "samples_per_class": 300 * scale},
        model="KNeighborsClassifier",
        sweep={"param": "n_neighbors", "values": [1, 5, 25, 125]},
    ),
    "growing forest (trees)": lambda scale: _classification(
        data={"kind": "xor"}, model={"class": "RandomForestClassifier", "n_estimators": 30 * scale}
    ),
    "regression (points)": lambda scale: {
        "regression": {"figure": {"data": {"n_train": 500 * scale}, "model": {"hidden": [12]}}}
    },
    "bias-variance (repeats)": lambda scale: _study(data={"kind": "sine", "n_repeat": 50 * scale}),
    "bias-variance (test points)": lambda scale: _study(
        data={"n_repeat": 500, "n_test": 1000 * scale}
    ),
    "sweep (values)": lambda scale: _study(
        sweep={"param": "max_leaf_nodes", "values": list(range(2, 2 + 6 * scale))}
    ),
    "CSV, 0-1 loss (rows)": lambda scale: _study(
        data=_TABLE | {"target": "high"}, loss="zero_one", models={"Logistic": "LogisticRegression"}
    ),
}


def table() -> Iterator[str]:
    yield header(
        "feature (what grows)",
        "`mlfigs` s",
        "10×",
        "`snakemake` s",
        "10×",
        "`check` s",
        "10×",
        "`watch` s",
        "10×",
        "peak MB",
        "10×",
    )
    for name, settings in ROWS.items():
        measured = []
        for scale in (1, 10):
            with project(settings(scale)) as folder:
                if name.startswith("CSV"):
                    write_table(folder / "data.csv", 10_000 * scale)
                costs = [cold_build(folder, command) for command in COMMANDS.values()]
                costs.append(timed([*MLFIGS, "check"], folder))
                watcher = Watcher(folder)
                seconds = [*(cost.seconds for cost in costs), watcher.retitle(settings(scale))]
                watcher.stop()
            measured.append([*(f"{one:.1f}" for one in seconds), f"{costs[0].megabytes:.0f}"])
        yield row(name, *(cell for pair in zip(*measured, strict=True) for cell in pair))
