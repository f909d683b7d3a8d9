"""A column of text as classes or categories, in an order that does not depend on the rows'."""

import re
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from mlfigs import limits
from mlfigs.arrays import Floats
from mlfigs.errors import shortened, suggestion
from mlfigs.inputs.cells import tidy
from mlfigs.inputs.numbers import cell_number, plain
from mlfigs.inputs.table import Table

_BELOW = re.compile(r"[<≤≦]|^[~〜]|未満|以下|^(under|less than) ")
_ABOVE = re.compile(r"[>≥≧]|^(over|more than) ")
_BEFORE_NUMBER = re.compile(
    r"^([<>]=?|[≤≦≥≧~〜(\[]|under|less than|over|more than)?[ $€£¥]*(?=-?\.?\d)"
)
# Commas in an interval such as (100,200] separate its ends.
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}(?![\d\])]))")
# A hyphen after a letter or a digit, as in 5-9, is no minus sign.
_NUMBER = re.compile(r"((?:(?<!\w)-?\.?)?\d+(?:\.\d+)?)")


def indexed(
    table: Table, column: str, is_missing: Callable[[str], bool], order: Sequence[str] | None = None
) -> tuple[list[str], Floats]:
    """A column's distinct names, as typed, and each row's index among them, or NaN."""
    cells = table.cells[column]
    given = [tidy(name) for name in order or []]
    tidied = {cell: tidy(cell) for cell in dict.fromkeys(cells)}
    present = {cell: name for cell, name in tidied.items() if name in given or not is_missing(name)}
    names = given or sorted(set(present.values()), key=natural_order)
    index = {name: float(number) for number, name in enumerate(names)}
    spellings: dict[str | float, str] = {}
    for cell, name in present.items():
        twin = spellings.setdefault(_meaning(name), name)
        if len(name) > limits.TEXT_LENGTH:
            fault = f"the text is longer than {limits.TEXT_LENGTH} characters"
        elif name not in index:
            fault = f"{shortened(name)} is not in `classes`; {suggestion(name, names)}"
        elif twin != name and not order:
            fault = (
                f"'{shortened(name)}' looks like another spelling of '{shortened(twin)}'; "
                "use one, or for labels that do differ, list them all in `classes`"
            )
        else:
            continue
        raise table.error_at(cells.index(cell), column, fault)
    indices = {cell: index[present[cell]] if cell in present else np.nan for cell in tidied}
    return names, np.array([indices[cell] for cell in cells])


def _meaning(label: str) -> str | float:
    """A key that is equal for labels that are probably one class typed in two ways."""
    number = cell_number(label, ".")
    return plain(label).casefold().rstrip(".") if number is None else number


def natural_order(label: str) -> tuple[Any, ...]:
    """A sort key that puts words by alphabet and numbers by value: <5, 5-9, 10-14, 65+, other."""
    text = plain(label).casefold()
    if (number := cell_number(text, ".")) is not None:
        return ["", number], 0, [], label
    pieces = _NUMBER.split(_THOUSANDS.sub("", _BEFORE_NUMBER.sub("", text)))
    parts = [float(piece) if at % 2 else piece for at, piece in enumerate(pieces)]
    side = -1 if _BELOW.search(text) else 1 if _ABOVE.search(text) else 0
    return parts[:2], side, parts[2:], label
