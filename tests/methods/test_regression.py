"""Regression figures, against scikit-learn, least squares and decoded frames."""

import numpy as np
import pandas as pd
import pytest
from scipy.spatial import KDTree
from sklearn import datasets, ensemble
from sklearn.base import clone
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.linear_model import Lasso, LinearRegression, Ridge
from sklearn.metrics import mean_squared_error
from sklearn.model_selection import KFold, PredefinedSplit, StratifiedKFold, cross_validate
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures
from sklearn.svm import SVR
from sklearn.tree import DecisionTreeRegressor
from support import REPOSITORY, SMALL, classification, csv_of, frames, regression, rgb, study, texts

import mlfigs
from mlfigs import InputError
from mlfigs.data.dataset import Dataset
from mlfigs.inputs.features import Feature
from mlfigs.models.descent import descend
from mlfigs.models.network import Network
from mlfigs.settings.descent import CurveModel, Training

SINE = {"kind": "sine", "n_train": 30, "n_test": 40, "noise": 0.3}
POLYNOMIAL = {"class": "Pipeline", "steps": ["PolynomialFeatures", "LinearRegression"]}
DEGREE = "polynomialfeatures__degree"
XT = {"path": "data.csv", "features": "x", "target": "t"}


def split(project):
    table = pd.read_csv(project.figures / "a/points.csv")
    parts = (table[table.split == part] for part in ("train", "test"))
    return [(part.iloc[:, :-2].to_numpy(), part.y.to_numpy()) for part in parts]


def assert_curve_is_at(sheet, frame, predict):
    """Of the columns where the fit's own colour shows, nearly all have it on the prediction."""
    axes, box = next(iter(sheet.boxes.items()))
    frame = frame.copy()
    for label in sheet.labels[axes]:
        frame[label.region] = 255
    rows, columns = np.nonzero(np.abs(frame[box.region] - rgb(sheet.theme.fit)).max(axis=2) < 30)
    x = np.linspace(*axes.get_xlim(), 8 * box.width)
    across, up = axes.transData.transform(np.column_stack([x, predict(x[:, None])])).T
    up = np.clip(up, -sheet.height, 2 * sheet.height)
    along = np.r_[0, np.hypot(np.diff(across), np.diff(up)).cumsum()]
    line = [
        np.interp(np.arange(0, along[-1], 0.2), along, one)
        for one in (across - box.left, sheet.height - up - box.top)
    ]
    distances = KDTree(np.transpose(line), balanced_tree=False).query(
        np.column_stack([columns, rows]) + 0.5
    )[0]
    assert (
        len(set(columns))
        > 0.5
        * np.mean(np.abs(sheet.height - up - box.top - box.height / 2) < box.height / 2)
        * box.width
    )
    assert np.mean(distances < 2) > 0.99


@pytest.mark.parametrize(
    ("spec", "model", "param", "values"),
    [
        (POLYNOMIAL, make_pipeline(PolynomialFeatures(), LinearRegression()), DEGREE, [1, 3, 12]),
        ("DecisionTreeRegressor", DecisionTreeRegressor(random_state=0), "max_depth", [1, 3, 9]),
        (None, ensemble.GradientBoostingRegressor(random_state=0), "n_estimators", [1, 2, 20]),
        (None, ensemble.RandomForestRegressor(random_state=0), "n_estimators", [1, 2, 9]),
        (None, ensemble.AdaBoostRegressor(random_state=0), "n_estimators", [1, 2, 5]),
    ],
)
def test_errors_and_frames_are_those_of_direct_fits(project, sheets, spec, model, param, values):
    figure = {"model": spec or {"class": type(model).__name__, param: values[-1]}}
    figure |= {"sweep": {"param": param, "values": values}} if spec else {}
    project.configure(
        regression(
            data=SINE, **figure, pictures="fit", animation={"frames": 3}, style={"width": 800}
        )
    )
    film, parts = frames(project.build().figures / "a/fit.gif"), split(project)
    rows = [project.metrics()["sweep"][step] for step in project.metrics()["frames"]]
    for frame, row, value in zip(film, rows, values, strict=True):
        direct = clone(model).set_params(**{param: value}).fit(*parts[0])
        errors = [mean_squared_error(y, direct.predict(x)) for x, y in parts]
        assert [row["value"], row["mse"], row["test_mse"]] == pytest.approx([value, *errors])
        assert_curve_is_at(sheets[1], frame, direct.predict)
    assert_curve_is_at(sheets[0], frames(project.figures / "a/fit.png")[0], direct.predict)
    assert np.ptp(next(iter(sheets[0].boxes)).get_ylim()) < 1.8 * np.ptp(
        np.r_[parts[0][1], parts[1][1]]
    )
    assert "fit.gif)" in project.files()["a/snippet.md"].decode()
    assert "fit.png)" in project.files()["a/snippet.md"].decode()


