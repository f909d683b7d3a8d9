"""scikit-learn estimators built from specs, and fitted to one training set."""

import warnings
import zlib
from collections.abc import Iterator, Sequence
from functools import cache
from importlib import import_module
from inspect import signature
from typing import Any

import numpy as np
from threadpoolctl import ThreadpoolController

from mlfigs import limits
from mlfigs.arrays import Floats
from mlfigs.config import catalogue
from mlfigs.config.estimators import NAMED_LISTS, Spec, final_step, is_estimator, with_parameter
from mlfigs.errors import InputError

# Ensembles whose first n members are exactly the ensemble of size n.
_AVERAGING = ("Bagging", "RandomForest", "ExtraTrees")
_BOOSTING = ("GradientBoosting", "AdaBoost")


def estimator_class(spec: Spec) -> Any:
    entry = catalogue.look_up(spec["class"], [])
    assert entry, "specs are validated with the config"
    return getattr(import_module(entry["module"]), spec["class"])


def build(spec: Any) -> Any:
    if isinstance(spec, list):
        return [build(item) for item in spec]
    if not is_estimator(spec):
        return spec
    parameters = {name: build(value) for name, value in spec.items() if name != "class"}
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


def fit_family(
    family: Sequence[Spec],
    training: tuple[Floats, Floats],
    test_features: Floats,
    seed: tuple[int, int] | None,
) -> Floats:
    """Predictions, (specs, test points). Without a seed, fits draw from NumPy's global stream."""
    try:
        estimator = build(family[-1])
        if seed is not None:
            _seed(estimator, seed)
        with (
            warnings.catch_warnings(action="ignore"),
            _thread_pools().limit(limits=1),
        ):
            found = list(_predictions(estimator, family, training, test_features))
        predictions = np.array(found, dtype=np.float64).reshape(len(family), len(test_features))
    except (
        Exception
    ) as error:  # Estimators raise all kinds, for parameters or data that do not suit.
        reason = " ".join(str(error).split())[:400] or type(error).__name__
        raise InputError(f"{family[-1]['class']} cannot be fitted: {reason}") from None
    if not (np.abs(predictions) < float(limits.MAGNITUDE) ** 4).all():
        raise InputError(f"{family[-1]['class']} diverged: some predictions are not finite")
    return predictions


def _predictions(
    estimator: Any, family: Sequence[Spec], training: tuple[Floats, Floats], test_features: Floats
) -> Iterator[Floats]:
    prefix, final = final_step(family[0])
    sizes = [ensemble_size(spec) or 0 for spec in family]
    if len(set(sizes)) == 1:
        yield from [estimator.fit(*training).predict(test_features)] * len(family)
    elif final["class"].startswith(_AVERAGING):
        for size in sizes:
            estimator.set_params(**{f"{prefix}warm_start": True, f"{prefix}n_estimators": size})
            yield estimator.fit(*training).predict(test_features)
    else:
        stages = estimator.fit(*training).staged_predict(test_features)
        wanted = {}
        for size, latest in enumerate(stages, 1):
            if size in sizes:
                wanted[size] = latest.copy()
        # A perfect fit ends boosting early, and the larger ensembles are then the last one.
        yield from (wanted.get(size, latest) for size in sizes)


def _seed(estimator: Any, seed: tuple[int, int]) -> None:
    """Give every random_state that the user left unset a seed of its own."""
    seeds = {
        name: int(np.random.SeedSequence([*seed, zlib.crc32(name.encode())]).generate_state(1)[0])
        for name, value in estimator.get_params().items()
        if name.split("__")[-1] == "random_state" and value is None
    }
    estimator.set_params(**seeds)


@cache
def _thread_pools() -> ThreadpoolController:
    """Found once, which is slow, and after scikit-learn has loaded them."""
    return ThreadpoolController()
