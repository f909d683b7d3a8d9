"""Bias and variance of the caller's own estimators."""

import os
import sys
from collections.abc import Mapping
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray
from sklearn.base import clone

from mlfigs import limits
from mlfigs.api.adapter import ModelAdapter, role_said, undisturbed
from mlfigs.api.drawing import Drawing
from mlfigs.api.given import CallersData
from mlfigs.api.options import Options, as_keywords, checked
from mlfigs.api.targets import Labels, target_name, targets
from mlfigs.arrays import Floats
from mlfigs.errors import InputError, suggestion
from mlfigs.inputs.observations import Observations
from mlfigs.methods.bias_variance import prose, samples
from mlfigs.methods.bias_variance.decomposition import summarise
from mlfigs.methods.bias_variance.fitting import fit_independently
from mlfigs.methods.bias_variance.pictures import pictures
from mlfigs.methods.bias_variance.settings import MOST_MODELS, Resampled, ResamplingAnimation
from mlfigs.models.estimators import MAKER
from mlfigs.settings.style import check_names


@dataclass(frozen=True)
class Study:
    metrics: dict[str, Any]
    """As in metrics.json."""
    pictures: dict[str, Drawing]
    """`decomposition`, `terms` and the animation `resampling`."""

    def _repr_png_(self) -> bytes | None:
        return self.pictures["terms"]._repr_png_()


@as_keywords()
def decompose(
    models: Mapping[str, Any],
    X: Any,
    y: Any,
    *,
    loss: Literal["squared", "zero_one"] | None = None,
    n_repeat: int = 200,
    test_fraction: float = 0.3,
    seed: int = 0,
    **style: Any,
) -> Study:
    """Each model's error on held-out rows, split into its terms over bootstrap samples.

    `models` are estimators by name; copies of them are fitted. Left out, `loss` is "zero_one"
    for classifiers and else "squared". Other keywords are the config's style and animation keys.
    """
    options = Options.of({"fps": ResamplingAnimation().fps} | style)
    data = checked(Resampled, {"n_repeat": n_repeat, "test_fraction": test_fraction, "seed": seed})
    roles = _roles(models)
    check_names(options.style, list(roles))
    labels = Labels.of([y]) if _has_labels(loss, roles) else None
    given = CallersData.of([(X, y)], labels.of_points if labels else targets, keeps_missing=True)
    adapters = {
        str(name): ModelAdapter(model, given, is_exact=True) for name, model in models.items()
    }
    classes, left_out = labels.names if labels else [], given.rows_left_out
    limits.enforce("STUDY_CLASSES", len(classes), "y")
    found = Observations(
        given.columns.features,
        given.points,
        target_name(y),
        given.targets,
        classes,
        given.rows,
        left_out,
    )
    (test, training), _ = samples.resample(found, data, data.seed or 0)
    limits.enforce("PREDICTIONS", data.n_repeat * len(test.truth) * len(adapters), "n_repeat")

    specs = [{"class": one.name, MAKER: partial(_Copy, one, labels)} for one in adapters.values()]
    repeats, cores = range(data.n_repeat), _cores(list(models.values()))
    try:
        with undisturbed():
            fits = dict(
                fit_independently(specs, training[None], test, repeats, data.seed or 0, cores)
            )
    except InputError as error:
        raise InputError(error.message, list(adapters)[int(error.key[0])]) from None
    study = summarise(test, training[None], (fits[at] for at in range(len(specs))), [])
    numbers = {"": study.numbers | {"rows_left_out": left_out}}
    drawings = {
        name: Drawing(one, options) for name, one in pictures(study, list(adapters)).items()
    }
    return Study(prose.metrics({"models": adapters, "sweep": None}, numbers), drawings)


class _Copy:
    """A fresh copy of the caller's estimator, which gets their columns and labels."""

    def __init__(self, original: ModelAdapter, labels: Labels | None) -> None:
        model = original.model
        self._model = clone(model) if hasattr(model, "get_params") else deepcopy(model)
        self._guest, self._labels = replace(original, model=self._model), labels

    def get_params(self) -> dict[str, Any]:
        return self._model.get_params() if hasattr(self._model, "get_params") else {}

    def set_params(self, **parameters: Any) -> None:
        if parameters:
            self._model.set_params(**parameters)

    def fit(self, rows: Floats, own: Floats) -> "_Copy":
        y = self._labels.values[own.astype(np.intp)] if self._labels else own
        self._model.fit(self._guest.presented(rows), y)
        return self

    def predict(self, rows: Floats) -> NDArray[Any]:
        answers = self._guest.call(self._guest.presented(rows))
        return self._labels.indices(answers) if self._labels else answers


def _roles(models: Mapping[str, Any]) -> dict[str, str | None]:
    if not isinstance(models, Mapping) or not 1 <= len(models) <= MOST_MODELS:
        raise InputError(
            f'give up to {MOST_MODELS} by name, as in {{"Tree": DecisionTreeRegressor()}}', "models"
        )
    for name, model in models.items():
        if isinstance(model, type) or not (hasattr(model, "fit") and hasattr(model, "predict")):
            raise InputError("must be an estimator object, with fit and predict", str(name))
    return {str(name): role_said(model) for name, model in models.items()}


def _has_labels(loss: str | None, roles: dict[str, str | None]) -> bool:
    losses = {"regressor": "squared", "classifier": "zero_one"}
    if loss not in (None, *losses.values()):
        raise InputError(f"cannot be {loss}; {suggestion(str(loss), losses.values())}", "loss")
    suited = {name: losses[role] for name, role in roles.items() if role in losses}
    loss = loss or next(iter(suited.values()), "squared")
    for name, own in suited.items():
        if own != loss:
            raise InputError(f"is a {roles[name]}, but the loss is {loss}", name)
    return loss == "zero_one"


def _cores(models: list[Any]) -> int:
    """Workers are forked, which is known to be safe only on Linux, and for scikit-learn."""
    parts = [part for one in models for part in [one, *getattr(one, "get_params", dict)().values()]]
    modules = {type(part).__module__.partition(".")[0] for part in parts if hasattr(part, "fit")}
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" and modules == {"sklearn"} else 1
