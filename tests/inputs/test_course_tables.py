"""Tables as courses publish them: without headers, with gaps, text, dates and totals."""

import os
import random
import re

import numpy as np
import pytest
from sklearn.datasets import load_diabetes, load_iris, make_blobs
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import OneHotEncoder
from support import XT, XYC, classification, csv_of, garden, study, texts

from mlfigs import limits
from mlfigs.data.sources import labelled
from mlfigs.errors import InputError
from mlfigs.settings.datasets import Blobs, LabelledCsv

EFFORT = int(os.environ.get("MLFIGS_FUZZ", "1"))
NUMBERS = ["sample", "fit", "decompose"]
HEADERLESS = "5,5,1\n6,4,1\n0,1,2\n1,0,2\n1,1,2\n7,6,1\n"
STILLS = {"animation": False, "filmstrip": [0], "style": {"width": 800}}


def read(content, **data):
    content = content if isinstance(content, bytes) else content.encode()
    return labelled(LabelledCsv(**XYC | data), content)


def test_no_row_of_data_is_taken_for_a_header():
    names = {"features": [0, 1], "label": 2}
    with pytest.raises(InputError, match=r"has no header.*`columns: \[0, 1, 2\]`"):
        read(HEADERLESS, **names)
    assert len(read(HEADERLESS, **names, columns=[0, 1, 2]).targets) == 6
    assert len(read("0,1,2\n" + HEADERLESS, **names, header=True).targets) == 6
    with pytest.raises(InputError, match="has no header"):
        read("5.1,3.5,a\n4.9,3.0,a\n6.0,2.2,b\n", features=["5.1", "3.5"], label="a")
    with pytest.raises(InputError, match=r"has no header.*`columns: \[x, y, c\]`"):
        read("5.1,3.5,a\n4.9,3.0,a\n6.0,2.2,b\n")
    with pytest.raises(InputError, match="row 1: this looks like data, but the header is on row 2"):
        read("1,2,a\nx,y,c\n3,4,a\n5,6,b\n")


def test_columns_names_all_columns_or_some():
    some = read("a,9,.5,7,2\nb,9,.25,7,3\n", columns={"1": "c", "3": "x", "5": "y"})
    assert some.points.tolist() == [[0.5, 2], [0.25, 3]]
    for columns in (["x", "y", "c"], {"1": "c", "3": "x", "6": "y"}):
        with pytest.raises(InputError, match="has 5 columns"):
            read("a,9,.5,7,2\nb,9,.25,7,3\n", columns=columns)
    with pytest.raises(InputError, match="looks like a header; add `header: true`"):
        read(garden(), columns=["x", "y", "c"])
    assert len(read(garden(), columns=["x", "y", "c"], header=True).targets) == 20


@pytest.mark.parametrize(
    "text",
    [
        "x y c\n1 2 a\n2 1 a\n5 6 b\n6 5 b",
        "  x    y   c\n  1    2   a \n 2.0   1   a\n  5 \t 6   b\n  6    5   b\n",
        "x\t\ty\tc\n1\t2\t\ta\n2\t1\ta\n5\t\t6\tb\n6\t5\tb",
        '"x" "y" "c"\n"1" 1 2 "a"\n"2" 2 1 "a"\n"3" 5 6 "b"\n"4" 6 5 "b"',
    ],
)
def test_spaces_separate(text):
    assert read(text).points.tolist() == [[1, 2], [2, 1], [5, 6], [6, 5]]


def test_a_gap_between_spaces_is_not_guessed_at():
    with pytest.raises(InputError, match=r"row 3: 2 cells under 3 column names.*write NA"):
        read("x y c\n1 2 a\n2 a\n5 6 b\n6 5 b")


def test_rows_with_gaps_are_left_out_and_counted_where_the_reader_sees_it(project, other):
    gaps = "".join(f"{gap},1,iris\n" for gap in ("", "NA", "NaN", "N/A", "?")) + "1,1,\n1,1,NA\n"
    config = classification(data=XYC, animation=False, style={"caption": "Mine."})
    project.write("data.csv", garden(header="xyc") + gaps).configure(config).build()
    other.write("data.csv", garden(header="xyc")).configure(config).build()
    assert project.metrics() == other.metrics() | {"rows_left_out": 7}
    assert "rows left out for missing values: 7" in project.said
    assert b"Mine. 7 rows with missing values are left out." in project.files()["a/snippet.md"]


