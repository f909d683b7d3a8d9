"""resampling.gif: training sets come and go, and the fits show how far they scatter."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from mlfigs.arrays import Floats
from mlfigs.kinds.bias_variance.pictures.decomposition import bands, notes
from mlfigs.kinds.bias_variance.pictures.fits import FitsView
from mlfigs.kinds.bias_variance.records import Decomposition
from mlfigs.scene.axis import Axis
from mlfigs.scene.flow import Quiet, steady_counter
from mlfigs.scene.marks import Moving
from mlfigs.scene.page import Page
from mlfigs.scene.panels import Panel
from mlfigs.scene.sheet import Counter, Sheet
from mlfigs.scene.theme import Theme


def resampling(page: Page, study: Decomposition, models: Sequence[str]) -> None:
    names = [page.look.name(model) for model in models]
    look, view, steps = page.look, FitsView(study, page.look), list(page.steps)
    settling = Quiet(look.say("error_rate" if study.view == "difficulty" else "variance"))
    order, largest = np.arange(study.repeats), study.running[:, -1].max()
    panels = [
        Panel(view.x, view.y, view.marks(at, order, with_mean=False), name)
        for at, name in enumerate(names)
    ]
    scale, level = Axis(0, 1.02 * study.running.max() or 1, marks={}), Axis(0, 1, marks={})
    colour = page.theme.muted if study.view == "difficulty" else page.theme.terms["variance"]
    bars = [
        Panel(
            scale,
            level,
            [_Bar(values, colour)],
            readout=[[settling, steady_counter(steps, values[steps], largest)]],
            has_x_labels=False,
        )
        for values in study.running
    ]
    page.title(look.say("resampling_title"))
    page.numbers([[Quiet(look.say("training_sets")), Counter({at: f"{at + 1:,}" for at in steps})]])
    for band, columns in bands(page, len(names)):
        aspect = (0.55, 0.95, 1.1)[min(columns, 3) - 1] * (0.75 if len(names) > 3 else 1)
        page.row([panels[at] for at in band], aspect, columns, space=12)
        page.row([bars[at] for at in band], 0.022 * columns, columns, space=0)
    page.key(view.legend(with_mean=False))
    page.note(*notes(view))


@dataclass(frozen=True)
class _Bar(Moving):
    """On one scale for all the models."""

    values: Floats
    colour: str

    def draw(self, sheet: Sheet, axes: Axes, step: int) -> Sequence[Artist]:
        bar = Rectangle((0, 0), float(self.values[step]), 1, facecolor=self.colour, linewidth=0)
        return [axes.add_artist(bar)]

    def inks(self, theme: Theme) -> list[str]:
        return [self.colour]
