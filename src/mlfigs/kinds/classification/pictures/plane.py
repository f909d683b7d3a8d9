"""The plane that the points lie in, for one run or several in step."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mlfigs.errors import InputError, suggestion
from mlfigs.inputs.features import Feature
from mlfigs.kinds.classification.pictures.run import Run
from mlfigs.look import Look
from mlfigs.scene import flow
from mlfigs.scene.axis import Axis, feature_axis, limited
from mlfigs.scene.flow import Item, Quiet
from mlfigs.scene.marks import Drawn, Mark
from mlfigs.scene.page import Page
from mlfigs.scene.panels import FOREGROUND, Panel
from mlfigs.scene.points import CROWD, LEGEND_MARKER_SIZE, Points, mistake_style, point_style
from mlfigs.scene.regions import Regions
from mlfigs.scene.stacks import growth
from mlfigs.scene.theme import Ink, theme_for


class Plane:
    """The plane that the runs' points lie in: its axes, its classes and their colours."""

    def __init__(self, runs: Sequence[Run], look: Look) -> None:
        self.runs, self.look, self.theme = runs, look, theme_for(look)
        datasets = [run.dataset for run in runs]
        self.classes = list(dict.fromkeys(name for data in datasets for name in data.classes))
        if len(self.classes) > len(self.theme.classes):
            raise InputError(
                f"these runs have {len(self.classes)} classes in all, over the limit of 12", "of"
            )
        self.is_generated = not any(data.features for data in datasets)
        features = [data.features or [Feature("x₁"), Feature("x₂")] for data in datasets]
        names = {tuple(one.name for one in own) for own in features}
        kinds = {repr([(one.categories, one.first_day is None) for one in own]) for own in features}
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

    def panel(self, run: Run, has_regions: bool = True, is_final: bool = False) -> Panel:
        """The final picture of a run adds its confidence and rings its mistakes."""
        colours, is_crowded = self.colours(run), len(run.dataset.labels) > CROWD
        marks: list[Mark] = (
            [Regions(run.model, colours, is_final, is_crowded)] if has_regions else []
        )
        marks.append(Points(run.dataset, colours, run.stacks, run.wrong if is_final else None))
        if self._shows_origin(run):
            style: Ink = self._origin_style | {"zorder": FOREGROUND + 1}
            marks.append(Drawn(lambda axes: axes.plot(0, 0, **style)))
        return Panel(self.x, self.y, marks, same_scale=self.same_scale, is_map=True)

    def add_grid(self, page: Page, panels: list[Panel], columns: int) -> None:
        """Panels in rows, with x labels under the last row only."""
        tallest = 0.8 if len(panels) == 4 else 1.0
        aspect = self.aspect(0.55, 0.78) if columns == 1 else self.aspect(0.7, tallest)
        for start in range(0, len(panels), columns):
            row = panels[start : start + columns]
            for panel in row:
                panel.has_x_labels = start + columns >= len(panels)
            page.row(row, aspect, columns, space=6 if start else 10)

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
        return run.model.is_pinned and all(_holds_zero(axis) for axis in (self.x, self.y))

    @property
    def _origin_style(self) -> dict[str, Any]:
        return {"linestyle": "none", "marker": "+", "ms": 12, "mew": 1.8, "color": self.theme.ink}


def _holds_zero(axis: Axis) -> bool:
    return axis.low < 0 < axis.high