def test_gaps_stay_where_every_model_imputes(project):
    x = [*range(30), "NA", "", "?"]
    project.write("data.csv", csv_of("x,t", [*x, 4], [*range(33), "NA"]))
    imputing = {"I": {"class": "Pipeline", "steps": ["SimpleImputer", "Ridge"]}}
    for models, left_out in ((imputing, 1), (imputing | {"R": "Ridge"}, 4)):
        project.configure(study(data=XT, models=models)).build()
        assert project.metrics()["rows_left_out"] == left_out
        assert sorted(project.table("split.csv")["index"]) == list(range(34 - left_out))


@pytest.mark.parametrize("categories", [["female", "male"], ["Biscoe", "Dream", "Torgersen"]])
def test_text_is_used_as_categories_on_an_axis_of_their_own(project, sheets, categories):
    stream = np.random.RandomState(0)
    codes, x = stream.randint(len(categories), size=120), stream.randn(120).round(2)
    labels, words = (
        (x + 2 * (codes == 1) + stream.randn(120) > 1).astype(int),
        np.take(categories, codes),
    )
    project.write("data.csv", csv_of("x,y,c", x, words, labels))
    metrics = project.configure(classification(data=XYC, **STILLS)).build().metrics()
    indicators = OneHotEncoder(drop="if_binary", sparse_output=False).fit_transform(words[:, None])
    inputs = np.column_stack([x, indicators])
    theirs = LogisticRegression(C=np.inf, tol=1e-10).fit(inputs, labels).decision_function(inputs)
    np.testing.assert_allclose(inputs @ metrics["W"] + metrics["b"], theirs, atol=1e-4)
    assert metrics["inputs"][-1] == f"y = {categories[-1]}"
    assert set(categories) < set(texts(sheets[0]))
    (axes,) = sheets[2].boxes
    drawn = np.concatenate([line.get_ydata() for line in axes.lines])
    assert len(set(drawn)) == 120, "spread across their strips"
    assert np.bincount(drawn.round().astype(int)).tolist() == np.bincount(codes).tolist()
    assert project.files()["a/points.csv"].decode().splitlines()[1].split(",")[1] == words[0]

    project.write("data.csv", csv_of("x,t", words, 5.0 * (codes == 1)))
    (entry,) = project.configure(study(data=XT, models={"L": "LinearRegression"})).numbers(NUMBERS)
    assert entry["error"] < 1e-12


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ([f"{at}.5 cm" for at in range(4)], "'0.5 cm' is not a number"),
        ([f"Name {at}" for at in range(40)], "neither numbers nor categories"),
        ([f"Town {at % 51}" for at in range(200)], "over the limit of 50"),
        (["male", "Male", "female"], "another spelling"),
    ],
)
def test_text_that_is_no_set_of_categories_is_refused(cells, message):
    with pytest.raises(InputError, match=message):
        read(csv_of("x,y,c", cells, range(len(cells)), np.arange(len(cells)) % 2))


def test_too_many_indicators_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "INPUT_VALUES", 11)
    with pytest.raises(InputError, match="12 is over the limit of 11"):
        read("x,y,c\np,1,a\nq,2,b\nr,3,a")


@pytest.mark.parametrize(
    "form",
    ["2024-03-{:02}", "2024/3/{}", "2024年3月{}日", "{:02}.03.2024", "3/{}/2024", "{} Mar 2024"],
)
def test_dates_are_days(form):
    dataset = read(
        csv_of("x,y,c", [form.format(day) for day in (1, 2, 20)], [1, 2, 3], list("aab"))
    )
    first = np.datetime64("2024-03-01").astype(int)
    assert (dataset.points[:, 0] - first).tolist() == [0, 1, 19]
    assert dataset.inputs(dataset.points)[0].tolist() == [0, 1, 19]


