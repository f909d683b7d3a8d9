"""Loading config files and overrides into settings, reporting every problem at once."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from mlfigs.config import document
from mlfigs.config.root import Config, naming_faults, size_faults
from mlfigs.errors import TEMPLATES_REFUSED, InputError, Key, dotted, located
from mlfigs.inputs.files import decode, read_bytes
from mlfigs.methods import METHODS

_MOST_PROBLEMS = 50


def load(
    files: Sequence[Path], overrides: Mapping[str, Any], origin: str
) -> tuple[Config, dict[str, str]]:
    """Merge the files in order, then the overrides, whose errors are reported at `origin`.

    Returns the config, and `file:line` for each key path that was written.
    """
    data: dict[str, Any] = {}
    places = {"": origin}
    faults: list[tuple[Key, str]] = []
    for path in files:
        parsed = document.parse(str(path), _read(path))
        data = _merged(data, parsed.data)
        places |= parsed.places
        faults += parsed.faults
    overrides = _as_typed(overrides)
    data = _merged(data, overrides)
    for key in _keys(overrides, ()):
        if dotted(key) not in places or not isinstance(_at(overrides, key), dict):
            places[dotted(key)] = origin
    data = {key: value for key, value in data.items() if not key.startswith("x-")}
    if "__use_yte__" in data:
        del data["__use_yte__"]
        faults.append((("__use_yte__",), TEMPLATES_REFUSED))

    faults += naming_faults(data)
    try:
        config = Config.model_validate(data)
    except ValidationError as error:
        explained = {key for key, _ in faults}
        found = ((_as_written(fault["loc"], data), fault["msg"]) for fault in error.errors())
        faults += [(key, message) for key, message in found if key not in explained]
    else:
        faults = faults or list(size_faults(config))
    if faults:
        raise problems(faults, places)
    return config, places


def figure_names(path: Path) -> set[str]:
    """The names of the figures in a config, which need not be valid."""
    sections = (document.parse(str(path), _read(path)).data.get(key) for key in METHODS)
    return {name for figures in sections if isinstance(figures, dict) for name in figures}


def problems(faults: Sequence[tuple[Key, str]], places: Mapping[str, str]) -> InputError:
    """One error with a line for each fault, in the order of the file."""
    order = {place: number for number, place in enumerate(sorted(places.values(), key=_line))}
    lines = list(dict.fromkeys(located(message, key, places) for key, message in faults))
    lines.sort(key=lambda line: order.get(line.partition(": ")[0], 0))
    if len(lines) > _MOST_PROBLEMS:
        lines[_MOST_PROBLEMS:] = [f"and {len(lines) - _MOST_PROBLEMS:,} more"]
    return InputError("\n".join(lines))


def _line(place: str) -> int:
    number = place.rpartition(":")[2]
    return int(number) if number.isdecimal() else 0


def _read(path: Path) -> str:
    try:
        text, is_guess = decode(read_bytes(path, "CONFIG_BYTES"))
        if is_guess and not text.isascii():
            raise InputError("not UTF-8, and too short to tell its encoding by; save it as UTF-8")
        return text
    except InputError as error:
        if not path.exists():
            raise InputError(f"{error}; `mlfigs init` writes one to start from") from None
        raise InputError(f"{path}: {error}") from None


def _merged(base: dict[str, Any], update: Mapping[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for key, value in update.items():
        both = isinstance(value, dict) and isinstance(base.get(key), dict)
        merged[key] = _merged(base[key], value) if both else value
    return merged


def _as_typed(value: Any) -> Any:
    """Python values as the text that a file would hold."""
    if isinstance(value, Mapping):
        return {str(key): _as_typed(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_as_typed(item) for item in value]
    return None if value in (None, "null") else str(value)


def _keys(data: Any, key: Key) -> Iterator[Key]:
    for name, value in data.items() if isinstance(data, dict) else []:
        yield (*key, name)
        yield from _keys(value, (*key, name))


def _at(data: Any, key: Key) -> Any:
    for part in key:
        data = data[part]
    return data


def _as_written(location: Key, data: Any) -> Key:
    """A pydantic location without the parts that name a union's member or a filled-in language."""
    if len(location) > 3 and location[0] in METHODS and location[2] == "data":
        location = location[:3] + location[4:]
    key: list[str | int] = []
    for part in location:
        if part == "[key]" or not isinstance(data, dict | list):
            break
        if isinstance(data, list) and not (isinstance(part, int) and part < len(data)):
            continue
        key.append(part)
        data = data[part] if isinstance(data, list) else data.get(part, {})  # type: ignore[index]
    return tuple(key)
