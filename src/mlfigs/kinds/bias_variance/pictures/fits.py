"""One model's fits to many training sets, as they stand after any number of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D
from matplotlib.patches import Polygon

from mlfigs.arrays import Floats, Ints
from mlfigs.inputs.features import Feature
from mlfigs.kinds.bias_variance.records import Decomposition
from mlfigs.kinds.bias_variance.terms import running_moments
from mlfigs.look import Look
from mlfigs.scene import flow
from mlfigs.scene.axis import Axis, feature_axis, fitted, limited
from mlfigs.scene.flow import Item
from mlfigs.scene.marks import Accumulating, Mark, Moving
from mlfigs.scene.sheet import Sheet
from mlfigs.scene.theme import CURVE_WIDTH, DASHES, Ink, Theme, theme_for
from mlfigs.words import literal

# More faint fits than this add bytes but nothing to see.
MOST_FAINT_FITS = 100


class FitsView:
    """The axes, styles and legend that every model's panel shares."""

    def __init__(self, study: Decomposition, look: Look) -> None:
        self.study, self.look, self.theme = study, look, theme_for(look)
        theme = self.theme
        columns = study.columns or [Feature("x"), Feature("y")]
        target = literal(columns[-1].name)
        if study.view == "difficulty":
            self.x = Axis(0, 100, look.say("by_difficulty"))
            self.y = Axis(0, 1.04, look.say("share_wrong"))
        elif study.view == "target":
            self.x = self._x_axis(Feature(look.say("actual", name=columns[-1].name)), margin=0.04)
            self.y = self._y_axis(look.say("prediction"))
        else:
            self.x, self.y = (
                self._x_axis(columns[0], margin=0.02 if study.is_real else 0.01),
                self._y_axis(target),
            )

        joined = study.view != "target"
        dots = {"linestyle": "none", "marker": "o", "markeredgewidth": 0}
        self.faint = min(study.fits.shape[1], MOST_FAINT_FITS) ** -0.5
        self.styles: dict[str, dict[str, Any]] = {
            "fit": {"color": theme.fit} | ({"linewidth": 1.3} if joined else dots | {"ms": 3.6}),
            "mean": {"color": theme.mean}
            | ({"linewidth": CURVE_WIDTH} if joined else dots | {"ms": 5}),
            "truth": {"color": theme.ink, "linewidth": 1.4, "linestyle": DASHES[1]},
            "training": dots
            | {"ms": 5, "color": theme.ink, "mec": theme.paper, "markeredgewidth": 0.5},
        }

    @property
    def has_truth(self) -> bool:
        return self.study.view == "target" or not self.study.is_real

    @property
    def is_cropped(self) -> bool:
        fits = self.study.fits
        return bool(fits.min() < self.y.low or fits.max() > self.y.high)

    def marks(self, model: int, order: Ints, with_mean: bool = True) -> list[Mark]:
        of = self, self.study.fits[model], order
        if self.study.view == "difficulty":
            return [_Mistakes(*of)]
        return [_EarlierFits(*of), _LatestFit(*of, with_mean)]

    def legend(self, with_mean: bool) -> list[Item]:
        say, styles, view = self.look.say, self.styles, self.study.view
        if view == "difficulty":
            colours = {
                "vote_right": self.theme.terms["variance"],
                "vote_wrong": self.theme.terms["bias"],
            }
            return [[flow.patch(facecolor=colour), say(word)] for word, colour in colours.items()]
        swatch = flow.line if view == "feature" else flow.marker
        items: list[Item] = []
        if self.has_truth:
            items.append(
                [flow.line(**styles["truth"]), say("truth" if view == "feature" else "perfect")]
            )
        if view == "feature":
            items.append([flow.marker(**styles["training"]), say("training_set")])
        items += [
            [swatch(**styles["fit"]), say("one_fit" if view == "feature" else "latest_fit")],
            [swatch(**styles["fit"], alpha=0.3), say("other_fits")],
        ]
        if with_mean:
            items.append([swatch(**styles["mean"]), say("mean_fit")])
        return items

    def _x_axis(self, feature: Feature, margin: float) -> Axis:
        return limited(
            feature_axis(feature, self.study.x, self.look.xlabel, margin), self.look.xlim
        )

    def _y_axis(self, label: str) -> Axis:
        """Fits every curve, unless a wild one would flatten the data."""
        study = self.study
        data = fitted(study.span, margin=0.0)
        reach = 0.5 * (data.high - data.low)
        fits = np.clip([study.fits.min(), study.fits.max()], data.low - reach, data.high + reach)
        return limited(
            fitted([data.low, data.high, *fits], self.look.ylabel or label, 0.04), self.look.ylim
        )


@dataclass(frozen=True)
class _OfFits:
    view: FitsView
    fits: Floats  # (repeats, points)
    order: Ints  # The repeat that each step adds

    @cached_property
    def moments(self) -> tuple[Floats, Floats]:
        return running_moments(self.fits[self.order])


class _Mistakes(_OfFits, Moving):
    """For each test point, the share of the fits so far that get it wrong."""

    shades = 8

    def draw(self, sheet: Sheet, axes: Axes, step: int) -> Sequence[Artist]:
        mean = self.moments[0][step]
        edges = np.linspace(0, 100, len(mean) + 1).repeat(2)
        shares = {"variance": mean * (mean <= 0.5), "bias": mean * (mean > 0.5)}
        outlines = {term: np.pad(share.repeat(2), 1) for term, share in shares.items()}
        return [
            axes.add_artist(Polygon(np.column_stack([edges, y]), fc=sheet.theme.terms[term], lw=0))
            for term, y in outlines.items()
        ]

    def inks(self, theme: Theme) -> list[str]:
        return [theme.terms["bias"], theme.terms["variance"]]


class _EarlierFits(_OfFits, Accumulating):
    shades = 16

    def draw(self, sheet: Sheet, axes: Axes, step: int, since: int = 0) -> Sequence[Artist]:
        view, repeats = self.view, self.order[since:step]
        x, fits = view.study.x, view.y.in_reach(self.fits[repeats[repeats < MOST_FAINT_FITS]])
        if not len(fits):
            return []
        faint: Ink = {"zorder": 1.5, "rasterized": True, "alpha": view.faint}
        if view.study.view == "target":
            return axes.plot(np.tile(x, len(fits)), fits.ravel(), **view.styles["fit"], **faint)
        lines = [np.column_stack([x, fit]) for fit in fits]
        bundle = LineCollection(lines, color=sheet.theme.fit, lw=0.9, snap=False, **faint)
        return [axes.add_collection(bundle, autolim=False)]

    def grounds(self, theme: Theme) -> list[str]:
        return [theme.tint(theme.fit, 0.4)]


@dataclass(frozen=True)
class _LatestFit(_OfFits, Moving):
    """With its training set, the truth, and any mean so far."""

    with_mean: bool

    def draw(self, sheet: Sheet, axes: Axes, step: int) -> Sequence[Artist]:
        view, study, repeat = self.view, self.view.study, self.order[step]
        data = {
            "fit": (study.x, view.y.in_reach(self.fits[repeat])),
            "mean": (study.x, view.y.in_reach(self.moments[0][step]))
            if self.with_mean
            else ([], []),
            "truth": (study.x, study.truth) if view.has_truth else ([], []),
            "training": study.training[repeat].T,
        }
        lines = (Line2D(*xy, snap=False, **view.styles[name]) for name, xy in data.items())
        return [axes.add_artist(line) for line in lines]

    def inks(self, theme: Theme) -> list[str]:
        return [theme.fit, theme.mean]
