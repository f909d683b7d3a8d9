"""Running an estimator's fit, with its failures as errors that name it."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from mlfigs.errors import InputError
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
