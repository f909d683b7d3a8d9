"""A column of text as classes or categories."""

from collections.abc import Callable, Sequence

import numpy as np

from mlfigs import limits
from mlfigs.arrays import Floats
from mlfigs.errors import shortened, suggestion
from mlfigs.inputs.cells import tidy
from mlfigs.inputs.numbers import cell_number, plain
from mlfigs.inputs.order import natural_order
from mlfigs.inputs.table import Table


def indexed(
    table: Table, column: str, is_missing: Callable[[str], bool], order: Sequence[str] | None = None
) -> tuple[list[str], Floats]:
    """A column's distinct names, as typed, and each row's index among them, or NaN."""
    cells = table.cells[column]
    given = [tidy(name) for name in order or []]
    tidied = {cell: tidy(cell) for cell in dict.fromkeys(cells)}
    present = {cell: name for cell, name in tidied.items() if name in given or not is_missing(name)}
    names = given or sorted(set(present.values()), key=natural_order)
    index = {name: float(number) for number, name in enumerate(names)}
    spellings: dict[str | float, str] = {}
    for cell, name in present.items():
        twin = spellings.setdefault(_meaning(name), name)
        if len(name) > limits.TEXT_LENGTH:
            fault = f"the text is longer than {limits.TEXT_LENGTH} characters"
        elif name not in index:
            fault = f"{shortened(name)} is not in `classes`; {suggestion(name, names)}"
        elif twin != name and not order:
            fault = (
                f"'{shortened(name)}' looks like another spelling of '{shortened(twin)}'; "
                "use one, or for labels that do differ, list them all in `classes`"
            )
        else:
            continue
        raise table.error_at(cells.index(cell), column, fault)
    indices = {cell: index[present[cell]] if cell in present else np.nan for cell in tidied}
    return names, np.array([indices[cell] for cell in cells])


def _meaning(label: str) -> str | float:
    """A key that is equal for labels that are probably one class typed in two ways."""
    number = cell_number(label, ".")
    return plain(label).casefold().rstrip(".") if number is None else number
