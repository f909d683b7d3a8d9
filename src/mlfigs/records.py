"""Dataclasses of arrays and plain values as .npz files. Never a pickle, which would run code."""

import json
from dataclasses import fields, is_dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

# Keys that no user's text can be, since that is never read with such control characters
_TYPE, _ARRAY, _RANGE = "\0type", "\0array", "\0range"


def save(record: object, file: Path) -> None:
    arrays: dict[str, Any] = {}

    def plain(value: Any) -> Any:
        if isinstance(value, np.ndarray):
            arrays[f"a{len(arrays)}"] = value
            return {_ARRAY: f"a{len(arrays) - 1}"}
        if isinstance(value, range):
            return {_RANGE: [value.start, value.stop, value.step]}
        own = {field.name: getattr(value, field.name) for field in fields(value)}
        return {_TYPE: [type(value).__module__, type(value).__name__], "fields": own}

    np.savez(file, _json=json.dumps(record, default=plain), **arrays)


def load(file: Path) -> Any:
    def restored(value: dict[str, Any]) -> Any:
        if _TYPE in value:
            module, name = value[_TYPE]
            kind = getattr(import_module(module), name) if module.startswith("mlfigs.") else None
            if not (isinstance(kind, type) and is_dataclass(kind)):
                raise ValueError(f"{file} holds a {name}, which is no record of ours")
            return kind(**value["fields"])
        if _ARRAY in value:
            return stored[value[_ARRAY]]
        return range(*value[_RANGE]) if _RANGE in value else value

    with np.load(file) as stored:
        return json.loads(str(stored["_json"]), object_hook=restored)
