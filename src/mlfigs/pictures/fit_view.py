"""Regressors on their points: along one feature, or with more, predicted against actual."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from mlfigs.arrays import Floats
from mlfigs.claims import caveat_sentences
from mlfigs.data.dataset import Dataset
from mlfigs.figure.axis import Axis, feature_axis, fitted, limited, within
from mlfigs.figure.figure import Figure
from mlfigs.figure.items import Item, Swatch
from mlfigs.figure.markers import CROWD, LEGEND_MARKER_SIZE, point_style
from mlfigs.figure.marks import Group, Lines, Mark, Points, Shape, per_step
from mlfigs.figure.operations import grid
from mlfigs.figure.panel import Label, Labelling, Panel
from mlfigs.figure.theme import DASHES, MARGIN_STYLE, UNSNAPPED, Ink
from mlfigs.inputs.features import Feature
from mlfigs.look import Look
from mlfigs.models.snapshots import Fit
from mlfigs.pictures.view import View, outside_note
from mlfigs.runs.run import Run
from mlfigs.runs.window import fit_axis
from mlfigs.words import literal

_MOST_RESIDUALS = 120
_MOST_SCATTERS = 6
_REACH = 0.3  # Of the data's height: how far beyond it the frame follows a fit
_BAND = 0.125  # The strength of its tint


class FitView(View):
    TITLES = "fits_title", "fit_of_title", "training_fits_title", "swept_fits_title"
    aspect = 0.62

    def __init__(self, runs: Sequence[Run], figure: Figure) -> None:
        super().__init__(runs, figure)
        theme = self.theme
        self.styles: dict[str, Ink] = {
            "fit": {"color": theme.fit, "linewidth": 1.6 if self.is_sheet else 2.4},
            "truth": {"color": theme.muted, "linewidth": 1.3, "linestyle": DASHES[1]},
            "residuals": {
                "color": theme.tint(theme.fit, 0.5),
                "linewidth": 1.0,
                "solid_capstyle": "butt",
            },
            "tube": {"color": theme.fit} | MARGIN_STYLE,
        }
        self.axes: dict[Run, tuple[Axis, Axis]] = {}
        for run in runs:
            alike = [one for one in runs if _is_same(one.dataset, run.dataset)]
            self.axes[run] = self.axes.get(alike[0]) or self._fitted(alike)

    def panel(self, run: Run, has_model: bool = True, is_final: bool = False) -> Panel:
        data, (x, y) = run.dataset, self.axes[run]
        if not data.is_line:
            ends = np.array([[max(x.low, y.low)] * 2, [min(x.high, y.high)] * 2])
            points = moving_points(
                run, lambda own, fit: (own.targets[own.drawn], y.in_reach(fit.predicted))
            )
            return Panel(x, y, [Lines(ends, self.styles["truth"]), points, *run.marks])
        truth = [] if data.truth is None else [Lines(data.truth.T, self.styles["truth"])]
        marks: list[Mark] = [*truth]
        if has_model:
            inks = [self.theme.fit, self.styles["residuals"]["color"]]
            tint = self.theme.tint(self.theme.fit, _BAND)
            marks += [*run.marks, Group(per_step(partial(self._fit, run)), 8, inks, [tint])]
        if has_model and run.steps.param == "n_train":
            return Panel(x, y, [*marks, moving_points(run, lambda own, fit: own.places.T)])
        hollow, filled = split_points(data, data.places)
        is_crowd = filled.among > CROWD // 5  # It would hide the fit, so the fit goes over it.
        return Panel(x, y, [hollow, filled, *marks] if is_crowd else [hollow, *marks, filled])

    def explain(
        self, panels: Sequence[Panel], has_model: bool = True, is_final: bool = False
    ) -> None:
        """Lines are named in a single panel, if they stay where they are; else in the key."""
        say, runs, styles, run = self.look.say, self.runs, self.styles, self.runs[0]
        data, is_still = run.dataset, not self.figure.moves
        fits = [fit for one in runs for fit in one.snapshots if isinstance(fit, Fit) and has_model]
        lines: dict[str, tuple[Ink, Floats | None]] = {}
        if has_model and any(one.dataset.is_line for one in runs):
            curve = np.column_stack([run.seen, run.last.curve])
            lines["fit"] = styles["fit"], curve if is_still else None
        if any(one.dataset.truth is not None for one in runs):
            lines["truth"] = styles["truth"], None if data.truth is None else data.truth.T
        if not all(one.dataset.is_line for one in runs):
            ends = np.array([[data.targets.min()] * 2, [data.targets.max()] * 2])
            lines["perfect"] = styles["truth"], ends if is_still else None
        if data.is_line and any(fit.tube for fit in fits):
            lines["tube"] = styles["tube"], None
        if has_model and any(map(self._has_residuals, runs)):
            lines["residuals"] = styles["residuals"], None
        labels, key = [], points_key(self.figure, runs)
        for word, (style, line) in lines.items():
            if len(panels) == 1 and line is not None:
                labels.append(Label.of_line(say(word), style, line))
            else:
                key.append([Swatch.line(**style), say(word)])
        if any(fit.spread is not None for fit in fits):
            key.append(
                [Swatch.patch(facecolor=self.theme.tint(self.theme.fit, _BAND)), say("spread")]
            )
        if labels:
            panels[0].labelling = self._labelling(labels, has_model)
        self.figure.key([*key, *(self.marks_key() if has_model else [])])
        self.note_each(self._notes)
        self.note_each(lambda one: divergence_notes(self.look, one) if has_model else [])

    def add_dataset(self) -> None:
        """Show the points; with several features, the target against those most correlated."""
        figure, look, data = self.figure, self.look, self.runs[0].dataset
        figure.title(look.say("points_title", points=len(data.targets)))
        if data.is_line:
            self.explain(panels := [self.panel(self.runs[0], has_model=False)], has_model=False)
        else:
            y, panels = fitted(data.targets, look.ylabel or literal(data.target)), []
            for at in _most_correlated(data):
                feature, values = data.features[at], data.points[:, at]
                places = np.column_stack([feature.spread(values[data.drawn]), data.places[:, 1]])
                panels.append(
                    Panel(feature_axis(feature, values, None), y, split_points(data, places))
                )
            figure.key(points_key(figure, self.runs))
            is_some = len(panels) < len(data.features)
            figure.note(*look.say_those({"strongest_note": is_some}, count=len(data.features)))
        figure.main += grid(panels, self.aspect)

    def parameter_names(self, run: Run) -> list[str]:
        """w and b, where they are a slope and an intercept in the axes' own units."""
        feature, descent = run.dataset.features[0], run.descent
        is_line = descent and descent.network.sizes == [1, 1] and feature == Feature(feature.name)
        return ["w", "b"] if is_line else []

    def _fit(self, run: Run, step: int) -> list[Mark]:
        """The fit at a step, with any band, residuals and tube."""
        fit, x, reach, marks = run.at(step), run.seen, self.axes[run][1].in_reach, list[Mark]()
        if fit.spread is not None:
            low, high = reach(fit.curve - 2 * fit.spread), reach(fit.curve + 2 * fit.spread)
            marks.append(Shape.band(x, low, high, fc=self.theme.fit, alpha=_BAND, lw=0))
        if self._has_residuals(run):
            data = run.dataset
            is_trained_on = ~data.held_out[data.drawn]
            across, up, ends = np.vstack([data.places.T, reach(fit.predicted)])[:, is_trained_on]
            strokes = np.column_stack([across, up, across, ends, across, np.nan * up])
            marks.append(Lines(strokes.reshape(-1, 2), self.styles["residuals"]))
        for side in (-1, 1, 0) if fit.tube else (0,):
            style = self.styles["tube" if side else "fit"] | UNSNAPPED
            marks.append(Lines.through(x, reach(fit.curve + side * fit.tube), style))
        return marks

    def _labelling(self, labels: list[Label], has_model: bool) -> Labelling:
        run, last = self.runs[0], self.runs[0].last
        if not run.dataset.is_line:
            return Labelling(labels, [_against_actual(run)])
        sides = (-last.tube, 0, last.tube) if has_model else ()
        lines = [np.column_stack([run.seen, last.curve + side]) for side in sides]
        return Labelling(labels, [run.dataset.places], lines, 6.0)

    def _notes(self, run: Run) -> Iterator[str]:
        data, predicted = run.dataset, run.last.predicted
        own = np.c_[data.points, data.targets] if data.is_line else _against_actual(run)
        yield from outside_note(self.look, *self.axes[run], own)
        said = {
            "unanswered": np.isnan(predicted).any(),
            "drawn_note": len(data.drawn) < len(data.targets),
        }
        yield from self.look.say_those(said, count=len(data.drawn))

    def _has_residuals(self, run: Run) -> bool:
        """Whether to draw them: where they are few, and are what the fit works on step by step."""
        is_few = run.dataset.is_line and run.dataset.sizes[0] <= _MOST_RESIDUALS
        is_stepwise = run.steps.last > 0 and run.steps.param in ("iteration", "members")
        return is_few and is_stepwise and not run.marks

    def _fitted(self, runs: Sequence[Run]) -> tuple[Axis, Axis]:
        """The axes that these runs share. They fit the data, and a wild fit leaves them."""
        look, data = self.look, runs[0].dataset
        across = np.linspace(data.points.min(), data.points.max())
        truth = across[:0] if data.truth is None else np.interp(across, *data.truth)
        own, target = fitted(np.r_[data.targets, truth], margin=0.0), literal(data.target)
        values = [np.array([own.low, own.high])]
        for run in runs:
            last = run.last
            reach = last.tube if last.spread is None else 2 * last.spread
            values += [last.curve - reach, last.curve + reach] if data.is_line else [last.predicted]
            values += [run.at(0).curve] if run.steps.param == "iteration" else []
        margin = _REACH * (own.high - own.low)
        extent = np.nan_to_num(np.concatenate(values), nan=own.low)
        extent = np.clip(extent, own.low - margin, own.high + margin)
        if data.is_line:
            x = fit_axis(data, look)
            for run in runs:
                x = within(x, run.seen[[0, -1]].tolist(), look.xlim, "xlim")
        else:
            x = fitted(data.targets, look.xlabel or look.say("actual", name=target), 0.04)
            x, target = limited(x, look.xlim), look.say("prediction")
        y = limited(fitted(extent, look.ylabel or target, 0.04), look.ylim)
        if self.is_sheet:
            x, y = (Axis(axis.low, axis.high, marks={}) for axis in (x, y))
        return x, y