def test_a_date_that_reads_two_ways_or_none_is_asked_about():
    text = "x,y,c\n01/02/2024,1,a\n03/02/2024,2,b"
    with pytest.raises(InputError, match='may be 2024-02-01 or 2024-01-02; set `dates: "dmy"`'):
        read(text)
    assert np.ptp(read(text, dates="mdy").points[:, 0]) == 60
    with pytest.raises(InputError, match="row 4, column x: '2024-02-30' is not a date"):
        read("x,y,c\n2024-02-01,1,a\n2024-02-03,2,b\n2024-02-30,2,b")


@pytest.mark.parametrize(
    ("unit", "step", "tick"),
    [
        ("D", 5, r"2024-0\d"),
        ("D", 1, r"03-\d\d"),
        ("M", 6, r"20\d\d"),
        ("m", 20, r"\d\d:00"),
    ],
)
def test_dates_get_a_date_axis(project, sheets, unit, step, tick):
    moments = (np.datetime64("2024-03-01T08", unit) + step * np.arange(30)).astype(str)
    project.write(
        "data.csv", csv_of("x,t,y,c", moments, *[np.arange(30) % 7] * 2, np.arange(30) // 15)
    )
    config = classification(data=XYC, **STILLS) | {
        "bias_variance": {"b": {"data": XT, "animation": False}}
    }
    assert project.configure(config).build().metrics()["accuracy"] == 1
    for sheet in (sheets[0], sheets[-2]):
        assert sum(bool(re.fullmatch(tick, text)) for text in texts(sheet)) >= 2
    assert re.search(rb"\n2024-03-01( 08:00:00)?,0,0\n", project.files()["a/points.csv"])


@pytest.mark.parametrize("at", [0, 4, 10])
@pytest.mark.parametrize(
    ("total", "scale"), [("Total,55,385", 1), (",55,385", 1), ("r0,67.9,475.3", 1.23456)]
)
def test_a_totals_row_is_never_data(project, at, total, scale):
    rows = [f"r{i},{i * scale},{i * i * scale}" for i in range(1, 11)]
    project.write("data.csv", "\n".join(["name,x,t", *rows[:at], total, *rows[at:]]))
    with pytest.raises(InputError, match=f"row {at + 2}: this row is the total"):
        project.configure(study(data=XT)).numbers(NUMBERS)


def test_subtotals_are_found_but_a_class_called_total_is_data():
    with pytest.raises(InputError, match="row 5: this row is the total"):
        read("n,x,y,c\np,1,2,a\nq,2,2,a\nr,3,2,a\n小計,6,6,a\ns,5,1,b\nt,7,1,b\nu,7,2,b")
    assert read(garden(header="xyc", labels=("partial", "total"))).classes == ["partial", "total"]


@pytest.mark.parametrize(
    ("labels", "encoding"),
    [
        *(
            (pair, "cp932")
            for pair in [("A組", "B"), ("いいえ", "はい"), ("犬", "猫"), ("ｵｽ", "ﾒｽ"), ("女", "男")]
        ),
        *(
            (pair, "cp1252")
            for pair in [("mg", "µg"), ("a–b", "c"), ("it’s", "no"), ("hiver", "été")]
        ),
    ],
)
def test_a_legacy_file_is_read_right_or_refused_with_the_encoding_to_set(labels, encoding):
    content = garden(header="xyc", labels=labels).encode(encoding)
    try:
        outcome = read(content).classes
    except InputError as error:
        outcome = (
            f"`encoding: {encoding}`" in error.message and read(content, encoding=encoding).classes
        )
    assert outcome == list(labels)


def test_a_legacy_config_is_read_right_or_refused(project):
    with pytest.raises(InputError, match="save it as UTF-8"):
        project.configure("style: {title: 犬}".encode("cp932")).plan()


def test_bundled_tables_by_name(project):
    iris = load_iris()
    data = {"kind": "iris", "features": ["petal length", "sepal_width"]}
    metrics = project.configure(classification(data=data, animation=False)).build().metrics()
    points = project.table("points.csv")
    np.testing.assert_array_equal([points["x1"], points["x2"]], iris.data.T[[2, 1]])
    assert metrics["classes"] == iris.target_names.tolist()
    for kind in ("iris", "wine", "breast_cancer"):
        project.configure(classification(data={"kind": kind}))
        assert project.numbers(["generate_data", "train"])["accuracy"] > 0.9
        project.configure(study(data={"kind": kind, "n_repeat": 3}))
        assert 0 < project.numbers(NUMBERS)[0]["bias"] < 0.15
    with pytest.raises(InputError, match=r"data\.features: iris has no column petal; its columns"):
        project.configure(classification(data=data | {"features": ["petal", "b"]})).build()

    models = {"M": {"class": "Pipeline", "steps": ["StandardScaler", ["last", "DummyRegressor"]]}}
    project.configure(study(data={"kind": "diabetes", "n_repeat": 20}, models=models)).build()
    targets, rows = load_diabetes().target, project.table("split.csv")["index"].astype(int)
    expected = np.mean((targets[rows[309:]] - targets[rows[:309]].mean()) ** 2)
    assert project.metrics()["models"]["M"]["bias2"] == pytest.approx(expected, rel=0.01)


def test_blobs_take_a_spread_and_a_size_for_each_class(project):
    centers = [[0, 0], [3, 1]]
    points, labels = make_blobs(
        [5, 50], centers=centers, cluster_std=[0.1, 2], shuffle=False, random_state=4
    )
    dataset = labelled(Blobs(centers=centers, std=[0.1, 2], samples_per_class=[5, 50], seed=4))
    np.testing.assert_allclose(dataset.points, points, rtol=1e-9)
    np.testing.assert_array_equal(dataset.targets, labels)
    for std, message in (
        ([1, 2, 3], r"std: has 3 values for 2"),
        ([1, -2], r"std\[1\]: must be a"),
    ):
        with pytest.raises(InputError, match=message) as raised:
            project.configure(classification(data={"std": std})).plan()
        assert "\n" not in str(raised.value)


def test_the_datas_own_seed_leaves_the_figures_to_vary_the_start(project):
    runs = {
        "a": {"seed": 1, "data": {"seed": 7}},
        "b": {"seed": 2, "data": {"seed": 7}},
        "c": {"seed": 7},
    }
    jobs = project.configure({"classification": runs}).plan().jobs.values()
    steps = [job.rule for job in jobs]
    assert (steps.count("generate_data"), steps.count("train")) == (1, 3)


def random_table(pick):
    """Its bytes, the settings that it needs, the points that it holds, and the rows written."""
    separator = pick.choice([",", ";", "\t", "|", " ", "   ", ", "])
    marks = ["NA", "?", "N/A", "NaN"] + [""] * (separator.strip(" ") != "")
    has_commas, is_quoted = separator == ";" and pick.random() < 0.5, pick.random() < 0.3
    order = pick.sample(["x", "y", "c", "other"], 4)
    labels = pick.choice([("a", "b"), ("0", "1"), ("groß", "トマト")])
    rows, points = [], []
    for at in range(pick.randint(6, 80)):
        point = [pick.randint(0, 9), round(pick.uniform(-5, 5), 2)]
        cells = dict(
            zip(["x", "y", "c", "other"], [*map(str, point), labels[at % 2], "z"], strict=True)
        )
        gap = pick.choice(["x", "y", "other"]) if at not in (2, 3) and pick.random() < 0.2 else ""
        cells |= {gap: pick.choice(marks)}
        points += [point] * (gap not in ("x", "y"))
        rows.append([cells[name].replace(".", "," if has_commas else ".") for name in order])
    has_header = pick.random() < 0.5
    lines = [
        separator.join(f'"{cell}"' if is_quoted else cell for cell in row)
        for row in [order] * has_header + rows
    ]
    lines.insert(pick.randrange(len(lines)), "")
    if pick.random() < 0.3:
        lines.insert(0, "# Survey of 2026")
    text = pick.choice(["\n", "\r\n"]).join(lines)
    content = text.encode(pick.choice(["utf-8", "utf-8-sig", "utf-16"]))
    return content, {} if has_header else {"columns": order}, points, len(rows)


def test_rows_used_and_rows_left_out_are_the_rows_written():
    for seed in range(300 * EFFORT):
        content, settings, points, written = random_table(random.Random(seed))
        dataset = read(content, **settings)
        assert dataset.points.tolist() == points, seed
        assert len(dataset.targets) + dataset.rows_left_out == written, seed
