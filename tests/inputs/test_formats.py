"""ARFF files and Excel workbooks."""

import io
import re
import zipfile
from datetime import date, datetime

import numpy as np
import openpyxl
import pytest
from support import XYC, classification

from mlfigs import limits
from mlfigs.data.sources import labelled
from mlfigs.errors import InputError
from mlfigs.settings.datasets import LabelledCsv

ROWS = [["x", "y", "c"], [1.5, 2, "a"], [2.125, 1, "a"], [5, 6, "b"]]
POINTS = [[1.5, 2], [2.125, 1], [5, 6]]
SHEET = "xl/worksheets/sheet1.xml"
ARFF = """% A comment, with commas
@RELATION 'my flowers'

@ATTRIBUTE x\tREAL
@attribute 'y' integer
@attribute note string
@attribute c {'Iris, wild', アヤメ}

@data
1.5,2.5,'it\\'s',アヤメ
% 9,9,z,アヤメ
?,1,?,アヤメ
3, 4, plain, 'Iris, wild'
5,6,"two words",?
{0 7, 3 アヤメ}
"""


def read(content, path="t.xlsx", **data):
    content = content if isinstance(content, bytes) else content.encode()
    return labelled(LabelledCsv(**XYC | {"path": path} | data), content)


def workbook(hidden=(), **sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        sheet.sheet_state = "hidden" if title in hidden else "visible"
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def edited(content, pattern, replacement):
    """The workbook with its first sheet's XML changed."""
    file = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(content)) as old,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as new,
    ):
        for name in old.namelist():
            part = old.read(name)
            if name == SHEET:
                part, count = re.subn(pattern, replacement, part)
                assert count
            new.writestr(name, part)
    return file.getvalue()


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_arff_with_quotes_comments_gaps_and_sparse_rows(line_end):
    dataset = read(ARFF.replace("\n", line_end), "t.arff")
    assert dataset.points.tolist() == [[1.5, 2.5], [3, 4], [7, 0]]
    assert [dataset.classes[at] for at in dataset.targets] == ["アヤメ", "Iris, wild", "アヤメ"]
    assert dataset.rows_left_out == 2


def test_arff_dates_and_numeric_labels():
    header = '@relation r\n@attribute x DATE "yyyy-MM-dd HH:mm"\n@attribute y real\n'
    data = '@attribute c numeric\n@data\n"1970-01-02 12:00",1,0.0\n"1970-01-05 00:00",2,1.0\n'
    dataset = read(header + data, "T.ARFF")
    assert (dataset.points[:, 0].tolist(), dataset.classes) == ([1.5, 4], ["0", "1"])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (ARFF.replace("3, 4,", "3, 4.4.4,"), "not valid ARFF: Invalid numerical value.* 13"),
        (ARFF.replace("3, 4,", "3, 1e99,"), "row 13, column y: 1e.99 is over the limit"),
        (ARFF.replace("3, 4,", "3,"), "not valid ARFF: .* line 13"),
        (ARFF.replace("1,?,アヤメ", "1,?,100%"), "not valid ARFF: .*100%.* line 12"),
        (ARFF.replace("3, 4, plain", "3, 5%, plain, 1"), "not valid ARFF: .* line 13"),
        (ARFF.replace("'y'", "z"), "no column y; its columns are x, z, note, c"),
        (ARFF[: ARFF.index("1.5")], "no rows of data"),
        ("x,y,c\n1,2,a\n", "not valid ARFF"),
    ],
)
def test_a_faulty_arff_file_says_where_and_why(text, message):
    with pytest.raises(InputError, match=message):
        read(text, "t.arff")


def test_the_first_visible_sheet_is_read_unless_one_is_named():
    other = [ROWS[0], [0, 0, "p"], [1, 1, "q"]]
    content = workbook(hidden=["Old"], Old=other, First=ROWS, Data=other)
    assert read(content).points.tolist() == POINTS
    assert read(content, sheet="Data").classes == ["p", "q"]


