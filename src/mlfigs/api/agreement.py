"""The guard on every picture: asked our way, a model must answer as it does on the caller's X."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlfigs.api.adapter import ModelAdapter
from mlfigs.api.given import CallersData
from mlfigs.arrays import Floats, Ints, Mask
from mlfigs.errors import InputError, shortened
from mlfigs.models.asking import Answers
from mlfigs.models.guards import optional

_MOST_POINTS = 300
_TOLERANCE = 0.02  # Of the spread of its outputs, which leaves room for half precision
_MOST_ISOLATED = 0.05  # The share of points at which a model may differ from all around them


def verified(model: Any, given: CallersData) -> ModelAdapter:
    """The model with a way of asking it that agrees with the plainest one, or else an error.

    Integer columns are first given as floats, which draws smooth boundaries.
    """
    adapter = ModelAdapter(model, given)
    if given.columns.has_integers:
        if optional(_fault, adapter, lambda rows: _all_answered(adapter, rows)) == "":
            return adapter
        adapter = ModelAdapter(model, given, is_exact=True)
    if fault := _fault(adapter, lambda rows: adapter(rows.T)):
        raise InputError(fault)
    return adapter


def _all_answered(adapter: ModelAdapter, rows: Floats) -> Answers:
    return _whole(adapter.call(adapter.presented(rows)))


def _whole(values: NDArray[Any]) -> Answers:
    return Answers(values, (values == values).reshape(len(values), -1).all(axis=1))


def _fault(adapter: ModelAdapter, ask: Callable[[Floats], Answers]) -> str:
    """What is wrong with the answers that `ask` gets, or nothing."""
    given = adapter.given
    count = int((~given.held_out).sum())
    chosen = np.unique(np.linspace(0, count - 1, min(count, _MOST_POINTS)).astype(np.intp))
    rows, nudge = given.inputs[chosen], _nudge(given)
    # The lopsided extra rows show up a model that looks at the rest of its batch.
    extra = rows[np.argsort(rows[:, 0])[: 1 + len(rows) // 4]].repeat(8, axis=0)
    values, is_given = ask(np.vstack([rows, rows + nudge, rows - nudge, extra]))
    ours, above, below = (
        Answers(values[at : at + len(rows)], is_given[at : at + len(rows)])
        for at in range(0, 3 * len(rows), len(rows))
    )
    if not ours.is_given.any():
        return "the model returns NaN at your own points"
    plain = _plain_answers(adapter, given.rows[chosen], ours)
    differ = partial(_differ, plain)
    # A point right on a boundary may fall either way.
    if (is_wrong := differ(ours, plain) & differ(above, plain) & differ(below, plain)).any():
        at = int(is_wrong.argmax())
        return (
            "the model's answers do not depend on the point alone: "
            f"for row {given.rows[chosen][at]} "
            f"it gives {_text(plain, at)} on your X, and {_text(ours, at)} among other points"
        )
    is_isolated = differ(above, ours) & differ(below, ours) & ~differ(above, below)
    if is_isolated.sum() > max(_MOST_ISOLATED * len(rows), 2):
        return (
            "the model answers otherwise right beside your points than on them; "
            "give any column of categories as a categorical, text or integers"
        )
    return ""


def _plain_answers(adapter: ModelAdapter, rows: Ints, ours: Answers) -> Answers:
    """The answers on the caller's own rows, or if it refuses some, on those it answered for us."""
    columns = adapter.given.columns
    if (values := optional(lambda: adapter.call(columns.own_rows(rows)))) is not None:
        return _whole(values)
    values = ours.values.copy()
    with adapter.failures_quoted():
        values[ours.is_given] = adapter.call(columns.own_rows(rows[ours.is_given]))
    return Answers(values, ours.is_given)


def _nudge(given: CallersData) -> Floats:
    """A move along each numeric input that is far less than a pixel, or the gap between points."""
    features, moves = given.columns.features, []
    is_numeric = [not one.categories for one in features for _ in one.input_names]
    for values, moves_freely in zip(given.inputs.T, is_numeric, strict=True):
        gaps = np.diff(np.unique(values))
        moves.append(
            min(1e-4 * gaps.sum(), 0.1 * np.median(gaps)) if moves_freely and len(gaps) else 0
        )
    return np.array(moves)


def _differ(like: Answers, one: Answers, other: Answers) -> Mask:
    """For each point, whether two answers differ. `like` sets the scale for numbers."""
    if "f" in (one.values.dtype.kind, other.values.dtype.kind):
        low, high = np.quantile(np.clip(like.values[like.is_given], -1e100, 1e100), [0.05, 0.95])
        first, second = (
            np.clip(own.values.astype(np.float64), -1e100, 1e100) for own in (one, other)
        )
        slack = _TOLERANCE * (high - low) + 1e-5 * np.maximum(np.abs(first), np.abs(second))
        is_other = np.abs(first - second) > slack
    else:
        is_other = one.values != other.values
    is_other = is_other.reshape(len(is_other), -1).any(axis=1)
    return (one.is_given != other.is_given) | (is_other & one.is_given)


def _text(answers: Answers, at: int) -> str:
    value = np.array2string(np.asarray(answers.values[at]), precision=3)
    return shortened(value) if answers.is_given[at] else "no answer"