def split_points(data: Dataset, places: Floats) -> list[Points]:
    """The rows that are drawn, at these places: the held-out ones, hollow, and the others."""
    held_out = data.held_out[data.drawn]
    return [
        Points(places[held_out == hollow], len(places), is_hollow=hollow)
        for hollow in (True, False)
    ]


def moving_points(run: Run, place: Callable[[Dataset, Fit], ArrayLike]) -> Mark:
    """The points at each step, whose x and y follow from that step's data and fit."""

    def at(step: int) -> list[Points]:
        data = run.dataset_at(step)
        return split_points(data, np.transpose(place(data, run.at(step))))

    return Group(per_step(at))


def points_key(figure: Figure, runs: Sequence[Run]) -> list[Item]:
    hollow = Swatch.marker(**point_style(figure.theme, 0, LEGEND_MARKER_SIZE, hollow=True))
    has_tests = any(run.dataset.held_out.any() for run in runs)
    return [[hollow, figure.look.say("test_points")]] if has_tests else []


def divergence_notes(look: Look, run: Run) -> list[str]:
    """A fit that diverged has left the frame, and the picture must say where it went."""
    fits = list(zip(run.steps.values, run.caveats, strict=False))
    return caveat_sentences(look, run.steps.param, fits, ["diverged"])


def _against_actual(run: Run) -> Floats:
    return np.column_stack([run.final_dataset.places[:, 1], run.last.predicted])


def _most_correlated(data: Dataset) -> list[int]:
    offsets = data.points - data.points.mean(axis=0)
    strengths = np.abs(data.targets @ offsets) / np.maximum(offsets.std(axis=0), 1e-300)
    shares = np.round(strengths / max(strengths.max(), 1e-300), 9)  # The last digits differ by CPU.
    return sorted(np.argsort(-shares, kind="stable")[:_MOST_SCATTERS].tolist())


def _is_same(one: Dataset, other: Dataset) -> bool:
    is_named_alike = (one.features, one.target) == (other.features, other.target)
    return is_named_alike and all(
        map(np.array_equal, (one.points, one.targets), (other.points, other.targets))
    )
