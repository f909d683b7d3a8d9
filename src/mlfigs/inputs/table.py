"""Chosen columns of a file, as text. Errors carry keys relative to the `data` section."""

import csv
from collections.abc import Sequence
from dataclasses import dataclass, field

from mlfigs import limits
from mlfigs.errors import InputError, listed, shortened, suggestion
from mlfigs.inputs.cells import name_key, tidy
from mlfigs.inputs.files import decode
from mlfigs.inputs.layout import HEADER_WITHIN, Layout, Names, find_layout
from mlfigs.inputs.rows import SPACES, rows

_ENCODINGS = (
    "add `encoding: cp932` for Japanese Excel, `encoding: cp1252` for Western, or save it as UTF-8"
)


@dataclass(frozen=True)
class Table:
    name: str
    separator: str
    lines: Sequence[int]  # Each row's number in the file
    cells: dict[str, list[str]]  # By column
    first_cells: list[str] = field(default_factory=list)  # Where a row may say that it is a total

    def error_at(self, row: int, column: str, fault: str) -> InputError:
        return InputError(f"{self.name}, row {self.lines[row]}, column {column}: {fault}", "path")


def read_table(
    name: str,
    content: bytes,
    wanted: Sequence[str],
    encoding: str | None = None,
    names: Names | None = None,
    has_header: bool = False,
) -> Table:
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise InputError(f"{name} is a workbook; save the sheet as CSV", "path")
    line_ends = max(content.count(b"\n"), content.count(b"\r"))
    if line_ends > limits.POINTS + HEADER_WITHIN:  # Refused unread.
        limits.enforce("POINTS", line_ends, "path")
    try:
        text, is_guess = decode(content, encoding)
    except InputError as error:
        raise InputError(f"{name} is {error}; {_ENCODINGS}", "encoding") from None
    layout = find_layout(name, text, wanted, names, has_header)
    unsure = InputError(
        f"{name} is not UTF-8, and has too little text to tell its encoding by; {_ENCODINGS}",
        "encoding",
    )
    known = {name_key(column) for column in layout.names}
    if is_guess and not "".join(known).isascii() and not known >= set(map(name_key, wanted)):
        raise unsure
    table = _read(name, text, layout, {one: position(name, layout.names, one) for one in wanted})
    # Finding a name beyond ASCII in the header proves the guess right.
    is_proven = names is None and not "".join(map(name_key, wanted)).isascii()
    may_be_garbled = is_guess and not is_proven and not text.isascii()
    if may_be_garbled and not all("".join(cells).isascii() for cells in table.cells.values()):
        raise unsure
    return table


def position(file: str, header: Sequence[str], column: str) -> int:
    exact = [at for at, cell in enumerate(header) if tidy(cell) == tidy(column)]
    alike = [at for at, cell in enumerate(header) if name_key(cell) == name_key(column)]
    matches = exact or alike
    if len(matches) == 1:
        return matches[0]
    if matches:
        raise InputError(f"{file} has more than one column {column}; rename one", "path")
    names = [tidy(cell) for cell in header if cell.strip()]
    hint = suggestion(column, names)
    raise InputError(
        f"{file} has no column {shortened(column)}; its columns are {listed(names, most=40)}"
        + (f"; {hint}" if hint.endswith("?") else ""),
        "path",
    )


def _read(name: str, text: str, layout: Layout, positions: dict[str, int]) -> Table:
    width, lines = len(layout.names), list[int]()
    by_position: dict[int, list[str]] = {at: [] for at in [0, *positions.values()]}
    columns = list(by_position.items())
    try:
        for line, row in rows(text, layout.separator):
            if line < layout.start:
                continue
            if len(row) != width:
                row = _evened(row, layout, f"{name}, row {line}")
            lines.append(line)
            for at, cells in columns:
                cells.append(row[at])
    except csv.Error as error:
        raise InputError(f"{name}, after row {(lines or [1])[-1]}: {error}", "path") from None
    if not lines:
        raise InputError(f"{name} has column names but no rows of data", "path")
    limits.enforce("POINTS", len(lines), "path")
    by_name = {column: by_position[at] for column, at in positions.items()}
    return Table(name, layout.separator, lines, by_name, by_position[0])


def _evened(row: list[str], layout: Layout, place: str) -> list[str]:
    """A row of another length than the header, where it is plain which cells are empty."""
    width = len(layout.names)
    if "".join(row[width:]).strip():
        fix = f"a cell that holds {layout.separator!r} needs double quotes around it"
    elif layout.separator == SPACES:
        fix = "between spaces an empty cell cannot be seen, so write NA for it"
    else:
        return row + [""] * (width - len(row))
    raise InputError(f"{place}: {len(row)} cells under {width} column names; {fix}", "path")
