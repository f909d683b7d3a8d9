"""Lines that grow as training goes on: loss curves, and the path over the loss landscape."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from mlfigs.arrays import Floats, Ints
from mlfigs.classification.records import Landscape
from mlfigs.plots import flow
from mlfigs.plots.axis import Axis, magnitudes
from mlfigs.plots.flow import Item, Quiet
from mlfigs.plots.panels import Panel
from mlfigs.plots.regions import fill_between
from mlfigs.plots.runs import Run, thinned
from mlfigs.plots.theme import CURVE_WIDTH, DASHES, Ink, theme_for
from mlfigs.presentation import Look, is_loss_per_point
from mlfigs.words import percent

_SPLITS = ((False, "training"), (True, "test"))
_END_DOT: Ink = {"marker": "o", "markersize": 6.5, "markeredgewidth": 0, "markevery": [-1]}


@dataclass(frozen=True)
class Trace:
    points: Floats  # (iterations + 1, 2)
    kept: Ints  # The iterations that are drawn
    style: dict[str, Any]

    def until(self, iteration: int) -> Floats:
        """The line so far, as (2, n)."""
        iteration = min(iteration, len(self.points) - 1)
        return self.points[np.append(self.kept[self.kept < iteration], iteration)].T

    def plot(self, axes: Axes) -> Line2D:
        (line,) = axes.plot(*self.until(len(self.points)), snap=False, **self.style | _END_DOT)
        return line


class Losses:
    def __init__(self, runs: Sequence[Run], look: Look) -> None:
        self.runs, self._look, self._theme = runs, look, theme_for(look)
        self._has_tests = any(len(run.trajectory.test_loss) for run in runs)
        sizes = [(len(run.dataset.labels), int(run.dataset.held_out.sum())) for run in runs]
        self.is_per_point = is_loss_per_point(sizes)
        self.label = look.say("loss_per_point" if self.is_per_point else "loss")
        curves = [
            (self.values(run, held_out), self._style(at, held_out))
            for at, run in enumerate(runs)
            for held_out in (False, True)[: 1 + bool(len(run.trajectory.test_loss))]
        ]
        everything = np.concatenate([values for values, _ in curves])
        # A fall by a large factor would leave a linear curve flat along the axis.
        log = everything.max() > 25 * min(values[len(values) // 2] for values, _ in curves)
        self._y = magnitudes(everything, self.label, log)
        self.has_penalty = any(run.trajectory.l2.any() for run in runs)
        self.notes = look.say_those(
            {"penalty_note": self.has_penalty, "below_scale_note": everything.min() < self._y.low}
        )
        self.traces = [
            Trace(
                np.column_stack([np.arange(len(values)), self._y.in_reach(values)]),
                thinned(values),
                style,
            )
            for values, style in curves
        ]
        # Noisy curves go underneath, where they hide no other.
        self.traces.sort(key=lambda trace: trace.style["linewidth"])

    def values(self, run: Run, held_out: bool = False) -> Floats:
        loss = run.trajectory.test_loss if held_out else run.trajectory.cross_entropy
        return loss / self.divisor(run, held_out)

    def divisor(self, run: Run, held_out: bool = False) -> int:
        return int((run.dataset.held_out == held_out).sum()) if self.is_per_point else 1

    def panel(self, is_still: bool, **layout: Any) -> Panel:
        last = max(max(run.trajectory.iterations for run in self.runs), 1)
        x = Axis(-0.025 * last, 1.025 * last, self._look.say("iteration"), whole=True)
        return Panel(
            x, self._y, lambda axes: _plot(axes, self.traces if is_still else []), **layout
        )

    def legend(self) -> list[Item]:
        look, runs = self._look, self.runs
        keys = [(self._style(at, False), look.name(run.name)) for at, run in enumerate(runs)]
        if len(runs) == 1:
            keys = [
                (self._style(0, test), look.say(word)) for test, word in _SPLITS if self._has_tests
            ]
        elif self._has_tests:
            grey = {"color": self._theme.muted, "linewidth": CURVE_WIDTH}
            keys += [(grey | {"linestyle": DASHES[test]}, look.say(word)) for test, word in _SPLITS]
        return [[flow.line(**style), text] for style, text in keys]

    def _style(self, at: int, held_out: bool) -> Ink:
        """Dashes tell test from training where there is a test, and else run from run."""
        is_calm = _is_calm(self.values(self.runs[at], held_out))
        return {
            "color": self._theme.runs[2 if held_out and len(self.runs) == 1 else at],
            "linestyle": DASHES[held_out if self._has_tests else at if is_calm else 0],
            "linewidth": CURVE_WIDTH if is_calm else 0.9,
        }


class Descent:
    """The path of a logistic model's parameters, over the contours of its loss."""

    def __init__(self, landscape: Landscape, losses: Losses, look: Look) -> None:
        landscape = replace(landscape, loss=landscape.loss / losses.divisor(losses.runs[0]))
        self._loss_label = (
            look.say("penalised", loss=losses.label) if losses.has_penalty else losses.label
        )
        self._landscape, self._look, self._theme = landscape, look, theme_for(look)
        path = landscape.path
        kept = np.unique(np.concatenate([np.arange(min(len(path), 200)), *map(thinned, path.T)]))
        self.traces = [Trace(path, kept, {"color": self._theme.ink, "linewidth": 1.3})]
        self._levels = _round_levels(float(landscape.loss.min()), float(landscape.loss.max()))
        strengths = np.linspace(0.16, 0.9, len(self._levels))[::-1]
        self._colours = [
            self._theme.tint(self._theme.terms["noise"], strength) for strength in strengths
        ]
        self._start: Ink = {"linestyle": "none", "marker": "o", "ms": 7.5, "mew": 1.5} | {
            "mfc": self._theme.paper,
            "mec": self._theme.ink,
        }

    def panel(self, is_still: bool, **layout: Any) -> Panel:
        land = self._landscape

        def draw(axes: Axes) -> None:
            height = np.log(land.loss + 1e-300)  # Smoother between the nodes than the loss itself.
            for level, colour in reversed(list(zip(self._levels, self._colours, strict=True))):
                fill_between(axes, land.x, land.y, height, -np.inf, np.log(level), colour)
            _plot(axes, self.traces if is_still else [])
            axes.plot(*land.path[0], zorder=5, **self._start)

        names = (
            ["w₁", "w₂"]
            if land.is_weight_plane
            else [self._look.say("direction", number=n) for n in (1, 2)]
        )
        x, y = (
            Axis(ends[0], ends[-1], name)
            for ends, name in zip((land.x, land.y), names, strict=True)
        )
        return Panel(x, y, draw, is_map=True, **layout)

    def legend(self) -> list[Item]:
        return [
            [flow.marker(**self._start), self._look.say("start")],
            [flow.line(**self.traces[0].style), self._look.say("path")],
        ]

    def key(self) -> list[Item]:
        bands: list[Item] = [
            [flow.patch(facecolor=colour), f"{level:,g}"]
            for level, colour in zip(self._levels, self._colours, strict=True)
        ]
        return [[Quiet(self._look.say("loss_below", loss=self._loss_label))], *bands]

    def notes(self) -> list[str]:
        if self._landscape.is_weight_plane:
            return []
        return [self._look.say("slice_note", share=percent(self._landscape.share))]


def _plot(axes: Axes, traces: Sequence[Trace]) -> None:
    for trace in traces:
        trace.plot(axes)


def _is_calm(values: Floats) -> bool:
    """Whether a curve's wiggles are few enough for a full-width line to show them."""
    rises = np.diff(values) > 0.02 * values[:-1]
    return bool(np.count_nonzero(rises) < 40)


def _round_levels(low: float, high: float) -> list[float]:
    """Up to five round losses between these, evenly spaced by ratio."""
    high = max(high, 1e-30)
    low = max(low, high * 1e-6)
    digits = 0 if high > 60 * low else 1 if high > 1.3 * low else 3
    levels = np.geomspace(low, high, 12)[[1, 3, 5, 7, 9]]
    return sorted({float(f"{level:.{digits}e}") for level in levels})
