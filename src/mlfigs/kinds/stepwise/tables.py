"""Cells of the CSV files that figures publish."""

from collections.abc import Callable, Iterator
from functools import cache

import numpy as np

from mlfigs.arrays import DIGITS, Floats
from mlfigs.inputs.features import Feature
from mlfigs.inputs.numbers import cell_number


def cell_writer(feature: Feature) -> Callable[[float], str]:
    return cache(lambda at: text_cell(feature.text(at))) if feature.categories else feature.text


def text_cell(text: str) -> str:
    """A CSV cell that no spreadsheet runs as a formula."""
    if (
        text.startswith(("=", "+", "-", "@", "＝", "＋", "－", "＠"))
        and cell_number(text, ".") is None
    ):
        text = "'" + text
    # Semicolons separate cells where commas are decimal marks.
    return '"' + text.replace('"', '""') + '"' if set(text) & set('",;') else text


def history_csv(columns: dict[str, Floats], digits: dict[str, int]) -> Iterator[str]:
    """`digits` are for the columns that need more than the usual."""
    yield ",".join(["iteration", *columns]) + "\n"
    line = "%d" + "".join(f",%.{digits.get(name, DIGITS)}g" for name in columns) + "\n"
    for iteration, row in enumerate(np.column_stack(list(columns.values())) + 0.0):
        yield line % (iteration, *row.tolist())
