"""One fit: kept apart from every other, seeded, and refused if it has diverged."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from mlfigs.arrays import Floats
from mlfigs.errors import InputError
from mlfigs.models.estimators import (
    build,
    ensemble_size,
    is_averaging,
    is_of_trees,
    seed_all,
    with_first_members,
)
from mlfigs.models.guards import SCALE_IT, quietly, reason_of, refuse_divergence, tree_factors
from mlfigs.settings.estimators import Spec, final_step


class Outcome(NamedTuple):
    predictions: Floats  # (specs, points)
    train_errors: Floats  # For each spec
    unconverged: list[bool]
    one_class: bool = False  # Whether the training set's only class stands in for a fit


def fit_family(
    family: Sequence[Spec],
    training: tuple[Floats, Floats],
    queries: Floats,
    seed: tuple[int, int] | None,
    classes: Sequence[str] = (),
) -> Outcome:
    """Without a seed, fits draw from NumPy's global stream."""
    features, targets = training
    name = final_step(family[-1])[1]["class"]
    if is_of_trees(family[-1]):
        factors = tree_factors(features)
        features, queries = features * factors, queries * factors
    asked = np.vstack([queries, features])
    try:
        estimator = build(family[-1], classes)
        if seed is not None:
            seed_all(estimator, seed)
        with quietly() as is_unconverged:
            found, unconverged = [], []
            for stage in _predictions(estimator, family, (features, targets), asked, seed):
                found.append(stage)
                unconverged.append(is_unconverged())
            predictions = np.array(found, dtype=np.float64).reshape(len(family), len(asked))
            own = predictions[:, len(queries) :]
            errors = (own != targets if classes else (own - targets) ** 2).mean(axis=1)
            if not classes:
                refuse_divergence(name, predictions, errors[-1], targets)
    except InputError:
        raise
    except Exception as error:  # Estimators raise all kinds, for unsuitable parameters or data.
        if classes and (targets == targets[0]).all():
            shape = len(family), len(queries)
            return Outcome(
                np.full(shape, targets[0]),
                np.zeros(len(family)),
                [False] * len(family),
                one_class=True,
            )
        raise InputError(_failure(name, error, targets, classes)) from None
    return Outcome(predictions[:, : len(queries)], errors, unconverged)


def _predictions(
    estimator: Any,
    family: Sequence[Spec],
    training: tuple[Floats, Floats],
    queries: Floats,
    seed: tuple[int, int] | None,
) -> Iterator[Floats]:
    """Estimators get copies, since some change their input in place, even when they predict."""

    def fitted() -> Any:
        if seed is not None:  # Some draw from the global stream, whatever their parameters.
            np.random.seed(seed)
        return estimator.fit(*map(np.copy, training))

    sizes = [ensemble_size(spec) or 0 for spec in family]
    if len(set(sizes)) == 1:
        yield from [fitted().predict(queries.copy())] * len(family)
    elif is_averaging(family[0]):
        yield from _averages(fitted(), sizes, queries)
    else:
        wanted = {}
        for size, latest in enumerate(fitted().staged_predict(queries.copy()), 1):
            if size in sizes:
                wanted[size] = latest.copy()
        # A perfect fit ends boosting early, and the larger ensembles are then the last one.
        yield from (wanted.get(size, latest) for size in sizes)


def _averages(whole: Any, sizes: list[int], queries: Floats) -> Iterator[Floats]:
    """An ensemble's first members are the smaller ensemble. Trees are each asked only once."""
    members = getattr(whole, "estimators_", [None])
    if type(members[0]).__name__ not in ("DecisionTreeRegressor", "ExtraTreeRegressor"):
        yield from (with_first_members(whole, size).predict(queries.copy()) for size in sizes)
        return
    rows = queries.astype(np.float32)
    columns = getattr(whole, "estimators_features_", [slice(None)] * len(members))
    answers = [
        tree.tree_.predict(np.ascontiguousarray(rows[:, own])).ravel()
        for tree, own in zip(members, columns, strict=True)
    ]
    sums = np.cumsum(answers, axis=0)
    yield from (sums[size - 1] / size for size in sizes)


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
