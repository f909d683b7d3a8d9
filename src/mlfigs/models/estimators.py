"""scikit-learn estimators built from specs."""

import zlib
from collections.abc import Sequence
from importlib import import_module
from inspect import signature
from typing import Any

import numpy as np

from mlfigs import limits
from mlfigs.arrays import Ints
from mlfigs.errors import InputError, suggestion
from mlfigs.inputs.numbers import cell_number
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
# In a spec from Python, never from a config: a function that makes the estimator.
MAKER = "make()"
_NO_CLASS = -limits.MAGNITUDE - 1  # Below every label's code


def estimator_class(spec: Spec) -> Any:
    if MAKER in spec:
        return spec[MAKER]
    entry = catalogue.look_up(spec["class"], [])
    assert entry, "specs are validated with the config"
    return getattr(import_module(entry["module"]), spec["class"])


def label_codes(classes: Sequence[str]) -> Ints:
    """The y that an estimator gets for each class.

    Whole numbers are given as they are, since a model may read meaning into them, as into −1.
    Other labels become their ranks, which is all that scikit-learn takes from text.
    """
    numbers = [cell_number(label, ".") for label in classes]
    if None in numbers or len(set(numbers)) < len(numbers):
        return np.argsort(np.argsort(classes))
    values = np.array(numbers, dtype=np.float64)
    is_whole = (values % 1 == 0).all() and np.abs(values).max(initial=0) <= limits.MAGNITUDE
    return values.astype(np.intp) if is_whole else np.argsort(np.argsort(values))


def build(spec: Any, classes: Sequence[str] = ()) -> Any:
    """The estimator of a spec. With `classes`, it is to be fitted to their `label_codes`."""
    if isinstance(spec, list):
        return [build(item, classes) for item in spec]
    if not is_estimator(spec):
        return spec
    parameters = {
        name: build(_with_codes(name, value, classes) if classes else value, classes)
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


def unseeded(estimator: Any) -> list[str]:
    """The `set_params` name of each random_state that the user left unset."""
    return [
        name
        for name, value in estimator.get_params().items()
        if name.split("__")[-1] == "random_state" and value is None
    ]


def unfitted(spec: Spec, seed: int, classes: Sequence[str] = ()) -> Any:
    """Build an estimator with the figure's seed for each random_state, and check it."""
    estimator = build(spec, classes)
    estimator.set_params(**dict.fromkeys(unseeded(estimator), seed))
    for part in [estimator, *estimator.get_params().values()]:
        if hasattr(part, "_parameter_constraints"):
            part._validate_params()
    return estimator


def transformed(estimator: Any, rows: Any) -> Any:
    """The rows as the last step of any Pipeline gets them."""
    while isinstance(getattr(estimator, "steps", None), list):
        rows = estimator[:-1].transform(rows) if len(estimator.steps) > 1 else rows
        estimator = estimator.steps[-1][1]
    return rows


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


def _with_codes(name: str, value: Any, classes: Sequence[str]) -> Any:
    """A parameter with each label that it speaks of turned into that class's code."""
    parameter = name.split("__")[-1]
    if isinstance(value, list):
        return [_with_codes(name, item, classes) for item in value]
    if isinstance(value, dict) and parameter == "class_weight":
        return {_code(name, label, classes): weight for label, weight in value.items()}
    if isinstance(value, dict) and not is_estimator(value):  # A grid of parameters
        return {key: _with_codes(key, item, classes) for key, item in value.items()}
    if parameter in ("constant", "outlier_label") and value not in (None, "most_frequent"):
        return _code(name, value, classes)
    return value


def _code(name: str, label: Any, classes: Sequence[str]) -> int:
    # A config's values have been read as numbers and constants, so labels are read likewise.
    for known, own in ((classes, label), (list(map(parse_value, classes)), parse_value(label))):
        if own in known:
            return int(label_codes(classes)[known.index(own)])
    if name.endswith("outlier_label"):
        return _NO_CLASS
    raise InputError(f"{name}: no class has the label {label}; {suggestion(str(label), classes)}")
