"""Which estimators scikit-learn has, and their parameters.

Importing scikit-learn takes seconds, so names are first looked up in catalogue.json, which
running this module prints, if that is of the release which is installed.
"""

import inspect
import json
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import TypedDict


class Entry(TypedDict):
    module: str
    role: str
    parameters: list[str]


@cache
def known() -> dict[str, Entry]:
    shipped = json.loads(Path(__file__).with_suffix(".json").read_bytes())
    return shipped.get(_release()) or installed()


@cache
def installed() -> dict[str, Entry]:
    from sklearn.base import ClassifierMixin, RegressorMixin
    from sklearn.utils import all_estimators

    roles = {ClassifierMixin: "classifier", RegressorMixin: "regressor", object: "other"}
    return {
        name: Entry(
            module=estimator.__module__.split("._")[0],
            role=next(role for base, role in roles.items() if issubclass(estimator, base)),
            parameters=list(inspect.signature(estimator).parameters),
        )
        for name, estimator in all_estimators()
    }


def look_up(name: str, parameters: list[str]) -> Entry | None:
    """An estimator's entry, from scikit-learn itself where the shipped one falls short."""
    entry = known().get(name)
    if entry and set(parameters) <= set(entry["parameters"]):
        return entry
    return installed().get(name)


def _release() -> str:
    return ".".join(metadata.version("scikit-learn").split(".")[:2])


if __name__ == "__main__":
    lines = (f"{json.dumps(name)}: {json.dumps(entry)}" for name, entry in installed().items())
    print(f'{{"{_release()}": {{\n' + ",\n".join(lines) + "\n}}")
