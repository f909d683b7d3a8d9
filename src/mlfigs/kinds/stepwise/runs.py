"""Runs as their pictures see them: steps, numbers at each, and places in a grid."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Protocol

import numpy as np

from mlfigs.arrays import Floats
from mlfigs.models.log import Log
from mlfigs.models.progression import Steps
from mlfigs.scene.flow import Item, Quiet, steady_counter
from mlfigs.scene.page import Page
from mlfigs.scene.picture import Picture
from mlfigs.scene.sheet import Counter
from mlfigs.words import number, percent


class Stepping(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def steps(self) -> Steps: ...

    @property
    def curves(self) -> dict[str, Floats]: ...

    @property
    def log(self) -> Log | None: ...


def picture_of(compose: Callable[..., None], runs: Sequence[Stepping], **options: Any) -> Picture:
    known = [run.steps.known for run in runs]
    return Picture(
        partial(compose, runs=runs, **options),
        max(len(run.steps.values) for run in runs),
        sorted(set().union(*known)) if all(known) else (),
        runs[0].steps.values if len(runs) == 1 and runs[0].log else (),
    )


class Readout:
    """A run's numbers at each step that a page shows."""

    def __init__(self, run: Stepping, page: Page) -> None:
        self._run, self._look, self.shown = run, page.look, page.steps
        self.rows = [run.steps.within(at) for at in page.steps]

    def now(self) -> list[Item]:
        steps = self._run.steps
        if not steps.param:
            return []
        name = self._look.parameter(steps.word, capital=True)
        return [[Quiet(name), Counter({at: steps.text(at) for at in self.shown})]]

    def number(self, label: str, values: Floats, like: float = 0.0) -> Item:
        return [Quiet(label), steady_counter(self.shown, values[self.rows], like)]

    def own_digits(self, label: str, values: Floats) -> Item:
        """For numbers whose size changes by orders of magnitude."""
        return [
            Quiet(label),
            Counter(dict(zip(self.shown, map(number, values[self.rows].tolist()), strict=True))),
        ]

    def share(self, label: str, values: Floats) -> Item:
        texts = map(percent, values[self.rows])
        return [Quiet(label), Counter(dict(zip(self.shown, texts, strict=True)))]


def common_step(runs: Sequence[Stepping], page: Page) -> list[Item]:
    """The one counter that stands for all the runs' steps; none if they need their own."""
    said = {(run.steps.word, *map(run.steps.text, page.steps)) for run in runs}
    return Readout(runs[0], page).now() if len(said) == 1 else []


def filmstrip_steps(steps: Steps, values: Sequence[Any] | None) -> list[int]:
    """A run that ended early shows its end in place of later steps."""
    known, last = list(steps.values), len(steps.values) - 1
    if values and steps.unit:
        wanted = [max(bisect_right(known, one) - 1, 0) for one in values]
    elif values:
        wanted = [known.index(one) if one in known else last for one in values]
    elif steps.param == "iteration":
        wanted = _milestones(last)
    elif steps.param == "members":
        sizes = np.log1p(steps.known)
        nearest = [np.abs(sizes - one).argmin() for one in np.linspace(0, sizes[-1], 6)]
        wanted = [steps.known[at] for at in nearest]
    else:
        wanted = np.linspace(0, last, 6).round().astype(int).tolist()
    return list(dict.fromkeys(map(steps.within, wanted)))


def _milestones(last: int) -> list[int]:
    """The start, the end, and round numbers between them at even ratios."""
    if last < 6:
        return list(range(last + 1))
    chosen = [0]
    for at in np.geomspace(1, last, 5)[:-1]:
        chosen.append(max(int(float(f"{at:.0e}")), chosen[-1] + 1))
    return [*chosen, last]
