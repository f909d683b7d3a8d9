"""Marks of a run that change from step to step, besides its regions."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba_array
from matplotlib.lines import Line2D

from mlfigs.arrays import Floats
from mlfigs.data.dataset import Dataset
from mlfigs.kinds.classification.pictures.run import Run
from mlfigs.models.outlines import evenly
from mlfigs.models.progression import softmax
from mlfigs.models.traced import Traced
from mlfigs.scene.axis import Axis
from mlfigs.scene.marks import Moving
from mlfigs.scene.points import CROWD, Points, marker_size
from mlfigs.scene.sheet import Sheet
from mlfigs.scene.theme import CURVE_WIDTH, Theme

_CURVE_POINTS = 400


@dataclass(frozen=True)
class Halos(Moving):
    """Discs under the support vectors, or under each point by its weight in boosting."""

    run: Run
    model: Traced
    colours: Sequence[int]

    def draw(self, sheet: Sheet, axes: Axes, step: int) -> Sequence[Artist]:
        snapshot, data, theme = self.model.at(step), self.run.dataset_at(step), sheet.theme
        if snapshot.emphasis is None:
            return []
        size = marker_size(axes, len(data.labels))
        # A disc's area follows the weight, and one of the mean weight hides under its point.
        growth = (
            np.minimum(np.sqrt(snapshot.emphasis), 6)
            if snapshot.emphasis_is_weight
            else 2.1 * snapshot.emphasis
        )
        chosen = growth > 1
        colours = to_rgba_array(self.inks(theme))[data.labels[chosen]]
        x, y = data.places[chosen].T
        discs = axes.scatter(x, y, s=(size * growth[chosen]) ** 2, c=colours, lw=0, zorder=1.5)
        discs.set_rasterized(bool(chosen.sum() > CROWD))
        return [discs]

    def inks(self, theme: Theme) -> list[str]:
        return [halo_colour(theme, colour) for colour in self.colours]


def halo_colour(theme: Theme, colour: int) -> str:
    return theme.tint(theme.classes[colour], theme.tints[-1] + 0.22)


@dataclass(frozen=True)
class Chances(Moving):
    """Over one feature: the second class's probability, or each class's."""

    run: Run
    colours: Sequence[int]

    def draw(self, sheet: Sheet, axes: Axes, step: int) -> Sequence[Artist]:
        lines = self.lines(step, Axis(*axes.get_xlim()))
        curves = zip(lines, self.inks(sheet.theme)[-len(lines) :], strict=True)
        return [
            axes.add_artist(Line2D(*line.T, color=colour, linewidth=CURVE_WIDTH, zorder=3))
            for line, colour in curves
        ]

    def lines(self, step: int, across: Axis) -> list[Floats]:
        model = self.run.model
        if isinstance(model, Traced):
            chances = model.at(step).chances
            assert chances is not None
            x = evenly(model.window, chances.shape[1])[0]
        else:
            x = np.linspace(across.low, across.high, _CURVE_POINTS)
            scores = model.log_probabilities(model.steps.within(step), np.array([x, 0 * x]))
            chances = (
                softmax(scores) if model.has_probabilities else 1.0 * (scores == scores.max(axis=0))
            )
        return [np.column_stack([x, y]) for y in (chances[1:] if len(chances) == 2 else chances)]

    def inks(self, theme: Theme) -> list[str]:
        return [theme.classes[colour] for colour in self.colours]


@dataclass(frozen=True)
class ChangingPoints(Moving):
    """Points that are not the same at every step."""

    at: Callable[[int], Dataset]
    colours: Sequence[int]

    def draw(self, sheet: Sheet, axes: Axes, step: int) -> Sequence[Artist]:
        before = set(axes.get_children())
        Points(self.at(step), self.colours).draw(sheet, axes, step)
        return [artist for artist in axes.get_children() if artist not in before]

    def inks(self, theme: Theme) -> list[str]:
        return [theme.classes[colour] for colour in self.colours]
