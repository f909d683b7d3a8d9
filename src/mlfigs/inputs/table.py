"""Chosen columns of a file, as text. Errors carry keys relative to the `data` section."""

import csv
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from mlfigs import limits
from mlfigs.errors import InputError, listed, shortened, suggestion
from mlfigs.inputs.cells import name_key, tidy
from mlfigs.inputs.files import decode
from mlfigs.inputs.formats import arff_rows, sheet_rows
from mlfigs.inputs.layout import HEADER_WITHIN, ColumnNames, TableLayout, find_layout
from mlfigs.inputs.rows import SEPARATORS, SPACES, NumberedRow, first_rows, rows
from mlfigs.inputs.totals import cells_saying_total

_ZIP, _OLD_WORKBOOK = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_TOP = 2 * HEADER_WITHIN  # The rows that show a file's layout
_ENCODINGS = (
    "add `encoding: cp932` for Japanese Excel, `encoding: cp1252` for Western, or save it as UTF-8"
)


@dataclass(frozen=True)
class Table:
    name: str
    separator: str
    lines: Sequence[int]  # Each row's number in the file
    cells: dict[str, list[str]]  # By column
    # By the position of any column in the file, the rows where it says Total or the like
    said_total: dict[int, list[int]] = field(default_factory=dict)

    def error_at(self, row: int, column: str, fault: str) -> InputError:
        return InputError(f"{self.name}, row {self.lines[row]}, column {column}: {fault}", "path")


def read_table(
    name: str,
    content: bytes,
    wanted: Sequence[str],
    encoding: str | None = None,
    names: ColumnNames | None = None,
    has_header: bool = False,
    sheet: str | None = None,
    decimal: str | None = None,
) -> Table:
    if content.startswith(_OLD_WORKBOOK):
        message = f"{name} is a workbook in the .xls format or with a password; save it as .xlsx"
        raise InputError(message, "path")
    if content.startswith(_ZIP):
        title, cells = sheet_rows(name, content, sheet, decimal)
        name = f"{name} (sheet {title})"
        layout = find_layout(name, {",": cells[:_TOP]}, wanted, names, has_header)
        return _read(name, cells, layout, wanted)
    if sheet is not None:
        raise InputError(f"{name} is not an .xlsx workbook, so it has no sheets", "sheet")
    line_ends = max(content.count(b"\n"), content.count(b"\r"))
    if line_ends > limits.POINTS + HEADER_WITHIN:  # Refused unread.
        limits.enforce("POINTS", line_ends, "path")
    try:
        text, is_guess = decode(content, encoding)
    except InputError as error:
        raise InputError(f"{name} is {error}; {_ENCODINGS}", "encoding") from None
    unsure = InputError(
        f"{name} is not UTF-8, and has too little text to tell its encoding by; {_ENCODINGS}",
        "encoding",
    )
    found: Iterable[NumberedRow]
    if name.lower().endswith(".arff"):
        found = arff_rows(name, text, decimal)
        layout = find_layout(name, {",": found[:_TOP]}, wanted, names, has_header=True)
    else:
        tops = {separator: first_rows(text, separator, _TOP) for separator in SEPARATORS}
        layout = find_layout(name, tops, wanted, names, has_header)
        found = rows(text, layout.separator)
    known = {name_key(column) for column in layout.names}
    if is_guess and not "".join(known).isascii() and not known >= set(map(name_key, wanted)):
        raise unsure
    table = _read(name, found, layout, wanted)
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
        raise InputError(
            f"{file} has more than one column {column}; rename one, or add `header: true` and name "
            f"those you use by position, as in `columns: {{{matches[0] + 1}: {column}, …}}`",
            "path",
        )
    names = [tidy(cell) for cell in header if cell.strip()]
    hint = suggestion(column, names)
    raise InputError(
        f"{file} has no column {shortened(column)}; its columns are {listed(names, most=40)}"
        + (f"; {hint}" if hint.endswith("?") else ""),
        "path",
    )


def _read(
    name: str, found: Iterable[NumberedRow], layout: TableLayout, wanted: Sequence[str]
) -> Table:
    width, lines = len(layout.names), list[int]()
    columns = [(position(name, layout.names, one), list[str]()) for one in wanted]
    said_total: dict[int, list[int]] = {}
    try:
        for line, row in found:
            if line < layout.start:
                continue
            if len(row) != width:
                row = _padded(row, layout, f"{name}, row {line}")
            for at in cells_saying_total(row):
                said_total.setdefault(at, []).append(len(lines))
            lines.append(line)
            for at, cells in columns:
                cells.append(row[at])
    except csv.Error as error:
        raise InputError(f"{name}, after row {(lines or [1])[-1]}: {error}", "path") from None
    if not lines:
        raise InputError(f"{name} has column names but no rows of data", "path")
    limits.enforce("POINTS", len(lines), "path")
    by_name = {column: cells for column, (_, cells) in zip(wanted, columns, strict=True)}
    return Table(name, layout.separator, lines, by_name, said_total)


def _padded(row: list[str], layout: TableLayout, place: str) -> list[str]:
    """Pad a row to the header's length, or refuse it if its empty cells cannot be told."""
    width = len(layout.names)
    if "".join(row[width:]).strip():
        fix = f"a cell that holds {layout.separator!r} needs double quotes around it"
    elif layout.separator == SPACES:
        fix = "between spaces an empty cell cannot be seen, so write NA for it"
    else:
        return row + [""] * (width - len(row))
    raise InputError(f"{place}: {len(row)} cells under {width} column names; {fix}", "path")
