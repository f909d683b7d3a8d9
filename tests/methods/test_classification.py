"""scikit-learn's classifiers, against direct fits and their own `predict`."""

import warnings
import zipfile

import numpy as np
import pytest
from pixels import agreement, decoded, pixel_places
from sklearn import datasets, ensemble, metrics
from sklearn.base import clone
from sklearn.decomposition import PCA
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils import all_estimators
from support import XYC, classification, csv_of, frames, milliseconds, texts

from mlfigs.errors import InputError
from mlfigs.methods.runs import models
from mlfigs.records import load

MOONS = {"kind": "moons", "std": 0.3, "samples_per_class": 150, "test_fraction": 0.3}
THREE = {
    "centers": [[0, 0], [3, 0], [1, 3]],
    "std": 1.3,
    "samples_per_class": 60,
    "test_fraction": 0.3,
}
WIDE = {"width": 800}


def split(project):
    """The published points: training features and labels, then the held-out ones."""
    rows = np.genfromtxt(project.figures / "a/points.csv", delimiter=",", dtype=str)
    x, y, is_test = rows[1:, :-2].astype(float), rows[1:, -2], rows[1:, -1] == "test"
    return (x[~is_test], y[~is_test]), (x[is_test], y[is_test])


def fits_with_defaults(kind):
    try:
        return kind()
    except TypeError:
        return None


with warnings.catch_warnings(action="ignore"):
    DEFAULTS = {name: fits_with_defaults(kind) for name, kind in all_estimators("classifier")}


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", [name for name in DEFAULTS if DEFAULTS[name] is not None])
def test_every_classifier_has_the_metrics_of_a_direct_fit(project, name):
    data = THREE | {"centers": [[5, 5], [7, 5], [6, 7]], "std": 0.7, "samples_per_class": 30}
    figure = classification(seed=3, data=data, model=name, pictures=["decision"])
    direct = clone(DEFAULTS[name])
    if direct.get_params().get("random_state", 0) is None:
        direct.set_params(random_state=3)
    try:
        ours = project.configure(figure).build().metrics()
    except InputError:
        with pytest.raises((ValueError, TypeError)):
            direct.fit(*datasets.load_iris(return_X_y=True))
        return
    training, test = split(project)
    direct.fit(*training)
    assert ours["accuracy"] == pytest.approx(direct.score(*training))
    assert ours["test_accuracy"] == pytest.approx(direct.score(*test))
    assert ours["confusion"] == metrics.confusion_matrix(test[1], direct.predict(test[0])).tolist()
    if hasattr(direct, "predict_proba"):
        auc = metrics.roc_auc_score(test[1], direct.predict_proba(test[0]), multi_class="ovr")
        assert ours["auc"] == pytest.approx(auc)


@pytest.mark.parametrize("data", [MOONS, THREE])
@pytest.mark.parametrize(
    ("model", "param", "values"),
    [
        (DecisionTreeClassifier(random_state=0), "max_depth", [3, 30]),
        (KNeighborsClassifier(), "n_neighbors", [4, 1]),
        (SVC(), "gamma", [1, 30]),
        (ensemble.GradientBoostingClassifier(random_state=0), "n_estimators", [2, 60]),
        (ensemble.RandomForestClassifier(random_state=0), "n_estimators", [2, 60]),
        (ensemble.AdaBoostClassifier(random_state=0), "n_estimators", [2, 30]),
        (ensemble.BaggingClassifier(random_state=0), "n_estimators", [2, 10]),
    ],
)
def test_stills_and_frames_are_what_predict_says(project, sheets, data, model, param, values):
    name, is_growing = type(model).__name__, param == "n_estimators"
    figure = {
        "model": {"class": name, param: values[-1]},
        "animation": {"panels": "boundary", "frames": 3},
    }
    figure |= {} if is_growing else {"sweep": {"param": param, "values": values}}
    project.configure(
        classification(data=data, **figure, pictures=["decision", "boundary"], style=WIDE)
    )
    film, (training, test) = frames(project.build().figures / "a/boundary.gif"), split(project)
    for frame, value in zip((-2, -1), values, strict=True):
        direct = clone(model).set_params(**{param: value}).fit(*training)
        assert agreement(sheets[1], film[frame], direct) >= 0.9995
        row = project.metrics()["sweep"][project.metrics()["frames"][frame]]
        assert (row["value"], row["test_accuracy"]) == (value, pytest.approx(direct.score(*test)))
    still = frames(project.figures / "a/decision.png")[0]
    assert agreement(sheets[0], still, direct) >= 0.9995

    (axes,) = sheets[0].boxes
    bands = decoded(sheets[0], axes, still, len(direct.classes_))[1]
    assert ("Probability:" in texts(sheets[0])) == hasattr(direct, "predict_proba")
    if hasattr(direct, "predict_proba"):
        some = np.flatnonzero(bands >= 0)[::23]
        confidence = direct.predict_proba(pixel_places(sheets[0], axes)[some]).max(axis=1)
        assert np.mean(np.digitize(confidence + 1e-9, [0.7, 0.9]) == bands[some]) > 0.99
    else:
        assert np.mean(bands[bands >= 0] == 1) > 0.9995  # The rest are blends beside a line.


