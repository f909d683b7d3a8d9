"""Finding a row that only adds up other rows, wherever it stands."""

import re

import numpy as np

from mlfigs.arrays import Floats, Mask

_WORD = re.compile(
    r"((grand|sub)[ -]?)?totals?\b.*|.* totals?|sum|all|summe|gesamt"
    r"|.*(合計|総計|小計)|計|総数|全国",
    re.I,
)
_HINTS = ("total", "sum", "all", "gesamt", "計", "総数", "全国")
# Totals are often rounded, here to as few as three digits if the row says what it is.
_SAID, _UNSAID, _IN_ONE_COLUMN = 5e-3, 5e-4, 1e-6


def says_total(cell: str) -> bool:
    return bool(_WORD.fullmatch(cell.strip().rstrip(":：")))


def words_among(cells: list[str]) -> set[str]:
    """The cells that say Total, or the like."""
    text = "\n".join(cells).lower()  # Most columns are cleared by one quick search.
    return set(filter(says_total, set(cells))) if any(hint in text for hint in _HINTS) else set()


def total_row(values: Floats, said: Mask) -> int | None:
    """`values` is (columns, rows), and `said` marks the rows with a word such as Total."""
    known = np.nan_to_num(values)
    if not len(values) or values.shape[1] < 3:
        return None
    # Running sums of the other rows give the blocks that subtotals add up.
    sums = np.pad(np.where(said, 0, known).cumsum(axis=1), [(0, 0), (1, 0)])
    edges = [0, *np.flatnonzero(said).tolist(), len(said)]
    for before, row, after in zip(edges, edges[1:], edges[2:], strict=False):
        for start, end in ((0, len(said)), (before, row), (row, after)):
            total = sums[:, end] - sums[:, start]
            if end - start > 2 and _agrees(values[:, row, None], total[:, None], _SAID)[0]:
                return row
    if len(said) < 6:
        return None
    tolerance = _UNSAID if len(values) > 1 else _IN_ONE_COLUMN
    adds_up = _agrees(known, known.sum(axis=1, keepdims=True) - known, tolerance)
    # Among values of both signs a sum can match by chance, but then it does not stand out.
    runner_up = np.partition(np.abs(known), -2, axis=1)[:, -2:-1]
    stands_out = (np.abs(known) > runner_up).any(axis=0)
    return next(iter(np.flatnonzero(adds_up & stands_out).tolist()), None)


def _agrees(values: Floats, totals: Floats, tolerance: float) -> Mask:
    is_close = np.abs(values - totals) <= tolerance * np.abs(totals)
    return (is_close | np.isnan(values)).all(axis=0) & (is_close & (totals != 0)).any(axis=0)
