"""A regressor over steps, with the data that it was fitted to."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from mlfigs.arrays import Floats, Mask
from mlfigs.kinds.regression.descent import Descent
from mlfigs.kinds.regression.fits import Fit, Fits
from mlfigs.kinds.regression.measurements import Measurements
from mlfigs.kinds.regression.recording import Replay
from mlfigs.kinds.stepwise.folds import Validation
from mlfigs.kinds.stepwise.requests import Casting
from mlfigs.models.log import Log
from mlfigs.models.progression import Steps


@dataclass(frozen=True)
class Run:
    name: str
    data: Measurements
    steps: Steps
    places: Floats
    fits: Sequence[Fit]  # At each step that was seen; of a descent, only the last
    curves: dict[str, Floats] = field(default_factory=dict)
    subject: str = ""  # The estimator's class
    descent: Descent | None = None
    log: Log | None = None  # Of a recording
    caveats: Sequence[list[str]] = ()  # Of each fit of a sweep, or of the only one

    def at(self, step: int) -> Fit:
        if self.descent is None:
            return self.fits[self.steps.frame(step)]
        data, network = self.data, self.descent.network
        state = self.descent.parameters[self.steps.within(step)]
        curve = (
            network.predict(state, data.inputs_at(self.places[None]))
            if data.is_line
            else self.places
        )
        return Fit(curve, network.predict(state, data.inputs[:, data.drawn]), {})

    def trained_on(self, step: int) -> Mask:
        """Among the rows that are drawn."""
        size = self.steps.values[self.steps.within(step)] if self.steps.param == "n_train" else None
        return self.data.trained_on(size)[self.data.drawn]

    @property
    def coefficients(self) -> dict[str, Floats]:
        """At each step; 0 where a step's model lacks one."""
        if self.descent and self.descent.network.is_linear:
            return dict(zip(self.data.input_names, self.descent.parameters.T, strict=False))
        names = dict.fromkeys(name for fit in self.fits for name in fit.coefficients)
        return {
            name: np.array([fit.coefficients.get(name, 0.0) for fit in self.fits]) for name in names
        }


def run_of(
    name: str, data: Measurements, steps: Steps, found: Sequence[Fits], subject: str = ""
) -> Run:
    fits = [fit for one in found for fit in one.fits]
    if descent := found[0].descent:
        steps = Steps("iteration", range(len(descent.parameters)))
    scores, caveats = [row for one in found for row in one.scores], [one.caveats for one in found]
    curves = dict(descent.errors) if descent else steps.at_every_step(scores)
    return Run(name, data, steps, found[0].places, fits, curves, subject, descent, None, caveats)


def replayed(name: str, data: Measurements, replay: Replay) -> Run:
    return replace(run_of(name, data, replay.log.steps, [replay.fits]), log=replay.log)


def cast_runs(
    castings: Sequence[Casting],
    datasets: Sequence[Measurements],
    fits: Mapping[str, Fits],
    recordings: Sequence[Replay],
    validations: Sequence[Validation],
) -> list[Run]:
    runs, unplayed, folds = [], iter(recordings), iter(validations)
    for casting, data in zip(castings, datasets, strict=True):
        if casting.is_recorded:
            runs.append(replayed(casting.name, data, next(unplayed)))
            continue
        own = [fits[attempt] for attempt in casting.attempts]
        steps = Steps.of_fits(casting.param, casting.values, own[0].members)
        runs.append(run_of(casting.name, data, steps, own, casting.subject))
        if casting.has_folds:
            runs[-1].curves.update(next(folds).curves("mse"))
    return runs
