"""The JSON Schema that editors use to complete and check a config."""

import ast
import inspect
import json
from itertools import pairwise
from typing import Any

from mlfigs.config.root import Config
from mlfigs.settings import catalogue
from mlfigs.settings.fields import Section


def schema() -> dict[str, Any]:
    found: dict[str, Any] = _for_editors(Config.model_json_schema())
    for section in _descendants(Section):
        entry = found if section is Config else found["$defs"].get(section.__name__)
        for ancestor in (
            reversed(section.__mro__[: section.__mro__.index(Section)]) if entry else ()
        ):
            for key, text in _field_descriptions(ancestor).items():
                entry["properties"][key]["description"] = text
    found["patternProperties"] = {"^x-": {}}
    return {"$schema": "https://json-schema.org/draft/2020-12/schema"} | found


def schema_json() -> str:
    return json.dumps(schema(), indent=1) + "\n"


def _descendants(base: type[Section]) -> list[type[Section]]:
    return [one for child in base.__subclasses__() for one in (child, *_descendants(child))]


def _field_descriptions(section: type) -> dict[str, str]:
    """The docstring of each field. pydantic can read these too, but does it in every process."""
    if section.__name__ == "_Sections":  # Made at run time, with its descriptions.
        return {}
    (definition,) = ast.parse(inspect.getsource(section)).body
    return {
        ast.unparse(field.target): ast.literal_eval(below.value)
        for field, below in pairwise(ast.iter_child_nodes(definition))
        if isinstance(field, ast.AnnAssign) and isinstance(below, ast.Expr)
    }


def _for_editors(node: Any) -> Any:
    """A schema without generated titles, and with `anyOf` for `oneOf`, as `kind` is optional."""
    if isinstance(node, list):
        return [_for_editors(item) for item in node]
    if not isinstance(node, dict):
        return node
    if node.get("x-accepts") == "an estimator":
        node = node | {"properties": {"class": {"examples": list(catalogue.known())}}}
    return {
        "anyOf" if key == "oneOf" else key: _for_editors(value)
        for key, value in node.items()
        if key != "discriminator" and not (key == "title" and isinstance(value, str))
    }
