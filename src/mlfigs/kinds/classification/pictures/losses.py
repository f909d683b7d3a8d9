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
from mlfigs.scene.charts import Chart, iteration_axis, loss_axis, width_for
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
        curves = [
            (self.values(run, held_out), self._style(at, held_out))
            for at, run in enumerate(runs)
            for held_out in (False, True)
            if not held_out or "test_loss" in run.model.curves
        ]
        everything = np.concatenate([values for values, _ in curves])
        self._y = loss_axis([values for values, _ in curves], self.label)
        self.has_penalty = any("penalty" in run.model.curves for run in runs)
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
        loss = run.model.curves["test_loss" if held_out else "loss"]
        return loss / self.divisor(run, held_out)

    def divisor(self, run: Run, held_out: bool = False) -> int:
        return run.dataset.sizes[held_out] if self.is_per_point else 1

    def chart(self) -> Chart:
        x = iteration_axis(max(run.last_step for run in self.runs), self._look)
        return Chart(x, self._y, self.traces, self.legend(), self.notes)

    def contours(self, landscape: Landscape) -> Contours:
        label = self._look.say("penalised", loss=self.label) if self.has_penalty else self.label
        in_units = replace(landscape, loss=landscape.loss / self.divisor(self.runs[0]))
        return Contours(in_units, label, [run.name for run in self.runs], self._look)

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
        width = width_for(self.values(self.runs[at], held_out))
        return {
            "color": self._theme.runs[2 if held_out and len(self.runs) == 1 else at],
            "linestyle": DASHES[held_out if self._has_tests else at if width == CURVE_WIDTH else 0],
            "linewidth": width,
        }
