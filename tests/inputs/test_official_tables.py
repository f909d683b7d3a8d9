"""Tables as statistics offices publish them: with codes, totals, tall headers and ranges."""

import numpy as np
import pandas as pd
import pytest
from support import XYC, csv_of

from mlfigs.api.columns import Columns
from mlfigs.data.sources import labelled, with_target
from mlfigs.errors import InputError
from mlfigs.settings.datasets import LabelledCsv
from mlfigs.settings.tables import TargetCsv

WEATHER = "取得日時：2025/01/10\n\n,甲,甲\n年月日,気温,気温\n,,品質情報\n2025/1/1,3.4,8\n"
MORE_DAYS = "2025/1/2,-0.5,8\n2025/1/3,,1\n2025/1/4,6,8\n"


def read(text, features, target, saved_as="utf-8", **data):
    settings = TargetCsv(path="t.csv", features=features, target=target, **data)
    return with_target(settings, text.encode(saved_as), has_labels=False)


def census(total="全国", order="year"):
    stream, rows = np.random.RandomState(0), []
    for year in (2010, 2015, 2020):
        counts = stream.randint(100, 900, (4, 2))
        for code, (men, women) in enumerate([counts.sum(axis=0), *counts]):
            rows.append([code, f"県{code}" if code else total, year, men, women, men / women])
    table = pd.DataFrame(rows, columns=["code", "region", "year", "men", "women", "ratio"])
    if order == "totals last":
        return table.sort_values(["year", "code"], ascending=False)
    return table.sort_values(order, kind="stable")


@pytest.mark.parametrize("order", ["year", "code", "totals last"])
@pytest.mark.parametrize("features", [["men"], ["year", "men"], ["code", "year", "ratio"]])
def test_totals_beside_a_code_column_are_refused(order, features):
    table = census(order=order)
    first = table["code"].tolist().index(0) + 2
    with pytest.raises(InputError, match=f"row {first}: this row is the total"):
        read(table.to_csv(index=False), features, "women")
    assert len(read(table[table["code"] > 0].to_csv(index=False), features, "women").rows) == 12


def test_a_word_such_as_total_in_rows_that_add_up_nothing_is_data():
    for seed in range(50):
        stream = np.random.RandomState(seed)
        cover = stream.choice(["total", "partial", "none"], 200)
        text = csv_of("x,t,cover", *stream.randint(0, 4, (2, 200)), cover)
        assert len(read(text, ["x"], "t").rows) == 200


@pytest.mark.parametrize("saved_as", ["utf-8", "cp932"])
@pytest.mark.parametrize(
    ("day", "temp", "data"),
    [
        ("day", "temp", {"columns": {1: "day", 2: "temp"}}),
        ("day", "temp", {"columns": {1: "day", 2: "temp"}, "header": True}),
        ("day", "temp", {"columns": ["day", "temp", "quality"]}),
        ("年月日", "気温", {}),
    ],
)
def test_japans_weather_downloads_are_read(saved_as, day, temp, data):
    assert read(WEATHER, [day], temp, saved_as, **data).targets.tolist() == [3.4]
    found = read(WEATHER + MORE_DAYS, [day], temp, saved_as, **data)
    assert (found.targets.tolist(), found.rows_left_out) == ([3.4, -0.5, 6], 1)
    assert found.values[0, 0] == np.datetime64("2025-01-01").astype(int)


def test_lower_header_rows_tell_columns_apart_or_the_advice_works():
    assert read(WEATHER, ["年月日"], "気温 品質情報").targets.tolist() == [8]
    stations = ",甲,乙\n年月日,気温,気温\n2025/1/1,3.4,8\n2025/1/2,4,7\n2025/1/3,5,6\n"
    with pytest.raises(InputError, match=r"`header: true`.*`columns: \{2: 気温, …\}`"):
        read(stations, ["年月日"], "気温")
    found = read(stations, ["年月日"], "気温", header=True, columns={1: "年月日", 2: "気温"})
    assert found.targets.tolist() == [3.4, 4, 5]


def test_a_row_of_units_is_header_but_a_faulty_first_row_is_not():
    body = "1,2,a\n3,4,b\n5,6,b\n"
    assert len(read("x,t,c\ncm,m2,\n" + body, ["x"], "t").rows) == 3
    assert read("x,t,c\nNA,NA,z\n" + body, ["x"], "t").rows_left_out == 1
    for row in ("none,none,a", "1.2.3,,z", "2 cm,3 cm,z", "none,2,z"):
        with pytest.raises(InputError, match=r"row 2, column x: .* is not a number"):
            read(f"x,t,c\n{row}\n{body}", ["x"], "t")


@pytest.mark.parametrize(
    "names",
    [
        ["5-9", "10-14", "45-49"],
        ["<5", "5-9", "10-14", "65+", "unknown"],
        ["Under 5", "5 to 9", "10 to 64", "Over 64"],
        ["5歳未満", "５～９歳", "10～14歳", "65歳以上"],
        ["<-10", "-10 to -5", "-5 to 0", "0 to 5", ">5"],
        ["0.25-0.5", "0.5-1", "1-1.5", "10-20"],
        ["(-5,0]", "(0,50]", "(50,100]", "(100,900]", "(900,1000]"],
        ["$500-$999", "$1,000-$4,999", "$10,000+"],
        ["apple", "Q-2", "Q-10", "Week 9", "week 10"],
    ],
    ids=" ".join,
)
def test_categories_and_classes_are_in_natural_order_in_configs_and_in_python(names):
    cells = sorted(names) * 2
    table = pd.DataFrame({"x": cells, "y": range(len(cells)), "c": cells})
    dataset = labelled(LabelledCsv(**XYC), table.to_csv(index=False).encode())
    assert dataset.features[0].categories == dataset.classes == names
    assert Columns(table[["x", "y"]]).features[0].categories == names
