"""No picture or table clamps, rounds away, hides or mislabels a value."""

import numpy as np
import pytest
from support import XT, XYC, classification, csv_of, rgb, study, texts

from mlfigs.figure.theme import THEMES

WIDE = {"width": 800}


def polynomial(degree):
    steps = [{"class": "PolynomialFeatures", "degree": degree}, {"class": "LinearRegression"}]
    return {"class": "Pipeline", "steps": steps}


def rows_of(project, name="a"):
    lines = project.files()[f"{name}/snippet.md"].decode().splitlines()
    return [line[2:-2].split(" | ") for line in lines if line.startswith("| ")]


def area(sheet, axes, colour):
    pixels = sheet.pixels()[sheet.boxes[axes].region][..., :3]
    return (pixels == rgb(colour)).all(axis=2).sum()


def test_curves_on_one_axis_are_one_quantity_and_a_penalty_is_named(project, sheets):
    figure = {"data": {"test_fraction": 0.25}, "train": {"l2": 1}, "animation": False}
    metrics = project.configure(classification(**figure)).build().metrics()
    (axes,) = sheets[1].boxes
    cross_entropy = metrics["loss"] - np.sum(np.square(metrics["W"])) / 2
    curves = [line for line in axes.lines if line.get_linestyle() != "None"]
    assert sorted(line.get_ydata()[-1] for line in curves) == pytest.approx(
        sorted([cross_entropy / 60, metrics["test_loss"] / 20])
    )
    assert metrics["cross_entropy"] == pytest.approx(cross_entropy)
    table = dict(rows_of(project))
    assert float(table["Final loss per point"]) == pytest.approx(cross_entropy / 60, rel=1e-3)
    penalised = table["Final loss with penalty per point"]
    assert float(penalised) == pytest.approx(metrics["loss"] / 60, rel=1e-3)


@pytest.mark.parametrize("rate", [20, 60])
def test_a_tiny_loss_is_at_its_place_or_said_to_be_off_the_scale(project, sheets, rate):
    project.write("data.csv", "x,y,c\n-1,0,a\n1,0,b")
    train = {"learning_rate": rate, "iterations": 10}
    project.configure(classification(data=XYC, model={"init": {"W": [-10, 0]}}, train=train))
    metrics = project.build().metrics()
    loss = 2 * np.log1p(np.exp(-metrics["W"][0]))
    assert metrics["loss"] == pytest.approx(loss, rel=1e-6, abs=0)
    ((axes,), words) = sheets[1].boxes, " ".join(texts(sheets[1]))
    drawn = axes.lines[0].get_ydata()[-1]
    assert (drawn < axes.get_ylim()[0]) == ("below the scale" in words) == (rate == 60)
    assert drawn == pytest.approx(loss, rel=1e-6, abs=0)
    counters = [counter.texts[10] for counter in sheets[-1].slots]
    assert f"{loss:.2e}".replace("-", "−") in counters


@pytest.mark.parametrize("is_generated", [False, True])
def test_points_on_a_large_offset_stay_apart(project, sheets, is_generated):
    x = 1_700_000_000_000 + np.array([0, 100, 300, 400])
    project.write("data.csv", csv_of("x,y,c", x, [0, 1, 0, 1], list("aabb")))
    blobs = {"centers": [[int(at), 0] for at in x], "std": 0, "samples_per_class": 1}
    figure = {"data": blobs if is_generated else XYC, "animation": False, "style": WIDE}
    metrics = project.configure(classification(**figure)).build().metrics()
    assert project.table("points.csv")["x1"].tolist() == x.tolist()
    assert metrics["accuracy"] == 1
    (axes,) = sheets[0].boxes
    assert np.diff(axes.transData.transform([(at, 0) for at in x])[:, 0]).min() > 60
    assert {"0", "400"} < set(texts(sheets[0]))
    assert any(text.endswith(" − 1,700,000,000,000") for text in texts(sheets[0]))


def test_runs_and_classes_of_one_name_are_all_in_the_snippet(project):
    three = {"data": {"centers": [[0, 0], [4, 0], [0, 4]]}, "animation": False}
    names = {"names": {"a": "Run", "b": "Run"}}
    project.configure(
        {
            "style": {"width": 300, "class_names": ["Same", "Same", "Other"]},
            "classification": {"a": three, "b": three | {"train": {"iterations": 1}}},
            "comparisons": {"c": {"of": ["a", "b"], "style": names, "animation": False}},
        }
    ).build()
    rows = rows_of(project, "c")
    assert rows[:2] == [["Quantity", "Run", "Run"], ["Iterations", "500", "1"]]
    assert sum(row[0].startswith("W") for row in rows) == 3


