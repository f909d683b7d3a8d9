"""Tables as people and spreadsheets save them."""

import csv
import io

import numpy as np
import pytest
from markdown_it import MarkdownIt
from support import GARDEN, classification, garden

from mlfigs.data.sources import labelled
from mlfigs.errors import InputError
from mlfigs.settings.datasets import LabelledCsv

CLEAN = garden()
HEADER, BODY = CLEAN.split("\n", 1)
EUROPEAN = garden(";").replace(".", ",")


def read(content, **data):
    content = content if isinstance(content, bytes) else content.encode()
    return labelled(LabelledCsv(**GARDEN | data), content)


def with_row(row, text=CLEAN):
    lines = text.splitlines()
    return "\n".join([*lines[:3], row, *lines[3:]])


SAVED = {
    "semicolons and decimal commas": EUROPEAN,
    "quoted decimal commas": '"' + EUROPEAN.replace(";", '","').replace("\n", '"\n"')[:-1],
    "title and empty rows": 'Survey of "2026",,\n,,\n' + with_row(",,") + "\n\n \n",
    "header case, spaces, BOM and CRLF": "\ufeffLength, Width ,SPECIES\r\n"
    + BODY.replace(",", ", ").replace("\n", "\r\n"),
    "Excel's Unicode text": garden("\t").encode("utf-16"),
    "separator hint": "sep=;\n" + garden(";"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "pandas' index": "".join(
        f"{at - 1 if at else ''},{line}\n" for at, line in enumerate(CLEAN.splitlines())
    ),
    "full-width digits": HEADER
    + "\n"
    + BODY.translate(str.maketrans("0123456789.", "０１２３４５６７８９．")),
}


@pytest.mark.parametrize("form", SAVED)
def test_however_it_was_saved_it_is_the_same_data(form):
    np.testing.assert_equal(vars(read(SAVED[form])), vars(read(CLEAN)))


def test_and_it_gives_the_same_figures(project, other):
    config = classification(data=GARDEN, train={"iterations": 5})
    clean = project.write("data.csv", CLEAN).configure(config).build().files()
    saved = other.write("data.csv", EUROPEAN).configure(config).build().files()
    assert [name for name in clean if clean[name] != saved[name]] == ["manifest.json"]


@pytest.mark.parametrize(
    ("header", "labels", "encodings"),
    [
        (("長さ", "幅", "種類"), ("アヤメ", "菊"), ["cp932", "utf-16", "utf-8", "utf-8-sig"]),
        (("length", "width", "species"), ("いいえ", "はい"), ["utf-8"]),
        (("Länge", "Höhe", "Art"), ("grün", "weiß"), ["cp1252", "utf-8"]),
        (("length", "width", "species"), ("hiver", "été"), ["utf-8", "utf-16"]),
        (("length", "width", "species"), ("groß", "klein"), ["utf-8", "utf-16"]),
        (("length", "width", "species"), ("トマト", "ピーマン"), ["cp932", "utf-16"]),
    ],
)
def test_encodings(header, labels, encodings):
    for encoding in encodings:
        dataset = read(
            garden(",", header, labels).encode(encoding), features=header[:2], label=header[2]
        )
        assert dataset.classes == list(labels)


def test_the_encoding_key_overrules():
    assert read(garden(labels=("żaba", "żółw")).encode("cp1250"), encoding="cp1250").classes == [
        "żaba",
        "żółw",
    ]


@pytest.mark.parametrize(
    "labels", [("no", "yes"), ("-1", "1"), ("NA", "None"), ("9", "10"), ("007", "x")]
)
def test_labels_are_classes_as_typed_in_a_stable_order(labels):
    dataset = read(garden(labels=labels[::-1]))
    assert dataset.classes == list(labels)
    assert dataset.targets[:2].tolist() == [1, 0]


@pytest.mark.parametrize(
    ("text", "options", "value"),
    [
        (with_row('"1,234.5",1,iris'), {}, 1234.5),
        (with_row("1.234,5;1;iris", EUROPEAN), {}, 1234.5),
        (with_row("−1\u00a0234,5;1;iris", EUROPEAN), {}, -1234.5),
        ("length;width;species\n1;2;a\n2;2;b\n1.234;1;a", {"decimal": ","}, 1234),
        ("length;width;species\n1;2;a\n2;2;b\n1.234;1;a", {"decimal": "."}, 1.234),
    ],
)
def test_grouped_numbers(text, options, value):
    assert read(text, **options).points[2, 0] == value


@pytest.mark.parametrize(
    ("text", "message"),
    [
        *(
            (with_row(f"1,{cell},iris"), f"row 4, column width: '{cell}' is not a number")
            for cell in ("1.2.3", "inf", "1_0", "2 cm")
        ),
        (with_row("1e300,1,iris"), "over the limit"),
        (with_row("1,1,Iris"), "'Iris' looks like another spelling of 'iris'"),
        (with_row("1,5,1,2,iris"), "row 4: 5 cells under 3 column names"),
        (with_row('1,1,"iris'), "a double quote is never closed"),
        (with_row("1.5;1;iris", EUROPEAN), "row 4, column length: 1.5 has another decimal mark"),
        (
            'length,width,species\n"1,234",2,a\n5,2,b',
            "row 2, column length: 1,234 may be 1234 or 1.234; set `decimal",
        ),
        (HEADER + "\n" + "1,2,a\n3,4,b\n" * 3 + "12,18,Total", "row 8: this row is the total"),
        (
            CLEAN.replace("width", "widht"),
            r"no column width; its columns are length, widht, species; did you mean widht\?",
        ),
        (garden(";", ("a", "b", "c")), "its columns are a, b, c"),
        (CLEAN.replace("species", "species,width"), "more than one column width"),
        (CLEAN.replace("iris", "aster"), "only one class, aster"),
        (HEADER + "".join(f"\n1,2,{label}" for label in range(13)), "13 is over the limit of 12"),
        (HEADER, "no rows of data"),
        ("", "is empty"),
        (b"PK\x03\x04", "is a workbook"),
    ],
)
def test_what_cannot_be_read_says_where_and_why(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_classes_sets_the_order_and_tells_twins_apart():
    assert read(garden(labels=("Aa", "aa")), classes=["aa", "Aa"]).targets[:2].tolist() == [1, 0]


def test_labels_stay_text_everywhere(project):
    labels = ("<b>x</b> | *y* [z](u) $a$", "=1+1")
    config = classification(
        data=GARDEN, train={"iterations": 1}, animation=False, style={"caption": "- <i>a</i>"}
    )
    files = project.write("data.csv", garden(labels=labels)).configure(config).build().files()
    rows = list(csv.reader(io.StringIO(files["a/points.csv"].decode())))
    assert [row[2] for row in rows[1:3]] == [labels[0], "'=1+1"]
    assert project.metrics()["classes"] == list(labels)
    tokens = MarkdownIt("commonmark").enable("table").parse(files["a/snippet.md"].decode())
    inline = [child for token in tokens for child in token.children or []]
    assert {child.type for child in inline} == {"image", "text"}
    alt = "".join(part.content for part in inline[0].children)
    assert "＜b>x＜/b> ｜ ∗y∗ (z)(u) ＄a＄, =1+1." in alt
    assert "- <i>a</i>" in [child.content for child in inline]
    assert b"<b>" not in files["index.html"]
    assert b"&lt;b&gt;x&lt;/b&gt;" in files["index.html"]
