"""What, if anything, is wrong with one file in figures/."""

import csv
import re
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from itertools import islice, zip_longest
from pathlib import PurePath

from mlfigs.checking.numbers import csv_changes, json_changes
from mlfigs.checking.pictures import (
    Mismatch,
    pdf_mismatch,
    raster_mismatch,
    svg_mismatch,
    video_mismatch,
)
from mlfigs.publishing import manifest

_MOST_DETAILS = 6
_MOST_NUMBERS = 60
_MOST_WORDS = 24
_NUMBERS = {".csv": csv_changes, ".json": json_changes}
_PICTURES: dict[str, Callable[[bytes, bytes], Mismatch | None]] = {
    ".png": raster_mismatch,
    ".gif": raster_mismatch,
    ".webp": raster_mismatch,
    ".mp4": video_mismatch,
    ".svg": svg_mismatch,
    ".pdf": pdf_mismatch,
}


@dataclass(frozen=True)
class Change:
    what: str
    details: list[str] = field(default_factory=list)
    mismatch: Mismatch | None = None


def compare(path: str, old: bytes, new: bytes) -> Change | None:
    """How a committed file differs from a fresh one, or None if only by rounding."""
    if old == new:
        return None
    suffix = PurePath(path).suffix
    try:
        if suffix in _PICTURES:
            mismatch = _PICTURES[suffix](old, new)
            return (
                Change("rendering changed", [mismatch.description], mismatch) if mismatch else None
            )
        what = "numbers changed" if suffix in _NUMBERS else "text changed"
        changes = _NUMBERS.get(suffix, _line_changes)(old, new)
        if path == manifest.NAME:  # Its hashes only repeat the other findings.
            what, found = "what it records has changed", list(changes)
            changes = iter([line for line in found if not line.startswith("files.")] or found[:2])
        most = _MOST_NUMBERS if suffix == ".json" else _MOST_DETAILS
        details = list(islice(changes, most + 1))
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError, csv.Error, zlib.error):
        return Change("it cannot be read")
    if len(details) > most:
        details[-1] = "…"
    return Change(what, details) if details else None


def text_change(old: str, new: str) -> str:
    """A change as `old → new`, cut down to the whole words around the difference."""
    before, after = (
        re.findall(r"\s*(?:[!-~−]+|\S)", " ".join(text.split())) for text in (old, new)
    )
    same = _common_start(before, after)
    tail = _common_start(before[same:][::-1], after[same:][::-1])

    def excerpt(words: list[str]) -> str:
        start, end = max(same - 4, 0), min(len(words) - tail + 2, same + _MOST_WORDS)
        return (
            ("…" if start else "")
            + "".join(words[start:end]).strip()
            + (" …" if end < len(words) else "")
        )

    return f"{excerpt(before) or '(nothing)'} → {excerpt(after) or '(nothing)'}"


def _common_start(one: list[str], other: list[str]) -> int:
    """How many words both start with."""
    pairs = enumerate(zip(one, other, strict=False))
    return next((at for at, (a, b) in pairs if a != b), min(len(one), len(other)))


def _line_changes(old: bytes, new: bytes) -> Iterator[str]:
    before, after = old.decode().splitlines(), new.decode().splitlines()
    for kind, start, end, own_start, own_end in SequenceMatcher(None, before, after).get_opcodes():
        pairs = zip_longest(before[start:end], after[own_start:own_end], fillvalue="")
        for at, pair in enumerate(pairs if kind != "equal" else (), start + 1):
            yield f"line {at}: {text_change(*pair)}"