def test_a_line_follows_the_textbook_update_frame_by_frame(project, sheets):
    line = {
        "data": {"coefficients": [4, 3]},
        "model": {"init": {"W": -1, "b": 0}},
        "pictures": ["fit", "landscape"],
    }
    train = {"learning_rate": 0.01, "iterations": 12}
    project.configure(regression(**line, train=train, style={"width": 800})).build()
    ((x, y), _), film, history = (
        split(project),
        frames(project.figures / "a/fit.gif"),
        project.table("history.csv"),
    )
    w, b = -1.0, 0.0
    for frame, row in zip(film, history, strict=True):
        error = w * x[:, 0] + b - y
        assert (row["w1"], row["b"], row["mse"]) == pytest.approx((w, b, np.mean(error**2)))
        assert_curve_is_at(sheets[-1], frame, lambda x: w * x[:, 0] + b)  # noqa: B023
        w, b = w - 0.02 * np.mean(error * x[:, 0]), b - 0.02 * error.mean()
    (axes,) = sheets[1].boxes
    assert any(one.get_xydata()[-1] == pytest.approx([row["w1"], row["b"]]) for one in axes.lines)


def table_of(x, y):
    features = [Feature(f"x{at}") for at in range(x.shape[1])]
    return Dataset(x, y, np.zeros(len(y), bool), [], features, target="y")


def predicted(descent, inputs):
    return descent.network.scores(descent.parameters[-1], inputs)[1]


@pytest.mark.parametrize("seed", range(12))
def test_default_descent_ends_at_least_squares_in_any_units(seed):
    stream = np.random.RandomState(seed)
    count, width = stream.randint(8, 200), stream.randint(1, 5)
    plain = stream.standard_t(2, (count, width)) + 3 * stream.randn(count, 1)
    plain[:, -1] = [plain[:, -1], 2 * plain[:, 0], 7 + 0 * plain[:, 0]][
        seed % 3 if width > 1 else 0
    ]
    y = (
        plain @ stream.randn(width) + 0.1 * stream.randn(count) + 1e3 * stream.randn()
    ) * 10.0 ** stream.randint(-6, 7)
    x = (plain + 1e4 * stream.randn(width)) * 10.0 ** stream.randint(-6, 7, width)
    data = table_of(x, y)
    found = descend(data, CurveModel(), Training(iterations=[500, 40][seed % 2]), seed)
    best = mean_squared_error(y, LinearRegression().fit(plain, y).predict(plain))
    assert np.mean((predicted(found, x.T) - y) ** 2) < 1.01 * best
    assert found.curves["mse"][-1] == pytest.approx(best, rel=0.01)


@pytest.mark.parametrize(
    ("penalty", "model"), [({"l2": 3.0}, Ridge(3.0 * 50 / 2)), ({"l1": 2.0}, Lasso(1.0))]
)
def test_penalties_are_ridges_and_lassos(penalty, model):
    x, y = datasets.make_regression(50, 3, n_informative=2, noise=3, bias=9, random_state=0)
    data = table_of(x * [1, 5, 0.5] + 4, y)
    found = descend(data, CurveModel(), Training(**penalty), 0)
    model.fit(data.points, y)
    assert found.parameters[-1] == pytest.approx(
        [*model.coef_, model.intercept_], rel=1e-3, abs=1e-3
    )


