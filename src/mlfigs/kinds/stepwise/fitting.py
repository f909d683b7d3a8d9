"""Running an estimator's fit, with its failures as errors that name it."""

import operator
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from mlfigs.arrays import reported
from mlfigs.errors import InputError
from mlfigs.kinds.claims import caveat_counts
from mlfigs.models.guards import reason_of
from mlfigs.settings.estimators import Spec, final_step


@contextmanager
def blamed(spec: Spec) -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except InputError:
        raise
    except Exception as error:  # Estimators raise all kinds, for unsuitable parameters or data.
        name = final_step(spec)[1]["class"]
        raise InputError(f"{name} cannot be fitted: {reason_of(error)}") from None


def step_metrics(
    fits: Sequence[tuple[list[dict[str, float]], list[str]]], others: dict[str, Any]
) -> dict[str, Any]:
    """From each fit's scores and caveats: the last step's metrics, and all under `steps`."""
    rows = [{key: reported(row[key]) for key in row} for scores, _ in fits for row in scores]
    counts = caveat_counts(caveat for _, caveats in fits for caveat in caveats)
    flags = [dict.fromkeys(caveats, 1) for scores, caveats in fits for _ in scores]
    return rows[-1] | others | counts | {"steps": list(map(operator.or_, rows, flags))}
