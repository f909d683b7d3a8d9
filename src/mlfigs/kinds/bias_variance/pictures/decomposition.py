"""decomposition.png: each model's fits, above the terms of their error."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
from matplotlib.axes import Axes

from mlfigs.kinds.bias_variance.naming import summed_terms
from mlfigs.kinds.bias_variance.pictures.fits import FitsView
from mlfigs.kinds.bias_variance.pictures.terms import term_labels, term_style
from mlfigs.kinds.bias_variance.records import Decomposition
from mlfigs.scene.axis import magnitudes
from mlfigs.scene.marks import Drawn
from mlfigs.scene.page import Page, columns_for
from mlfigs.scene.panels import Panel
from mlfigs.scene.theme import Ink


def fits_and_terms(page: Page, study: Decomposition, models: Sequence[str]) -> None:
    names = [page.look.name(model) for model in models]
    look, view = page.look, FitsView(study, page.look)
    repeats = study.fits.shape[1]
    has_curves = study.view != "difficulty"
    shown = ["error", *summed_terms(study.terms[0])] if has_curves else []
    curves = study.term_curves
    # One wild stretch would flatten every other curve on a linear axis.
    log = curves.max() > 40 * np.quantile(curves[:, 0], 0.9, axis=1).min() > 0
    lowest = np.quantile(curves[:, 0], 0.02) / 30 if log else 0
    y = magnitudes(np.maximum(curves, lowest), look.say("squared_error"), log)
    # The error is wider and underneath, since one of its terms often lies right on it.
    styles: dict[str, Ink] = {
        term: term_style(page.theme, term)
        | {"linewidth": 2.6 if term == "error" else 1.5, "marker": "none"}
        for term in shown
    }
    # The first training set comes last, so that it is the one in view.
    order = np.roll(np.arange(repeats), -1)

    def draw_terms(model: int, axes: Axes) -> None:
        for term, curve in zip(shown, curves[model], strict=True):
            axes.plot(study.term_x, y.in_reach(curve), snap=False, **styles[term])

    page.title(look.say("decomposition_title", repeats=repeats))
    page.key(view.legend(with_mean=True))
    page.key([label.item for label in term_labels(page, study, styles, {})])
    for band, columns in bands(page, len(names)):
        aspect = (0.42, 0.8, 0.95)[min(columns, 3) - 1] * (0.85 if len(names) > 3 else 1)
        top = [
            Panel(view.x, view.y, view.marks(at, order), names[at], has_x_labels=not has_curves)
            for at in band
        ]
        page.row(top, aspect, columns)
        if has_curves:
            below = [Panel(view.x, y, [Drawn(partial(draw_terms, at))]) for at in band]
            page.row(below, 0.8 * aspect, columns, space=12)
    is_cut = has_curves and curves.min() < y.low
    page.note(*notes(view), *look.say_those({"below_scale_note": is_cut}))


def bands(page: Page, models: int) -> Iterator[tuple[range, int]]:
    """The models in each band of the page, and the number of columns."""
    columns = models if page.content.is_wide else columns_for(models)
    for start in range(0, models, columns):
        yield range(start, min(start + columns, models)), columns


def notes(view: FitsView) -> list[str]:
    study, drawn = view.study, view.study.training.shape[1]
    said = {
        "off_frame_note": view.is_cropped,
        "thinned_note": 0 < drawn < study.training_size,
    }
    return view.look.say_those(said, count=drawn)
