"""An estimator in a config gives what scikit-learn gives on the published points.csv."""

import os
import warnings

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures
from sklearn.svm import LinearSVC
from sklearn.utils import all_estimators
from support import XT, XYC, classification, csv_of, pipeline, regression, study, written

from mlfigs.errors import InputError
from mlfigs.settings import catalogue

IS_WHOLE = int(os.environ.get("MLFIGS_FUZZ", "1")) > 1
XY = {"path": "data.csv", "features": ["x"], "target": "t"}


def published(project):
    """The features and the y of the training points, and of any test points."""
    table = pd.read_csv(project.figures / "a/points.csv")
    split = table.pop("split") if "split" in table else pd.Series("train", table.index)
    parts = (table[split == part] for part in ("train", "test"))
    return [
        (np.ascontiguousarray(part.iloc[:, :-1], float), part.iloc[:, -1].to_numpy())
        for part in parts
    ]


def fitted(project, x, t, model, data=None, **figure):
    project.write("data.csv", csv_of("x,t", x, t))
    config = regression(data=XY | (data or {}), model=model, pictures=["fit"], **figure)
    return project.configure(config).build().metrics()


def test_a_line_through_the_origin_goes_through_the_datas_own(project):
    stream = np.random.RandomState(0)
    x = stream.uniform(280, 300, 3000).round(6)
    t = 0.35 * x + 0.3 * stream.randn(3000)
    found = fitted(project, x, t, {"class": "LinearRegression", "fit_intercept": False})
    direct = LinearRegression(fit_intercept=False).fit(x[:, None], t)
    assert found["coefficients"]["x"] == pytest.approx(direct.coef_[0]) == pytest.approx(0.35, 1e-3)
    assert found["mse"] == pytest.approx(metrics.mean_squared_error(t, direct.predict(x[:, None])))
    assert found["r2"] == pytest.approx(direct.score(x[:, None], t))


def test_a_kernel_sees_pressures_as_they_are(project):
    stream = np.random.RandomState(0)
    x = stream.uniform(1000, 1010, 1500).round(6)
    t = np.sin(x) + 0.1 * stream.randn(1500)
    direct = KernelRidge().fit(x[:, None], t)
    assert fitted(project, x, t, "KernelRidge")["mse"] == pytest.approx(
        metrics.mean_squared_error(t, direct.predict(x[:, None]))
    )


def test_the_coefficients_of_a_quadratic_on_timestamps_are_in_the_datas_units(project):
    x = 1.7e9 + np.arange(200.0)
    t = (x - x.mean()) ** 2 / 1000 + (x - x.mean())
    found = fitted(project, x, t, pipeline("PolynomialFeatures", "LinearRegression"))
    direct = make_pipeline(PolynomialFeatures(), LinearRegression()).fit(x[:, None], t)
    assert list(found["coefficients"].values()) == pytest.approx(
        direct[-1].coef_, rel=1e-8, abs=1e-30
    )


def test_a_linear_svm_sees_latitude_and_longitude_as_they_are(project):
    stream = np.random.RandomState(0)
    points = ([35.6, 139.7] + 0.05 * stream.randn(1500, 2)).round(6)
    labels = (points @ [1, -1] + 0.06 * stream.randn(1500) > -104.1).astype(int)
    project.write("data.csv", csv_of("x,y,c", *points.T, labels))
    project.configure(classification(data=XYC, model="LinearSVC", pictures=["decision"])).build()
    direct = LinearSVC(random_state=0).fit(points, labels)
    assert project.metrics()["accuracy"] == pytest.approx(direct.score(points, labels))


def test_a_study_gives_its_models_the_datas_own_numbers(project):
    x = 1e6 + np.arange(60.0)
    models = {"L": {"class": "LinearRegression", "fit_intercept": False}}
    noisy = 0.35 * x + np.random.RandomState(0).randn(60) + 100 * (x > x.mean())
    project.write("data.csv", csv_of("x,t", x, noisy))
    (found,) = project.configure(study(data=XT, models=models)).numbers(
        ["sample", "fit", "decompose"]
    )
    assert found["train_error"] == pytest.approx(np.var(noisy - 0.35 * x), rel=0.1)