def test_a_networks_gradient_matches_finite_differences_and_it_learns_in_any_units():
    stream, network = np.random.RandomState(0), Network([2, 3, 1], "tanh", "squared")
    at, x, y = stream.randn(13), stream.randn(2, 9), stream.randn(9)
    losses = [
        [network.evaluate(at + side * step, x, y).loss for side in (1, -1)]
        for step in 1e-6 * np.eye(13)
    ]
    assert network.evaluate(at, x, y).gradient == pytest.approx(
        -np.diff(losses).ravel() / 2e-6, abs=1e-6
    )
    x = np.linspace(1900, 2000, 60)
    data = table_of(x[:, None], 1e6 + 3e4 * np.sin(x / 10))
    found = descend(data, CurveModel(hidden=16), Training(), 0)
    assert np.mean((predicted(found, x[None]) - data.targets) ** 2) < 0.05 * data.targets.var()


def test_cross_validation_is_scikit_learns_and_a_new_value_fits_only_itself(
    project, sheets, monkeypatch
):
    figure = {
        "data": "diabetes",
        "model": "Lasso",
        "pictures": ["sweep", "coefficients"],
        "seed": 4,
    }
    sweep = {"param": "alpha", "values": [0.01, 1], "folds": 4}
    project.configure(regression(**figure, sweep=sweep)).build()
    fitted, fit = [], Lasso.fit
    monkeypatch.setattr(
        Lasso, "fit", lambda own, *data: fitted.append(own.alpha) or fit(own, *data)
    )
    project.configure(regression(**figure, sweep=sweep | {"values": [0.01, 0.1, 1]})).build()
    assert fitted == [0.1] * 5

    (x, y), rows = split(project)[0], project.metrics()["sweep"]
    for row in rows:
        folds = KFold(4, shuffle=True, random_state=4)
        scores = -cross_validate(
            Lasso(row["value"]), x, y, cv=folds, scoring="neg_mean_squared_error"
        )["test_score"]
        assert (row["cv_mse"], row["cv_mse_std"]) == pytest.approx((scores.mean(), scores.std()))
    best = min(rows, key=lambda row: row["cv_mse"])
    assert any(
        f"{best['cv_mse']:,.0f} (alpha = {best['value']})" in text for text in texts(sheets[-2])
    )
    drawn = [line.get_ydata() for line in next(iter(sheets[-1].boxes)).lines]
    for path in np.transpose([Lasso(row["value"]).fit(x, y).coef_ for row in rows]):
        assert any(len(one) == 3 and np.allclose(one, path) for one in drawn)


@pytest.mark.parametrize("data", [{"kind": "moons", "test_fraction": 0.2}, "iris"])
def test_classification_sweeps_cross_validate_too(project, data):
    sweep = {"param": "n_neighbors", "values": [1, 9], "folds": 3}
    project.configure(
        classification(data=data, model="KNeighborsClassifier", sweep=sweep, pictures="sweep")
    ).build()
    table = pd.read_csv(project.figures / "a/points.csv")
    table = table[table.split == "train"] if "split" in table else table
    published = PredefinedSplit(project.table("folds.csv")["fold"])
    for folds in (
        [published]
        if data == "iris"
        else [published, StratifiedKFold(3, shuffle=True, random_state=0)]
    ):
        for row in project.metrics()["sweep"]:
            found = cross_validate(
                KNeighborsClassifier(row["value"]), table[["x1", "x2"]], table.label, cv=folds
            )
            assert row["cv_accuracy"] == pytest.approx(found["test_score"].mean())


