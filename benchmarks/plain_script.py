"""Both articles as one plain script, with FuncAnimation: the peer of a cold build."""

import json
import sys
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from sklearn.ensemble import BaggingRegressor
from sklearn.tree import DecisionTreeRegressor

from benchmarks.one_animation import trained
from benchmarks.peers import Scene, func_animation
from mlfigs.data.generated import TRUTHS


def article_one(folder: Path) -> None:
    dataset, path = trained({"train": {"learning_rate": 0.003}})
    np.savetxt(folder / "points.csv", np.column_stack([dataset.points, dataset.targets]))
    np.savetxt(
        folder / "history.csv",
        np.column_stack([path.curves["loss"], path.curves["accuracy"], path.parameters]),
    )
    still = Scene(dataset, path, (800, 740))
    still.figure.savefig(folder / "dataset.png")
    still.update(len(path.parameters) - 1)
    still.figure.savefig(folder / "decision.png")
    losses = Figure(figsize=(8, 5.5))
    losses.subplots().semilogy(path.curves["loss"])
    losses.savefig(folder / "loss.png")
    func_animation(
        Scene(dataset, path, (800, 560), with_loss=True), range(501), folder / "boundary.gif"
    )


def article_two(folder: Path) -> None:
    np.random.seed(0)
    truth = TRUTHS["two_bumps"]
    sets = []
    for _ in range(50):
        x = np.sort(np.random.rand(50) * 10 - 5)
        sets.append((x[:, None], truth(x) + np.random.normal(0, 0.1, 50)))
    x = np.sort(np.random.rand(1000) * 10 - 5)
    targets = truth(x) + np.random.normal(0, 0.1, (50, 1000))
    figure, totals = Figure(figsize=(8, 7.5)), {}
    models = DecisionTreeRegressor(), BaggingRegressor(DecisionTreeRegressor())
    for model, (top, bottom) in zip(models, figure.subplots(2, 2).T, strict=True):
        fits = np.array([model.fit(*pair).predict(x[:, None]) for pair in sets])
        terms = [(truth(x) - fits.mean(axis=0)) ** 2, fits.var(axis=0), targets.var(axis=0)]
        top.plot(x, fits.T, "r", alpha=0.05)
        top.plot(x, truth(x), x, fits[0], x, fits.mean(axis=0), *sets[0], "k.")
        bottom.plot(x, np.transpose([((targets[:, None] - fits) ** 2).mean(axis=(0, 1)), *terms]))
        totals[type(model).__name__] = [term.mean() for term in terms]
    figure.savefig(folder / "decomposition.png")
    bars = Figure(figsize=(8, 4.5))
    axes = bars.subplots()
    for ends in np.cumsum(list(totals.values()), axis=1).T[::-1]:
        axes.barh(list(totals), ends)
    bars.savefig(folder / "terms.png")
    (folder / "metrics.json").write_text(json.dumps(totals))


if __name__ == "__main__":
    article_one(Path(sys.argv[1]))
    article_two(Path(sys.argv[1]))