@pytest.mark.parametrize("data", [{}, {"decimal": ","}, {"columns": {2: "x", 3: "y", 4: "c"}}])
def test_titles_margins_and_notes_around_a_sheets_table(data):
    rows = [["Survey"], [], *([None, *row] for row in ROWS)]
    rows[4] += [None, "measured twice"]
    rows.insert(3, [None, "cm", "cm"])
    assert read(workbook(Data=rows), **data).points.tolist() == POINTS


@pytest.mark.parametrize(
    ("labels", "classes"),
    [
        ((False, True), ["FALSE", "TRUE"]),
        ((1.0, 2.5), ["1", "2.5"]),
        ((date(2024, 3, 1), date(2024, 3, 2)), ["2024-03-01", "2024-03-02"]),
    ],
)
def test_typed_cells_are_read_as_the_sheet_shows_them(labels, classes):
    rows = [ROWS[0], [date(1970, 1, 2), "1.5", labels[0]], [datetime(1970, 1, 3, 12), 2, labels[1]]]
    dataset = read(workbook(Data=rows))
    assert (dataset.points.tolist(), dataset.classes) == ([[1, 1.5], [2.5, 2]], classes)


def test_a_formula_gives_its_saved_value_and_a_wrong_size_loses_no_rows():
    content = workbook(Data=[*ROWS, ["=A4*2", 7, "b"], ["#N/A", 1, "a"]])
    content = edited(content, rb"</f><v ?/>|</f><v></v>", b"</f><v>10.0</v>")
    dataset = read(edited(content, rb'ref="A1:C6"', b'ref="A1:B2"'))
    assert (dataset.points.tolist(), dataset.rows_left_out) == ([*POINTS, [10, 7]], 1)


@pytest.mark.parametrize(
    ("content", "data", "message"),
    [
        (workbook(Data=ROWS), {"sheet": "Dta"}, r"no sheet Dta; did you mean Data\?"),
        ("x,y,c\n1,2,a\n3,4,b", {"path": "t.csv", "sheet": "Data"}, "so it has no sheets"),
        (workbook(Notes=[], Data=ROWS), {}, r"t\.xlsx \(sheet Notes\) is empty"),
        (workbook(Data=[[], *ROWS, ["#DIV/0!", 1, "a"]]), {}, "row 6, column x: '#DIV/0!' is not"),
        (workbook(Data=[*ROWS, [8.625, 9, "Total"]]), {}, "row 5: this row is the total"),
        (workbook(Data=ROWS)[:-100], {}, "cannot be read"),
        (edited(workbook(Data=ROWS), b"</sheetData>", b""), {}, "cannot be read"),
        (b"\xd0\xcf\x11\xe0", {}, r"\.xls format or with a password"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_faulty_workbook_says_where_and_why(content, data, message):
    with pytest.raises(InputError, match=message):
        read(content, **data)


def test_a_workbook_is_held_to_the_limits_unpacked(monkeypatch):
    content = edited(workbook(Data=ROWS), b"</sheetData>", b" " * 100_000 + b"</sheetData>")
    monkeypatch.setattr(limits, "POINTS", 2)
    with pytest.raises(InputError, match="3 is over the limit of 2"):
        read(content)
    monkeypatch.setattr(limits, "DATA_BYTES", 50_000)
    assert len(content) < 50_000
    with pytest.raises(InputError, match=r"unpacked workbook.* over the limit of 50,000"):
        read(content)


def test_a_config_reads_both(project):
    project.write("t.arff", ARFF).write("t.xlsx", workbook(Notes=[], Data=ROWS))
    for data in ({"path": "t.arff"}, {"path": "t.xlsx", "sheet": "Data"}):
        config = classification(data=XYC | data, animation=False, pictures=["decision"])
        assert project.configure(config).build().metrics()["accuracy"] == 1
        assert len(project.files()["a/points.csv"].splitlines()) == 1 + 3
    np.testing.assert_array_equal(project.table("points.csv")["x1"], [1.5, 2.125, 5])
