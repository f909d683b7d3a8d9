"""From Python, any model is drawn as it answers on the frame that it was fitted on."""

import os
import warnings
from datetime import date
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from pixels import agreement, decoded, pixel_places
from sklearn import datasets
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.cluster import KMeans
from sklearn.compose import make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.frozen import FrozenEstimator
from sklearn.isotonic import IsotonicRegression
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import mean_squared_error
from sklearn.mixture import GaussianMixture
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import CategoricalNB
from sklearn.neighbors import KNeighborsClassifier, RadiusNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import (
    FunctionTransformer,
    OneHotEncoder,
    PowerTransformer,
    StandardScaler,
)
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils import all_estimators
from support import XYC, classification, csv_of, frames, pipeline, regression, rgb, texts, written

import mlfigs
from mlfigs import InputError
from mlfigs.settings import catalogue
from mlfigs.words import number

X, Y = datasets.make_moons(120, noise=0.25, random_state=0)
POSITIVE = X - X.min(axis=0) + 0.02
FOUR = datasets.make_blobs(120, centers=4, cluster_std=2, random_state=0)
LEVELS = np.arange(120) % 3


def drawn(sheets, model, x, y, **options):
    """The picture's sheet and pixels, once it has been seen to state the model's own score."""
    png = mlfigs.boundary(model, x, y, width=400, **options)._repr_png_()
    if hasattr(model, "score"):
        assert f"{model.score(x, y):.1%}" in texts(sheets[-1])
    return sheets[-1], frames(png)[0]


def regions(sheet, pixels, classes=2):
    """The places of the pixels that show a class, their classes, and the places that are blank."""
    (axes,) = sheet.boxes
    labels, places = decoded(sheet, axes, pixels, classes)[0], pixel_places(sheet, axes)
    is_blank = (pixels[sheet.boxes[axes].region] == rgb(sheet.theme.neutral)).all(axis=2).ravel()
    return places[labels >= 0], labels[labels >= 0], places[is_blank & (labels < 0)]


@pytest.mark.parametrize(
    ("column", "ticks"),
    [
        (pd.Categorical(LEVELS + 1), ["1", "2", "3"]),
        (LEVELS == 1, ["False", "True"]),
        (
            pd.Categorical.from_codes(LEVELS, ["low", "mid", "high"], ordered=True),
            ["low", "mid", "high"],
        ),
        (np.array(["5-9", "10-14", "45-49"])[LEVELS], ["5-9", "10-14", "45-49"]),
    ],
)
def test_categories_are_strips_in_their_order_and_reach_the_model_in_their_type(
    sheets, column, ticks
):
    table = pd.DataFrame({"kind": column, "size": X[:, 1]})
    y = ((LEVELS == 1) ^ (X[:, 1] > 1.0)).astype(int)
    seen = []
    spy = FunctionTransformer(lambda own: seen.append(own["kind"]) or own)
    encoder = make_column_transformer((OneHotEncoder(), ["kind"]), remainder="passthrough")
    model = make_pipeline(spy, encoder, DecisionTreeClassifier(random_state=0)).fit(table, y)
    sheet, pixels = drawn(sheets, model, table, y)
    assert [text for text in texts(sheet) if text in ticks] == ticks
    assert all(own.dtype == table["kind"].dtype and own.isin(table["kind"]).all() for own in seen)
    places, labels, _ = regions(sheet, pixels)
    rows = [
        list(map(str, table["kind"])).index(ticks[at]) for at in np.rint(places[::9, 0]).astype(int)
    ]
    asked = table.iloc[rows].assign(size=places[::9, 1])
    assert np.mean(model.predict(asked) == labels[::9]) > 0.999


@pytest.mark.parametrize("unknown", ["error", "ignore"])
def test_integers_that_a_model_takes_for_categories_are_given_as_integers(sheets, unknown):
    table, y = pd.DataFrame({"kind": LEVELS, "size": X[:, 1]}), (LEVELS == 1).astype(int)
    encoder = make_column_transformer(
        (OneHotEncoder(handle_unknown=unknown), ["kind"]), remainder="passthrough"
    )
    places, labels, _ = regions(
        *drawn(sheets, make_pipeline(encoder, LogisticRegression()).fit(table, y), table, y)
    )
    assert np.mean(labels == (np.rint(places[:, 0]) == 1)) > 0.999


