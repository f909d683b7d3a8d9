"""The runs of our own models and of scikit-learn's estimators."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from mlfigs.arrays import Floats
from mlfigs.data.dataset import Dataset
from mlfigs.errors import InputError, under
from mlfigs.models.descent import descend
from mlfigs.models.estimators import unfitted
from mlfigs.models.fitted import Classifier, Regressor, fit_estimator
from mlfigs.models.guards import has_lost_rank, optional, quietly, reason_of, refuse_divergence
from mlfigs.models.snapshots import Fit, Snapshot
from mlfigs.models.tracing import OutlineFinder
from mlfigs.runs.run import Run
from mlfigs.runs.steps import Steps
from mlfigs.settings.descent import OwnModel, Training
from mlfigs.settings.estimators import Spec, final_step, model_name
from mlfigs.words import those

if TYPE_CHECKING:
    from mlfigs.methods.runs.jobs import Task


def descended(data: Dataset, model: OwnModel, train: Training, seed: int, task: "Task") -> Run:
    descent = descend(data, model, train, seed, task.progress, task.start_of)
    steps, curves = Steps("iteration", range(len(descent.parameters))), descent.curves
    if data.classes:
        return Run(data, steps, curves, np.empty(0), descent=descent)
    # Worse than its start, and than predicting the mean
    has_diverged = curves["mse"][-1] > max(curves["mse"][0], 2 * data.part(held_out=False)[1].var())
    caveats = [those({"diverged": has_diverged})]
    return Run(data, steps, curves, task.places, descent=descent, caveats=caveats)


def check_estimator(spec: Spec, data: Dataset) -> None:
    """Refuse parameters that the estimator would refuse."""
    with _blamed(spec):
        unfitted(spec, 0, data.classes)


def estimated(data: Dataset, spec: Spec, seed: int, task: "Task") -> Run:
    """An estimator's run: one step, or one for each size of an ensemble."""
    restart_clock = partial(task.fitting, task.key)  # The time limit is for each fit or step.
    with under(*task.key), _blamed(spec), quietly() as is_unconverged:
        restart_clock()
        model = fit_estimator(spec, data, seed)
        # Boosting may have stopped early.
        members = sorted({min(count, len(model.final.estimators_)) for count in task.members})
        steps = Steps.of_members(members) if members else Steps()
        restart_clock()
        asked = data.own_inputs if data.classes else Fit.questions(data, task.places)
        snapshots, scores, final = list[Snapshot](), [], None
        for step, answers in enumerate(
            model.staged_predictions(asked) if members else [model.predict(asked)]
        ):
            restart_clock()
            if isinstance(model, Classifier):
                scores.append(data.scores(answers))
                continue
            fit, errors = _scored(model, answers, data)
            scores.append(errors)
            if steps.within(step) == step:
                snapshots.append(optional(model.with_extras, fit, data, task.places) or fit)
        if isinstance(model, Classifier) and len(task.places):
            finder = OutlineFinder(data, task.places.tolist(), task.detail)
            final = model.predictions(asked) if task.is_last else None
            for outlines in finder.outlines(model, members, task.has_bands):
                restart_clock()
                snapshots.append(outlines)
        training = model.prepared(data.own_inputs[:, ~data.held_out])
        caveats = {
            "unconverged": is_unconverged(),
            "rescaled": model.units.is_changed,
            "unanswered": np.isnan(answers[-len(data.targets) :]).any(),
            "lost_rank": has_lost_rank(model.estimator, training),
        }
    run = Run(data, steps, steps.curves(scores), task.places, snapshots, final=final)
    return replace(run, caveats=[those(caveats)], subject=model_name(spec))


def _scored(model: Regressor, answers: Floats, data: Dataset) -> tuple[Fit, dict[str, float]]:
    """A regressor's fit and its errors, unless it has diverged."""
    name = type(model.final).__name__
    targets = data.part(held_out=False)[1] - model.units.target_origin
    refuse_divergence(name, answers, np.nan if np.isnan(answers).all() else 0.0, targets)
    fit, errors = Fit.scored(answers, data)
    refuse_divergence(name, answers, errors["mse"], targets)
    return fit, errors


@contextmanager
def _blamed(spec: Spec) -> Iterator[None]:
    """Turn an estimator's failure into an error that names it."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except InputError:
        raise
    except Exception as error:  # Estimators raise all kinds, for unsuitable parameters or data.
        name = final_step(spec)[1]["class"]
        raise InputError(f"{name} cannot be fitted: {reason_of(error)}") from None
