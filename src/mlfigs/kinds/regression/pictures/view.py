"""The points under a fit: along one feature, or with more, predicted against actual."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from mlfigs.arrays import Floats
from mlfigs.kinds.claims import attributed, caveat_sentences
from mlfigs.kinds.regression.fits import x_axis
from mlfigs.kinds.regression.measurements import Measurements
from mlfigs.kinds.regression.pictures.marks import BAND, FittedCurve, Scatter, draw_points
from mlfigs.kinds.regression.pictures.run import Run
from mlfigs.kinds.stepwise.prose import is_sheet
from mlfigs.look import Look
from mlfigs.scene import flow
from mlfigs.scene.areas import MARGIN_STYLE
from mlfigs.scene.axis import Axis, fitted, limited, within
from mlfigs.scene.flow import Item
from mlfigs.scene.labels import Label, Labelling
from mlfigs.scene.marks import Drawn, Mark
from mlfigs.scene.page import Page
from mlfigs.scene.panels import Panel
from mlfigs.scene.points import LEGEND_MARKER_SIZE, point_style
from mlfigs.scene.theme import DASHES, Ink, theme_for
from mlfigs.words import literal

_MOST_RESIDUALS = 120
_REACH = 0.3  # Of the data's height: how far beyond it the frame follows a fit


class FitView:
    """The axes, styles and legend that the runs' panels share."""

    def __init__(self, runs: Sequence[Run], look: Look) -> None:
        self.runs, self.look, self.theme = runs, look, theme_for(look)
        theme, self.is_sheet = self.theme, is_sheet(runs)
        self.styles: dict[str, Ink] = {
            "fit": {"color": theme.fit, "linewidth": 1.6 if self.is_sheet else 2.4},
            "truth": {"color": theme.muted, "linewidth": 1.3, "linestyle": DASHES[1]},
            "residual": {
                "color": theme.tint(theme.fit, 0.5),
                "linewidth": 1.0,
                "solid_capstyle": "butt",
            },
            "tube": {"color": theme.fit} | MARGIN_STYLE,
        }
        self._axes: list[tuple[Axis, Axis]] = []
        for run in runs:
            alike = [one for one in runs if _is_same(one.data, run.data)]
            first = next(at for at, one in enumerate(runs) if one is alike[0])
            self._axes.append(self._axes[first] if first < len(self._axes) else self._fitted(alike))

    def panel(self, at: int, has_model: bool = True) -> Panel:
        run, (x, y) = self.runs[at], self._axes[at]
        data, marks = run.data, list[Mark]()
        targets = data.targets[data.drawn]
        if not data.is_line:
            marks.append(
                Drawn(lambda axes: axes.axline((x.low, x.low), slope=1, **self.styles["truth"]))
            )
            marks.append(
                Scatter(run, lambda step: np.array([targets, y.in_reach(run.at(step).predicted)]))
            )
            return Panel(x, y, marks)
        if (truth := data.truth) is not None:
            marks.append(Drawn(lambda axes: axes.plot(*truth, **self.styles["truth"])))
        places = np.array([data.features[0].spread(data.points[data.drawn, 0]), targets])
        if has_model:
            marks.append(
                FittedCurve(self.styles, run, y, places if self._has_residuals(run) else None)
            )
        if has_model and run.steps.param == "n_train":
            marks.append(Scatter(run, lambda step: places))
        else:
            trained = ~data.held_out[data.drawn]
            marks.append(Drawn(partial(draw_points, self.theme, data, places, trained)))
        return Panel(x, y, marks)

    def add_words(
        self, page: Page, panels: Sequence[Panel], is_still: bool, has_model: bool = True
    ) -> None:
        """Lines are named in a single panel, if they stay where they are; else in the key."""
        say, runs, styles, data = self.look.say, self.runs, self.styles, self.runs[0].data
        fits = [fit for run in runs for fit in run.fits] if has_model else []
        lines: dict[str, tuple[Ink, Floats | None]] = {}
        if has_model and any(run.data.is_line for run in runs):
            curve = np.column_stack([runs[0].places, runs[0].fits[-1].curve])
            lines["fit"] = styles["fit"], curve if is_still else None
        if any(run.data.truth is not None for run in runs):
            lines["truth"] = styles["truth"], None if data.truth is None else data.truth.T
        if not all(run.data.is_line for run in runs):
            ends = np.array([[data.targets.min()] * 2, [data.targets.max()] * 2])
            lines["perfect"] = styles["truth"], ends if is_still else None
        if data.is_line and any(fit.tube for fit in fits):
            lines["tube"] = styles["tube"], None
        labels, key = [], self.points_key()
        for word, (style, line) in lines.items():
            if len(panels) == 1 and line is not None:
                labels.append(
                    Label(say(word), style["color"], flow.line(**style), line, is_line=True)
                )
            else:
                key.append([flow.line(**style), say(word)])
        if has_model and any(map(self._has_residuals, runs)):
            key.append([flow.line(**styles["residual"]), say("residuals")])
        if any(fit.spread is not None for fit in fits):
            key.append([flow.patch(facecolor=self.theme.tint(self.theme.fit, BAND)), say("spread")])
        if labels:
            panels[0].labelling = self._labelling(labels, has_model)
        page.key(key)
        notes = {
            run.name: self._notes(run, *axes) for run, axes in zip(runs, self._axes, strict=True)
        }
        page.note(*attributed(self.look, notes))
        page.note(*(divergence_notes(runs, self.look) if has_model else []))

    def _labelling(self, labels: list[Label], has_model: bool) -> Labelling:
        run, data, last = self.runs[0], self.runs[0].data, self.runs[0].fits[-1]
        if not data.is_line:
            return Labelling(labels, [np.column_stack([data.targets[data.drawn], last.predicted])])
        across = data.features[0].spread(data.points[data.drawn, 0])
        sides = (-last.tube, 0, last.tube) if has_model else ()
        lines = [np.column_stack([run.places, last.curve + side]) for side in sides]
        return Labelling(labels, [np.column_stack([across, data.targets[data.drawn]])], lines, 6.0)

    def points_key(self) -> list[Item]:
        hollow = flow.marker(**point_style(self.theme, 0, LEGEND_MARKER_SIZE, hollow=True))
        has_tests = any(run.data.held_out.any() for run in self.runs)
        return [[hollow, self.look.say("test_points")]] if has_tests else []

    def _notes(self, run: Run, x: Axis, y: Axis) -> Iterator[str]:
        data = run.data
        across, up = (
            (data.points[:, 0], data.targets)
            if data.is_line
            else (data.targets[data.drawn], run.fits[-1].predicted)
        )
        if outside := int(
            ((across < x.low) | (across > x.high) | (up < y.low) | (up > y.high)).sum()
        ):
            yield self.look.say("outside_note", count=outside)
        if np.isnan(run.fits[-1].predicted).any():
            yield self.look.say("unanswered")
        if len(data.drawn) < len(data.targets):
            yield self.look.say("drawn_note", count=len(data.drawn))

    def _has_residuals(self, run: Run) -> bool:
        """Where it is they that the fit works on, step by step."""
        is_few = run.data.is_line and (~run.data.held_out).sum() <= _MOST_RESIDUALS
        return bool(
            is_few and len(run.steps.values) > 1 and run.steps.param in ("iteration", "members")
        )

    def _fitted(self, runs: Sequence[Run]) -> tuple[Axis, Axis]:
        """A wild fit leaves the frame, so that the data stays in view."""
        look, data = self.look, runs[0].data
        across = np.linspace(data.points.min(), data.points.max())
        truth = across[:0] if data.truth is None else np.interp(across, *data.truth)
        own, target = fitted(np.r_[data.targets, truth], margin=0.0), literal(data.target)
        values = [np.array([own.low, own.high])]
        for run in runs:
            last = run.fits[-1]
            reach = last.tube if last.spread is None else 2 * last.spread
            values += [last.curve - reach, last.curve + reach] if data.is_line else [last.predicted]
            values += [run.at(0).curve] if run.steps.param == "iteration" else []
        margin = _REACH * (own.high - own.low)
        extent = np.nan_to_num(np.concatenate(values), nan=own.low)
        extent = np.clip(extent, own.low - margin, own.high + margin)
        if data.is_line:
            x, y = x_axis(data, look.xlabel, look.xlim), fitted(extent, look.ylabel or target, 0.04)
            for run in runs:
                x = within(x, run.places[[0, -1]].tolist(), look.xlim, "xlim")
        else:
            x = limited(
                fitted(data.targets, look.xlabel or look.say("actual", name=target), 0.04),
                look.xlim,
            )
            y = fitted(extent, look.ylabel or look.say("prediction"), 0.04)
        y = limited(y, look.ylim)
        if self.is_sheet:
            return replace(x, label="", marks={}, is_dates=False, is_categories=False), replace(
                y, label="", marks={}
            )
        return x, y


def divergence_notes(runs: Sequence[Run], look: Look) -> list[str]:
    """A fit that diverged has left the frame, and the picture must say where it went."""

    def of_run(run: Run) -> list[str]:
        fits = list(zip(run.steps.values, run.caveats, strict=False))
        return caveat_sentences(look, run.steps.param, fits, ["diverged"])

    return attributed(look, {run.name: of_run(run) for run in runs})


def _is_same(one: Measurements, other: Measurements) -> bool:
    is_named_alike = (one.features, one.target) == (other.features, other.target)
    return (
        is_named_alike
        and np.array_equal(one.points, other.points)
        and np.array_equal(one.targets, other.targets)
    )