def test_a_trees_edges_are_its_thresholds(project, sheets):
    model = {"class": "DecisionTreeClassifier", "max_depth": 3}
    project.configure(classification(data=MOONS, model=model, pictures=["decision"])).build()
    tree = DecisionTreeClassifier(max_depth=3, random_state=0).fit(*split(project)[0]).tree_
    (axes,) = sheets[0].boxes
    for ring in axes.patches[-1].get_path().to_polygons():
        assert (np.diff(ring, axis=0) == 0).any(axis=1).all(), "straight"
        for values, column, (low, high) in zip(
            ring.T, (0, 1), (axes.get_xlim(), axes.get_ylim()), strict=True
        ):
            for value in values[(low < values) & (values < high)]:
                assert np.abs(tree.threshold[tree.feature == column] - value).min() < 1e-9


def test_pipelines_grow_too(project, sheets):
    steps = ["StandardScaler", {"class": "GradientBoostingClassifier", "n_estimators": 20}]
    figure = {"model": {"class": "Pipeline", "steps": steps}, "animation": {"frames": 3}}
    project.configure(
        classification(data=MOONS, **figure, pictures=["boundary"], style=WIDE)
    ).build()
    for frame, size in ((1, 2), (2, 20)):
        boosting = ensemble.GradientBoostingClassifier(n_estimators=size, random_state=0)
        direct = make_pipeline(StandardScaler(), boosting).fit(*split(project)[0])
        assert (
            agreement(sheets[0], frames(project.figures / "a/boundary.gif")[frame], direct)
            >= 0.9995
        )


def test_a_linear_svm_shows_its_margins_and_support_vectors(project, sheets):
    figure = {"data": {"test_fraction": 0.2}, "model": {"class": "SVC", "kernel": "linear"}}
    assert "a/boundary.gif" not in project.configure(classification(**figure)).build().files()
    direct, (axes,) = SVC(kernel="linear").fit(*split(project)[0]), sheets[0].boxes
    np.testing.assert_array_equal(
        axes.collections[0].get_offsets(), split(project)[0][0][sorted(direct.support_)]
    )
    margins = [patch.get_path().vertices for patch in axes.patches if patch.get_linewidth() == 1.2]
    assert sorted(direct.decision_function(one).mean() for one in margins) == pytest.approx([-1, 1])


def test_adaboost_shows_the_weights_that_its_next_member_gets(project, sheets):
    model = {"class": "AdaBoostClassifier", "n_estimators": 3}
    project.configure(classification(data=MOONS, model=model, pictures=["decision"])).build()
    x, y = split(project)[0]
    fourth = (
        ensemble.AdaBoostClassifier(n_estimators=4, random_state=0).fit(x, y).estimators_[3].tree_
    )
    (axes,) = sheets[0].boxes
    areas = dict(
        zip(
            map(tuple, axes.collections[0].get_offsets().data),
            axes.collections[0].get_sizes(),
            strict=True,
        )
    )
    assert len(areas) > 5
    # Weights over the mean are drawn; the next member's left leaf tells the true ones.
    tracing = next(project.store.folder.glob("jobs/train/*/Run*.npz"))
    weights = load(tracing).snapshots[-1].emphasis
    weights, goes_left = weights[weights > 0], x[:, fourth.feature[0]] <= fourth.threshold[0]
    assert weights[goes_left].sum() / len(x) == pytest.approx(fourth.weighted_n_node_samples[1])
    assert (
        np.ptp(
            [areas[tuple(point)] / one for point, one in zip(x, weights, strict=True) if one > 1]
        )
        < 1e-6
    )


