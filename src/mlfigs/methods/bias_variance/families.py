"""One fit: kept apart from every other, seeded, and refused if it has diverged."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlfigs.arrays import Floats, positions_in
from mlfigs.errors import InputError
from mlfigs.models.ensembles import staged_predictions
from mlfigs.models.estimators import MAKER, build, ensemble_size, label_codes, seed_all
from mlfigs.models.guards import SCALE_IT, has_lost_rank, quietly, reason_of, refuse_divergence
from mlfigs.models.tree_units import TreeUnits
from mlfigs.settings.estimators import Spec, final_step
from mlfigs.words import those


class FamilyFit(NamedTuple):
    predictions: Floats  # (specs, points)
    train_errors: Floats  # For each spec
    caveats: list[str]  # "one_class" where the training set's only class stands in for a fit


def fit_family(
    family: Sequence[Spec],
    training: tuple[Floats, Floats],
    queries: Floats,
    seed: tuple[int, int] | None,
    classes: Sequence[str] = (),
) -> FamilyFit:
    """Fit the largest spec, and predict for each. With no seed, use NumPy's global stream."""
    features, targets = training
    name = final_step(family[-1])[1]["class"]
    is_callers = MAKER in family[-1]  # It gets the caller's own numbers and labels.
    units = TreeUnits.choose(family[-1], features, None if classes else targets)
    units = TreeUnits() if is_callers else units
    codes = np.arange(len(classes)) if is_callers else label_codes(classes)
    rows, asked = units.features(features), units.features(np.vstack([queries, features]))
    y: NDArray[Any] = codes[targets.astype(np.intp)] if classes else targets - units.target_origin
    try:
        estimator = build(family[-1], classes)
        if seed is not None:
            seed_all(estimator, seed)
            np.random.seed(seed)  # Some draw from the global stream, whatever their parameters.
        with quietly() as is_unconverged:
            estimator.fit(rows.copy(), y.copy())
            found = np.array(_predictions(estimator, family, asked), dtype=np.float64)
            found = found.reshape(len(family), -1)
            own = found[:, len(queries) :]
            has_gaps = np.isnan(found).any() and not np.isnan(found).all()
            errors = (own != y if classes else (own - y) ** 2).mean(axis=1)
            if not classes:
                refuse_divergence(name, found, 0.0 if has_gaps else errors[-1], y)
            if has_gaps:
                raise InputError(
                    f"{name} has no prediction at some points, so its error has no terms"
                )
            caveats = {
                "unconverged": is_unconverged(),
                "rescaled": units.is_changed,
                "lost_rank": has_lost_rank(estimator, rows),
            }
    except InputError:
        raise
    except Exception as error:  # Estimators raise all kinds, for unsuitable parameters or data.
        if classes and (targets == targets[0]).all():
            shape = len(family), len(queries)
            return FamilyFit(np.full(shape, targets[0]), np.zeros(len(family)), ["one_class"])
        raise InputError(_failure(name, error, targets, classes)) from None
    found = found[:, : len(queries)]
    predictions = positions_in(codes, found) if classes else found + units.target_origin
    return FamilyFit(predictions.astype(np.float64), errors, those(caveats))


def _predictions(estimator: Any, family: Sequence[Spec], rows: Floats) -> list[Floats]:
    """The predictions of each spec, from the fit of the largest."""
    sizes = [ensemble_size(spec) or 0 for spec in family]
    if len(set(sizes)) == 1:
        return [estimator.predict(rows)] * len(family)
    wanted = {}
    for size, latest in enumerate(staged_predictions(estimator, rows), 1):
        if size in sizes:
            wanted[size] = latest
    # A perfect fit ends boosting early, and the larger ensembles are then the last one.
    return [wanted.get(size, latest) for size in sizes]


def _failure(name: str, error: Exception, targets: Floats, classes: Sequence[str]) -> str:
    reason = reason_of(error)
    if "non-finite" in reason or "overflow" in reason:
        return f"{name} diverged: its weights overflowed; {SCALE_IT}"
    if classes and (sizes := np.bincount(targets.astype(int), minlength=len(classes))).min() < 5:
        reason += (
            f" (training sets are bootstrap samples, and this one drew {sizes.min()} rows "
            f"of the class {classes[int(sizes.argmin())]})"
        )
    return f"{name} cannot be fitted: {reason}"
