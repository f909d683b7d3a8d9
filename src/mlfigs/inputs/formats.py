"""Excel workbooks and ARFF files as rows of text, like those of a CSV file."""

import io
import re
import warnings
import zipfile
from datetime import datetime
from itertools import islice
from typing import Any

from mlfigs import limits
from mlfigs.errors import InputError, shortened, suggestion
from mlfigs.inputs.rows import Row

_EXCEL_ROWS = 2**20
# The library refuses dates and cuts the decimals off integers, so it is told that they are text.
_READ_AS_TEXT = re.compile(
    r"""^[ \t]*@attribute\s+('.*?'|".*?"|\S+)[ \t]+(date|integer)\b.*""", re.I | re.M
)


def sheet_rows(name: str, content: bytes, sheet: str | None, decimal: str | None) -> list[Row]:
    """The rows of a workbook's sheet that are not blank, all of one width."""
    import openpyxl

    found: list[Row] = []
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
    return [(number, cells + [""] * (width - len(cells))) for number, cells in found]


def arff_rows(name: str, text: str, decimal: str | None) -> list[Row]:
    """An ARFF file's attribute names, and then its data, numbered by line."""
    import arff

    lines = io.StringIO(_READ_AS_TEXT.sub(r"@attribute \1 string", text), newline=None).readlines()
    try:
        found = arff.load(line.strip() for line in lines)
    except (arff.ArffException, ValueError) as error:
        raise InputError(
            f"{name} is not valid ARFF: {shortened(str(error), 200)}", "path"
        ) from None
    table = [[attribute for attribute, _ in found["attributes"]], *found["data"]]
    numbers = [at for at, line in enumerate(lines, 1) if line.strip()[:1] not in ("", "%")]
    return [
        (number, [_text(value, decimal) for value in values])
        for number, values in zip(numbers[-len(table) :], table, strict=True)
    ]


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