def test_integers_that_a_model_takes_for_numbers_get_a_smooth_boundary(sheets):
    x = np.rint(4 * X).astype(int)
    model = LogisticRegression().fit(x, Y)
    assert agreement(*drawn(sheets, model, x, Y), model) > 0.9995


@pytest.mark.parametrize(
    "model",
    [
        lambda points: (points - points.mean(axis=0)) @ [1.5, -4.0],
        lambda points: points @ [1.5, -4.0] + np.random.randn(len(points)),
        SimpleNamespace(
            predict=lambda points: (points[:, 1] < np.median(points[:, 1])).astype(int)
        ),
    ],
    ids=["centres its batch", "is random", "ranks its batch"],
)
def test_a_model_that_answers_us_otherwise_than_the_caller_is_an_error(model):
    with pytest.raises(InputError, match="do not depend on the point alone: for row"):
        mlfigs.boundary(model, X, Y)
    with pytest.raises(InputError, match="do not depend on the point alone"):
        mlfigs.Recorder(X, Y).add(model)
    with pytest.raises(InputError, match="do not depend on the point alone"):
        mlfigs.fit(model, X, X[:, 0])


def test_a_fault_in_our_own_reading_of_x_is_an_error(monkeypatch):
    monkeypatch.setattr("mlfigs.api.columns.Columns.presented", lambda own, rows, _: np.trunc(rows))
    with pytest.raises(InputError, match="on your X"):
        mlfigs.boundary(SVC().fit(X, Y), X, Y)


def test_a_model_that_knows_only_the_exact_values_of_floats_is_an_error():
    x = np.column_stack([1.0 * LEVELS, X[:, 1]])
    with pytest.raises(InputError, match="right beside your points"):
        mlfigs.boundary(lambda points: 1 * (points[:, 0] == 1), x, LEVELS == 1)


@pytest.mark.parametrize("model", [KMeans(3, n_init=1), GaussianMixture(2)])
def test_a_clusterer_is_refused(model):
    with pytest.raises(InputError, match="is not a classifier"):
        mlfigs.boundary(model.fit(X), X, Y)
    with pytest.raises(InputError, match="not a regressor"):
        mlfigs.fit(model, X, X[:, 0])


def test_an_error_quotes_the_models_own_and_guesses_no_cause():
    def broken(points):
        raise KeyError("depth")

    with pytest.raises(
        InputError, match=r"^the model raised KeyError on your points: 'depth'$"
    ) as caught:
        mlfigs.boundary(broken, X, Y)
    assert isinstance(caught.value.__cause__, KeyError)


def is_positive(places):
    return (places > 0).all(axis=1)


@pytest.mark.parametrize(
    ("model", "has_answer"),
    [
        (make_pipeline(FunctionTransformer(np.log), LogisticRegression()), is_positive),
        (
            make_pipeline(FunctionTransformer(np.sqrt), KNeighborsClassifier()),
            is_positive,
        ),
        (make_pipeline(PowerTransformer("box-cox"), SVC()), is_positive),
        (
            make_pipeline(
                FunctionTransformer(lambda x: np.log(x @ [[1], [1]] - 0.5)), LogisticRegression()
            ),
            lambda places: places.sum(axis=1) > 0.5,
        ),
        (
            RadiusNeighborsClassifier(0.4),
            lambda places: np.linalg.norm(places[:, None] - POSITIVE, axis=2).min(axis=1) <= 0.4,
        ),
    ],
    ids=["log", "root", "Box-Cox", "log of a sum", "radius"],
)
def test_a_picture_is_blank_where_the_model_has_no_answer(sheets, model, has_answer):
    sheet, pixels = drawn(sheets, model.fit(POSITIVE, Y), POSITIVE, Y)
    places, labels, blank = regions(sheet, pixels)
    assert "No prediction" in texts(sheet)
    assert len(blank) > 500
    assert has_answer(blank[::3]).mean() < 0.01
    answered = np.flatnonzero(has_answer(places[::9])) * 9
    assert len(answered) > 0.999 * len(places[::9])
    assert np.mean(model.predict(places[answered]) == labels[answered]) > 0.999


