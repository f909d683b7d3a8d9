"""The loss curves of one run or several."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mlfigs.arrays import Floats
from mlfigs.kinds.classification.pictures.run import Run
from mlfigs.kinds.classification.prose import is_loss_per_point
from mlfigs.kinds.stepwise.contours import Contours
from mlfigs.look import Look
from mlfigs.models.landscape import Landscape
from mlfigs.scene import flow
from mlfigs.scene.charts import Chart, iteration_axis, loss_axis, nested_width, width_for
from mlfigs.scene.curves import Trace, thinned
from mlfigs.scene.flow import Item
from mlfigs.scene.theme import CURVE_WIDTH, DASHES, Ink, theme_for

_SPLITS = ((False, "training"), (True, "test"))


class Losses:
    def __init__(self, runs: Sequence[Run], look: Look) -> None:
        self.runs, self._look, self._theme = runs, look, theme_for(look)
        self._has_tests = any("test_loss" in run.model.curves for run in runs)
        self.is_per_point = is_loss_per_point([run.dataset.sizes for run in runs])
        self.label = look.say("loss_per_point" if self.is_per_point else "loss")
        shown = [
            (at, held_out)
            for at, run in enumerate(runs)
            for held_out in (False, True)
            if not held_out or "test_loss" in run.model.curves
        ]
        curves = [self.values(runs[at], held_out) for at, held_out in shown]
        self._y = loss_axis(curves, self.label)
        self.has_penalty = any("penalty" in run.model.curves for run in runs)
        self.notes = look.say_those(
            {"below_scale_note": np.concatenate(curves).min() < self._y.low}
        )
        self.traces = [
            Trace(
                np.column_stack([np.arange(len(values)), self._y.in_reach(values)]),
                thinned(values),
                self._style(*which),
                self._name(*which),
            )
            for values, which in zip(curves, shown, strict=True)
        ]
        # Noisy curves go underneath, where they hide no other.
        self.traces.sort(key=lambda trace: trace.style["linewidth"] > 1)

    def values(self, run: Run, held_out: bool = False) -> Floats:
        loss = run.model.curves["test_loss" if held_out else "loss"]
        return loss / self.divisor(run, held_out)

    def divisor(self, run: Run, held_out: bool = False) -> int:
        return run.dataset.sizes[held_out] if self.is_per_point else 1

    def chart(self) -> Chart:
        x = iteration_axis(max(run.last_step for run in self.runs), self._look.say("iteration"))
        return Chart(x, self._y, self.traces, self._key(), self.notes)

    def contours(self, landscape: Landscape) -> Contours:
        label = self._look.say("penalised", loss=self.label) if self.has_penalty else self.label
        in_units = replace(landscape, loss=landscape.loss / self.divisor(self.runs[0]))
        return Contours(in_units, label, [run.name for run in self.runs], self._look)

    def _name(self, at: int, held_out: bool) -> str:
        if len(self.runs) > 1:
            return "" if held_out else self._look.name(self.runs[at].name)
        return self._look.say("test" if held_out else "training") if self._has_tests else ""

    def _key(self) -> list[Item]:
        if len(self.runs) == 1 or not self._has_tests:
            return []
        grey = {"color": self._theme.muted, "linewidth": CURVE_WIDTH}
        return [
            [flow.line(**grey, linestyle=DASHES[test]), self._look.say(word)]
            for test, word in _SPLITS
        ]

    def _style(self, at: int, held_out: bool) -> Ink:
        """Dashes tell test from training where there is a test, and else run from run."""
        width = width_for(self.values(self.runs[at], held_out))
        return {
            "color": self._theme.runs[2 if held_out and len(self.runs) == 1 else at],
            "linestyle": DASHES[held_out if self._has_tests else at if width == CURVE_WIDTH else 0],
            "linewidth": nested_width(at, len(self.runs)) if width == CURVE_WIDTH else width,
        }
