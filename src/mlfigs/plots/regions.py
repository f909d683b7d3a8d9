"""A model's regions, its confidence and its boundary, as vector shapes."""

from collections.abc import Callable, Sequence

import numpy as np
from contourpy import contour_generator
from matplotlib.axes import Axes
from matplotlib.patches import PathPatch, Rectangle
from matplotlib.path import Path

from mlfigs.arrays import Floats
from mlfigs.plots.panels import FOREGROUND
from mlfigs.plots.theme import BOUNDARY_WIDTH, Theme

# The winning class's probability at which the next stronger tint starts.
CONFIDENCE_LEVELS = (0.7, 0.9)

Scorer = Callable[[Floats], Floats]  # (2, n) points to (classes, n) scores


def grid_points(x: Floats, y: Floats) -> Floats:
    """Every (x, y), row by row, as (2, n)."""
    return np.array(np.meshgrid(x, y)).reshape(2, -1)


def is_undecided(scores: Floats) -> bool:
    return bool((scores == scores[0]).all())


def draw_regions(
    axes: Axes,
    theme: Theme,
    score: Scorer,
    labels: Sequence[int],
    with_confidence: bool,
    line_on_top: bool,
) -> None:
    """`labels` gives the colour of each row of scores."""
    nodes = int(np.clip(axes.bbox.width * 72 / axes.figure.dpi / 2.5, 80, 220))
    x, y = np.linspace(*axes.get_xlim(), nodes), np.linspace(*axes.get_ylim(), nodes)
    scores = score(grid_points(x, y)).reshape(-1, nodes, nodes)
    if is_undecided(scores):
        axes.add_artist(
            Rectangle((0, 0), 1, 1, transform=axes.transAxes, color=theme.neutral, lw=0)
        )
        return
    second, best = np.partition(scores, -2, axis=0)[-2:]
    odds = np.exp(scores - best)
    borders = []
    for row, label in enumerate(labels):
        lead = scores[row] - np.where(scores[row] == best, second, best)
        fill_between(axes, x, y, lead, 0, np.inf, theme.region(label, 0 if with_confidence else 1))
        if with_confidence:
            others = np.delete(odds, row, axis=0).sum(axis=0)
            logit = scores[row] - best - np.log(others + 1e-300)
            for band, level in enumerate(CONFIDENCE_LEVELS, 1):
                fill_between(
                    axes,
                    x,
                    y,
                    logit,
                    np.log(level / (1 - level)),
                    np.inf,
                    theme.region(label, band),
                )
        if row:  # Every border has a side that is not the first class.
            lines = contour_generator(x, y, lead, line_type="SeparateCode").lines(0)
            borders += [Path(*line) for line in zip(*lines, strict=True)]
    if borders:
        outline = Path.make_compound_path(*borders)
        axes.add_artist(
            PathPatch(
                outline,
                fill=False,
                ec=theme.ink,
                lw=BOUNDARY_WIDTH,
                capstyle="round",
                joinstyle="round",
                snap=False,
                zorder=FOREGROUND + 1 if line_on_top else 2,
            )
        )


def fill_between(
    axes: Axes, x: Floats, y: Floats, z: Floats, low: float, high: float, colour: str
) -> None:
    """Paint where low < z ≤ high."""
    shapes = contour_generator(x, y, z, fill_type="OuterCode").filled(low, high)
    if paths := [Path(*shape) for shape in zip(*shapes, strict=True)]:
        axes.add_artist(PathPatch(Path.make_compound_path(*paths), fc=colour, lw=0, snap=False))