@pytest.mark.parametrize(
    ("x", "model", "is_rescaled"),
    [
        (1.7e9 + np.arange(100), "DecisionTreeRegressor", True),
        (1e-9 * np.arange(100), {"class": "BaggingRegressor", "n_estimators": 3}, True),
        (1e5 + np.arange(100), "DecisionTreeRegressor", False),
        (1.7e9 + np.arange(100), {"class": "DecisionTreeRegressor", "criterion": "poisson"}, False),
    ],
)
def test_only_trees_that_would_lose_digits_are_spared_and_the_caption_says_so(
    project, x, model, is_rescaled
):
    found = fitted(project, x, 2 + np.sin(np.arange(100) / 9), model, animation=False)
    assert ("rescaled" in found) == is_rescaled
    assert ("shifted and rescaled" in project.snippet()) == is_rescaled
    assert found["mse"] < 0.01 or not is_rescaled


def test_whole_number_labels_reach_the_model_as_they_are(project):
    """To label spreading, −1 means a point without a label."""
    x = np.arange(30.0)
    labels = np.where(x % 2, -1, x > 15)
    project.write("data.csv", csv_of("x,y,c", x, x % 3, labels))
    project.configure(
        classification(data=XYC, model="LabelSpreading", pictures=["decision"])
    ).build()
    assert np.array(project.metrics()["confusion"])[:, 0].sum() == 0


def test_lost_rank_is_said_with_how_to_mend_it(project):
    ages = np.random.RandomState(0).uniform(18, 80, 200).round()
    wages = np.sin(ages / 12) + 0.1 * np.random.RandomState(1).randn(200)
    sweep = {"param": "polynomialfeatures__degree", "values": [1, 2, 3, 4, 5]}
    steps = ["PolynomialFeatures", "LinearRegression"]
    found = fitted(project, ages, wages, pipeline(*steps), sweep=sweep, animation=False)
    x, t = published(project)[0]
    lost = []
    for row in found["sweep"]:
        best = np.polynomial.Polynomial.fit(x[:, 0], t, row["value"])
        lost += [row["value"]] if row["mse"] > 1.000001 * np.mean((best(x[:, 0]) - t) ** 2) else []
        assert ("lost_rank" in row) == (row["value"] in lost)
    assert 5 in lost
    for text in (project.said, project.snippet()):
        assert f"Degree = {', '.join(map(str, lost))}: The least-squares fit lost rank" in text
        assert "Scale the features" in text
    fitted(project, ages, wages, pipeline("StandardScaler", *steps), sweep=sweep, animation=False)
    assert "rank" not in project.said + project.snippet()


def test_a_study_says_that_its_fits_lost_rank(project):
    ages = np.arange(18.0, 80)
    project.write("data.csv", csv_of("x,t", ages, np.sin(ages / 12)))
    quintic = pipeline({"class": "PolynomialFeatures", "degree": 5}, "LinearRegression")
    project.configure(
        study(data=XT, models={"Quintic": quintic, "Line": "LinearRegression"})
    ).build()
    assert "Quintic: The least-squares fit lost rank" in project.snippet()


@pytest.mark.parametrize(("positive", "expected"), [(None, "fraud"), ("legit", "legit")])
def test_precision_is_that_of_the_rarer_class_or_the_one_named(project, sheets, positive, expected):
    stream = np.random.RandomState(0)
    labels = np.repeat(["fraud", "legit"], [20, 480])
    points = stream.randn(500, 2) + 1.4 * (labels == "fraud")[:, None]
    project.write("data.csv", csv_of("x,y,c", *points.T, labels))
    figure = {"model": "LogisticRegression", "pictures": ["roc", "precision_recall"]}
    found = (
        project.configure(classification(data=XYC, positive=positive, **figure)).build().metrics()
    )
    chances = LogisticRegression().fit(points, labels).predict_proba(points)
    own = labels == expected, chances[:, int(expected == "legit")]
    precision = metrics.average_precision_score(*own)
    assert found["positive"] == expected
    assert found["average_precision"] == pytest.approx(precision)
    assert found["auc"] == pytest.approx(metrics.roc_auc_score(*own))
    assert f"{expected}: average precision {precision:.3f}" in written(sheets[-1])
    assert (
        f"recall of {expected}, as the threshold falls. The average precision is {precision:.3f}"
        in project.snippet()
    )


