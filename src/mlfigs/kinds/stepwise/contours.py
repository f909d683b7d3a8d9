"""The path of a linear model's parameters, over the contours of its loss."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from mlfigs.arrays import Floats, Ints
from mlfigs.look import Look
from mlfigs.models.landscape import Landscape
from mlfigs.scene import flow
from mlfigs.scene.axis import Axis
from mlfigs.scene.charts import nested_width
from mlfigs.scene.curves import Curves, Trace, thinned
from mlfigs.scene.flow import Item, Quiet
from mlfigs.scene.labels import Label, Labelling
from mlfigs.scene.marks import Drawn
from mlfigs.scene.page import Page
from mlfigs.scene.panels import FOREGROUND, Panel
from mlfigs.scene.regions import fill_between
from mlfigs.scene.theme import DASHES, Ink, theme_for
from mlfigs.words import percent


class Contours:
    def __init__(
        self, landscape: Landscape, loss_label: str, names: Sequence[str], look: Look
    ) -> None:
        self._loss_label = loss_label
        self._landscape, self._look, self._theme = landscape, look, theme_for(look)
        colours = self._theme.runs if len(landscape.paths) > 1 else [self._theme.ink]
        self.traces = []
        for at, (path, name) in enumerate(zip(landscape.paths, names, strict=True)):
            style: Ink = {"color": colours[at], "linestyle": DASHES[at]}
            style["linewidth"] = 1.3 if len(colours) == 1 else nested_width(at, len(names)) - 0.4
            self.traces.append(Trace(path, _kept(path), style, look.name(name)))
        self._levels = _round_levels(float(landscape.loss.min()), float(landscape.loss.max()))
        strengths = np.linspace(0.16, 0.9, len(self._levels))[::-1]
        self._colours = [
            self._theme.tint(self._theme.terms["noise"], strength) for strength in strengths
        ]
        self._start: Ink = {"linestyle": "none", "marker": "o", "ms": 7.5, "mew": 1.5} | {
            "mfc": self._theme.paper,
            "mec": self._theme.ink,
        }

    def panel(self) -> Panel:
        land = self._landscape

        def draw(axes: Axes) -> None:
            height = np.log(land.loss + 1e-300)  # Smoother between the nodes than the loss itself.
            for level, colour in reversed(list(zip(self._levels, self._colours, strict=True))):
                fill_between(axes, land.x, land.y, height, -np.inf, np.log(level), colour)

        names = land.names or [self._look.say("direction", number=n) for n in (1, 2)]
        x, y = (
            Axis(ends[0], ends[-1], name)
            for ends, name in zip((land.x, land.y), names, strict=True)
        )
        start = Drawn(
            lambda axes: axes.plot(
                *np.transpose([path[0] for path in land.paths]), zorder=FOREGROUND, **self._start
            )
        )
        curves, swatch = Curves(self.traces), flow.marker(**self._start)
        starts = np.array([path[0] for path in land.paths])
        labels = [
            Label(self._look.say("start"), self._theme.muted, swatch, starts, reach=20.0),
            *curves.labels(),
        ]
        labelling = Labelling(labels, lines=curves.lines, clearance=4.0)
        return Panel(x, y, [Drawn(draw), curves, start], is_map=True, labelling=labelling)

    def add_still(self, page: Page) -> None:
        page.title(page.look.say("landscape_title"))
        page.row([self.panel()], aspect=0.62)
        self.add_words(page)

    def add_words(self, page: Page) -> None:
        look, land = self._look, self._landscape
        bands: list[Item] = [
            [flow.patch(facecolor=colour), f"{level:,g}"]
            for level, colour in zip(self._levels, self._colours, strict=True)
        ]
        page.key([[Quiet(look.say("loss_below", loss=self._loss_label))], *bands])
        said = {"slice_note": not land.names, "standardised_note": land.is_standardised}
        page.note(*look.say_those(said, share=percent(land.share)))


def _kept(path: Floats) -> Ints:
    return np.unique(np.concatenate([np.arange(min(len(path), 200)), *map(thinned, path.T)]))


def _round_levels(low: float, high: float) -> list[float]:
    """Up to five round losses between these, evenly spaced by ratio."""
    high = max(high, 1e-30)
    low = max(low, high * 1e-6)
    digits = 0 if high > 60 * low else 1 if high > 1.3 * low else 3
    levels = np.geomspace(low, high, 12)[[1, 3, 5, 7, 9]]
    return sorted({float(f"{level:.{digits}e}") for level in levels})
