"""Differences between two CSV or JSON files, beyond the last digits."""

import csv
import io
import json
import math
from collections.abc import Iterator
from itertools import zip_longest
from typing import Any

from mlfigs import limits
from mlfigs.arrays import DIGITS
from mlfigs.errors import Key, dotted, shortened

# Files hold ten digits, and CPUs can disagree on the last.
_RELATIVE, _ABSOLUTE = 1e-8, 1e-12


def json_changes(old: bytes, new: bytes) -> Iterator[str]:
    for key, before, after in _leaves(json.loads(old), json.loads(new), ()):
        if not _agree(before, after, floor=0.0):
            yield f"{dotted(key)}: {_shown(before)} → {_shown(after)}"


def csv_changes(old: bytes, new: bytes) -> Iterator[str]:
    old_rows, new_rows = (csv.reader(io.StringIO(text.decode(), newline="")) for text in (old, new))
    header: list[str] = []
    absent: list[str] = []
    for line, (old_row, new_row) in enumerate(zip_longest(old_rows, new_rows, fillvalue=absent), 1):
        header = header or new_row
        for column, before, after in (
            zip_longest(header, old_row, new_row) if old_row != new_row else ()
        ):
            is_label = column in ("label", "split")
            floor = _ABSOLUTE if column and column.endswith("loss") else 0.0
            if before != after and (is_label or not _agree(_number(before), _number(after), floor)):
                yield f"row {line}, {column}: {_shown(before)} → {_shown(after)}"


def _leaves(old: Any, new: Any, key: Key) -> Iterator[tuple[Key, Any, Any]]:
    if isinstance(old, dict) and isinstance(new, dict):
        for name in new | old:
            yield from _leaves(old.get(name, "(absent)"), new.get(name, "(absent)"), (*key, name))
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for at, pair in enumerate(zip(old, new, strict=True)):
            yield from _leaves(*pair, (*key, at))
    else:
        yield key, old, new


def _agree(old: Any, new: Any, floor: float) -> bool:
    if isinstance(old, float) and isinstance(new, float):
        # More digits are written only where they are exact, and tell values apart.
        is_rounded = all(float(f"{value:.{DIGITS}g}") == value for value in (old, new))
        return math.isclose(old, new, rel_tol=_RELATIVE * is_rounded, abs_tol=floor)
    return bool(old == new)


def _number(cell: str | None) -> float | str | None:
    try:
        return float(cell or "")
    except ValueError:
        return cell


def _shown(value: Any) -> str:
    if isinstance(value, list | dict) and len(str(value)) > 80:
        return f"({len(value):,} values)"
    return "(absent)" if value is None else shortened(str(value), limits.TEXT_LENGTH)
