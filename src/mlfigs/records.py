"""Dataclasses of arrays and plain values as .npz files. Never a pickle, which would run code."""

import json
from dataclasses import fields, is_dataclass
from pathlib import Path
from types import UnionType
from typing import Annotated, Any, TypeVar, Union, get_args, get_origin, get_type_hints

import numpy as np

Loaded = TypeVar("Loaded")


def save(record: object, file: Path) -> None:
    arrays: dict[str, Any] = {}

    def plain(value: Any) -> Any:
        if isinstance(value, np.ndarray):
            arrays[f"a{len(arrays)}"] = value
            return {"array": f"a{len(arrays) - 1}"}
        return {field.name: getattr(value, field.name) for field in fields(value)}

    np.savez(file, _json=json.dumps(record, default=plain), **arrays)


def load(kind: type[Loaded], file: Path) -> Loaded:
    with np.load(file) as stored:
        return typed(kind, json.loads(str(stored["_json"])), stored)


def typed(hint: Any, value: Any, arrays: Any = None) -> Any:
    """A value from JSON, as the type that it had before."""
    origin, parts = get_origin(hint), get_args(hint)
    if value is None:
        return None
    if origin is Annotated or hasattr(hint, "model_validate"):
        from pydantic import TypeAdapter

        return TypeAdapter(hint).validate_python(value)
    if origin in (Union, UnionType):  # Of one type and None
        return typed(parts[0], value, arrays)
    if origin is list:
        return [typed(parts[0], item, arrays) for item in value]
    if origin is dict:
        return {key: typed(parts[1], item, arrays) for key, item in value.items()}
    if is_dataclass(hint):
        hints = get_type_hints(hint, include_extras=True)
        return hint(**{key: typed(hints[key], item, arrays) for key, item in value.items()})  # type: ignore[operator]
    return (
        arrays[value["array"]] if isinstance(value, dict) and hint is not Any and arrays else value
    )
