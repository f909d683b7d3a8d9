"""Numbers as people type them and as spreadsheets save them."""

import re
import unicodedata

_INTEGER = re.compile(r"[+-]?\d{1,30}(_\d{3})*", re.ASCII)
_DECIMAL = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?", re.ASCII)
# Groups of thousands, by the decimal mark that they go with.
_GROUPED = {
    ".": re.compile(r"[+-]?[1-9]\d{0,2}([, '’]\d{3})+(\.\d*)?", re.ASCII),
    ",": re.compile(r"[+-]?[1-9]\d{0,2}([. '’]\d{3})+(,\d*)?", re.ASCII),
}


def plain(text: str) -> str:
    """Text without full-width forms, typographic minus signs or padding."""
    return unicodedata.normalize("NFKC", text).replace("−", "-").strip()


def typed_number(text: str) -> int | float | None:
    """The number in a config value: 010 is ten, 3e-3 is 0.003, and 1.0 stays a float."""
    text = plain(text)
    if _INTEGER.fullmatch(text):
        return int(text)
    return float(text) if _DECIMAL.fullmatch(text) else None


def cell_number(text: str, decimal_mark: str) -> float | None:
    """The number in a table cell, if it is one under this decimal mark."""
    text = text.strip() if text.isascii() else plain(text)
    if _GROUPED[decimal_mark].fullmatch(text):
        text = re.sub(rf"[^-+\d{decimal_mark}]", "", text)
    if decimal_mark == ",":
        if "." in text:
            return None
        text = text.replace(",", ".")
    return float(text) if _DECIMAL.fullmatch(text) else None
