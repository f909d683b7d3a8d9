"""The regions of a model that was traced, and what else its snapshots hold."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.patches import PathPatch, Rectangle
from matplotlib.path import Path

from mlfigs.arrays import Floats, Ints
from mlfigs.models.outlines import Outline
from mlfigs.models.traced import Traced
from mlfigs.scene.marks import Moving
from mlfigs.scene.regions import outline, region_tints
from mlfigs.scene.sheet import Sheet
from mlfigs.scene.theme import BOUNDARY_WIDTH, DASHES, Ink, Theme

MARGIN_STYLE: Ink = {"linewidth": 1.2, "linestyle": DASHES[1]}


@dataclass(frozen=True)
class Areas(Moving):
    model: Traced
    colours: Sequence[int]  # Each class's place in the theme
    with_confidence: bool = False
    line_on_top: bool = False
    line_width: float = BOUNDARY_WIDTH

    def draw(self, sheet: Sheet, axes: Axes, step: int) -> Sequence[Artist]:
        snapshot, theme = self.model.at(step), sheet.theme

        def tint(label: int, band: int) -> str:
            if label < 0:
                return theme.neutral
            return theme.region(self.colours[label], band if self.with_confidence else 1)

        ground = Rectangle(
            (0, 0), 1, 1, transform=axes.transAxes, fc=tint(snapshot.ground, 0), lw=0
        )
        shapes: list[Artist] = [ground]
        borders = []
        for area in snapshot.areas:
            if self.with_confidence or not area.band:
                path = _path(area.outline)
                shapes.append(PathPatch(path, fc=tint(area.label, area.band), lw=0, snap=False))
                borders += [] if area.band else [path]
        shapes += [
            PathPatch(_path(margin), fill=False, ec=theme.ink, snap=False, **MARGIN_STYLE)
            for margin in snapshot.margins
        ]
        added = [axes.add_artist(shape) for shape in shapes]
        return [*added, *outline(axes, borders, theme, self.line_on_top, self.line_width)]

    def classes_at(self, step: int, places: Floats) -> Ints:
        snapshot = self.model.at(step)
        found = np.full(places.shape[1], snapshot.ground)
        for area in (area for area in snapshot.areas if not area.band):
            rings = np.split(area.outline.vertices, area.outline.offsets[1:-1])
            is_inside = np.logical_xor.reduce(
                [Path(ring).contains_points(places.T) for ring in rings]
            )
            found[is_inside] = area.label
        return found

    def inks(self, theme: Theme) -> list[str]:
        return [theme.classes[colour] for colour in self.colours]

    def grounds(self, theme: Theme) -> list[str]:
        return region_tints(theme, self.colours, self.with_confidence)


def _path(rings: Outline) -> Path:
    codes = np.full(len(rings.vertices), Path.LINETO)
    codes[rings.offsets[:-1]] = Path.MOVETO
    return Path(rings.vertices, codes)
