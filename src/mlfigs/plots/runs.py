"""The panels, legends and readouts of one training run, or of several in step.

Stills and animations are both put together from these, so they cannot disagree.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from mlfigs.arrays import Floats, Ints, Mask
from mlfigs.classification.network import winners
from mlfigs.classification.records import Dataset, Landscape, Trajectory
from mlfigs.errors import InputError, suggestion
from mlfigs.inputs.features import Feature
from mlfigs.plots import flow
from mlfigs.plots.axis import Axis, feature_axis, limited
from mlfigs.plots.flow import Item, Quiet
from mlfigs.plots.panels import FOREGROUND, Panel
from mlfigs.plots.points import CROWD, LEGEND_MARKER_SIZE, draw_points, mistake_style, point_style
from mlfigs.plots.regions import Scorer, draw_regions
from mlfigs.plots.stacks import Stacks, growth
from mlfigs.plots.text import Typesetter
from mlfigs.plots.theme import SMALL_SIZE, theme_for
from mlfigs.presentation import Look


@dataclass(frozen=True)
class Run:
    name: str
    dataset: Dataset
    trajectory: Trajectory
    landscape: Landscape | None = None

    def step(self, iteration: int) -> int:
        """A run that is shorter than its neighbours rests at its end."""
        return min(iteration, self.trajectory.iterations)

    def scorer(self, iteration: int, rough: bool = False) -> Scorer:
        parameters = self.trajectory.parameters[self.step(iteration)]
        network, inputs = self.trajectory.network, self.dataset.inputs
        return lambda points: network.scores(parameters, inputs(points.T), rough)

    @cached_property
    def stacks(self) -> Stacks:
        data = self.dataset
        return Stacks.among(data.places, 2 * data.labels + data.held_out)

    @cached_property
    def wrong(self) -> Mask:
        """Which points the trained model gets wrong."""
        scores = self.scorer(self.trajectory.iterations)(self.dataset.points.T)
        return winners(scores) != self.dataset.labels


class Plane:
    """The plane that the runs' points lie in: its axes, its classes and their colours."""

    def __init__(self, runs: Sequence[Run], look: Look, type_: Typesetter) -> None:
        self.runs, self.look, self.theme = runs, look, theme_for(look)
        self._font = type_.fonts.at(SMALL_SIZE)
        datasets = [run.dataset for run in runs]
        self.classes = list(dict.fromkeys(name for data in datasets for name in data.classes))
        if len(self.classes) > len(self.theme.classes):
            raise InputError(
                f"these runs have {len(self.classes)} classes in all, over the limit of 12", "of"
            )
        self.is_generated = not any(data.features for data in datasets)
        features = [data.features or [Feature("x₁"), Feature("x₂")] for data in datasets]
        names, kinds = (
            {repr([part(feature) for feature in own]) for own in features}
            for part in (lambda one: one.name, lambda one: (one.categories, one.first_day is None))
        )
        if len(kinds) > 1:
            raise InputError("these runs' features differ in kind, and cannot share axes", "of")
        if len(names) > 1 and not (look.xlabel and look.ylabel):
            message = (
                "these runs plot different features; to share axes anyway, set xlabel and ylabel"
            )
            raise InputError(message, "of")
        points, (across, up) = np.vstack([data.points for data in datasets]), features[0]
        self.x = limited(feature_axis(across, points[:, 0], look.xlabel), look.xlim)
        self.y = limited(feature_axis(up, points[:, 1], look.ylabel), look.ylim)
        self.same_scale = self.is_generated and not (look.xlim or look.ylim)

    def aspect(self, lowest: float, highest: float) -> float:
        """The panel shape, within these bounds, that suits the data."""
        natural = (
            (self.y.high - self.y.low) / (self.x.high - self.x.low) if self.same_scale else 0.72
        )
        return float(np.clip(natural, lowest, highest))

    def colours(self, run: Run) -> list[int]:
        """For each of a run's classes, its place in the theme's colours."""
        return [self.classes.index(name) for name in run.dataset.classes]

    def panel(
        self,
        run: Run,
        under: Callable[[Axes], None] | None = None,
        mark_wrong: bool = False,
        **layout: Any,
    ) -> Panel:
        def draw(axes: Axes) -> None:
            if under:
                under(axes)
            wrong = run.wrong if mark_wrong else None
            draw_points(
                axes, self.theme, self._font, run.dataset, self.colours(run), run.stacks, wrong
            )
            if self._shows_origin(run):
                axes.plot(0, 0, zorder=FOREGROUND + 1, **self._origin_style)

        return Panel(self.x, self.y, draw, same_scale=self.same_scale, is_map=True, **layout)

    def regions(
        self, run: Run, iteration: int, with_confidence: bool = False
    ) -> Callable[[Axes], None]:
        is_crowded = len(run.dataset.labels) > CROWD
        return lambda axes: draw_regions(
            axes, self.theme, run.scorer(iteration), self.colours(run), with_confidence, is_crowded
        )

    def legend(self) -> list[Item]:
        look, theme = self.look, self.theme
        items: list[Item] = [
            [
                flow.marker(**point_style(theme, at, LEGEND_MARKER_SIZE)),
                look.class_name(at, name, self.is_generated),
            ]
            for at, name in enumerate(self.classes)
        ]
        if any(run.dataset.held_out.any() for run in self.runs):
            hollow = (
                point_style(theme, at, LEGEND_MARKER_SIZE, hollow=True)
                for at in range(min(len(self.classes), 3))
            )
            items.append([*(flow.marker(**style) for style in hollow), look.say("test_points")])
        if any(map(self._shows_origin, self.runs)):
            items.append([flow.marker(**self._origin_style), look.say("origin")])
        return items + self._stacks_key()

    def notes(self) -> list[str]:
        x, y = np.vstack([run.dataset.points for run in self.runs]).T
        outside = (x < self.x.low) | (x > self.x.high) | (y < self.y.low) | (y > self.y.high)
        return self.look.say_those({"outside_note": outside.any()}, count=int(outside.sum()))

    def _stacks_key(self) -> list[Item]:
        largest = max(run.stacks.largest for run in self.runs)
        if largest == 1:
            return []
        key: list[str | Quiet | flow.Swatch] = [Quiet(self.look.say("stacked_points"))]
        for count in sorted({2, largest}):
            size = 8 * float(growth(np.array(count), largest))
            key += [flow.marker(marker="o", ms=size, mew=0, color=self.theme.muted), f"{count:,}"]
        return [key]

    def mistakes_key(self) -> list[Item]:
        counts = [int(run.wrong.sum()) for run in self.runs]
        swatch = flow.marker(**mistake_style(self.theme, max(counts), 8.0))
        text = self.look.say("misclassified")
        if len(counts) == 1:
            text = self.look.say("named", value=text, name=f"{counts[0]:,}")
        return [[swatch, text]] if any(counts) else []

    def check_class_names(self) -> None:
        """Refuse names that are meant for classes which the data does not have."""
        known = [*self.classes, *(f"#{at}" for at in range(len(self.classes)))]
        for key in self.look.class_names.keys() - set(known):
            if key.startswith("#"):
                raise InputError(
                    f"the data has only {len(self.classes)} classes", "style", "class_names"
                )
            hint = suggestion(key, self.classes)
            raise InputError(f"no class has this label; {hint}", "style", "class_names", key)

    def _shows_origin(self, run: Run) -> bool:
        """Without a bias the boundary is pinned there, which is the point of such a figure."""
        return not run.trajectory.bias and all(_holds_zero(axis) for axis in (self.x, self.y))

    @property
    def _origin_style(self) -> dict[str, Any]:
        return {"linestyle": "none", "marker": "+", "ms": 12, "mew": 1.8, "color": self.theme.ink}


def _holds_zero(axis: Axis) -> bool:
    return axis.low < 0 < axis.high


def thinned(values: Floats, most: int = 1200) -> Ints:
    """Iterations that draw the same line as all of them: each stretch's lowest and highest."""
    if len(values) <= most:
        return np.arange(len(values))
    stretch = -(-len(values) // (most // 2))
    padded = np.pad(values, (0, -len(values) % stretch), mode="edge").reshape(-1, stretch)
    starts = np.arange(len(padded)) * stretch
    ends = [0, len(values) - 1]
    return np.unique(
        np.concatenate([starts + padded.argmin(axis=1), starts + padded.argmax(axis=1), ends])
    )
