"""The numbers of a regression figure."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from mlfigs.arrays import Floats, Mask, digits_for, reported
from mlfigs.data.copies import originals
from mlfigs.errors import Key, under
from mlfigs.kinds.regression import recording as recording_file
from mlfigs.kinds.regression.descent import Descent, descend
from mlfigs.kinds.regression.estimators import estimated
from mlfigs.kinds.regression.fits import Fit, Fits, curve_places, observed, questions
from mlfigs.kinds.regression.measurements import Measurements, measured, points_csv
from mlfigs.kinds.regression.settings import CurveModel, MeasuredData
from mlfigs.kinds.stepwise.fitting import blamed, step_metrics
from mlfigs.kinds.stepwise.folds import Validation, folds_of, validated
from mlfigs.kinds.stepwise.requests import Attempt
from mlfigs.kinds.stepwise.tables import history_csv
from mlfigs.models.estimators import unfitted
from mlfigs.models.landscape import survey_line
from mlfigs.outputs import Facts, File, Fitting, Output, Progress, Record
from mlfigs.words import those


def generate_data(data: MeasuredData, table: bytes = b"") -> Iterator[Output]:
    with under("data"):
        dataset = measured(data, table)
    yield Record(dataset)
    yield File("points.csv", points_csv(dataset))


def fit_regressor(
    dataset: Measurements,
    attempts: list[Attempt],
    members: list[int],
    xlim: list[float] | None,
    keeps_path: bool,
    seed: int,
    earlier: Mapping[str, Fits],
    origins: dict[str, Key],
    fitting: Fitting,
    progress: Progress,
) -> Iterator[Output]:
    """Each attempt is taken from `earlier` if it is there."""
    for attempt in attempts:  # All are checked before any is fitted.
        with under(*origins[attempt.id]):
            dataset.trained_on(attempt.size)
            if not attempt.training and attempt.id not in earlier:
                with blamed(attempt.spec):
                    unfitted(attempt.spec, seed)
    places, every = curve_places(dataset, xlim), []
    for attempt in attempts:
        key, trained = origins[attempt.id], dataset.trained_on(attempt.size)
        if attempt.id in earlier:
            found = earlier[attempt.id]
        elif attempt.training:
            found = _descended(dataset, trained, attempt, seed, places, progress)
        else:
            with under(*key), blamed(attempt.spec):
                found = estimated(
                    attempt.spec, dataset, trained, seed, places, members, partial(fitting, key)
                )
        found = found if keeps_path else replace(found, descent=None)
        yield Record(found, attempt.id)
        every.append((found.scores, found.caveats))
    numbers = step_metrics(every, _shared_metrics(dataset, found.fits[-1], trained))
    if found.descent:
        yield File("history.csv", _history_csv(dataset, found.descent))
        numbers |= _descent_metrics(dataset, found.descent)
        del numbers["unconverged"]
    elif coefficients := found.fits[-1].coefficients:
        numbers["coefficients"] = _reported(coefficients)
    yield Facts(numbers)


def survey_landscape(
    dataset: Measurements, fits: Mapping[str, Fits], attempts: list[str], origins: dict[str, Key]
) -> Iterator[Output]:
    descents = [descent for attempt in attempts if (descent := fits[attempt].descent)]
    trained, first = ~dataset.held_out, descents[0]
    points, paths = (
        (dataset.inputs[:, trained], dataset.targets[trained]),
        [one.parameters for one in descents],
    )
    with under(*origins[""]):
        yield Record(survey_line(*points, paths, first.l1[0], first.l2[0]))


def cross_validate(
    dataset: Measurements,
    attempts: list[Attempt],
    folds: int,
    seed: int,
    earlier: Mapping[str, Validation],
    origins: dict[str, Key],
    fitting: Fitting,
) -> Iterator[Output]:
    points, targets = dataset.points[~dataset.held_out], dataset.targets[~dataset.held_out]
    fold_of, nowhere = folds_of(originals(points, targets), None, folds, seed), np.empty(0)

    def error(attempt: Attempt, fold: int) -> float:
        own = Measurements(points, targets, fold_of == fold, dataset.features, dataset.target)
        trained = own.trained_on(attempt.size)
        if attempt.training:
            found = _descended(own, trained, attempt, seed, nowhere, lambda share: None)
        else:
            with blamed(attempt.spec):
                found = estimated(attempt.spec, own, trained, seed, nowhere, [], lambda: None)
        return found.fits[-1].errors["test_mse"]

    return validated("mse", error, attempts, fold_of, earlier, origins, fitting)


def open_recording(recording: bytes) -> Iterator[Output]:
    with under("model", "path"):
        dataset, replay = recording_file.decoded(recording)
    yield Record(dataset)
    yield Record(replay)
    yield File("points.csv", points_csv(dataset))
    numbers = replay.log.metrics
    last = replay.fits.fits[-1]
    numbers |= {"unanswered": 1} if np.isnan(last.predicted).any() else {}
    yield Facts(
        _reported(last.errors) | _shared_metrics(dataset, last, ~dataset.held_out) | numbers
    )


def _descended(
    data: Measurements,
    trained: Mask,
    attempt: Attempt,
    seed: int,
    places: Floats,
    progress: Progress,
) -> Fits:
    assert attempt.training
    model = CurveModel(**attempt.spec)
    descent = descend(data, trained, model, attempt.training, seed, progress, attempt.start_of)
    network, last = descent.network, descent.parameters[-1]
    fit = observed(network.predict(last, questions(data, places)), data, trained)
    weights = zip(data.input_names, last.tolist(), strict=False) if network.is_linear else ()
    errors = {name: float(values[-1]) for name, values in descent.errors.items()}
    fit = replace(fit, errors=errors, coefficients=dict(weights))
    # Worse than its start, and than predicting the mean
    has_diverged = errors["mse"] > max(descent.errors["mse"][0], 2 * data.targets[trained].var())
    return Fits(places, [fit], [errors], [], descent, those({"diverged": has_diverged}))


def _reported(numbers: Mapping[str, float]) -> dict[str, Any]:
    return {name: reported(value) for name, value in numbers.items()}


def _shared_metrics(data: Measurements, fit: Fit, trained: Mask) -> dict[str, Any]:
    """Those that any model has, besides its errors."""
    parts = {"": trained, "test_": data.held_out}
    explained = {
        f"{prefix}r2": _r2(fit.errors[f"{prefix}mse"], data.targets[part], fit)
        for prefix, part in parts.items()
        if part.any()
    }
    return explained | {
        "points": len(data.targets),
        "test_points": int(data.held_out.sum()),
        "rows_left_out": data.rows_left_out,
        "features": [feature.name for feature in data.features],
        "target": data.target,
    }


def _r2(error: float, targets: Floats, fit: Fit) -> float | None:
    """None where the targets do not vary, or some points have no prediction."""
    is_defined = np.ptp(targets) and not np.isnan(fit.predicted).any()
    return reported(1 - error / targets.var()) if is_defined else None


def _descent_metrics(data: Measurements, descent: Descent) -> dict[str, Any]:
    numbers = {
        "initial_mse": reported(descent.errors["mse"][0]),
        "iterations": len(descent.parameters) - 1,
    }
    if descent.network.is_linear:
        *weights, bias = reported(descent.parameters[-1], digits_for(data.points))
        numbers |= {"W": weights, "b": bias}
    return numbers


def _history_csv(data: Measurements, descent: Descent) -> Iterator[str]:
    columns, digits = dict(descent.errors), {}
    if descent.network.is_linear:
        names = [*(f"w{at + 1}" for at in range(len(data.input_names))), "b"]
        columns |= dict(zip(names, descent.parameters.T, strict=True))
        digits = dict.fromkeys(names, digits_for(data.points))
    return history_csv(columns, digits)
