"""What the text of one cell or column name means."""

import re
import unicodedata

from mlfigs.inputs.numbers import cell_number, plain

_MISSING = {"", "na", "nan", "n/a", "#n/a", "?", "null", "-", "–", "—", "."}


def is_missing(cell: str) -> bool:
    return plain(cell).casefold() in _MISSING


def is_number(cell: str) -> bool:
    """Whether a cell is a number under either decimal mark."""
    return any(cell_number(cell, mark) is not None for mark in ".,")


def is_text(cell: str) -> bool:
    return not is_number(cell) and not is_missing(cell)


def tidy(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())


def name_key(name: str) -> str:
    """A key that is equal for column names that differ only in case, spaces and underscores."""
    return re.sub(r"[\s_]+", "", plain(name).casefold())
