"""The path of a linear model's parameters, over the contours of its loss."""

import numpy as np

from mlfigs.arrays import Floats, Ints
from mlfigs.figure.axis import Axis
from mlfigs.figure.charts import ahead, nested_width, trail_labels
from mlfigs.figure.figure import Figure
from mlfigs.figure.items import Item, Quiet, Swatch
from mlfigs.figure.marks import Contours, Lines, Trail, Trails, thinned
from mlfigs.figure.panel import Label, Labelling, Panel
from mlfigs.figure.theme import DASHES, DOTS, Ink
from mlfigs.pictures.losses import Losses
from mlfigs.pictures.view import Scene
from mlfigs.words import percent


class LossContours:
    def __init__(self, scene: Scene, figure: Figure) -> None:
        assert scene.landscape
        self._figure, self._landscape, self._runs = figure, scene.landscape, scene.runs
        look, theme, run = figure.look, figure.theme, scene.run
        self._label, self._loss = look.say("error"), scene.landscape.loss
        if run.dataset.classes:
            losses = Losses(scene.runs, look)
            self._label, self._loss = losses.label, self._loss / losses.divisor(run)
        if run.descent and (run.descent.l1 + run.descent.l2).any():
            self._label = look.say("penalised", loss=self._label)
        self._levels = _round_levels(float(self._loss.min()), float(self._loss.max()))
        strengths = np.linspace(0.16, 0.9, len(self._levels))[::-1]
        self._colours = [theme.tint(theme.terms["noise"], strength) for strength in strengths]

    def panel(self) -> Panel:
        land, look, theme, own = self._landscape, self._figure.look, self._figure.theme, []
        for at, (path, run) in enumerate(zip(land.paths, self._runs, strict=True)):
            style: Ink = {"color": theme.ink, "linestyle": DASHES[at], "linewidth": 1.3}
            if len(self._runs) > 1:
                width = nested_width(at, len(self._runs)) - 0.4
                style |= {"color": theme.runs[at], "linewidth": width}
            own.append(Trail(path, _kept(path), style, look.name(run.name)))
        names = land.names or [look.say("direction", number=n) for n in (1, 2)]
        x, y = Axis(land.x[0], land.x[-1], names[0]), Axis(land.y[0], land.y[-1], names[1])
        # The logarithm is smoother between the nodes than the loss itself.
        levels, heights = np.log(self._levels).tolist(), np.log(self._loss + 1e-300)
        contours, trails = Contours(land.x, land.y, heights, levels, self._colours), Trails(own)
        ring = DOTS | {"ms": 7.5, "mew": 1.5, "mfc": theme.paper, "mec": theme.ink}
        starts = np.array([path[0] for path in land.paths])
        start = Label(look.say("start"), theme.muted, Swatch.marker(**ring), starts, reach=20.0)
        labelling = Labelling([start, *trail_labels(trails)], lines=trails.lines, clearance=4.0)
        marks = [contours, *ahead(trails, self._figure), trails, Lines(starts, ring)]
        return Panel(x, y, marks, is_map=True, labelling=labelling)

    def explain(self) -> None:
        figure, look, land = self._figure, self._figure.look, self._landscape
        bands: list[Item] = [
            [Swatch.patch(facecolor=colour), f"{level:,g}"]
            for level, colour in zip(self._levels, self._colours, strict=True)
        ]
        figure.key([[Quiet(look.say("loss_below", loss=self._label))], *bands])
        said = {"slice_note": not land.names, "standardised_note": land.is_standardised}
        figure.note(*look.say_those(said, share=percent(land.share)))


def _kept(path: Floats) -> Ints:
    return np.unique(np.concatenate([np.arange(min(len(path), 200)), *map(thinned, path.T)]))


def _round_levels(low: float, high: float) -> list[float]:
    """Up to five round losses between these, evenly spaced by ratio."""
    high = max(high, 1e-30)
    low = max(low, high * 1e-6)
    digits = 0 if high > 60 * low else 1 if high > 1.3 * low else 3
    levels = np.geomspace(low, high, 12)[[1, 3, 5, 7, 9]]
    return sorted({float(f"{level:.{digits}e}") for level in levels})
