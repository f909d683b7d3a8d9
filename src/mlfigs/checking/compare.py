"""What, if anything, is wrong with one file in figures/."""

import csv
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from difflib import unified_diff
from itertools import islice
from pathlib import PurePath

from mlfigs.checking.numbers import csv_changes, json_changes
from mlfigs.checking.pictures import (
    Mismatch,
    pdf_mismatch,
    raster_mismatch,
    svg_mismatch,
    video_mismatch,
)
from mlfigs.errors import shortened
from mlfigs.publishing import manifest
from mlfigs.publishing.gallery import gif_in

_MOST_DETAILS = 6
_NUMBERS = {".csv": csv_changes, ".json": json_changes}
_PICTURES: dict[str, Callable[[bytes, bytes], Mismatch | None]] = {
    ".png": raster_mismatch,
    ".gif": raster_mismatch,
    ".webp": raster_mismatch,
    ".mp4": video_mismatch,
    ".svg": svg_mismatch,
    ".pdf": pdf_mismatch,
    ".js": lambda old, new: raster_mismatch(gif_in(old), gif_in(new)),
}


@dataclass(frozen=True)
class Change:
    what: str
    details: list[str] = field(default_factory=list)
    mismatch: Mismatch | None = None


def compare(path: str, old: bytes, new: bytes) -> Change | None:
    """None if the committed file is as good as the fresh one."""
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
        details = list(islice(changes, _MOST_DETAILS + 1))
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError, csv.Error, zlib.error):
        return Change("it cannot be read")
    if len(details) > _MOST_DETAILS:
        details[-1] = "…"
    return Change(what, details) if details else None


def _line_changes(old: bytes, new: bytes) -> Iterator[str]:
    lines = unified_diff(old.decode().splitlines(), new.decode().splitlines(), n=0, lineterm="")
    return (shortened(line) for line in islice(lines, 2, None) if not line.startswith("@@"))
