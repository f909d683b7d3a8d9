"""A table's text as rows of cells."""

import csv
import io
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

SPACES = " "  # As a separator: any run of spaces and tabs
SEPARATORS = (",", ";", "\t", "|", SPACES)

NumberedRow = tuple[int, list[str]]  # Its number, as a spreadsheet counts, and its cells


def rows(text: str, separator: str) -> Iterator[NumberedRow]:
    """Split text into numbered rows, leaving out blank ones."""
    ended = False

    def lines() -> Iterator[str]:
        nonlocal ended
        if separator == SPACES:
            spaced = text.translate(str.maketrans("\t\u3000\u00a0", "   "))
            yield from (line.strip() + "\n" for line in io.StringIO(spaced, newline=""))
        else:
            yield from io.StringIO(text, newline="")
        ended = True

    reader = csv.reader(lines(), delimiter=separator, skipinitialspace=True)
    for number, row in enumerate(reader, 1):
        # The reader looks past the last line only from inside quotes, having swallowed rows.
        if ended:
            raise csv.Error("a double quote is never closed")
        if "".join(row).strip():
            yield number, row


def first_rows(text: str, separator: str, most: int) -> list[NumberedRow]:
    """The first rows, up to any that this separator cannot split."""
    found: list[NumberedRow] = []
    with suppress(csv.Error):
        found.extend(islice(rows(text[:1_000_000], separator), most))
    return found
