"""Classifiers in the plane that their points lie in."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from mlfigs.arrays import Floats
from mlfigs.data.dataset import Dataset
from mlfigs.errors import InputError
from mlfigs.figure.axis import Axis, within
from mlfigs.figure.figure import Figure
from mlfigs.figure.markers import CROWD
from mlfigs.figure.marks import ClassPoints, Group, Halos, Lines, Mark, Regions, per_step
from mlfigs.figure.operations import grid
from mlfigs.figure.panel import Panel
from mlfigs.figure.theme import BOUNDARY_WIDTH, CURVE_WIDTH, Ink
from mlfigs.inputs.features import Feature
from mlfigs.look import Look
from mlfigs.models.scores import softmax
from mlfigs.models.snapshots import Outlines
from mlfigs.pictures import keys
from mlfigs.pictures.view import View
from mlfigs.runs.run import Run
from mlfigs.runs.window import has_one_unit, plane_axes

_CURVE_POINTS = 400


class ClassView(View):
    TITLES = "regions_title", "fitted_title", "filmstrip_title", "swept_filmstrip_title"

    def __init__(self, runs: Sequence[Run], figure: Figure) -> None:
        super().__init__(runs, figure)
        datasets, look = [run.dataset for run in runs], figure.look
        self.classes = list(dict.fromkeys(name for data in datasets for name in data.classes))
        if len(self.classes) > len(self.theme.classes):
            message = f"these runs have {len(self.classes)} classes in all, over the limit of 12"
            raise InputError(message, "of")
        # Only models that are known everywhere can be drawn on axes that fit other data too.
        can_share = all(not len(run.seen) and run.dataset.points.shape[1] == 2 for run in runs)
        can_share = can_share and _are_alike(datasets, look) and not self.is_sheet
        self.axes: dict[Run, tuple[Axis, Axis]] = {}
        for run in runs:
            alike = [one for one in runs if can_share or _is_same(one.dataset, run.dataset)]
            self.axes[run] = self.axes.get(alike[0]) or self._fitted(alike)
        shapes = {(x, y): has_one_unit(run.dataset, look) for run, (x, y) in self.axes.items()}
        aspects = [
            (y.high - y.low) / (x.high - x.low) if is_even else 0.72
            for (x, y), is_even in shapes.items()
        ]
        self.aspect = float(np.mean(aspects))

    def panel(self, run: Run, has_model: bool = True, is_final: bool = False) -> Panel:
        data, colours, (x, y) = run.dataset, self.colours(run), self.axes[run]
        if is_final:
            points = ClassPoints(run.final_dataset, colours, None if self.is_sheet else run.wrong)
        else:
            is_growing = has_model and run.steps.param == "n_train"
            points = ClassPoints(per_step(run.dataset_at) if is_growing else data, colours)
        marks: list[Mark] = self._with_model(run, points, is_final) if has_model else [points]
        if self.shows_origin(run):
            marks.append(Lines(np.zeros((1, 2)), self.origin_style))
        if data.is_line and not has_model:
            y = replace(y, label="", marks={})
        return Panel(x, y, marks, same_scale=has_one_unit(data, self.look), is_map=True)

    def explain(
        self, panels: Sequence[Panel], has_model: bool = True, is_final: bool = False
    ) -> None:
        keys.explain(self, panels, has_model, is_final)

    def add_dataset(self) -> None:
        run, figure = self.runs[0], self.figure
        counts = {"points": len(run.dataset.targets), "classes": len(self.classes)}
        figure.title(self.look.say("dataset_title", **counts))
        self.explain(panels := [self.panel(run, has_model=False)], has_model=False)
        figure.main += grid(panels, self.aspect)

    def parameter_names(self, run: Run) -> list[str]:
        return ["w₁", "w₂", "b"] if run.descent and run.descent.network.sizes == [2, 1] else []

    def colours(self, run: Run) -> list[int]:
        """For each of a run's classes, its place in the theme's colours."""
        return [self.classes.index(name) for name in run.dataset.classes]

    def has_bands(self, run: Run) -> bool:
        return run.last.has_probabilities and not run.dataset.is_line

    def shows_origin(self, run: Run) -> bool:
        """Whether the boundary is pinned to the origin, which is the point of such a figure."""
        is_flat = run.dataset.points.shape[1] == 2
        return run.is_pinned and is_flat and all(one.low < 0 < one.high for one in self.axes[run])

    @property
    def origin_style(self) -> Ink:
        return {"linestyle": "none", "marker": "+", "ms": 12, "mew": 1.8, "color": self.theme.ink}

    def chances(self, run: Run, step: int) -> list[Lines]:
        """Over one feature, the curve of the second class's probability, or of each class's."""
        model, across = run.regions_at(step), self.axes[run][0]
        if isinstance(model, Outlines):
            assert model.chances is not None
            chances = model.chances
            x = np.linspace(run.seen[0], run.seen[1], chances.shape[1])
        else:
            x = np.linspace(across.low, across.high, _CURVE_POINTS)
            scores = model(np.array([x, 0 * x]), False)
            is_best = scores == scores.max(axis=0)
            chances = softmax(scores) if run.last.has_probabilities else 1.0 * is_best
        return [
            Lines.through(x, y, {"color": self.theme.classes[colour], "lw": CURVE_WIDTH})
            for y, colour in zip(chances, self.colours(run), strict=True)
        ][len(chances) == 2 :]

    def _with_model(self, run: Run, points: Mark, is_final: bool) -> list[Mark]:
        colours, is_outlined = self.colours(run), isinstance(run.last, Outlines)
        # Tracing an estimator's bands at every step of a sweep would double its time.
        has_bands = self.has_bands(run) and (is_final or not is_outlined or run.log is not None)
        width = 0.6 * BOUNDARY_WIDTH if self.is_sheet else BOUNDARY_WIDTH
        regions = Regions(per_step(run.regions_at), colours, has_bands, width)
        halos = []
        if is_outlined and run.last.emphasis is not None and not self.is_sheet:
            halos = [Halos(per_step(run.dataset_at), colours, per_step(partial(_halo_sizes, run)))]
        curves = [Group(per_step(partial(self.chances, run)))] if run.dataset.is_line else []
        over = [*curves, *run.marks, points]
        if len(run.dataset.targets) > CROWD:  # Or the points would bury the boundary.
            return around(regions, [*halos, *over], self.figure)
        return [*around(regions, halos, self.figure), *over]

    def _fitted(self, runs: Sequence[Run]) -> tuple[Axis, Axis]:
        """The axes that these runs share."""
        data, look = runs[0].dataset, self.look
        x, y = plane_axes([run.dataset for run in runs], look)
        if data.is_line and not y.label:
            word = "chance_of" if len(data.classes) == 2 else "chance"
            word = word if runs[0].last.has_probabilities else "prediction"
            y = replace(y, label=look.say(word, name=look.class_name(1, data.classes[1])))
        if self.is_sheet:
            x, y = (Axis(axis.low, axis.high, marks={}) for axis in (x, y))
        for window in (run.seen.tolist() for run in runs if len(run.seen)):
            x = within(x, window[:2], look.xlim, "xlim")
            y = within(y, window[2:], None if data.is_line else look.ylim, "ylim")
        return x, y


def around(regions: Regions, marks: Sequence[Mark], figure: Figure) -> list[Mark]:
    """Regions under some marks, and in a still, their boundary over those.

    An animation paints the regions and their boundary in one pass, which is twice as fast.
    """
    if figure.moves or not marks:
        return [regions, *marks]
    return [replace(regions, line_width=0), *marks, replace(regions, is_filled=False)]


def _halo_sizes(run: Run, step: int) -> Floats:
    """A disc's area follows a point's weight, so one of the mean weight hides under its point."""
    own = run.at(step)
    if own.emphasis is None:
        return np.zeros(len(run.dataset_at(step).targets))
    return np.minimum(np.sqrt(own.emphasis), 6) if own.emphasis_is_weight else 2.1 * own.emphasis


def _is_same(one: Dataset, other: Dataset) -> bool:
    return one.on_axes == other.on_axes and np.array_equal(one.places, other.places)


def _are_alike(datasets: Sequence[Dataset], look: Look) -> bool:
    """Whether one pair of axes and labels would be true of them all."""
    features = [data.features or [Feature("x₁"), Feature("x₂")] for data in datasets]
    kinds = {repr([(one.categories, one.first_day is None) for one in own]) for own in features}
    names = {tuple(one.name for one in own) for own in features}
    return len(kinds) == 1 and (len(names) == 1 or bool(look.xlabel and look.ylabel))
