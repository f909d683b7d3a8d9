"""The stills of a bias-variance figure."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
from matplotlib.axes import Axes

from mlfigs.bias_variance.records import Decomposition
from mlfigs.plots.axis import magnitudes
from mlfigs.plots.fits import FitsArtists, FitsView
from mlfigs.plots.page import Page
from mlfigs.plots.panels import Panel
from mlfigs.plots.sheet import Sheet
from mlfigs.plots.sweep import Swept, sweep
from mlfigs.plots.terms import term_legend, term_style, terms
from mlfigs.plots.text import Typesetter
from mlfigs.plots.theme import SMALL_SIZE, Ink
from mlfigs.plots.training import columns_for
from mlfigs.presentation import Look, summed_terms


def stills(
    study: Decomposition, models: Sequence[str], swept: Swept | None, look: Look, type_: Typesetter
) -> Iterator[tuple[str, Sheet]]:
    names = [look.name(model) for model in models]
    yield "decomposition", decomposition(Page(look, type_), study, names)
    yield "terms", terms(Page(look, type_), study, names)
    if swept:
        yield "sweep", sweep(Page(look, type_), study, study.terms[len(models) :], swept)


def decomposition(page: Page, study: Decomposition, names: Sequence[str]) -> Sheet:
    look, view = page.look, FitsView(study, page.look)
    repeats = study.fits.shape[1]
    has_curves = study.view != "difficulty"
    shown = ["error", *summed_terms(study.terms[0])] if has_curves else []
    curves = study.term_curves
    # One wild stretch would flatten every other curve on a linear axis.
    log = curves.max() > 40 * np.quantile(curves[:, 0], 0.9, axis=1).min() > 0
    lowest = np.quantile(curves[:, 0], 0.02) / 30 if log else 0
    y = magnitudes(np.maximum(curves, lowest), look.say("squared_error"), log)
    styles: dict[str, Ink] = {
        term: term_style(page.theme, term) | {"linewidth": 1.7, "marker": "none"} for term in shown
    }

    def draw_fits(model: int, axes: Axes) -> None:
        artists = FitsArtists(axes, view, model, with_spread=False)
        artists.faint(range(1, repeats))
        artists.show(0, repeats)

    def draw_terms(model: int, axes: Axes) -> None:
        for term, curve in reversed(list(zip(shown, curves[model], strict=True))):
            axes.plot(study.term_x, y.in_reach(curve), snap=False, **styles[term])

    page.title(look.say("decomposition_title", repeats=repeats))
    page.text(view.legend(with_spread=False), SMALL_SIZE, gap=13)
    page.text(term_legend(page, study, styles), SMALL_SIZE, space=2, gap=13)
    for band, columns in bands(len(names)):
        aspect = (0.42, 0.8, 0.95)[columns - 1] * (0.85 if len(names) > 3 else 1)
        top = [
            Panel(view.x, view.y, partial(draw_fits, at), names[at], has_x_labels=not has_curves)
            for at in band
        ]
        page.row(top, aspect, columns)
        if has_curves:
            page.row(
                [Panel(view.x, y, partial(draw_terms, at)) for at in band],
                0.8 * aspect,
                columns,
                space=8,
            )
    said = {
        "binned_note": study.is_real and has_curves,
        "below_scale_note": has_curves and curves.min() < y.low,
    }
    page.note(*notes(view), *look.say_those(said))
    return page.finish()


def bands(models: int) -> Iterator[tuple[range, int]]:
    """The models in each band of the page, and the number of columns."""
    columns = columns_for(models)
    for start in range(0, models, columns):
        yield range(start, min(start + columns, models)), columns


def notes(view: FitsView) -> list[str]:
    study, drawn = view.study, view.study.training.shape[1]
    said = {
        "real_data_note": study.is_real,
        "off_frame_note": view.is_cropped,
        "thinned_note": 0 < drawn < study.training_size,
    }
    return view.look.say_those(said, count=drawn)
