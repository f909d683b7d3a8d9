"""Chosen columns of a CSV or TSV file, however it was saved.

Errors carry keys relative to the `data` section.
"""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from mlfigs import limits
from mlfigs.errors import InputError, listed, shortened, suggestion
from mlfigs.inputs.files import decode
from mlfigs.inputs.numbers import cell_number, plain

_SEPARATORS = ",;\t|"
_HEADER_WITHIN = 50


@dataclass(frozen=True)
class Table:
    name: str
    separator: str
    lines: list[int]
    cells: dict[str, list[str]]

    def numbers(self, columns: Sequence[str], decimal_mark: str | None) -> NDArray[np.float64]:
        """These columns as a (rows, columns) array."""
        if decimal_mark:
            values = self._parsed(columns, decimal_mark)
        else:
            values = self._parsed_by_evident_mark(columns)
        for row, column in np.argwhere(~(np.abs(values) <= limits.MAGNITUDE))[:1]:
            raise self._unreadable(row, columns[column], values[row, column])
        totals = values[:-1].sum(axis=0)
        if len(values) > 5 and totals.all() and np.allclose(values[-1], totals, 1e-6, 0):
            raise InputError(
                f"{self.name}, row {self.lines[-1]}: this row is the total of the rows above it, "
                "not a data point; delete it",
                "path",
            )
        return values

    def labels(self, column: str, order: Sequence[str] | None) -> tuple[list[str], list[int]]:
        """The classes, as typed, and each row's index among them."""
        cells = self.cells[column]
        tidied = {cell: _tidy(cell) for cell in dict.fromkeys(cells)}
        classes = [_tidy(name) for name in order] if order else _in_order(set(tidied.values()))
        index = {name: number for number, name in enumerate(classes)}
        spellings: dict[str | float, str] = {}
        for cell, name in tidied.items():
            twin = spellings.setdefault(_meaning(name), name)
            if not name:
                fault = "the label is empty; fill it in or delete the row"
            elif len(name) > limits.TEXT_LENGTH:
                fault = f"the label is longer than {limits.TEXT_LENGTH} characters"
            elif name not in index:
                fault = f"{shortened(name)} is not in `classes`; {suggestion(name, classes)}"
            elif twin != name and not order:
                fault = (
                    f"'{shortened(name)}' looks like another spelling of '{shortened(twin)}'; "
                    "use one, or list every class in `classes` if the two differ"
                )
            else:
                continue
            raise self._error_at(cells.index(cell), column, fault)
        if len(found := set(tidied.values())) < 2:
            raise InputError(
                f"{self.name}, column {column}: there is only one class, {listed(found)}; "
                "classification needs two or more",
                "path",
            )
        return classes, [index[tidied[cell]] for cell in cells]

    def _parsed(self, columns: Sequence[str], decimal_mark: str) -> NDArray[np.float64]:
        """NaN where a cell is no number."""
        return np.column_stack([_column(self.cells[name], decimal_mark) for name in columns])

    def _parsed_by_evident_mark(self, columns: Sequence[str]) -> NDArray[np.float64]:
        by_point = self._parsed(columns, ".")
        has_commas = any("," in plain("".join(self.cells[name])) for name in columns)
        if not has_commas and self.separator != ";":
            return by_point
        by_comma = self._parsed(columns, ",")
        if np.isnan(by_point).any() or np.isnan(by_comma).any():
            return min(by_point, by_comma, key=lambda values: np.isnan(values).sum())
        for row, column in np.argwhere(by_point != by_comma)[:1]:
            raise self._error_at(
                row,
                columns[column],
                f"{self.cells[columns[column]][row].strip()} may be {by_point[row, column]:.10g} "
                f'or {by_comma[row, column]:.10g}; set `decimal: "."` or `decimal: ","`',
            )
        return by_point

    def _unreadable(self, row: int, column: str, value: float) -> InputError:
        cell = shortened(self.cells[column][row].strip())
        if not cell:
            fault = "the cell is empty; fill it in or delete the row"
        elif not np.isnan(value):
            fault = f"{cell} is over the limit of {limits.MAGNITUDE:.0e}"
        elif any(cell_number(cell, mark) is not None for mark in ".,"):
            fault = f"{cell} has another decimal mark than the rest; use one throughout"
        else:
            fault = f"'{cell}' is not a number; correct it or delete the row"
        return self._error_at(row, column, fault)

    def _error_at(self, row: int, column: str, fault: str) -> InputError:
        return InputError(f"{self.name}, row {self.lines[row]}, column {column}: {fault}", "path")


