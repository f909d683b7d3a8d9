"""The points of a regression, and the fit that moves among them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Polygon

from mlfigs.arrays import Floats, Mask
from mlfigs.kinds.regression.measurements import Measurements
from mlfigs.kinds.regression.pictures.run import Run
from mlfigs.scene.axis import Axis
from mlfigs.scene.marks import Moving
from mlfigs.scene.panels import FOREGROUND
from mlfigs.scene.points import CROWD, marker_size, point_style
from mlfigs.scene.sheet import Sheet
from mlfigs.scene.theme import Ink, Theme

BAND = 0.125  # The strength of its tint

Places = Callable[[int], Floats]  # (2, drawn rows) at a step


def draw_points(
    theme: Theme, data: Measurements, places: Floats, trained: Mask, axes: Axes
) -> list[Artist]:
    """Held-out points are hollow and a little smaller, so that those that were fitted stand out."""
    held_out = data.held_out[data.drawn]
    size = marker_size(axes, count := int((held_out | trained).sum()))
    # A crowd would hide the fit, so the fit goes over it.
    is_crowd = count > CROWD // 5
    lines = [
        Line2D(
            *places[:, chosen],
            zorder=1 if is_crowd else FOREGROUND - 4 * hollow,
            rasterized=count > CROWD,
            **point_style(theme, 0, (0.8 if hollow else 1.0) * size, hollow),
        )
        for chosen, hollow in ((held_out, True), (trained, False))
    ]
    return [axes.add_artist(line) for line in lines]


@dataclass(frozen=True)
class Scatter(Moving):
    """Points that move, or come and go."""

    run: Run
    places: Places

    def draw(self, sheet: Sheet, axes: Axes, step: int) -> Sequence[Artist]:
        return draw_points(
            sheet.theme, self.run.data, self.places(step), self.run.trained_on(step), axes
        )

    def inks(self, theme: Theme) -> list[str]:
        return [theme.classes[0]]


@dataclass(frozen=True)
class FittedCurve(Moving):
    """With its band, its tube, and any residuals from these points."""

    styles: dict[str, Ink]
    run: Run
    y: Axis
    points: Floats | None

    shades = 8

    def draw(self, sheet: Sheet, axes: Axes, step: int) -> Sequence[Artist]:
        fit, x, styles, reach = self.run.at(step), self.run.places, self.styles, self.y.in_reach
        artists: list[Artist] = []
        if fit.spread is not None:
            ends = reach(np.r_[fit.curve + 2 * fit.spread, (fit.curve - 2 * fit.spread)[::-1]])
            outline = np.column_stack([np.r_[x, x[::-1]], ends])
            artists.append(
                Polygon(outline[~np.isnan(ends)], fc=sheet.theme.fit, alpha=BAND, lw=0, zorder=0.5)
            )
        if self.points is not None:
            across, up, ends = np.vstack([self.points, reach(fit.predicted)])[
                :, self.run.trained_on(step)
            ]
            strokes = np.array([[across, across, across], [up, ends, np.nan * up]]).transpose(
                0, 2, 1
            )
            artists.append(Line2D(*strokes.reshape(2, -1), **styles["residual"]))
        for side in (-1, 1) if fit.tube else ():
            artists.append(
                Line2D(x, reach(fit.curve + side * fit.tube), snap=False, **styles["tube"])
            )
        artists.append(Line2D(x, reach(fit.curve), snap=False, **styles["fit"]))
        return [axes.add_artist(artist) for artist in artists]

    def inks(self, theme: Theme) -> list[str]:
        return [theme.fit, self.styles["residual"]["color"]]

    def grounds(self, theme: Theme) -> list[str]:
        return [theme.tint(theme.fit, BAND)]
