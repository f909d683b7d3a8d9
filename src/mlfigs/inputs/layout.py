"""A table's separator, the names of its columns, and the row where its data starts.

No row of data is ever taken for a header or a title: where that is in doubt, the user is asked.
"""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, repeat

from mlfigs.errors import InputError, listed, shortened
from mlfigs.inputs.cells import is_missing, is_number, is_text, name_key
from mlfigs.inputs.rows import SPACES, NumberedRow

HEADER_WITHIN = 50
ColumnNames = Sequence[str] | Mapping[int, str]  # Of all columns, or by position from 1
# A date, or a number gone wrong such as 1.2.3 or 2 cm
_LIKE_NUMBER = re.compile(r"\W*\d[\W\d]*[a-zA-Z]{0,4}")


@dataclass(frozen=True)
class TableLayout:
    separator: str
    names: list[str]  # Empty where a column has none
    start: int  # The number of the first row that may be data


@dataclass(frozen=True)
class _FirstRows:
    """The first rows of a file, as one separator splits them."""

    separator: str
    rows: list[NumberedRow]

    def width(self, start: int = 0) -> tuple[int, float]:
        """The commonest number of cells from a row on, and the share of rows that have it."""
        widths = Counter(len(cells) for _, cells in self.rows[start:])
        return next(((one, count / widths.total()) for one, count in widths.most_common(1)), (0, 0))

    def tidiness(self) -> tuple[bool, float]:
        width, share = self.width()
        cells = [cell for _, row in self.rows for cell in row if cell.strip()]
        numbers = sum(is_number(cell) and not cell.endswith(",") for cell in cells)
        return width > 1, share + numbers / len(cells)

    def numeric_columns(self, start: int) -> list[int]:
        votes: Counter[int] = Counter()
        for _, cells in self.rows[start:]:
            votes.update({at: is_number(cell) - is_text(cell) for at, cell in enumerate(cells)})
        return list(+votes)

    def heads_numbers(self, at: int) -> bool:
        """Whether a row has text where the rows below it have numbers."""
        cells = self.rows[at][1]
        return any(is_text(cells[one]) for one in self.numeric_columns(at + 1) if one < len(cells))

    def is_header(self, at: int, wanted: set[str]) -> bool:
        cells, others = self.rows[at][1], [row for _, row in self.rows[:at] + self.rows[at + 1 :]]
        # A wanted name over a column of text, unless it is merely one of that column's labels.
        names_labels = any(
            is_text(cell) and name_key(cell) in wanted and all(cell not in row for row in others)
            for cell in cells
        )
        is_index_header = cells == ["", *map(str, range(len(cells) - 1))]  # As pandas writes it
        return self.heads_numbers(at) or is_index_header or (names_labels and len(others) > 1)

    def first_full_row(self) -> int:
        """The index of the first row that is neither a comment nor a title of a single cell."""
        is_title = [
            cells[0].startswith("#") or (len(cells) == 1 and is_text(cells[0]))
            for _, cells in self.rows
        ]
        return is_title.index(False) if False in is_title else 0

    def end_of_header(self, start: int) -> int:
        """The first row from `start` on that is not part of a header, as a row of units is.

        Such rows have no number, have text above numbers, and share no label with the data.
        """
        rows = [cells for _, cells in self.rows]
        first = next((at for at in range(start, len(rows)) if _has_number(rows[at])), start)
        labels = {cell for cells in rows[first:] for cell in cells if is_text(cell)}
        numeric, end = self.numeric_columns(first), start
        for at in range(start, first):
            if labels.intersection(rows[at]):
                break
            if any(is_text(cell) for one, cell in enumerate(rows[at]) if one in numeric):
                end = at + 1
        return end


