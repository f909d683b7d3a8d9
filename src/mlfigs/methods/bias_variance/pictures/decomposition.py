"""Each model's fits: over the terms of their error in a still, and one by one in an animation."""

from collections.abc import Iterator, Sequence

import numpy as np

from mlfigs.figure.axis import Axis, magnitudes
from mlfigs.figure.figure import Figure
from mlfigs.figure.items import Counter, Item, Quiet, steady_counter
from mlfigs.figure.marks import Group, Lines, Shape, per_step
from mlfigs.figure.operations import columns_for
from mlfigs.figure.panel import Panel
from mlfigs.figure.theme import UNSNAPPED, Ink
from mlfigs.methods.bias_variance.naming import summed_terms
from mlfigs.methods.bias_variance.pictures.fits import FitsView
from mlfigs.methods.bias_variance.pictures.terms import term_labels, term_style
from mlfigs.methods.bias_variance.records import Decomposition


def fits_and_terms(figure: Figure, study: Decomposition, models: Sequence[str]) -> None:
    names = [figure.look.name(model) for model in models]
    look, view = figure.look, FitsView(study, figure.look)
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
        term: term_style(figure.theme, term)
        | {"linewidth": 2.6 if term == "error" else 1.5, "marker": "none"}
        for term in shown
    }
    # The first training set comes last, so that it is the one in view.
    order = np.roll(np.arange(repeats), -1)

    def term_lines(model: int) -> list[Lines]:
        own = zip(shown, y.in_reach(curves[model]), strict=True)
        return [Lines.through(study.term_x, one, styles[term] | UNSNAPPED) for term, one in own]

    figure.title(look.say("decomposition_title", repeats=repeats))
    figure.key(view.legend(with_mean=True))
    figure.key([label.item for label in term_labels(figure, study, styles, {})])
    for band, columns in bands(figure, len(names)):
        aspect = (0.42, 0.8, 0.95)[min(columns, 3) - 1] * (0.85 if len(names) > 3 else 1)
        top = [
            Panel(view.x, view.y, view.marks(at, order), names[at], has_x_labels=not has_curves)
            for at in band
        ]
        figure.row(top, aspect, columns)
        if has_curves:
            below = [Panel(view.x, y, term_lines(at)) for at in band]
            figure.row(below, 0.8 * aspect, columns, space=12)
    is_cut = has_curves and curves.min() < y.low
    figure.note(*notes(view), *look.say_those({"below_scale_note": is_cut}))


def bands(figure: Figure, models: int) -> Iterator[tuple[range, int]]:
    """The models in each band of the figure, and the number of columns."""
    columns = models if figure.is_wide else columns_for(models)
    for start in range(0, models, columns):
        yield range(start, min(start + columns, models)), columns


def notes(view: FitsView) -> list[str]:
    study, drawn = view.study, view.study.training.shape[1]
    said = {
        "off_frame_note": view.is_cropped,
        "thinned_note": 0 < drawn < study.training_size,
    }
    return view.look.say_those(said, count=drawn)


def resampling(figure: Figure, study: Decomposition, models: Sequence[str]) -> None:
    names = [figure.look.name(model) for model in models]
    look, view, steps = figure.look, FitsView(study, figure.look), list(figure.steps)
    settling = Quiet(look.say("error_rate" if study.view == "difficulty" else "variance"))
    order, largest = np.arange(study.repeats), study.running[:, -1].max()
    panels = [
        Panel(view.x, view.y, view.marks(at, order, with_mean=False), name)
        for at, name in enumerate(names)
    ]
    scale, level = Axis(0, 1.02 * study.running.max() or 1, marks={}), Axis(0, 1, marks={})
    colour = figure.theme.muted if study.view == "difficulty" else figure.theme.terms["variance"]
    bars = []
    for values in study.running:
        bar = Group(per_step([[Shape.box(0, 0, one, 1, facecolor=colour, lw=0)] for one in values]))
        readout: Item = [settling, steady_counter(steps, values[steps], largest)]
        bars.append(Panel(scale, level, [bar], readout=[readout], has_x_labels=False))
    figure.title(look.say("resampling_title"))
    figure.numbers.append(
        [Quiet(look.say("training_sets")), Counter({at: f"{at + 1:,}" for at in steps})]
    )
    for band, columns in bands(figure, len(names)):
        aspect = (0.55, 0.95, 1.1)[min(columns, 3) - 1] * (0.75 if len(names) > 3 else 1)
        figure.row([panels[at] for at in band], aspect, columns, space=12)
        figure.row([bars[at] for at in band], 0.022 * columns, columns, space=0)
    figure.key(view.legend(with_mean=False))
    figure.note(*notes(view))
