"""Finding a row that only adds up other rows, wherever it stands."""

import re
from collections.abc import Iterable

import numpy as np

from mlfigs.arrays import Floats, Mask

_WORD = re.compile(
    r"((grand|sub)[ -]?)?totals?\b.*|.* totals?|sum|all|summe|gesamt"
    r"|.*(合計|総計|小計)|計|総数|全国",
    re.I,
)
_HINT = re.compile("total|sum|all|gesamt|計|総数|全国")
# Totals are often rounded, here to as few as three digits if the row says what it is.
_SAID, _UNSAID, _IN_ONE_COLUMN = 5e-3, 5e-4, 1e-6


def says_total(cell: str) -> bool:
    return bool(_WORD.fullmatch(cell.strip().rstrip(":：")))


def cells_saying_total(row: list[str]) -> list[int]:
    """The positions of the cells that say Total, or the like."""
    if not _HINT.search("".join(row).lower()):  # Most rows are cleared by one quick search.
        return []
    return [at for at, cell in enumerate(row) if says_total(cell)]


def total_row(values: Floats, said: Iterable[list[int]]) -> int | None:
    """The index of a row that adds up others, if there is one.

    `values` is (columns, rows). `said` has, for each column of the file, the rows that say Total.
    """
    if not len(values) or values.shape[1] < 3:
        return None
    known = np.nan_to_num(values)
    for rows in said:
        if _are_totals(known, rows):
            return rows[0]
    if values.shape[1] < 6:
        return None
    tolerance = _UNSAID if len(values) > 1 else _IN_ONE_COLUMN
    adds_up = _is_close(known, known.sum(axis=1, keepdims=True) - known, tolerance).all(axis=0)
    # Among values of both signs a sum can match by chance, but then it does not stand out.
    runner_up = np.partition(np.abs(known), -2, axis=1)[:, -2:-1]
    stands_out = (np.abs(known) > runner_up).any(axis=0)
    return next(iter(np.flatnonzero(adds_up & stands_out).tolist()), None)


def _are_totals(values: Floats, rows: list[int]) -> bool:
    """Whether these rows add up the others in some column. Years, codes and rates never do."""
    totals, others = values[:, rows], values.copy()
    others[:, rows] = 0
    # The blocks of other rows that lie before, between and after them
    sums = np.add.reduceat(others, [0, *rows], axis=1)
    sizes = np.add.reduceat(others != 0, [0, *rows], axis=1, dtype=np.intp)
    blocks = np.where((sizes > 1) & (sums != 0), sums, np.nan)
    adds_block = _is_close(totals, blocks[:, :-1], _SAID) | _is_close(totals, blocks[:, 1:], _SAID)
    # In a table sorted another way, totals stand apart from their rows, but still add up to them.
    adds_all = _is_close(totals.sum(axis=1), sums.sum(axis=1), _SAID)
    adds_all &= (sizes.sum(axis=1) >= 2 * len(rows)) & totals.any(axis=1)
    return bool((adds_all | (adds_block.mean(axis=1) >= 0.5)).any())


def _is_close(values: Floats, totals: Floats, tolerance: float) -> Mask:
    return np.abs(values - totals) <= tolerance * np.abs(totals)
