"""One model's fits to many training sets, as they stand after any number of them."""

from typing import Any

import numpy as np

from mlfigs.arrays import Ints
from mlfigs.figure.axis import Axis, feature_axis, fitted, limited
from mlfigs.figure.items import Item, Swatch
from mlfigs.figure.marks import Accumulating, Group, Lines, Mark, Shape, per_step
from mlfigs.figure.theme import CURVE_WIDTH, DASHES, UNSNAPPED, Ink, theme_for
from mlfigs.inputs.features import Feature
from mlfigs.look import Look
from mlfigs.methods.bias_variance.records import Decomposition
from mlfigs.methods.bias_variance.terms import running_moments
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
            self.x = self._x_axis(columns[0], margin=0.02 if study.is_real else 0.01)
            self.y = self._y_axis(target)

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
        """One model's fits. `order` has the training set that each step adds."""
        study, fits, reach = self.study, self.study.fits[model], self.y.in_reach
        means, theme = running_moments(fits[order])[0], self.theme

        def mistakes(step: int) -> list[Shape]:
            """For each test point, the share of the fits so far that get it wrong."""
            mean, edges = means[step], np.linspace(0, 100, fits.shape[1] + 1).repeat(2)
            shares = {"variance": mean * (mean <= 0.5), "bias": mean * (mean > 0.5)}
            return [
                Shape(np.c_[edges, np.pad(share.repeat(2), 1)], {"fc": theme.terms[term], "lw": 0})
                for term, share in shares.items()
            ]

        def earlier(since: int, step: int) -> Group:
            repeats = order[since:step]
            own = reach(fits[repeats[repeats < MOST_FAINT_FITS]])
            points = np.stack([np.broadcast_to(study.x, own.shape), own], axis=-1)
            style: Ink = {"color": theme.fit, "lw": 0.9, "snap": False}
            if study.view == "target":
                points, style = points.reshape(-1, 2), self.styles["fit"]
            lines = Lines(points, style | {"rasterized": True, "alpha": self.faint})
            return Group([lines] if len(own) else [], 16, grounds=[theme.tint(theme.fit, 0.4)])

        def latest(step: int) -> list[Lines]:
            """The step's own fit, with any mean so far, the truth and its training set."""
            heights = {"fit": reach(fits[order[step]])}
            heights |= {"mean": reach(means[step])} if with_mean else {}
            heights |= {"truth": study.truth} if self.has_truth else {}
            lines = {name: np.column_stack([study.x, y]) for name, y in heights.items()}
            lines["training"] = study.training[order[step]]
            return [Lines(own, self.styles[name] | UNSNAPPED) for name, own in lines.items()]

        if study.view == "difficulty":
            return [Group(per_step(mistakes), 8, [theme.terms["bias"], theme.terms["variance"]])]
        return [Accumulating(earlier), Group(per_step(latest), inks=[theme.fit, theme.mean])]

    def legend(self, with_mean: bool) -> list[Item]:
        say, styles, view = self.look.say, self.styles, self.study.view
        if view == "difficulty":
            colours = {
                "vote_right": self.theme.terms["variance"],
                "vote_wrong": self.theme.terms["bias"],
            }
            return [[Swatch.patch(facecolor=colour), say(word)] for word, colour in colours.items()]
        swatch = Swatch.line if view == "feature" else Swatch.marker
        items: list[Item] = []
        if self.has_truth:
            items.append(
                [Swatch.line(**styles["truth"]), say("truth" if view == "feature" else "perfect")]
            )
        if view == "feature":
            items.append([Swatch.marker(**styles["training"]), say("training_set")])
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
