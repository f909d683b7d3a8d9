"""scikit-learn estimators built from specs."""

import zlib
from collections.abc import Sequence
from copy import copy
from importlib import import_module
from inspect import signature
from typing import Any

import numpy as np

from mlfigs.errors import InputError, suggestion
from mlfigs.settings import catalogue
from mlfigs.settings.estimators import (
    NAMED_LISTS,
    Spec,
    final_step,
    is_estimator,
    parse_value,
    with_parameter,
)

# Ensembles whose first n members are exactly the ensemble of size n.
_AVERAGING = ("Bagging", "RandomForest", "ExtraTrees")
_BOOSTING = ("GradientBoosting", "AdaBoost")
_TREES = ("DecisionTree", "ExtraTree", "RandomForest", "GradientBoosting")
# In a spec from Python, never from a config: a function that makes the estimator.
MAKER = "make()"


def estimator_class(spec: Spec) -> Any:
    if MAKER in spec:
        return spec[MAKER]
    entry = catalogue.look_up(spec["class"], [])
    assert entry, "specs are validated with the config"
    return getattr(import_module(entry["module"]), spec["class"])


def build(spec: Any, classes: Sequence[str] = ()) -> Any:
    """With `classes`, for fitting to their indices."""
    if isinstance(spec, list):
        return [build(item, classes) for item in spec]
    if not is_estimator(spec):
        return spec
    parameters = {
        name: build(_with_indices(name, value, classes) if classes else value, classes)
        for name, value in spec.items()
        if name not in ("class", MAKER)
    }
    estimator = estimator_class(spec)
    for name, value in parameters.items():
        # YAML has no tuples, and scikit-learn insists on some.
        if name in NAMED_LISTS:
            parameters[name] = [tuple(pair) for pair in value]
        elif isinstance(value, list) and isinstance(
            signature(estimator).parameters[name].default, tuple
        ):
            parameters[name] = tuple(value)
    return estimator(**parameters)


def ensemble_size(spec: Spec) -> int | None:
    """The size of an ensemble whose smaller versions are its prefixes; None for other models."""
    prefix, final = final_step(spec)
    is_prefixed = final["class"].startswith(_AVERAGING if prefix else _AVERAGING + _BOOSTING)
    if not is_prefixed or final.keys() & {"oob_score", "warm_start", "n_iter_no_change"}:
        return None
    size = final.get("n_estimators")
    return size if type(size) is int and size > 0 else None


def families(specs: Sequence[Spec]) -> list[list[int]]:
    """Indices of the specs, grouped where one fit serves them all, smallest ensemble first."""
    groups: dict[str, list[int]] = {}
    for index, spec in sorted(enumerate(specs), key=lambda item: ensemble_size(item[1]) or 0):
        if ensemble_size(spec):
            spec = with_parameter(spec, f"{final_step(spec)[0]}n_estimators", 1)
        groups.setdefault(repr(spec), []).append(index)
    return list(groups.values())


def is_averaging(spec: Spec) -> bool:
    return bool(final_step(spec)[1]["class"].startswith(_AVERAGING))


def is_of_trees(spec: Spec) -> bool:
    if MAKER in spec:
        return False
    if spec["class"].startswith(("Bagging", "AdaBoost")):
        return spec.get("estimator") is None or is_of_trees(spec["estimator"])
    return bool(spec["class"].startswith(_TREES))


def unseeded(estimator: Any) -> list[str]:
    """The `set_params` name of each random_state that the user left unset."""
    return [
        name
        for name, value in estimator.get_params().items()
        if name.split("__")[-1] == "random_state" and value is None
    ]


def unfitted(spec: Spec, seed: int, classes: Sequence[str] = ()) -> Any:
    """With the figure's seed for each random_state, and its parameters checked."""
    estimator = build(spec, classes)
    estimator.set_params(**dict.fromkeys(unseeded(estimator), seed))
    for part in [estimator, *estimator.get_params().values()]:
        if hasattr(part, "_parameter_constraints"):
            part._validate_params()
        if getattr(part, "outlier_label", "") is None:  # Or a place with no neighbours would raise.
            part.set_params(outlier_label=-1)
    return estimator


def with_first_members(estimator: Any, members: int) -> Any:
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


def last_step_of(estimator: Any) -> Any:
    """The step of any Pipeline that predicts."""
    while isinstance(getattr(estimator, "steps", None), list):
        estimator = estimator.steps[-1][1]
    return estimator


def seed_all(estimator: Any, seed: tuple[int, int]) -> None:
    """Give each of those a seed of its own."""
    seeds = {
        name: int(np.random.SeedSequence([*seed, zlib.crc32(name.encode())]).generate_state(1)[0])
        for name in unseeded(estimator)
    }
    estimator.set_params(**seeds)


def _with_indices(name: str, value: Any, classes: Sequence[str]) -> Any:
    """A parameter with each label that it speaks of turned into that class's index."""
    parameter = name.split("__")[-1]
    if isinstance(value, list) and parameter != "constant":
        return [_with_indices(name, item, classes) for item in value]
    if isinstance(value, dict) and parameter == "class_weight":
        return {_index(name, label, classes): weight for label, weight in value.items()}
    if isinstance(value, dict) and not is_estimator(value):  # A grid of parameters
        return {key: _with_indices(key, item, classes) for key, item in value.items()}
    if parameter in ("constant", "outlier_label") and value not in (None, "most_frequent"):
        if isinstance(value, list):
            return [_index(name, label, classes) for label in value]
        return _index(name, value, classes)
    return value


def _index(name: str, label: Any, classes: Sequence[str]) -> int:
    if label in classes:
        return classes.index(label)
    # A config's values have been read as numbers and constants, so labels are read likewise.
    meanings = [parse_value(text) for text in classes]
    if parse_value(label) in meanings:
        return meanings.index(parse_value(label))
    if name.endswith("outlier_label"):
        return -1
    raise InputError(f"{name}: no class has the label {label}; {suggestion(str(label), classes)}")