def test_every_model_can_be_read_beside_a_wild_one(project, sheets):
    models = {f"Degree {degree}": polynomial(degree) for degree in (1, 4, 15)}
    data = {"kind": "sine", "noise": 0.3, "n_train": 30}
    sweep = {"param": "polynomialfeatures__degree", "values": [1, 4, 15]}
    project.configure(study(data=data, models=models, sweep=sweep, style=WIDE)).build()
    rows = rows_of(project)
    noise = project.metrics()["sweep"][0]["noise"]
    assert [row[4] for row in rows] == ["Noise", *[f"{noise:.3f}"] * 3] * 2
    bars, colours = sheets[1], THEMES["light"].terms
    for axes in bars.boxes:
        assert sum(area(bars, axes, colours[term]) for term in ("bias2", "variance")) > 2000
    assert "The bars are on different scales." in texts(bars)

    assert "LinearRegression: error against degree" in texts(sheets[2])
    assert rows[4][0] == "Degree (PolynomialFeatures → LinearRegression)"
    assert "polynomialfeatures" not in project.files()["a/snippet.md"].decode()


def test_the_gap_between_the_terms_and_the_error_is_shown_and_named(project, sheets):
    data = {"noise": 0.3, "n_repeat": 20}
    project.configure(study(data=data, models={"T": "DecisionTreeRegressor"}, style=WIDE)).build()
    entry, (axes,) = project.metrics()["models"]["T"], sheets[1].boxes
    assert entry["noise"] + entry["residual"] == pytest.approx(0.09, abs=0.003)
    assert max(bar.get_xy()[:, 0].max() for bar in axes.patches) == pytest.approx(entry["error"])
    assert "Residual" in texts(sheets[1])
    assert rows_of(project)[0][-2:] == ["Residual", "Training error"]
    assert "runs low by one part in 20" in project.files()["a/snippet.md"].decode()


def test_plain_variance_is_shown_beside_net_variance(project, sheets):
    stream = np.random.RandomState(0)
    project.write("data.csv", csv_of("x,t", stream.rand(200), stream.randint(2, size=200)))
    models = {f"{k}-NN": {"class": "KNeighborsClassifier", "n_neighbors": k} for k in (1, 15)}
    sweep = {"param": "n_neighbors", "values": [1, 15]}
    project.configure(study(data=XT, loss="zero_one", models=models, sweep=sweep)).build()
    header, *rows = rows_of(project)[:3]
    for row, axes, entry in zip(
        rows, sheets[1].boxes, project.metrics()["models"].values(), strict=True
    ):
        assert float(row[header.index("Variance")]) == pytest.approx(entry["variance"], abs=1e-3)
        assert entry["variance"] in [np.ptp(bar.get_xy()[:, 0]) for bar in axes.patches]
    assert all({"Variance", "Net variance"} < set(texts(sheet)) for sheet in sheets[1:])


def test_a_fit_is_the_models_own_curve_through_its_training_points(project, sheets):
    project.write("data.csv", csv_of("x,t", range(20), 10 * (np.arange(20) % 2)))
    project.configure(study(data=XT, models={"T": "DecisionTreeRegressor"})).build()
    axes = next(iter(sheets[0].boxes))
    fit, _, training = (line.get_xydata().T for line in axes.lines)
    np.testing.assert_array_equal(np.interp(training[0], *fit), training[1])
    assert np.diff(fit[0])[np.diff(fit[1]) != 0].max() < 0.05, "steps, and no ramps"
    assert axes.get_xlim()[0] < 0 < 19 < axes.get_xlim()[1]


def test_coincident_points_show_their_mix_and_their_number(project, sheets):
    project.write("data.csv", "x,y,c\n" + "0,0,a\n" * 9 + "0,0,b\n-3,-2,a\n3,2,b\n2,3,b")
    project.configure(classification(data=XYC, style=WIDE)).build()
    for sheet in (sheets[0], sheets[2], sheets[-1]):
        axes = next(iter(sheet.boxes))
        column, row = axes.transData.transform((0, 0)).astype(int)
        spot = sheet.pixels()[sheet.height - row - 25 :, column - 25 :][:50, :50, :3]
        a, b = ((spot == rgb(colour)).all(axis=2).sum() for colour in sheet.theme.classes[:2])
        assert 0.04 < b / (a + b) < 0.16
        assert [text.get_text() for text in axes.texts] == ["×10"]


def test_points_that_limits_cut_off_are_counted(project, sheets):
    project.configure(classification(animation=False, style={"xlim": [0, 5]})).build()
    x = project.table("points.csv")["x1"]
    assert f"Points outside the frame: {np.sum((x < 0) | (x > 5))}." in texts(sheets[0])


def test_every_value_of_a_sweep_can_be_told_apart(project, sheets):
    sweep = {"param": "alpha", "values": [0, 0.01, 0.1, 1, 10, 100, 1000, 10000]}
    figure = {"data": {"n_repeat": 3}, "models": {"R": "Ridge"}, "sweep": sweep, "style": WIDE}
    project.configure(study(**figure)).build()
    (axes,) = sheets[2].boxes
    assert np.diff(axes.transData.transform(axes.lines[0].get_xydata())[:, 0]).min() > 50
    assert {str(value) for value in sweep["values"]} < set(texts(sheets[2]))