def read_table(name: str, content: bytes, columns: Sequence[str], encoding: str | None) -> Table:
    """The rows below the first one that names all these columns. Only blank rows are skipped."""
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise InputError(f"{name} is a workbook; save the sheet as CSV", "path")
    line_ends = max(content.count(b"\n"), content.count(b"\r"))
    if line_ends > limits.POINTS + _HEADER_WITHIN:  # Refused unread.
        limits.enforce("POINTS", line_ends, "path")
    try:
        text = decode(content, encoding)
    except InputError as error:
        raise InputError(f"{name} is {error}, or set `encoding`", "encoding") from None
    separator, header_line, header = _find_header(name, text, columns)
    positions = [_position(name, header, column) for column in columns]
    lines: list[int] = []
    cells: list[list[str]] = [[] for _ in columns]
    try:
        for line, row in _rows(text, separator):
            if line <= header_line:
                continue
            if len(row) > len(header) and "".join(row[len(header) :]).strip():
                raise InputError(
                    f"{name}, row {line}: {len(row)} cells under {len(header)} column names; "
                    f"a cell that holds {separator!r} needs double quotes around it",
                    "path",
                )
            row += [""] * (len(header) - len(row))
            lines.append(line)
            for column, position in zip(cells, positions, strict=True):
                column.append(row[position])
    except csv.Error as error:
        raise InputError(f"{name}, after row {(lines or [1])[-1]}: {error}", "path") from None
    if not lines:
        raise InputError(f"{name} has column names but no rows of data", "path")
    limits.enforce("POINTS", len(lines), "path")
    return Table(name, separator, lines, dict(zip(columns, cells, strict=True)))


def _rows(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    """Rows that are not blank, numbered as a spreadsheet numbers them."""
    ended = False

    def lines() -> Iterator[str]:
        nonlocal ended
        yield from io.StringIO(text, newline="")
        ended = True

    reader = csv.reader(lines(), delimiter=separator, skipinitialspace=True)
    for line, row in enumerate(reader, 1):
        # The reader looks past the last line only from inside quotes, having swallowed rows.
        if ended:
            raise csv.Error("a double quote is never closed")
        if "".join(row).strip():
            yield line, row


def _find_header(name: str, text: str, columns: Sequence[str]) -> tuple[str, int, list[str]]:
    wanted = {_column_key(column) for column in columns}
    candidates = []
    for separator in _SEPARATORS:
        try:
            for line, row in islice(_rows(text[:1_000_000], separator), _HEADER_WITHIN):
                candidates.append((separator, line, row))
        except csv.Error:
            continue
    if not candidates:
        raise InputError(f"{name} is empty, or is not a table", "path")

    def likeness(candidate: tuple[str, int, list[str]]) -> tuple[int, int, int]:
        _, line, row = candidate
        named = len(wanted & {_column_key(cell) for cell in row})
        return named, 0 if named else sum(map(bool, row)), -line

    return max(candidates, key=likeness)


def _position(name: str, header: list[str], column: str) -> int:
    exact = [at for at, cell in enumerate(header) if _tidy(cell) == _tidy(column)]
    alike = [at for at, cell in enumerate(header) if _column_key(cell) == _column_key(column)]
    matches = exact or alike
    if len(matches) == 1:
        return matches[0]
    if matches:
        raise InputError(f"{name} has more than one column {column}; rename one", "path")
    names = [_tidy(cell) for cell in header if cell.strip()]
    hint = suggestion(column, names)
    raise InputError(
        f"{name} has no column {shortened(column)}; its columns are {listed(names)}"
        + (f"; {hint}" if hint.endswith("?") else ""),
        "path",
    )


def _column(cells: list[str], decimal_mark: str) -> NDArray[np.float64]:
    if decimal_mark == "." and not re.search(r"[^-+.\deE ]", "".join(cells), re.ASCII):
        try:
            return np.array(cells, dtype=np.float64)
        except ValueError:
            pass  # The slow way finds which cell it is.
    values = {cell: cell_number(cell, decimal_mark) for cell in set(cells)}
    return np.array([values[cell] for cell in cells], dtype=np.float64)


def _column_key(name: str) -> str:
    return re.sub(r"[\s_]+", "", plain(name).casefold())


def _tidy(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())


def _meaning(label: str) -> str | float:
    """Equal for labels that are probably one class typed in two ways."""
    number = cell_number(label, ".")
    return plain(label).casefold().rstrip(".") if number is None else number


def _in_order(labels: set[str]) -> list[str]:
    """Numbers by value and words by alphabet, so that row order changes no colour."""
    meanings = {label: _meaning(label) for label in labels}
    return sorted(labels, key=lambda name: (isinstance(meanings[name], str), meanings[name], name))