def test_categorical_naive_bayes_is_blank_beyond_its_categories(sheets):
    x = np.column_stack([LEVELS, np.arange(120) % 4]).astype(float)
    model = make_pipeline(CategoricalNB()).fit(x, Y)
    blank = regions(*drawn(sheets, model, x, Y, xlim=(-0.5, 3.5)))[2]
    assert np.quantile(blank[:, 0], 0.01) == pytest.approx(3, abs=0.1)


@pytest.mark.parametrize("beyond", ["nan", "raise"])
def test_an_isotonic_fit_ends_where_its_data_does(sheets, beyond):
    x, t = X[:, 0], X[:, 0] ** 3 + X[:, 1]
    model = IsotonicRegression(out_of_bounds=beyond).fit(x, t)
    mlfigs.fit(model, x, t, test=([0.5, 9.0], [0.0, 0.0]), width=400)._repr_png_()
    (axes,) = sheets[0].boxes
    curve = max(axes.lines, key=lambda line: len(line.get_xdata())).get_xydata()
    assert curve[~np.isnan(curve[:, 1]), 0][[0, -1]] == pytest.approx([x.min(), x.max()])
    assert number(model.predict([0.5])[0] ** 2) in texts(sheets[0])
    assert "no prediction" in written(sheets[0])


def test_a_config_too_is_drawn_where_its_model_answers(project, sheets):
    pictures = ["fit", "residuals"]
    project.configure(
        regression(data={"n_test": 100}, model="IsotonicRegression", pictures=pictures)
    ).build()
    table = pd.read_csv(project.figures / "a/points.csv")
    train, test = (table[table.split == part] for part in ("train", "test"))
    test = test[test.x.between(train.x.min(), train.x.max())]
    assert len(test) < 100
    error = mean_squared_error(test.y, IsotonicRegression().fit(train.x, train.y).predict(test.x))
    assert project.metrics()["test_mse"] == pytest.approx(error)
    assert "Errors leave out the points where the model has no prediction." in project.snippet()

    project.write("data.csv", csv_of("x,y,c", *POSITIVE.T, Y))
    model = pipeline({"class": "PowerTransformer", "method": "box-cox"}, "LogisticRegression")
    project.configure(classification(data=XYC, model=model, pictures=["decision"])).build()
    assert "No prediction" in texts(sheets[-1])


class Booster:
    """As XGBoost's: `predict` takes only its own type of matrix."""

    def predict(self, data):
        raise TypeError("Expecting data to be a DMatrix object")

    def inplace_predict(self, data):
        return 1 / (1 + np.exp(4 * data[:, 1] - 1))


