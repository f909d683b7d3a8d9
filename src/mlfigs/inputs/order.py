"""The order of classes and categories, so that row order changes no colour."""

import re
from typing import Any

from mlfigs.inputs.numbers import cell_number, plain

_BELOW = re.compile(r"[<≤≦]|^[~〜]|未満|以下|^(under|less than) ")
_ABOVE = re.compile(r"[>≥≧]|^(over|more than) ")
_BEFORE_NUMBER = re.compile(
    r"^([<>]=?|[≤≦≥≧~〜(\[]|under|less than|over|more than)?[ $€£¥]*(?=-?\.?\d)"
)
# Commas in an interval such as (100,200] separate its ends.
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}(?![\d\])]))")
# A hyphen after a letter or a digit, as in 5-9, is no minus sign.
_NUMBER = re.compile(r"((?:(?<!\w)-?\.?)?\d+(?:\.\d+)?)")


def natural_order(label: str) -> tuple[Any, ...]:
    """A sort key that puts words by alphabet and numbers by value: <5, 5-9, 10-14, 65+, other."""
    text = plain(label).casefold()
    if (number := cell_number(text, ".")) is not None:
        return ["", number], 0, [], label
    pieces = _NUMBER.split(_THOUSANDS.sub("", _BEFORE_NUMBER.sub("", text)))
    parts = [float(piece) if at % 2 else piece for at, piece in enumerate(pieces)]
    side = -1 if _BELOW.search(text) else 1 if _ABOVE.search(text) else 0
    return parts[:2], side, parts[2:], label
