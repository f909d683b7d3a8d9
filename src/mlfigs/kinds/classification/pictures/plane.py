"""The plane that the points lie in, for one run or several in step."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from mlfigs.data.dataset import Dataset
from mlfigs.errors import InputError, suggestion
from mlfigs.inputs.features import Feature
from mlfigs.kinds.classification.pictures.marks import Chances, ChangingPoints, Halos
from mlfigs.kinds.classification.pictures.run import Run
from mlfigs.kinds.classification.window import has_one_unit, plane_axes
from mlfigs.kinds.stepwise.prose import is_sheet
from mlfigs.kinds.stepwise.staging import Staging
from mlfigs.look import Look
from mlfigs.models.traced import Traced
from mlfigs.scene.areas import Areas
from mlfigs.scene.axis import Axis, within
from mlfigs.scene.marks import Drawn, Mark
from mlfigs.scene.page import Page
from mlfigs.scene.panels import FOREGROUND, Panel
from mlfigs.scene.points import (
    CROWD,
    Points,
)
from mlfigs.scene.regions import Regions
from mlfigs.scene.theme import BOUNDARY_WIDTH, Ink, theme_for


class Plane:
    """Its axes, its classes and their colours."""

    def __init__(self, runs: Sequence[Run], look: Look) -> None:
        self.runs, self.look, self.theme = runs, look, theme_for(look)
        datasets = [run.dataset for run in runs]
        self.classes = list(dict.fromkeys(name for data in datasets for name in data.classes))
        if len(self.classes) > len(self.theme.classes):
            raise InputError(
                f"these runs have {len(self.classes)} classes in all, over the limit of 12", "of"
            )
        first = datasets[0]
        is_one_dataset = all(_is_same(data, first) for data in datasets)
        is_known_everywhere = not any(run.model.window for run in runs)
        are_flat = all(data.points.shape[1] == 2 for data in datasets)
        self.is_sheet = is_sheet(runs)
        can_share = is_known_everywhere and are_flat and _are_alike(datasets, look)
        self.is_shared = is_one_dataset or (can_share and not self.is_sheet)
        self._axes: list[tuple[Dataset, tuple[Axis, Axis]]] = []
        for run in runs[:1] if self.is_shared else runs:
            if not any(_is_same(run.dataset, data) for data, _ in self._axes):
                own = plane_axes(datasets if self.is_shared else [run.dataset], look)
                self._axes.append((run.dataset, self._finished(*own, run)))

    def axes_of(self, run: Run) -> tuple[Axis, Axis]:
        return next(
            own for data, own in self._axes if self.is_shared or _is_same(data, run.dataset)
        )

    def staging(self, page: Page) -> Staging:
        shapes = [
            (y.high - y.low) / (x.high - x.low) if has_one_unit(data, self.look) else 0.72
            for data, (x, y) in self._axes
        ]
        return Staging(page, self.runs, float(np.mean(shapes)))

    def colours(self, run: Run) -> list[int]:
        """For each of a run's classes, its place in the theme's colours."""
        return [self.classes.index(name) for name in run.dataset.classes]

    def panel(self, run: Run, has_model: bool = True, is_final: bool = False) -> Panel:
        """The final picture of a run adds its confidence and rings its mistakes."""
        colours, marks = self.colours(run), self._model_marks(run, is_final) if has_model else []
        if is_final:
            marks.append(Points(run.final_dataset, colours, None if self.is_sheet else run.wrong))
        elif has_model and run.model.steps.param == "n_train":
            marks.append(ChangingPoints(run.dataset_at, colours))
        else:
            marks.append(Points(run.dataset, colours))
        if self.shows_origin(run):
            style: Ink = self.origin_style | {"zorder": FOREGROUND + 1}
            marks.append(Drawn(lambda axes: axes.plot(0, 0, **style)))
        x, y = self.axes_of(run)
        if run.dataset.is_line and not has_model:
            y = replace(y, label="", marks={})
        return Panel(x, y, marks, same_scale=has_one_unit(run.dataset, self.look), is_map=True)

    def has_bands(self, run: Run) -> bool:
        return run.model.has_probabilities and not run.dataset.is_line

    def _model_marks(self, run: Run, is_final: bool) -> list[Mark]:
        colours, model = self.colours(run), run.model
        width = 0.6 * BOUNDARY_WIDTH if self.is_sheet else BOUNDARY_WIDTH
        # Tracing an estimator's bands at every step of a sweep would double its time.
        is_banded = is_final or not isinstance(model, Traced) or run.log is not None
        how = is_banded and self.has_bands(run), len(run.dataset.labels) > CROWD, width
        marks: list[Mark] = []
        if isinstance(model, Traced):
            marks.append(Areas(model, colours, *how))
            if model.snapshots[-1].emphasis is not None and not self.is_sheet:
                marks.append(Halos(run, model, colours))
        else:
            marks.append(Regions(model, colours, *how))
        return [*marks, Chances(run, colours)] if run.dataset.is_line else marks

    def _finished(self, x: Axis, y: Axis, run: Run) -> tuple[Axis, Axis]:
        if run.dataset.is_line and not y.label:
            name = self.look.class_name(1, run.dataset.classes[1])
            word = "chance_of" if len(run.dataset.classes) == 2 else "chance"
            y = replace(
                y,
                label=self.look.say(
                    word if run.model.has_probabilities else "prediction", name=name
                ),
            )
        if self.is_sheet:
            x, y = (Axis(axis.low, axis.high, marks={}) for axis in (x, y))
        for one in self.runs:
            if (window := one.model.window) and _is_same(one.dataset, run.dataset):
                x = within(x, window[:2], self.look.xlim, "xlim")
                y = within(y, window[2:], None if run.dataset.is_line else self.look.ylim, "ylim")
        return x, y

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

    def shows_origin(self, run: Run) -> bool:
        """Without a bias the boundary is pinned there, which is the point of such a figure."""
        is_flat = run.dataset.points.shape[1] == 2
        return run.model.is_pinned and is_flat and all(map(_holds_zero, self.axes_of(run)))

    @property
    def origin_style(self) -> dict[str, Any]:
        return {"linestyle": "none", "marker": "+", "ms": 12, "mew": 1.8, "color": self.theme.ink}


def _is_same(one: Dataset, other: Dataset) -> bool:
    return one.on_axes == other.on_axes and np.array_equal(one.places, other.places)


def _are_alike(datasets: Sequence[Dataset], look: Look) -> bool:
    """Whether one pair of axes and labels would be true of them all."""
    features = [data.features or [Feature("x₁"), Feature("x₂")] for data in datasets]
    kinds = {repr([(one.categories, one.first_day is None) for one in own]) for own in features}
    names = {tuple(one.name for one in own) for own in features}
    return len(kinds) == 1 and (len(names) == 1 or bool(look.xlabel and look.ylabel))


def _holds_zero(axis: Axis) -> bool:
    return axis.low < 0 < axis.high