@pytest.mark.parametrize("model", ["LinearRegression", {"kind": "linear"}])
def test_a_sweep_over_n_train_is_a_learning_curve(project, model):
    sweep = {"param": "n_train", "values": [5, 50]}
    project.configure(regression(model=model, sweep=sweep, pictures=["fit", "sweep"])).build()
    (x, y), test = split(project)
    for row in project.metrics()["sweep"]:
        rows = np.random.RandomState(0).permutation(50)[: row["value"]]
        direct = LinearRegression().fit(x[rows], y[rows])
        assert row["mse"] == pytest.approx(
            mean_squared_error(y[rows], direct.predict(x[rows])), rel=1e-4
        )
        assert row["test_mse"] == pytest.approx(
            mean_squared_error(test[1], direct.predict(test[0])), rel=1e-4
        )


def test_a_gaussian_process_shows_its_band_and_an_svr_its_tube(project, sheets):
    for model in (
        {"class": "GaussianProcessRegressor", "alpha": 0.1},
        {"class": "SVR", "epsilon": 0.4},
    ):
        project.configure(regression(data={"n_train": 8}, model=model, pictures="fit")).build()
    (process,), (svr,), (x, y) = sheets[0].boxes, sheets[1].boxes, split(project)[0]
    across, up = process.patches[0].get_xy()[:-1].T
    mean, spread = (
        GaussianProcessRegressor(alpha=0.1).fit(x, y).predict(across[:, None], return_std=True)
    )
    assert np.abs(up - mean) == pytest.approx(2 * spread)
    direct = SVR(epsilon=0.4).fit(x, y)
    gaps = [
        one.get_ydata() - direct.predict(one.get_xdata()[:, None])
        for one in svr.lines
        if len(one.get_xdata()) > 900
    ]
    assert sorted(round(float(gap.mean()), 6) for gap in gaps) == [-0.4, 0, 0.4]


def test_several_features_are_drawn_as_predicted_against_actual(project, sheets):
    project.configure(
        regression(data="diabetes", model="Ridge", pictures=["fit", "residuals", "dataset"])
    ).build()
    x, y = split(project)[0]
    predicted = Ridge().fit(x, y).predict(x)
    for sheet, places in zip(sheets, ([y, predicted], [predicted, y - predicted]), strict=False):
        (points,) = [one for one in next(iter(sheet.boxes)).lines if len(one.get_xdata()) == 442]
        assert points.get_xydata() == pytest.approx(np.transpose(places))
    assert "bmi" in texts(sheets[2])


def test_regressors_can_be_compared(project):
    rates = {
        name: {"train": {"learning_rate": rate, "iterations": 5}, "pictures": []}
        for name, rate in (("slow", 0.001), ("fast", 0.05))
    }
    comparisons = {
        "a": {"of": ["slow", "fast"], "animation": {"panels": ["fit", "landscape", "loss"]}},
        "b": {"of": ["fast", "tree"]},
    }
    runs = rates | {"tree": {"model": "DecisionTreeRegressor", "pictures": []}}
    files = (
        project.configure({"style": SMALL, "regression": runs, "comparisons": comparisons})
        .build()
        .files()
    )
    assert {"a/fit.gif", "a/fit.png", "a/landscape.png", "a/loss.png", "b/fit.gif"} <= files.keys()
    errors = {name: run["mse"] for at in "ab" for name, run in project.metrics(at)["runs"].items()}
    assert errors["slow"] > errors["fast"] > errors["tree"] == 0


