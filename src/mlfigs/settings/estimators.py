"""A model as a config writes it: `{class: Name, parameter: value, …}`, possibly nested."""

import math
from collections import Counter
from collections.abc import Iterator
from copy import deepcopy
from typing import Annotated, Any

from pydantic import PlainValidator, WithJsonSchema

from mlfigs import limits
from mlfigs.errors import InputError, Key, suggestion
from mlfigs.inputs.numbers import plain, typed_number
from mlfigs.settings import catalogue
from mlfigs.settings.fields import invalid, keyword, shown

Spec = dict[str, Any]

_CONSTANTS = {"true": True, "false": False, "none": None, "null": None}
# Parameters that hold a list of (name, estimator) pairs.
NAMED_LISTS = ("steps", "estimators", "transformer_list")
# These predict as the estimator inside them does.
_SEARCHES = ("GridSearchCV", "RandomizedSearchCV", "RFE", "RFECV")
_HOLDERS = ("estimator", "regressor", "transformer")
_USUAL_SIZES = {
    "Bagging": 10,
    "AdaBoost": 50,
    "RandomForest": 100,
    "ExtraTrees": 100,
    "GradientBoosting": 100,
}
_NOT_PREDICTORS = ("transformer", "covariance_estimator")


def parse_value(value: Any) -> Any:
    """A parameter with its text read as numbers and constants, and its estimators checked."""
    faults: list[tuple[Key, str]] = []
    parsed = _parsed(value, (), faults)
    if faults:
        raise invalid(faults)
    return parsed


def parse_estimator(value: Any) -> Spec:
    spec = {"class": value} if isinstance(value, str) else value
    if not is_estimator(spec):
        raise ValueError("needs a class, such as {class: DecisionTreeRegressor}")
    return parse_value(spec)


def is_estimator(value: Any) -> bool:
    return isinstance(value, dict) and "class" in value


def _parsed(value: Any, key: Key, faults: list[tuple[Key, str]]) -> Any:
    if isinstance(value, list):
        return [_parsed(item, (*key, at), faults) for at, item in enumerate(value)]
    if isinstance(value, dict):
        parsed = {
            name: _parsed(_spelled_out(name, item), (*key, name), faults)
            for name, item in value.items()
        }
        faults.extend(((*key, name), fault) for name, fault in _faults(parsed))
        if is_estimator(parsed):
            for name in parsed.keys() & NAMED_LISTS:
                parsed[name] = _named(parsed[name])
            # Snakemake hands out the cores; an estimator that took more would oversubscribe.
            parsed.pop("n_jobs", None)
        return parsed
    if not isinstance(value, str):
        return value
    number = typed_number(value)
    if number is not None and not math.isfinite(number):
        faults.append((key, f"{shown(value)} is too large"))
    return _CONSTANTS.get(keyword(value), plain(value)) if number is None else number


def _faults(mapping: Spec) -> Iterator[tuple[str, str]]:
    for name, value in mapping.items():
        if name.split("__")[-1] == "memory":
            yield name, "is not allowed: scikit-learn would load pickles from that folder"
        if name == "n_estimators" and type(value) is int and value > limits.ENSEMBLE_SIZE:
            yield name, f"{value:,} is over the limit of {limits.ENSEMBLE_SIZE:,}"
    if not is_estimator(mapping):
        return
    name, given = str(mapping["class"]), [key for key in mapping if key != "class"]
    if (entry := catalogue.look_up(name, given)) is None:
        hint = suggestion(name, catalogue.installed())
        fix = hint if hint.endswith("?") else "use a class name such as DecisionTreeRegressor"
        yield "class", f"scikit-learn has no estimator {shown(name)}; {fix}"
        return
    for parameter in given:
        if parameter not in entry["parameters"]:
            hint = suggestion(parameter, entry["parameters"])
            yield parameter, f"{name} has no such parameter; {hint}"
        elif parameter in NAMED_LISTS and not _named(mapping[parameter]):
            yield parameter, "must be a list such as [StandardScaler, {class: Ridge, alpha: 2}]"
    if name == "Pipeline" and "steps" not in mapping:
        yield "steps", "this is required, but missing"


def _named(items: Any) -> list[list[Any]]:
    """`[name, estimator]` pairs, named as `make_pipeline` names them; empty if malformed."""
    if not isinstance(items, list):
        return []
    defaults = [str(item["class"]).lower() if is_estimator(item) else "" for item in items]
    seen: Counter[str] = Counter()
    pairs = []
    for name, item in zip(defaults, items, strict=True):
        seen[name] += 1
        numbered = f"{name}-{seen[name]}" if defaults.count(name) > 1 else name
        pairs.append([numbered, item] if name else item)
    well_formed = all(
        isinstance(pair, list) and len(pair) == 2 and is_estimator(pair[1]) for pair in pairs
    )
    return [[str(name), item] for name, item in pairs] if well_formed else []