class Chatty:
    """As a Keras model: it shows progress, and works in small batches, unless told otherwise."""

    def __init__(self):
        self.batches = []

    def predict(self, x, batch_size=None, verbose="auto"):
        self.batches.append(-(-len(x) // (batch_size or 32)))
        if verbose:
            print("1/1 ━━━━")
        return Booster().inplace_predict(x)[:, None]


@pytest.mark.parametrize("model", [Booster(), Chatty()], ids=["Booster", "Keras"])
def test_other_libraries_models_are_asked_quietly_and_at_once(sheets, capsys, model):
    direct = SimpleNamespace(
        predict=lambda points: 1 * (points[:, 1] < 0.25), classes_=np.arange(2)
    )
    assert agreement(*drawn(sheets, model, X, Y), direct) > 0.9995
    assert not capsys.readouterr().out
    assert set(getattr(model, "batches", [1])) == {1}


class Threshold(ClassifierMixin):
    def fit(self, x, y):
        self.fitted_ = True
        return self

    def predict(self, x):
        return 1 * (x[:, 1] < 0.25)


class NoClasses(Threshold, BaseEstimator):
    pass


@pytest.mark.parametrize(
    ("model", "data"),
    [
        (SVC(kernel=lambda a, b: (1 + a @ b.T) ** 2), (X, Y)),
        (
            make_pipeline(StandardScaler(), make_pipeline(StandardScaler(), SVC(kernel="linear"))),
            (X, Y),
        ),
        (FrozenEstimator(SVC(kernel="linear").fit(X, Y)), (X, Y)),
        (make_pipeline(FrozenEstimator(SVC().fit(X, Y))), (X, Y)),
        (GridSearchCV(SVC(decision_function_shape="ovo"), {"C": [1, 2]}, cv=2), FOUR),
        (make_pipeline(StandardScaler(), NoClasses()), (X, Y)),
        (Threshold(), (X, Y)),
    ],
    ids=["kernel", "nested", "frozen", "frozen step", "search", "no classes_", "mixin"],
)
def test_extras_that_cannot_be_had_never_cost_the_picture(sheets, model, data):
    sheet, pixels = drawn(sheets, model.fit(*data), *data)
    direct = SimpleNamespace(predict=model.predict, classes_=np.unique(data[1]))
    assert agreement(sheet, pixels, direct) > 0.999


def test_scores_for_pairs_of_classes_are_not_taken_for_the_classes_own(project):
    search = {"class": "GridSearchCV", "estimator": "SVC", "cv": 2}
    search["param_grid"] = {"decision_function_shape": ["ovo"]}
    project.configure(classification(data="iris", model=search, pictures=["dataset"])).build()
    assert project.metrics()["auc"] is None


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize(
    "model",
    [
        RandomForestClassifier(5, random_state=0),
        KNeighborsClassifier(),
        MLPClassifier(max_iter=60, random_state=0),
    ],
)
def test_a_model_of_one_hot_rows_is_drawn(sheets, tmp_path, model):
    x, y = FOUR[0], np.eye(4, dtype=int)[FOUR[1]]
    places, labels, _ = regions(*drawn(sheets, model.fit(x, y), x, y), classes=4)
    assert np.mean((model.predict(places[::9]) == np.eye(4)[labels[::9]]).all(axis=1)) > 0.99
    recorder = mlfigs.Recorder(x, y, width=400)
    recorder.add(model)
    recorder.save(tmp_path / "a.png")
    assert f"{model.score(x, y):.1%}" in texts(sheets[-1])


DAYS = pd.date_range("2024-03-01", periods=120)


@pytest.mark.parametrize(
    "days",
    [DAYS, DAYS.tz_localize("Asia/Tokyo"), DAYS.as_unit("s"), DAYS.date, DAYS.strftime("%Y-%m-%d")],
    ids=["datetime", "zoned", "seconds", "date", "text"],
)
def test_dates_get_a_date_axis_and_reach_the_model_as_they_were(project, sheets, days):
    table, seen = pd.DataFrame({"day": days, "size": X[:, 1]}), set()
    y = (np.arange(120) >= 61).astype(int)

    def is_from_may(own):
        seen.add((str(own["day"].dtype), isinstance(own["day"].iloc[0], date)))
        return 1 * (pd.to_datetime(own["day"]).dt.month >= 5)

    sheet, pixels = drawn(sheets, is_from_may, table, y)
    assert {"100.0%", "day", "2024-03"} <= set(texts(sheet))
    assert len(seen) == 1
    places, labels, _ = regions(sheet, pixels)
    assert np.mean(labels == (places[:, 0] >= (date(2024, 5, 1) - date(1970, 1, 1)).days)) > 0.99

    recorder = mlfigs.Recorder(table, y)
    recorder.add(is_from_may)
    recorder.save(project.folder / "run.npz")
    project.configure(classification(model={"path": "run.npz"}, pictures=["dataset"])).build()
    assert "\n2024-05-01," in project.files()["a/points.csv"].decode() or days.tz


@pytest.mark.parametrize(
    "form", [np.array, pd.DataFrame, lambda x: pd.DataFrame(x).astype("Float64")]
)
def test_a_row_with_a_missing_cell_is_left_out_and_said_to_be(sheets, form):
    x = X.copy()
    x[4, 1] = np.nan
    model = HistGradientBoostingClassifier(max_iter=5).fit(form(x), Y)
    mlfigs.boundary(model, form(x), Y, width=400)._repr_png_()
    assert f"{model.score(form(np.delete(x, 4, 0)), np.delete(Y, 4)):.1%}" in texts(sheets[0])
    assert "One row with a missing value is left out." in written(sheets[0])


def test_a_class_that_only_the_model_knows_has_its_region(project, sheets):
    model, is_shown = LogisticRegression().fit(*FOUR), FOUR[1] != 1
    x, y = FOUR[0][is_shown], FOUR[1][is_shown]
    sheet, pixels = drawn(sheets, model, x, y)
    assert agreement(sheet, pixels, model) > 0.9995
    assert "Class 1" in texts(sheet)
    recorder = mlfigs.Recorder(x, y)
    recorder.add(model)
    recorder.save(project.folder / "run.npz")
    project.configure(classification(model={"path": "run.npz"}, pictures=["confusion"])).build()
    assert project.metrics()["class_sizes"] == [30, 0, 30, 30]


def catalogue_cases():
    names = [name for name, entry in catalogue.known().items() if entry["role"] != "other"]
    # These need several targets.
    names = [
        name
        for name in names
        if not name.startswith(("MultiOutput", "MultiTask")) and "Chain" not in name
    ]
    cases = [(name, wrap) for name in names for wrap in ("bare", "pipeline", "search")]
    order = np.random.RandomState(0).permutation(len(cases))
    is_whole = int(os.environ.get("MLFIGS_FUZZ", "1")) > 1
    return [cases[at] for at in sorted(order[: None if is_whole else 12])]


@pytest.mark.parametrize(("name", "wrap"), catalogue_cases())
def test_every_estimator_is_shown_with_its_own_score(sheets, name, wrap):
    entry = catalogue.known()[name]
    is_classifier, own = entry["role"] == "classifier", entry["parameters"]
    base = LogisticRegression() if is_classifier else Ridge()
    given = {"n_estimators": 5, "max_iter": 20, "random_state": 0, "estimators": [("only", base)]}
    given |= (
        {"estimator": base}
        if name.startswith(("OneVs", "OutputCode", "Self", "Fixed", "Tuned"))
        else {}
    )
    given |= {"n_components": 1} if name.startswith(("PLS", "CCA")) else {}
    given |= {"max_iter": 2} if name.startswith("OrthogonalMatching") else {}
    given |= {"alpha": 0.01} if name == "GaussianProcessRegressor" else {}
    given |= {"radius": 3} if name.startswith("Radius") else {}
    model = dict(all_estimators())[name](**{key: given[key] for key in given if key in own})
    if wrap == "pipeline":
        model = make_pipeline(StandardScaler(with_mean=False), model)
    elif wrap == "search":
        model = GridSearchCV(model, {}, cv=2)
    x = pd.DataFrame(POSITIVE, columns=["u", "v"])
    y = (
        np.array(["oak", "elm"], object)[Y]
        if is_classifier
        else 3 + np.sin(2 * X[:, 0]) + X[:, 1] / 4
    )
    x = x if is_classifier or name.startswith("OrthogonalMatching") else x[["u"]]
    with warnings.catch_warnings(action="ignore"):
        model.fit(x, y)
        predicted = np.ravel(model.predict(x))
    (mlfigs.boundary if is_classifier else mlfigs.fit)(model, x, y, width=300)._repr_png_()
    error = None if is_classifier else round(mean_squared_error(y, predicted), 18)
    assert (f"{np.mean(predicted == y):.1%}" if is_classifier else number(error)) in texts(
        sheets[0]
    )
