"""Excel workbooks and ARFF files as rows of text, like those of a CSV file."""

import csv
import io
import re
import warnings
import zipfile
from datetime import datetime
from itertools import islice
from typing import Any

from mlfigs import limits
from mlfigs.errors import InputError, shortened, suggestion
from mlfigs.inputs.rows import NumberedRow

_EXCEL_ROWS = 2**20
_ATTRIBUTE = re.compile(r"""@attribute +('.*?'|".*?"|\S+) +(date|integer|real|numeric)\b""", re.I)


def sheet_rows(
    name: str, content: bytes, sheet: str | None, decimal: str | None
) -> tuple[str, list[NumberedRow]]:
    """The title of a workbook's sheet, and its rows that are not blank, all of one width."""
    import openpyxl

    found: list[NumberedRow] = []
    try:
        unpacked = sum(one.file_size for one in zipfile.ZipFile(io.BytesIO(content)).infolist())
        limits.enforce("DATA_BYTES", unpacked, "path")
        with warnings.catch_warnings(action="ignore"):  # About styles, which do not matter here
            book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            chosen = _sheet_named(name, book.worksheets, sheet)
            chosen.reset_dimensions()  # Some programs state a wrong size, which would cut rows off.
            for number, values in enumerate(islice(chosen.values, _EXCEL_ROWS), 1):
                cells = [_text(value, decimal) for value in values]
                while cells and not cells[-1].strip():
                    cells.pop()
                if cells:
                    found.append((number, cells))
    except (InputError, MemoryError):
        raise
    except Exception as error:  # Damage shows as any error of zip, zlib, XML or openpyxl.
        raise InputError(
            f"{name} is a workbook or archive that cannot be read ({shortened(str(error))}); "
            "save it again as .xlsx or CSV",
            "path",
        ) from None
    width = max((len(cells) for _, cells in found), default=0)
    limits.enforce("INPUT_VALUES", len(found) * width, "path")
    return chosen.title, [(number, cells + [""] * (width - len(cells))) for number, cells in found]


def arff_rows(name: str, text: str, decimal: str | None) -> list[NumberedRow]:
    """An ARFF file's attribute names, and then its data, numbered by line."""
    import arff

    lines = [line.strip().expandtabs(1) for line in io.StringIO(text, newline=None)]
    try:
        found = arff.load(map(_with_plain_type, lines))
    except arff.ArffException as error:  # Its own str() fails on a value that holds %.
        fault = shortened(error.message.replace("%d", str(error.line)), 200)
        raise InputError(f"{name} is not valid ARFF: {fault}", "path") from None
    except (ValueError, csv.Error) as error:
        raise InputError(f"{name} is not valid ARFF: {error}", "path") from None
    table = [[attribute for attribute, _ in found["attributes"]], *found["data"]]
    numbers = [at for at, line in enumerate(lines, 1) if line and line[0] != "%"]
    return [
        (number, [_text(value, decimal) for value in values])
        for number, values in zip(numbers[-len(table) :], table, strict=True)
    ]


def _with_plain_type(line: str) -> str:
    """The library refuses dates, and cuts the decimals off a column declared as integer."""
    if not (found := _ATTRIBUTE.match(line)):
        return line
    return f"@attribute {found[1]} {'string' if found[2].lower() == 'date' else 'numeric'}"


def _sheet_named(file: str, sheets: list[Any], name: str | None) -> Any:
    for sheet in sheets:
        if sheet.title == name or (name is None and sheet.sheet_state == "visible"):
            return sheet
    hint = suggestion(name or "", [sheet.title for sheet in sheets])
    raise InputError(f"{file} has no sheet {shortened(name or 'of cells')}; {hint}", "sheet")


def _text(value: object, decimal: str | None) -> str:
    """A cell's value as a spreadsheet would write it in a CSV file."""
    match value:
        case None:
            return ""
        case bool():
            return str(value).upper()
        case float():
            return repr(value).removesuffix(".0").replace(".", decimal or ".")
        case datetime():
            return str(value).removesuffix(" 00:00:00")
    return str(value)