def find_layout(
    file: str,
    first_rows: Mapping[str, list[NumberedRow]],
    wanted: Sequence[str],
    names: ColumnNames | None,
    has_header: bool,
) -> TableLayout:
    """Find the layout from a file's first rows, as each possible separator splits them.

    `has_header` vouches for a header that looks like data, or that `names` replace.
    """
    tops = [_FirstRows(separator, rows) for separator, rows in first_rows.items() if rows]
    if not tops:
        raise InputError(f"{file} is empty, or is not a table", "path")
    if names is not None:
        least = max(names) if isinstance(names, Mapping) else len(names)
        wide = [top for top in tops if top.width()[0] >= least] or tops
        return _named_by_user(file, max(wide, key=_FirstRows.tidiness), names, has_header)

    keys = {name_key(name) for name in wanted}

    def likeness(candidate: tuple[_FirstRows, int]) -> tuple[int, float]:
        top, at = candidate
        named = len(keys & {name_key(cell) for cell in top.rows[at][1]})
        return named, top.width(at)[1] - at if named else 0

    top, at = max(
        ((top, at) for top in tops for at in range(min(len(top.rows), HEADER_WITHIN))), key=likeness
    )
    if not likeness((top, at))[0]:
        top = max(tops, key=_FirstRows.tidiness)
        at = next(at for at, (_, cells) in enumerate(top.rows) if len(cells) == top.width()[0])
    number, header = top.rows[at]
    if not has_header and top.numeric_columns(at) and not top.is_header(at, keys):
        raise _no_header(file, max(tops, key=_FirstRows.tidiness), wanted)
    numeric = top.numeric_columns(at + 1)
    for above, cells in top.rows[:at]:
        if numeric and len(cells) == len(header) and all(is_number(cells[one]) for one in numeric):
            raise InputError(
                f"{file}, row {above}: this looks like data, but the header is on row {number}; "
                "move the header to the top",
                "path",
            )
    is_one_short = top.width(at + 1) == (len(header) + 1, 1) and top.rows[-1][1][-1]
    if is_one_short and top.separator in (SPACES, "\t"):
        header = ["", *header]  # R writes no name over its row names.
    end = top.end_of_header(at + 1)
    for _, cells in top.rows[at + 1 : end]:  # These tell apart columns of the same name.
        header = [
            f"{name} {below}".strip() if header.count(name) > 1 else name
            for name, below in zip(header, chain(cells, repeat("")), strict=False)
        ]
    return TableLayout(top.separator, header, top.rows[end - 1][0] + 1)


def _has_number(cells: list[str]) -> bool:
    return any(is_number(cell) or _LIKE_NUMBER.fullmatch(cell.strip()) for cell in cells)


def _named_by_user(file: str, top: _FirstRows, names: ColumnNames, has_header: bool) -> TableLayout:
    at = top.first_full_row()
    number, cells = top.rows[at]
    width = max(len(cells), top.width(at)[0])
    is_list = not isinstance(names, Mapping)
    by_position = names if isinstance(names, Mapping) else dict(enumerate(names, 1))
    unnamed = (row[len(names) :] for _, row in top.rows[at:] if len(row) == width)
    if max(by_position) > width or (is_list and any("".join(rest) for rest in unnamed)):
        raise InputError(
            f"{file} has {width} columns, as in `{shortened(top.separator.join(cells))}`; "
            f"list them all, or name some by position, as in {{1: first, {width}: last}}",
            "columns",
        )
    numeric = top.numeric_columns(at + 1)
    texts = [one for one in numeric if one < len(cells) and is_text(cells[one])]
    end = top.end_of_header(at + has_header)
    # One row of text may be mistyped data; several are a header.
    if not has_header and end <= at + 1 and texts and len(texts) == len(numeric):
        raise InputError(
            f"{file}, row {number}: `{shortened(top.separator.join(cells))}` looks like a header; "
            "add `header: true` to replace its names, or leave `columns` out to use them",
            "columns",
        )
    header = [by_position.get(position, "") for position in range(1, width + 1)]
    return TableLayout(top.separator, header, top.rows[end - 1][0] + 1 if end > at else number)


def _no_header(file: str, top: _FirstRows, wanted: Sequence[str]) -> InputError:
    number, cells = top.rows[top.first_full_row()]
    is_complete = len(wanted) == len(cells) and not any(map(is_missing, wanted))
    names = wanted if is_complete else [f"c{at + 1}" for at in range(len(cells))]
    return InputError(
        f"{file} has no header: row {number}, `{shortened(top.separator.join(cells))}`, is data. "
        f"Name its {len(cells)} columns in order, by adding a line such as "
        f"`columns: [{listed(names, most=40)}]`, and use those names. "
        "If that row does hold the names, add `header: true`",
        "path",
    )
