"""One model's fits to many training sets, as they stand after any number of them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.patches import Polygon

from mlfigs.bias_variance.records import Decomposition
from mlfigs.inputs.features import Feature
from mlfigs.plots import flow
from mlfigs.plots.axis import Axis, feature_axis, fitted, limited
from mlfigs.plots.flow import Item
from mlfigs.plots.theme import CURVE_WIDTH, DASHES, theme_for
from mlfigs.presentation import Look
from mlfigs.words import literal

# More faint fits than this add bytes but nothing to see.
MOST_FAINT_FITS = 100
SPREAD_OPACITY = 0.125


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
        self.faint = min(study.fits.shape[1], MOST_FAINT_FITS) ** -0.65
        self.styles: dict[str, dict[str, Any]] = {
            "fit": {"color": theme.fit} | ({"linewidth": 1.3} if joined else dots | {"ms": 3.6}),
            "mean": {"color": theme.mean}
            | ({"linewidth": CURVE_WIDTH} if joined else dots | {"ms": 5}),
            "truth": {"color": theme.ink, "linewidth": 1.4, "linestyle": DASHES[1]},
            "training": dots
            | {"ms": 5, "color": theme.ink, "mec": theme.paper, "markeredgewidth": 0.5},
            "spread": {"facecolor": theme.mean, "alpha": SPREAD_OPACITY, "linewidth": 0},
        }

    @property
    def has_truth(self) -> bool:
        return self.study.view == "target" or not self.study.is_real

    @property
    def is_cropped(self) -> bool:
        fits = self.study.fits
        return bool(fits.min() < self.y.low or fits.max() > self.y.high)

    def legend(self, with_spread: bool) -> list[Item]:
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
            [swatch(**styles["mean"]), say("mean_fit")],
        ]
        if with_spread and view == "feature":
            items.append([flow.patch(**styles["spread"]), say("spread")])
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


class FitsArtists:
    """The artists of one model's panel."""

    def __init__(self, axes: Axes, view: FitsView, model: int, with_spread: bool) -> None:
        self._axes, self._view, self._study = axes, view, view.study
        self._fits = view.study.fits[model]
        self._counted, self._sum, self._squares = 0, 0.0 * view.study.x, 0.0 * view.study.x
        self._areas: dict[str, Polygon] = {}
        if self._study.view == "difficulty":
            for term in ("variance", "bias"):
                self._areas[term] = Polygon([(0, 0)], facecolor=view.theme.terms[term], linewidth=0)
            self._lines = {}
        else:
            if with_spread and self._study.view == "feature":
                self._areas["spread"] = Polygon([(0, 0)], **view.styles["spread"])
            self._lines = {
                name: axes.plot([], [], snap=False, **view.styles[name])[0]
                for name in ("fit", "mean", "truth", "training")
            }
            if view.has_truth:
                self._lines["truth"].set_data(self._study.x, self._study.truth)
        for area in self._areas.values():
            axes.add_artist(area)

    @property
    def areas(self) -> list[Artist]:
        return list(self._areas.values())

    @property
    def lines(self) -> list[Artist]:
        return list(self._lines.values())

    def faint(self, repeats: Sequence[int]) -> list[Artist]:
        """Add these fits to the faint bundle."""
        study, view = self._study, self._view
        fits = self._view.y.in_reach(self._fits[[at for at in repeats if at < MOST_FAINT_FITS]])
        if study.view == "difficulty" or not len(fits):
            return []
        common: dict[str, Any] = {"zorder": 1.5, "rasterized": True}
        if study.view == "target":
            x = np.tile(study.x, len(fits))
            return [
                *self._axes.plot(x, fits.ravel(), alpha=view.faint, **view.styles["fit"], **common)
            ]
        lines = [np.column_stack([study.x, fit]) for fit in fits]
        bundle = LineCollection(
            lines, color=view.theme.fit, lw=0.9, alpha=view.faint, snap=False, **common
        )
        return [self._axes.add_collection(bundle, autolim=False)]

    def show(self, repeat: int, count: int) -> None:
        """One repeat's training set and fit, and the mean of the first `count` fits."""
        x = self._study.x
        # Sums run on from the last frame, and about the first fit, which keeps them accurate.
        added = self._fits[self._counted : count] - self._fits[0].astype(np.float64)
        self._sum += added.sum(axis=0)
        self._squares += (added**2).sum(axis=0)
        self._counted = count
        mean = self._fits[0] + self._sum / count
        if self._study.view == "difficulty":
            edges = np.linspace(0, 100, len(x) + 1).repeat(2)
            for term, share in (("variance", mean * (mean <= 0.5)), ("bias", mean * (mean > 0.5))):
                self._areas[term].set_xy(np.column_stack([edges, np.pad(share.repeat(2), 1)]))
            return
        self._lines["fit"].set_data(x, self._view.y.in_reach(self._fits[repeat]))
        self._lines["mean"].set_data(x, self._view.y.in_reach(mean))
        self._lines["training"].set_data(*self._study.training[repeat].T)
        if "spread" in self._areas:
            reach = 2 * np.sqrt(np.maximum(self._squares / count - (self._sum / count) ** 2, 0))
            outline = self._view.y.in_reach(np.concatenate([mean + reach, (mean - reach)[::-1]]))
            self._areas["spread"].set_xy(np.column_stack([np.concatenate([x, x[::-1]]), outline]))
