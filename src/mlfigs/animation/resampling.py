"""resampling.gif: training sets come and go, and the mean fit and its spread settle."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from mlfigs.animation.layers import counters, steady_counter
from mlfigs.animation.stage import Layer, Stage
from mlfigs.arrays import Bytes
from mlfigs.bias_variance.records import Decomposition
from mlfigs.plots.fits import SPREAD_OPACITY, FitsArtists, FitsView
from mlfigs.plots.flow import Counter, Item, Quiet
from mlfigs.plots.page import Page
from mlfigs.plots.panels import Panel
from mlfigs.plots.study import bands, notes
from mlfigs.plots.text import Typesetter
from mlfigs.plots.theme import SMALL_SIZE
from mlfigs.presentation import Look


def stage_resampling(
    study: Decomposition, models: Sequence[str], type_: Typesetter, look: Look, steps: Sequence[int]
) -> Stage:
    page, view = Page(look, type_), FitsView(study, look)
    settling = Quiet(look.say("error_rate" if study.view == "difficulty" else "variance"))
    panels = [
        Panel(
            view.x,
            view.y,
            heading=look.name(model),
            readout=[
                [
                    settling,
                    steady_counter(steps, running[list(steps)], like=study.running[:, -1].max()),
                ]
            ],
        )
        for model, running in zip(models, study.running, strict=True)
    ]
    page.title(look.say("resampling_title"))
    count: Item = [
        Quiet(look.say("training_sets")),
        Counter({step: f"{step + 1:,}" for step in steps}),
    ]
    page.text([*view.legend(with_spread=True), count], SMALL_SIZE, gap=13)
    for band, columns in bands(len(models)):
        aspect = (0.55, 0.95, 1.1)[columns - 1] * (0.75 if len(models) > 3 else 1)
        page.row([panels[at] for at in band], aspect, columns, space=6)
    page.note(*notes(view))

    theme = page.theme
    inks = (
        [theme.terms["bias"], theme.terms["variance"]]
        if study.view == "difficulty"
        else [theme.fit, theme.mean]
    )
    stage = Stage(
        page.finish(),
        [theme.paper, *inks],
        [theme.tint(theme.mean, SPREAD_OPACITY), theme.tint(theme.fit, 0.4)],
    )
    stage.layers += [_fits(stage, panel.axes, view, model) for model, panel in enumerate(panels)]
    stage.layers.append(counters(stage))
    return stage


def _fits(stage: Stage, axes: Axes, view: FitsView, model: int) -> Layer:
    region = stage.sheet.boxes[axes].region
    artists = FitsArtists(axes, view, model, with_spread=True)
    # The bundle only ever grows, so it is drawn onto a renderer that is never cleared.
    bundle, bundled = stage.new_renderer(), 0

    def paint(canvas: Bytes, step: int) -> None:
        nonlocal bundled
        earlier = np.array(stage.drawn(artists.faint(range(bundled, step)), onto=bundle)[region])
        bundled = step
        artists.show(step, step + 1)
        canvas[region] = stage.backdrop[region]
        stage.lay(stage.drawn(artists.areas)[region], canvas[region], shades=8)
        stage.lay(earlier, canvas[region], shades=16)
        stage.lay(stage.drawn(artists.lines)[region], canvas[region])

    return paint
