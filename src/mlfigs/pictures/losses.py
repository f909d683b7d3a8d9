"""The loss curves of one run or several."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from mlfigs.arrays import Floats
from mlfigs.figure.charts import (
    Chart,
    iteration_axis,
    loss_axis,
    nested_width,
    scale_notes,
    width_for,
)
from mlfigs.figure.figure import Figure
from mlfigs.figure.items import Item, Quiet, Strong, Swatch
from mlfigs.figure.marks import Trail
from mlfigs.figure.theme import CURVE_WIDTH, DASHES, Ink, theme_for
from mlfigs.look import Look
from mlfigs.narration import is_loss_per_point
from mlfigs.pictures.scores import ring_best
from mlfigs.runs.run import Run
from mlfigs.words import number

_SPLITS = ((False, "training"), (True, "test"))


class Losses:
    def __init__(self, runs: Sequence[Run], look: Look) -> None:
        self.runs, self._look, self._theme = runs, look, theme_for(look)
        self._has_tests = any("test_loss" in run.curves for run in runs)
        self.is_per_point = is_loss_per_point([run.dataset.sizes for run in runs])
        self.label = look.say("loss_per_point" if self.is_per_point else "loss")
        tested = [(at, True) for at, run in enumerate(runs) if "test_loss" in run.curves]
        shown = sorted([*((at, False) for at in range(len(runs))), *tested])
        curves = [self.values(runs[at], held_out) for at, held_out in shown]
        self._y = loss_axis(curves, self.label)
        self.notes = scale_notes(look, self._y, curves)
        self.trails = [
            Trail.through(
                np.arange(len(values)), values, self._style(*of), self._name(*of), self._y
            )
            for values, of in zip(curves, shown, strict=True)
        ]
        # Noisy curves go underneath, where they hide no other.
        self.trails.sort(key=lambda trail: trail.style["linewidth"] > 1)

    def values(self, run: Run, held_out: bool = False) -> Floats:
        loss = run.curves["test_loss" if held_out else "loss"]
        return loss / self.divisor(run, held_out)

    def divisor(self, run: Run, held_out: bool = False) -> int:
        return run.dataset.sizes[held_out] if self.is_per_point else 1

    def chart(self) -> Chart:
        x = iteration_axis(max(run.steps.last for run in self.runs), self._look.say("iteration"))
        return Chart(x, self._y, self.trails, self._key(), self.notes)

    def add_still(self, figure: Figure) -> None:
        run, say = self.runs[0], self._look.say
        figure.title(say("loss_title" if run.last.has_probabilities else "perceptron_loss_title"))
        panel, text = self.chart().add_alone(figure), partial(number, digits=4)
        if len(self.runs) == 1:
            first, last = map(text, self.values(run)[[0, -1]])
            figure.numbers.append([Quiet(self.label), Strong(f"{first} → {last}")])
        if len(self.runs) == 1 and self._has_tests:
            held_out = next(one for one in self.trails if one.name == say("test"))
            ring_best(figure, panel, held_out, run.steps, self.values(run, held_out=True), text)

    def _name(self, at: int, held_out: bool) -> str:
        if len(self.runs) > 1:
            return "" if held_out else self._look.name(self.runs[at].name)
        return self._look.say("test" if held_out else "training") if self._has_tests else ""

    def _key(self) -> list[Item]:
        if len(self.runs) == 1 or not self._has_tests:
            return []
        grey = {"color": self._theme.muted, "linewidth": CURVE_WIDTH}
        return [
            [Swatch.line(**grey, linestyle=DASHES[test]), self._look.say(word)]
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
