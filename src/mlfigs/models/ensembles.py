"""An ensemble as it was with only its first members."""

from collections.abc import Iterator
from copy import copy
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlfigs.models.estimators import last_step_of, transformed


def with_first_members(estimator: Any, members: int) -> Any:
    """A fitted ensemble, or a Pipeline that ends in one, cut down to so many members."""
    part = copy(estimator)
    if hasattr(part, "steps"):
        *before, (name, last) = part.steps
        part.steps = [*before, (name, with_first_members(last, members))]
        return part
    part.n_estimators = members
    for name in ("estimators_", "estimators_features_", "estimator_weights_"):
        if hasattr(part, name):
            setattr(part, name, getattr(part, name)[:members])
    return part


def staged_predictions(estimator: Any, rows: Any) -> Iterator[NDArray[Any]]:
    """What an ensemble predicts with one member, with two, and so on. Each is asked once."""
    final, rows = last_step_of(estimator), transformed(estimator, rows)
    if hasattr(final, "staged_predict"):
        yield from map(np.array, final.staged_predict(rows))
        return
    rows = rows.toarray() if hasattr(rows, "toarray") else np.asarray(rows)
    classes, total = getattr(final, "classes_", None), np.zeros(1)
    columns = getattr(final, "estimators_features_", [slice(None)] * len(final.estimators_))
    for count, (member, own) in enumerate(zip(final.estimators_, columns, strict=True), 1):
        total = total + _votes(member, rows[:, own], classes)
        yield total / count if classes is None else classes[(total / count).argmax(axis=1)]


def _votes(member: Any, rows: NDArray[Any], classes: NDArray[Any] | None) -> NDArray[Any]:
    """What one member adds to an average: a number for each row, or a share for each class."""
    if hasattr(member, "tree_"):  # Without the checks of `predict`, which take most of its time
        answers = member.tree_.predict(np.ascontiguousarray(rows, np.float32))
    elif classes is None:
        answers = member.predict(rows)
    elif hasattr(member, "predict_proba"):
        answers = member.predict_proba(rows)
    else:
        answers = member.predict(rows)[:, None] == member.classes_
    if classes is None:
        return np.ravel(answers)
    shares = np.zeros((len(rows), len(classes)))
    shares[:, member.classes_.astype(np.intp)] = answers
    return shares
