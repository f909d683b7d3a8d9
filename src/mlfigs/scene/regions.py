"""A model's regions, its confidence and its boundary.

One rule holds for stills and frames: a point is the class that `winners` gives it, and a model
that favours no class anywhere is neutral.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from contourpy import contour_generator
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.patches import PathPatch, Rectangle
from matplotlib.path import Path

from mlfigs.arrays import Floats, Ints, grid_points
from mlfigs.models.progression import CONFIDENCE_LEVELS, Smooth, winners
from mlfigs.scene.marks import Moving
from mlfigs.scene.panels import FOREGROUND
from mlfigs.scene.sheet import Sheet
from mlfigs.scene.theme import BOUNDARY_WIDTH, Theme


def is_undecided(scores: Floats) -> bool:
    return bool((scores == scores[0]).all())


def untied(scores: Floats) -> Floats:
    """The same scores, with each tie broken as `winners` breaks it."""
    best = scores.max(axis=0)
    if np.count_nonzero(scores == best) == len(best):
        return scores
    is_tied = (scores == best) & (np.arange(len(scores))[:, None] != winners(scores))
    return np.where(is_tied, best - 1e-9 * (1 + np.abs(best)), scores)


@dataclass(frozen=True)
class Regions(Moving):
    model: Smooth
    colours: Sequence[int]  # Each class's place in the theme
    with_confidence: bool = False
    line_on_top: bool = False
    line_width: float = BOUNDARY_WIDTH

    def scores(self, step: int, points: Floats, rough: bool = False) -> Floats:
        return self.model.log_probabilities(self.model.steps.within(step), points, rough)

    def classes_at(self, step: int, places: Floats) -> Ints:
        return winners(self.scores(step, places)).astype(np.intp)

    def inks(self, theme: Theme) -> list[str]:
        return [theme.classes[colour] for colour in self.colours]

    def grounds(self, theme: Theme) -> list[str]:
        return region_tints(theme, self.colours, self.with_confidence)

    def draw(self, sheet: Sheet, axes: Axes, step: int) -> Sequence[Artist]:
        theme = sheet.theme
        nodes = int(np.clip(axes.bbox.width * 72 / axes.figure.dpi / 2.5, 80, 220))
        x, y = np.linspace(*axes.get_xlim(), nodes), np.linspace(*axes.get_ylim(), nodes)
        scores = self.scores(step, grid_points(x, y))
        if is_undecided(scores):
            whole = Rectangle((0, 0), 1, 1, transform=axes.transAxes, color=theme.neutral, lw=0)
            return [axes.add_artist(whole)]
        scores = untied(scores).reshape(-1, nodes, nodes)
        second, best = np.partition(scores, -2, axis=0)[-2:]
        odds = np.exp(scores - best)
        shapes: list[Artist] = []
        borders: list[Path] = []
        for row, colour in enumerate(self.colours):
            lead = scores[row] - np.where(scores[row] == best, second, best)
            tint = theme.region(colour, 0 if self.with_confidence else 1)
            shapes += fill_between(axes, x, y, lead, 0, np.inf, tint)
            if self.with_confidence:
                logit = (
                    scores[row] - best - np.log(np.delete(odds, row, axis=0).sum(axis=0) + 1e-300)
                )
                for band, level in enumerate(CONFIDENCE_LEVELS, 1):
                    least, tint = np.log(level / (1 - level)), theme.region(colour, band)
                    shapes += fill_between(axes, x, y, logit, least, np.inf, tint)
            if row:  # Every border has a side that is not the first class.
                borders += level_lines(x, y, lead, 0)
        return [*shapes, *outline(axes, borders, theme, self.line_on_top, self.line_width)]


def region_tints(theme: Theme, colours: Sequence[int], with_confidence: bool) -> list[str]:
    bands = range(len(CONFIDENCE_LEVELS) + 1) if with_confidence else [1]
    return [theme.neutral, *(theme.region(colour, band) for colour in colours for band in bands)]


def _rounded(z: Floats) -> Floats:
    """Each value to 32 significant bits, so that contours are the same on every CPU.

    The last bit depends on the BLAS kernel, and decides whether a contour's end is clipped.
    """
    fractions, exponents = np.frexp(z)
    return np.ldexp(np.rint(fractions * 2**32), exponents - 32)


def level_lines(x: Floats, y: Floats, z: Floats, level: float) -> list[Path]:
    lines = contour_generator(x, y, _rounded(z), line_type="SeparateCode").lines(level)
    return [Path(*line) for line in zip(*lines, strict=True)]


def outline(
    axes: Axes, borders: list[Path], theme: Theme, on_top: bool, width: float
) -> list[Artist]:
    if not borders:
        return []
    patch = PathPatch(
        Path.make_compound_path(*borders),
        fill=False,
        ec=theme.ink,
        lw=width,
        capstyle="round",
        joinstyle="round",
        snap=False,
        zorder=FOREGROUND + 1 if on_top else 2,
    )
    return [axes.add_artist(patch)]


def fill_between(
    axes: Axes, x: Floats, y: Floats, z: Floats, low: float, high: float, colour: str
) -> list[Artist]:
    """Paint where low < z ≤ high."""
    shapes = contour_generator(x, y, _rounded(z), fill_type="OuterCode").filled(low, high)
    if not (paths := [Path(*shape) for shape in zip(*shapes, strict=True)]):
        return []
    return [
        axes.add_artist(PathPatch(Path.make_compound_path(*paths), fc=colour, lw=0, snap=False))
    ]
