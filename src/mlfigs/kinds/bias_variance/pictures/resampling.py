"""resampling.gif: training sets come and go, and the mean fit and its spread settle."""

from collections.abc import Sequence

import numpy as np

from mlfigs.kinds.bias_variance.pictures.decomposition import bands, notes
from mlfigs.kinds.bias_variance.pictures.fits import FitsView
from mlfigs.kinds.bias_variance.records import Decomposition
from mlfigs.scene.flow import Item, Quiet, steady_counter
from mlfigs.scene.page import Page
from mlfigs.scene.panels import Panel
from mlfigs.scene.sheet import Counter
from mlfigs.scene.theme import SMALL_SIZE


def resampling(page: Page, study: Decomposition, models: Sequence[str]) -> None:
    names = [page.look.name(model) for model in models]
    look, view, steps = page.look, FitsView(study, page.look), list(page.steps)
    settling = Quiet(look.say("error_rate" if study.view == "difficulty" else "variance"))
    order, largest = np.arange(study.repeats), study.running[:, -1].max()
    panels = [
        Panel(
            view.x,
            view.y,
            view.marks(model, order, with_spread=True),
            heading=name,
            readout=[[settling, steady_counter(steps, study.running[model, steps], largest)]],
        )
        for model, name in enumerate(names)
    ]
    page.title(look.say("resampling_title"))
    count: Item = [Quiet(look.say("training_sets")), Counter({at: f"{at + 1:,}" for at in steps})]
    page.text([*view.legend(with_spread=True), count], SMALL_SIZE, gap=13)
    for band, columns in bands(len(names)):
        aspect = (0.55, 0.95, 1.1)[columns - 1] * (0.75 if len(names) > 3 else 1)
        page.row([panels[at] for at in band], aspect, columns, space=6)
    page.note(*notes(view))
