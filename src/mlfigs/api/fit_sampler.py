"""What the caller's regressor predicts, as it is now."""

import numpy as np

from mlfigs.api.adapter import ModelAdapter
from mlfigs.api.given import CallersData, Pair
from mlfigs.api.options import Options
from mlfigs.api.targets import target_name, targets
from mlfigs.data.dataset import Dataset
from mlfigs.errors import InputError
from mlfigs.models.fitted import Regressor
from mlfigs.models.guards import optional
from mlfigs.models.snapshots import Fit
from mlfigs.runs.log import Log
from mlfigs.runs.run import Run
from mlfigs.runs.steps import Steps
from mlfigs.runs.window import where_to_ask

Scored = tuple[Fit, dict[str, float]]


class FitSampler:
    def __init__(self, parts: list[Pair], options: Options) -> None:
        self.given = given = CallersData.of(parts, targets)
        rows, features = (given.points, given.targets, given.held_out), given.columns.features
        self.dataset = Dataset(
            *rows, [], features, given.rows_left_out, target=target_name(parts[0][1])
        )
        self._places = where_to_ask(self.dataset, options.look.xlim, None)

    def exact(self, adapter: ModelAdapter) -> Run:
        """A run of one step, with all that a config would show of such a model."""
        (fit, errors), data, steps = self.take(adapter), self.dataset, Steps()
        if adapter.is_scikit_learns:
            regressor = Regressor(adapter.model, adapter.asker, presented=adapter.presented)
            fit = optional(regressor.with_extras, fit, data, self._places) or fit
        return Run(data, steps, steps.curves([errors]), self._places, [fit], subject=adapter.name)

    def take(self, adapter: ModelAdapter) -> Scored:
        if adapter.role not in (None, "regressor"):
            hint = "; use mlfigs.boundary, or leave out task=" * (adapter.role == "classifier")
            raise InputError(f"{adapter.name} is a {adapter.role}, not a regressor{hint}")
        answers = adapter(Fit.questions(self.dataset, self._places))
        if answers.values.ndim != 1 or answers.values.dtype.kind not in "fiu":
            raise InputError("the model must return one number for each point")
        return Fit.scored(
            np.clip(answers.filled(np.nan).astype(np.float64), -1e100, 1e100), self.dataset
        )

    def run(self, log: Log, kept: dict[int, Scored]) -> Run:
        return Run.recorded(
            self.dataset, self._places, log, [kept[step] for step in log.seen], None
        )