def test_python_draws_what_the_config_does_and_recordings_join_it(project, other, sheets, tmp_path):
    x = np.linspace(0, 6, 25)
    table, y = pd.DataFrame({"x": x}), pd.Series(np.sin(x), name="t")
    project.write("data.csv", csv_of("x,t", x, y)).configure(
        regression(data=XT, model="SVR", pictures="fit")
    ).build()
    assert (
        mlfigs.fit(SVR().fit(table, y), table, y, **SMALL)._repr_png_()
        == project.files()["a/fit.png"]
    )

    recorder = mlfigs.Recorder(x, y, task="regression", width=800)
    for slope in (0.1, -0.1, -0.3):
        recorder.add(lambda x: slope * x + 0.5, loss=slope**2)  # noqa: B023
    film = frames(recorder.save(tmp_path / "a.gif"))
    assert_curve_is_at(sheets[-1], film[1], lambda x: 0.5 - 0.1 * x[:, 0])
    recorder.save(other.folder / "run.npz")
    other.configure(regression(model={"path": "run.npz"}, style={"width": 800})).build()
    assert other.files()["a/fit.gif"] == (tmp_path / "a.gif").read_bytes()
    assert other.metrics()["mse"] == pytest.approx(np.mean((0.5 - 0.3 * x - y) ** 2))
    with pytest.raises(InputError, match="a recording of regression"):
        other.configure(classification(model={"path": "run.npz"})).build()


def test_a_stored_recording_of_format_1_opens(project):
    project.write("run.npz", (REPOSITORY / "tests/stored/recording-1/line.npz").read_bytes())
    project.configure(regression(model={"path": "run.npz"}, pictures="fit")).build()
    assert (project.metrics()["mse"], project.metrics()["curves"]) == (0.25, {"loss": 2.0})
    assert len(frames(project.figures / "a/fit.gif")) == 2


@pytest.mark.parametrize(
    ("figure", "message"),
    [
        ({"model": "SVC"}, "SVC is not a regressor; use SVR"),
        ({"model": "Ridge", "train": {"iterations": 3}}, "train: is for our own models"),
        ({"model": {"hidden": 4}, "pictures": "landscape"}, "or a line with a bias"),
        ({"model": {"hidden": 4}, "pictures": "coefficients"}, "needs a linear model"),
        ({"animation": {"panels": "boundary"}}, "boundary is of another kind"),
        ({"data": {"kind": "polynomial"}}, "coefficients: go with"),
        ({"data": "iris"}, "species holds no numbers"),
        ({"train": {"learning_rate": 5}}, "learning_rate: the parameters overflowed"),
        (
            {"model": "Ridge", "sweep": {"param": "alpha", "values": [1, -1]}},
            r"values.1.: Ridge cannot",
        ),
        (
            {"data": {"n_train": 3}, "sweep": {"param": "train.l2", "values": [1, 2], "folds": 5}},
            "folds: there are only 3",
        ),
        (
            {"data": {"coefficients": [0, 1], "x_range": [0, 1e4]}, "model": "SGDRegressor"},
            "diverged",
        ),
    ],
)
def test_bad_settings_are_refused_with_the_cause(project, figure, message):
    with pytest.raises(InputError, match=message):
        project.configure(regression(**figure)).build()


def test_bias_variance_gives_training_errors_and_paired_differences(project):
    """For a line through n points of a line, the training error is known: σ² (n − 2) / n."""
    data = {"coefficients": [4, 3], "n_train": 10, "n_test": 30, "noise": 2, "n_repeat": 25}
    models = {"Line": "LinearRegression", "Stiff": {"class": "Ridge", "alpha": 9}}
    trained, gaps, errors = [], [], []
    for seed in range(24):
        project.configure(study(data=data, models=models, seed=seed))
        found = project.store.facts(
            project.compute(["sample", "fit", "decompose"]).figures["a"].numbers[""]
        ).metrics
        gap = found["differences"][1][0]
        assert gap["error"] == pytest.approx(
            found["terms"][1]["error"] - found["terms"][0]["error"]
        )
        trained.append(found["terms"][0]["train_error"])
        gaps.append(gap["error"]), errors.append(gap["standard_error"])
    assert np.mean(trained) == pytest.approx(4 * 8 / 10, rel=0.06)
    assert np.mean(errors) == pytest.approx(np.std(gaps, ddof=1), rel=0.35)
    assert "Line beats Stiff by" in project.build().files()["a/snippet.md"].decode()
    assert project.metrics()["differences"]["Line"]["Stiff"]["error"] == -gaps[-1]