def test_a_sweep_plays_slowly_and_can_vary_our_own_settings(project, other):
    figure = {"data": MOONS, "model": {"hidden": 4}, "train": {"iterations": 40}}
    sweep = {"param": "train.l2", "values": [0, 5, 100]}
    swept = project.configure(classification(**figure, sweep=sweep)).build().metrics()
    assert milliseconds(project.figures / "a/boundary.gif") == 2 * 1000 + 2000
    for row in swept["sweep"]:
        other.configure(
            classification(**figure | {"train": {"iterations": 40, "l2": row["value"]}})
        )
        alone = other.numbers(["generate_data", "train"])
        assert (row["accuracy"], row["test_accuracy"]) == (
            alone["accuracy"],
            alone["test_accuracy"],
        )
    assert swept["loss"] == alone["loss"]


@pytest.mark.parametrize("model", [{}, "KNeighborsClassifier"])
def test_a_sweep_over_n_train_shows_only_the_points_trained_on(project, sheets, model):
    sweep = {"param": "n_train", "values": [10, 100]}
    project.configure(classification(data=MOONS, model=model, sweep=sweep, pictures=["filmstrip"]))
    assert project.build().metrics()["points"] == 190
    assert [sum(len(line.get_xdata()) for line in axes.lines) for axes in sheets[0].boxes] == [
        100,
        190,
    ]


def test_edits_refit_only_what_they_must_and_nothing_is_a_pickle(project, other, monkeypatch):
    fitted, fit = [], models.fit_estimator
    monkeypatch.setattr(
        models, "fit_estimator", lambda spec, *rest: fitted.append(spec) or fit(spec, *rest)
    )

    def config(values, title="One"):
        sweep = {"param": "n_neighbors", "values": values}
        return classification(
            data=MOONS, model="KNeighborsClassifier", sweep=sweep, style={"title": title}
        )

    project.configure(config([1, 5])).build()
    assert project.configure(config([1, 5], "Two")).build().ran == ["draw_stills", "animate"]
    project.configure(config([1, 3, 5])).build().configure(config([1, 3, 5, 9])).build()
    assert [spec["n_neighbors"] for spec in fitted] == [1, 5, 3, 9]
    assert project.files() == other.configure(config([1, 3, 5, 9])).build().files()
    for record in project.store.folder.rglob("*.npz"):
        with zipfile.ZipFile(record) as archive:
            assert all(b"'|O'" not in archive.read(name)[:128] for name in archive.namelist())


@pytest.mark.parametrize("model", [{}, {"class": "LogisticRegression", "C": 1e9, "tol": 1e-9}])
def test_one_feature_gives_the_probability_curve(project, sheets, model):
    stream = np.random.RandomState(0)
    hours = stream.uniform(0, 10, 60).round(2)
    passed = (hours + 2 * stream.randn(60) > 5).astype(int)
    project.write("data.csv", csv_of("x,c", hours, passed))
    project.configure(
        classification(data=XYC | {"features": "x"}, model=model, pictures=["decision"])
    ).build()
    (axes,) = sheets[0].boxes
    x, chance = axes.lines[0].get_xydata().T
    direct = LogisticRegression(C=np.inf, tol=1e-9).fit(hours[:, None], passed)
    np.testing.assert_allclose(chance, direct.predict_proba(x[:, None])[:, 1], atol=1e-4)
    assert "Probability of Class 1" in texts(sheets[0])


@pytest.mark.parametrize("plane", [None, ["proline", "alcohol"]])
def test_more_features_are_all_used_and_drawn_on_a_named_slice(project, sheets, plane):
    data = {"kind": "wine", "features": "all", "test_fraction": 0.3}
    model = {"class": "Pipeline", "steps": ["StandardScaler", "KNeighborsClassifier"]}
    project.configure(
        classification(data=data, model=model, plane=plane, pictures=["decision"], style=WIDE)
    )
    ours, (training, test) = project.build().metrics(), split(project)
    direct = make_pipeline(StandardScaler(), KNeighborsClassifier()).fit(*training)
    assert ours["test_accuracy"] == pytest.approx(direct.score(*test))
    wine, (axes,) = datasets.load_wine(), sheets[0].boxes
    wrong = np.sum(direct.predict(wine.data) != wine.target_names[wine.target])
    rings = [line for line in axes.lines if line.get_markerfacecolor() == "none"]
    assert sum(len(line.get_xdata()) for line in rings) == wrong > 0
    assert "A slice" in " ".join(texts(sheets[0]))
    assert (plane or ["Principal component 1"])[0] in texts(sheets[0])

    pca = make_pipeline(StandardScaler(), PCA(2)).fit(wine.data)
    signs = np.sign(pca.transform(wine.data[:1])[0]) * [-1, 1]

    def to_features(places):
        points = np.tile(np.median(wine.data, axis=0), (len(places), 1))
        points[:, [12, 0]] = places
        return points if plane else pca.inverse_transform(places * signs)

    assert agreement(sheets[0], sheets[0].pixels(), direct, to_features) > 0.999


