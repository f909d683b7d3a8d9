"""The one record that every method yields, from a config or from Python."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from mlfigs.arrays import Floats, Mask
from mlfigs.data.dataset import Dataset
from mlfigs.figure.marks import Group, Mark, Scorer, per_step
from mlfigs.models.score_grid import GridReader, as_outlines
from mlfigs.models.scores import Predictions
from mlfigs.models.snapshots import Fit, Outlines, ScoreGrid, Snapshot, Trajectory, Weights
from mlfigs.runs.log import Log
from mlfigs.runs.steps import Steps
from mlfigs.words import those


@dataclass(frozen=True, eq=False)
class Run:
    dataset: Dataset
    steps: Steps
    curves: dict[str, Floats]  # A value for each step, under such names as accuracy or test_mse
    seen: Floats  # The window in which a classifier is known, if not everywhere; a fit's places
    snapshots: Sequence[Snapshot] = ()  # The model at each known step, unless it is a descent
    descent: Trajectory | None = None
    final: Predictions | None = None  # A classifier's, unless they follow from its weights
    marks: Sequence[Mark] = ()  # More to draw among the points
    caveats: Sequence[list[str]] = ([],)  # Of each fit of a sweep, or of the only one
    log: Log | None = None  # Of a recording
    subject: str = ""  # The model's name
    name: str = ""  # In a comparison

    def __post_init__(self) -> None:
        for mark in self.marks:
            mark.check_steps(len(self.steps.values))

    @classmethod
    def of_fits(
        cls, dataset: Dataset, places: Floats, steps: Steps, answers: Iterable[Floats], **more: Any
    ) -> "Run":
        """A regressor's run, from its answers to `Fit.questions` at each step."""
        fits, scores = zip(*(Fit.scored(one, dataset) for one in answers), strict=True)
        return cls(dataset, steps, steps.curves(scores), places, fits, **more)

    @classmethod
    def recorded(
        cls,
        dataset: Dataset,
        seen: Floats,
        log: Log,
        frames: Sequence[tuple[Snapshot, dict[str, float]]],
        final: Predictions | None,
    ) -> "Run":
        """A run of someone's own loop, from the model and its scores at each step that was seen."""
        snapshots, scores, steps = [one for one, _ in frames], [one for _, one in frames], log.steps
        if any(isinstance(one, Outlines) for one in snapshots):  # One painter draws every frame.
            snapshots = [
                as_outlines(one, dataset, seen.tolist()) if isinstance(one, ScoreGrid) else one
                for one in snapshots
            ]
        has_gaps = isinstance(last := snapshots[-1], Fit) and np.isnan(last.predicted).any()
        caveats = [those({"unanswered": has_gaps})]
        curves = steps.curves(scores)
        return cls(dataset, steps, curves, seen, snapshots, final=final, caveats=caveats, log=log)

    @classmethod
    def swept(cls, dataset: Dataset, steps: Steps, runs: Sequence["Run"]) -> "Run":
        """A sweep's run, whose steps are the ends of the runs of its values."""
        names = [name for name in runs[-1].curves if dataset.score in name]
        curves = {name: np.array([run.curves[name][-1] for run in runs]) for name in names}
        ends = [[mark.at(run.steps.last) for mark in run.marks] for run in runs]
        return replace(
            runs[-1],
            dataset=dataset,
            steps=steps,
            curves=curves,
            snapshots=[run.last for run in runs],
            descent=None,
            marks=[Group(per_step(ends))] if any(ends) else [],
            caveats=[run.caveats[0] for run in runs],
        )

    def at(self, step: int) -> Any:
        """The model's snapshot at a step."""
        if self.descent is None:
            return self.snapshots[self.steps.frame(step)]
        data, network = self.dataset, self.descent.network
        parameters = self.descent.parameters[self.steps.within(step)]
        if data.classes:
            return Weights(network, parameters, self.descent.bias)
        curve, predicted = (network.scores(parameters, inputs)[1] for inputs in self._fit_inputs)
        weights = zip(
            data.input_names if network.is_linear else (), parameters.tolist(), strict=False
        )
        return Fit(curve, predicted, coefficients=dict(weights))

    @cached_property
    def last(self) -> Any:
        """The model's snapshot at the last step."""
        return self.at(self.steps.last)

    def regions_at(self, step: int) -> Scorer | Outlines:
        """A classifier at a step, as the `Regions` mark takes it."""
        snapshot, inputs_at = self.at(step), self.dataset.inputs_at
        if isinstance(snapshot, Weights):
            scores = partial(snapshot.network.scores, snapshot.parameters)
            return lambda places, rough: scores(inputs_at(places), rough)
        if isinstance(snapshot, ScoreGrid):
            return partial(self._grid_reader, snapshot.scores)
        return snapshot

    def dataset_at(self, step: int) -> Dataset:
        """The points at a step, which in a learning curve are not all of them."""
        is_growing = self.steps.param == "n_train"
        size = self.steps.values[self.steps.within(step)] if is_growing else None
        return self.dataset.with_training_size(size)

    @cached_property
    def final_dataset(self) -> Dataset:
        return self.dataset_at(self.steps.last)

    @cached_property
    def predictions(self) -> Predictions:
        """What a classifier makes of those points in the end."""
        if self.final:
            return self.final
        inputs = self.final_dataset.inputs(self.final_dataset.points)
        return Predictions.from_logits(self.last.network.scores(self.last.parameters, inputs))

    @cached_property
    def wrong(self) -> Mask:
        return self.predictions.predicted != self.final_dataset.targets

    @property
    def is_pinned(self) -> bool:
        """Whether it is a classifier without a bias, whose boundary must pass the origin."""
        return all(isinstance(one, Weights) and not one.bias for one in (self.at(0), self.last))

    @cached_property
    def _grid_reader(self) -> GridReader:
        return GridReader(self.seen.tolist())

    @cached_property
    def _fit_inputs(self) -> tuple[Floats, Floats]:
        drawn = self.dataset.own_inputs[:, self.dataset.drawn]
        along = self.dataset.inputs_at(self.seen[None]) if len(self.seen) else drawn[:, :0]
        return along, drawn