def parts(spec: Spec) -> dict[str, Spec]:
    """The estimators directly inside one, by the names that `set_params` uses."""
    found = {name: value for name, value in spec.items() if is_estimator(value)}
    for name in NAMED_LISTS:
        found |= dict(spec.get(name, []))
    return found


def final_step(spec: Spec) -> tuple[str, Spec]:
    """The estimator that predicts, and the prefix of its `set_params` names."""
    if spec["class"] != "Pipeline":
        return "", spec
    name, item = spec["steps"][-1]
    prefix, final = final_step(item)
    return f"{name}__{prefix}", final


def model_name(spec: Spec) -> str:
    """The classes that shape a model, such as `PolynomialFeatures → Ridge` or `RFE(SVC)`."""
    # A scaler or an imputer leaves the kind of curve as it was.
    inner = [
        model_name(part)
        for part in parts(spec).values()
        if not part["class"].endswith(("Scaler", "Imputer"))
    ]
    if spec["class"] == "Pipeline":
        return " → ".join(inner)
    return f"{spec['class']}({', '.join(dict.fromkeys(inner))})" if inner else str(spec["class"])


def role_of(spec: Spec) -> tuple[str, str]:
    """The class that decides what a model is, and "regressor", "classifier" or "other"."""
    final = final_step(spec)[1]
    name, entry = final["class"], catalogue.look_up(final["class"], [])
    inner = [role_of(part) for key, part in parts(final).items() if key not in _NOT_PREDICTORS]
    if unfit := [pair for pair in inner if pair[1] == "other"]:
        return unfit[0]
    if name in _SEARCHES and inner:
        return inner[0]
    return name, entry["role"] if entry else "other"


def twin_of(name: str) -> str | None:
    """The classifier that goes with a regressor, or the other way round."""
    pairs = [("Regressor", "Classifier"), ("SVR", "SVC")]
    twins = (name.replace(*way) for pair in pairs for way in (pair, pair[::-1]))
    return next((twin for twin in twins if twin != name and twin in catalogue.known()), None)


def ensemble_members(spec: Spec) -> int:
    """The size of a model that can be shown growing; 0 for any other."""
    final = final_step(spec)[1]
    size = final.get(
        "n_estimators",
        _USUAL_SIZES.get(final["class"].removesuffix("Classifier").removesuffix("Regressor")),
    )
    return size if final["class"].startswith(tuple(_USUAL_SIZES)) and type(size) is int else 0


def imputes(spec: Spec) -> bool:
    return bool(spec["class"].endswith("Imputer")) or any(map(imputes, parts(spec).values()))


def _spelled_out(name: str, value: Any) -> Any:
    """A parameter's value with `{class: Ridge}` for a bare `Ridge`, where it holds estimators."""
    if name in NAMED_LISTS and isinstance(value, list):
        return [
            [item[0], _spelled_out("estimator", item[1])]
            if isinstance(item, list) and len(item) == 2
            else _spelled_out("estimator", item)
            for item in value
        ]
    is_class = isinstance(value, str) and value[:1].isupper() and keyword(value) not in _CONSTANTS
    return {"class": value} if is_class and name.endswith(_HOLDERS) else value


def members(spec: Spec) -> int:
    """Roughly how many simple models one fit trains."""
    size = spec.get("n_estimators")
    return (size if type(size) is int else 1) * max(1, sum(map(members, parts(spec).values())))


def settable(spec: Spec) -> dict[str, tuple[Spec, str]]:
    """For each `set_params` name, the estimator that owns it and its name there."""
    entry = catalogue.look_up(spec["class"], [key for key in spec if key != "class"])
    names = {name: (spec, name) for name in (entry["parameters"] if entry else [])}
    for prefix, part in parts(spec).items():
        names |= {f"{prefix}__{name}": owner for name, owner in settable(part).items()}
    return names


def with_parameter(spec: Spec, name: str, value: Any) -> Spec:
    """A copy of an estimator after `set_params(name=value)`."""
    changed = deepcopy(spec)
    names = settable(changed)
    if name not in names:
        nested = [full for full in names if full.endswith(f"__{name}")]
        hint = f"did you mean {nested[0]}?" if nested else suggestion(name, ["n_train", *names])
        raise InputError(f"{spec['class']} has no parameter {shown(name)}; {hint}")
    owner, own_name = names[name]
    owner[own_name] = value
    return changed


Estimator = Annotated[
    Spec,
    PlainValidator(parse_estimator),
    WithJsonSchema({"type": ["object", "string"], "x-accepts": "an estimator"}),
]
Parameter = Annotated[Any, PlainValidator(parse_value), WithJsonSchema({"x-accepts": "any value"})]