@pytest.mark.parametrize("model", [{}, "KNeighborsClassifier"])
def test_confusion_roc_and_precision_recall_are_scikit_learns(project, sheets, model):
    pictures = ["confusion", "roc", "precision_recall"]
    ours = (
        project.configure(classification(data=MOONS, model=model, pictures=pictures))
        .build()
        .metrics()
    )
    training, (x, y) = split(project)
    direct = (KNeighborsClassifier() if model else LogisticRegression(C=np.inf, tol=1e-10)).fit(
        *training
    )
    scores = direct.predict_proba(x)[:, 1]
    cells, roc, _ = (next(iter(sheet.boxes)) for sheet in sheets)
    assert [int(text.get_text()) for text in cells.texts] == metrics.confusion_matrix(
        y, direct.predict(x)
    ).ravel().tolist()
    curve = metrics.roc_curve(y, scores, pos_label="1", drop_intermediate=False)[:2]
    np.testing.assert_allclose(roc.lines[0].get_xydata().T, curve)
    assert ours["auc"] == pytest.approx(metrics.roc_auc_score(y, scores))
    precision = metrics.average_precision_score(y, scores, pos_label="1")
    assert f"Class 1: average precision {precision:.3f}" in texts(sheets[2])


def test_a_sheet_of_classifiers_against_datasets(project, sheets):
    models, tables = ["GaussianNB", "SVC", "DecisionTreeClassifier"], [MOONS, THREE]
    runs = {
        f"{name}{at}": {"data": data, "model": name, "pictures": []}
        for at, data in enumerate(tables)
        for name in models
    }
    project.configure({"classification": runs, "comparisons": {"c": {"of": list(runs)}}}).build()
    assert {name for name in project.files() if "/" in name} == {
        "c/decision.png",
        "c/metrics.json",
        "c/snippet.md",
    }
    limits = [axes.get_xlim() for axes in sheets[0].boxes]
    assert [limits.index(one) for one in limits] == [0, 0, 0, 3, 3, 3]
    shown = [text for text in texts(sheets[0]) if text.endswith("%") and "." in text]
    assert shown == [f"{run['test_accuracy']:.1%}" for run in project.metrics("c")["runs"].values()]


@pytest.mark.parametrize(
    ("figure", "message"),
    [
        (
            {"model": "DecisionTreeRegressor"},
            r"model: .* is not a classifier; use DecisionTreeClassifier",
        ),
        ({"model": {"class": "SVC", "kernal": "rbf"}}, r"model\.kernal: .*did you mean kernel"),
        ({"model": "SVC", "train": {"iterations": 3}}, r"a\.train: is for our own models"),
        (
            {"model": "SVC", "sweep": {"param": "C", "values": [1, -1]}},
            r"values\[1\]: SVC .*'C' parameter",
        ),
        (
            {"model": "SVC", "sweep": {"param": "n_train", "values": [9, 99]}},
            r"values\[1\]: n_train must be",
        ),
        ({"model": "SVC", "pictures": ["loss"]}, "pictures: loss needs iterations"),
        ({"model": "SVC", "pictures": ["boundary"]}, "add a `sweep`"),
        ({"sweep": {"param": "l2", "values": [0, 1]}}, r"sweep\.param: .*train\.l2"),
        (
            {"sweep": {"param": "train.l2", "values": [0, -1]}},
            r"sweep\.values\[1\]: must be a number",
        ),
        ({"model": {"kind": "perceptron"}, "train": {"l2": 1}}, r"train\.l2: the perceptron rule"),
        ({"animation": {"panels": "hidden"}}, "hidden needs iterations of descent of an mlp"),
        ({"model": "BaggingClassifier", "filmstrip": [11]}, "there are 10 members"),
    ],
)
def test_a_bad_combination_is_refused_before_any_fit(project, monkeypatch, figure, message):
    monkeypatch.setattr(models, "fit_estimator", lambda *_: pytest.fail("it was fitted"))
    with pytest.raises(InputError, match=message):
        project.configure(classification(**figure)).build()