@pytest.mark.parametrize(
    ("figure", "message"),
    [
        ({"positive": "2"}, "positive: no class has this label"),
        ({"data": "iris", "positive": "setosa"}, "positive: is for two classes"),
    ],
)
def test_a_positive_class_that_cannot_be_is_refused(project, figure, message):
    with pytest.raises(InputError, match=message):
        project.configure(classification(**figure)).compute(["generate_data"])


def awkward_table(fault, stream):
    """Two features, a label and a target."""
    points = stream.uniform(1, 5, (80, 2)).round(6)
    signal = points @ [1, -0.6] + 0.5 * stream.randn(80)
    labels = np.where(signal > np.quantile(signal, 0.85 if fault == "imbalanced" else 0.5), 7, 2)
    if fault == "imbalanced":
        labels = np.where(labels == 7, "rare", "usual")
    points = {"offset": points + np.array([1005, -2e4]), "tiny": points * 1e-4}.get(fault, points)
    rows = stream.randint(50, size=80) if fault == "duplicated" else np.arange(80)
    return points[rows], labels[rows], 5 + signal[rows].round(6)


def catalogue_cases():
    faults = ["offset", "tiny", "duplicated", "imbalanced"]
    names = [name for name, entry in catalogue.known().items() if entry["role"] != "other"]
    cases = [(name, fault) for name in names for fault in faults]
    order = np.random.RandomState(0).permutation(len(cases))
    return [cases[at] for at in sorted(order[: None if IS_WHOLE else 16])]


@pytest.mark.parametrize(("name", "fault"), catalogue_cases())
def test_every_estimator_gives_scikit_learns_numbers(project, name, fault):
    """Or is refused, where scikit-learn cannot fit it either or the fit diverges."""
    entry, kinds = catalogue.known()[name], dict(all_estimators())
    is_classifier = entry["role"] == "classifier"
    points, labels, targets = awkward_table(fault, np.random.RandomState(len(name)))
    points = points[:, :1] if name == "IsotonicRegression" else points
    features = ["x", "y"][: points.shape[1]]
    project.write("data.csv", csv_of(",".join([*features, "c", "t"]), *points.T, labels, targets))
    spec, given, own = {"class": name}, {}, entry["parameters"]
    base = "LogisticRegression" if is_classifier else "Ridge"
    if name.startswith(("OneVs", "OutputCode", "SelfTraining", "FixedThr", "TunedThr")):
        spec["estimator"], given["estimator"] = base, kinds[base]()
    if "estimators" in own:
        spec["estimators"], given["estimators"] = [base], [("only", kinds[base]())]
    small = {"n_estimators": 8} if "n_estimators" in own else {}
    small |= {"out_of_bounds": "clip"} if name == "IsotonicRegression" else {}
    data = {"path": "data.csv", "features": features, "test_fraction": 0.3}
    data |= {"label": "c"} if is_classifier else {"target": "t"}
    figure = (classification if is_classifier else regression)(
        data=data, model=spec | small, pictures=["dataset"], seed=3
    )
    plan = project.configure(figure).compute(["generate_data"])
    (project.figures / "a").mkdir(parents=True)
    points_csv = project.store.file(plan.figures["a"].jobs[0], "points.csv")
    (project.figures / "a/points.csv").write_bytes(points_csv.read_bytes())
    training, test = published(project)

    def scikit_learns():
        model = kinds[name](**given, **small)
        unset = [key for key, value in model.get_params().items() if value is None]
        model.set_params(**{key: 3 for key in unset if key.endswith("random_state")})
        if "outlier_label" in unset:  # A point without an answer counts as wrong.
            model.set_params(outlier_label="none" if fault == "imbalanced" else -9)
        model.fit(*training)
        score = metrics.accuracy_score if is_classifier else metrics.mean_squared_error
        return [score(y, model.predict(x)) for x, y in (training, test)]

    with warnings.catch_warnings(action="ignore"):
        try:
            found = project.numbers(["train", "train"])
        except InputError as error:
            if "diverged" in error.message:
                assert scikit_learns()[0] > 100 * np.mean(training[1] ** 2)
            else:
                with pytest.raises((TypeError, ValueError, IndexError)):
                    scikit_learns()
            return
        score = "accuracy" if is_classifier else "mse"
        assert [found[score], found[f"test_{score}"]] == pytest.approx(
            scikit_learns(), rel=1e-8, abs=1e-15
        )
