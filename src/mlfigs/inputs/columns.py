"""A table's columns as numbers, dates or categories. A missing value is NaN."""

import re
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from mlfigs import limits
from mlfigs.arrays import Floats
from mlfigs.errors import shortened
from mlfigs.inputs import dates
from mlfigs.inputs.cells import is_missing, is_number
from mlfigs.inputs.numbers import cell_number, plain
from mlfigs.inputs.table import Table
from mlfigs.inputs.totals import says_total

_SAMPLE = 500
# Such as 2.5 cm, 12% or $3: a number gone wrong, and no category.
_QUANTITY = re.compile(r"[$€£¥][-\d.,]+|[-\d.,]+ ?[%$€£円]|-?\d+[.,]\d+ ?\w{1,4}")


def kind_of(cells: list[str]) -> str:
    """Whether most of a column is "number", "date" or "text", so that the rest is an error."""
    sample = [cell for cell in cells[:: 1 + len(cells) // _SAMPLE] if not is_missing(cell)]
    numbers = sum(is_number(cell) or bool(_QUANTITY.fullmatch(plain(cell))) for cell in sample)
    if 2 * numbers >= len(sample):
        return "number"
    days = sum(
        any(dates.cell_day(cell, one) is not None for one in dates.ORDERS) for cell in sample
    )
    return "date" if 2 * days >= len(sample) else "text"


def numbers(table: Table, columns: Sequence[str], decimal_mark: str | None) -> dict[str, Floats]:
    """Parse columns as numbers, all with one decimal mark: the given one, or the one that fits."""
    if not columns:
        return {}
    cells = [table.cells[name] for name in columns]
    marks = [decimal_mark] if decimal_mark else [".", ","]
    if not decimal_mark and table.separator != ";":
        marks = marks if any("," in plain("".join(column)) for column in cells) else ["."]
    readings = {mark: np.array([_numbers(column, mark) for column in cells]) for mark in marks}
    values = _only_reading(table, columns, readings, "decimal", "{:.10g}".format)
    for column, row in np.argwhere(np.abs(values) > limits.MAGNITUDE)[:1]:
        cell = shortened(cells[column][row].strip())
        if np.isfinite(values[column, row]):
            fault = f"{cell} is over the limit of {limits.MAGNITUDE:.0e}"
        elif says_total(cell):
            fault = "this row is the total of other rows, not a data point; delete it"
        elif is_number(cell):
            fault = f"{cell} has another decimal mark than the rest; use one throughout"
        else:
            fault = f"'{cell}' is not a number; correct it, or write NA if it is missing"
        raise table.error_at(row, columns[column], fault)
    return dict(zip(columns, values, strict=True))


def days(table: Table, column: str, order: str | None) -> Floats:
    cells = table.cells[column]
    is_year_first = all(re.match(r"\s*\d{4}|\D*$", cell) for cell in set(cells))
    readings = {
        one: _each(cells, partial(dates.cell_day, order=one))[None]
        for one in ([order] if order else dates.ORDERS[: 1 if is_year_first else 2])
    }
    (values,) = _only_reading(table, [column], readings, "dates", dates.day_text)
    for row in np.flatnonzero(np.isinf(values))[:1]:
        fault = f"'{shortened(cells[row].strip())}' is not a date like the rest; correct it"
        raise table.error_at(row, column, fault)
    return values


def _only_reading(
    table: Table,
    columns: Sequence[str],
    readings: dict[str, Floats],
    key: str,
    shown: Callable[[float], str],
) -> Floats:
    """The reading with the fewest faults. If two have none and differ, the user must choose."""
    best, *rivals = sorted(readings.values(), key=lambda values: np.isinf(values).sum())
    for rival in (one for one in rivals if not np.isinf(one).any()):
        for column, row in np.argwhere((best != rival) & ~np.isnan(best))[:1]:
            choices = " or ".join(f'`{key}: "{choice}"`' for choice in readings)
            raise table.error_at(
                row,
                columns[column],
                f"{table.cells[columns[column]][row].strip()} may be {shown(best[column, row])} "
                f"or {shown(rival[column, row])}; set {choices}",
            )
    return best


def _numbers(cells: list[str], decimal_mark: str) -> Floats:
    if decimal_mark == "." and not re.search(r"[^-+.\deE ]", "".join(cells), re.ASCII):
        try:
            values = np.array(cells, dtype=np.float64)
            return np.nan_to_num(values)  # An overflow is over the limit, not unreadable.
        except ValueError:
            pass  # The slow way finds which cell it is.
    return _each(cells, partial(cell_number, decimal_mark=decimal_mark))


def _each(cells: list[str], parse: Callable[[str], float | None]) -> Floats:
    """Parse each cell, giving NaN where it is missing and infinity where it is unreadable."""
    values = {}
    for cell in set(cells):
        value = parse(cell)
        values[cell] = value if value is not None else np.nan if is_missing(cell) else np.inf
    return np.array([values[cell] for cell in cells])
