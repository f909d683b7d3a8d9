"""Captions, headings, notes and alt texts are true of every step and panel that they cover."""

import numpy as np
import pytest
from sklearn import ensemble
from sklearn.metrics import mean_squared_error
from sklearn.svm import SVC
from support import SMALL, XYC, classification, csv_of, pipeline, regression, study, texts, written

from mlfigs.data.copies import split
from mlfigs.errors import InputError

MOONS = {"kind": "moons", "std": 0.35, "samples_per_class": 40, "test_fraction": 0.4}
QUICK = {"frames": 3}


def rings(sheet):
    lines = [line for axes in sheet.boxes for line in axes.lines if line.get_markersize() == 15]
    return [x for line in lines for x in line.get_xdata()]


def compared(section, runs, **comparison):
    runs = {name: {"pictures": []} | run for name, run in runs.items()}
    return {"style": SMALL, section: runs, "comparisons": {"c": {"of": list(runs)} | comparison}}


def test_the_best_size_of_an_ensemble_is_among_all_and_no_display_setting_moves_it(project, sheets):
    model = {"class": "GradientBoostingRegressor", "n_estimators": 120, "learning_rate": 0.05}
    found = []
    for shown in ({"animation": {"frames": 8}}, {"animation": False, "filmstrip": [1, 77]}):
        config = regression(data="diabetes", model=model, pictures=["sweep"], **shown)
        found.append((project.configure(config).build().metrics(), project.snippet()))
    assert found[0] == found[1]
    table = np.genfromtxt(project.figures / "a/points.csv", delimiter=",", dtype=str)[1:]
    train, test = (table[table[:, -1] == part, :-1].astype(float) for part in ("train", "test"))
    direct = ensemble.GradientBoostingRegressor(
        n_estimators=120, learning_rate=0.05, random_state=0
    )
    stages = direct.fit(train[:, :-1], train[:, -1]).staged_predict(test[:, :-1])
    errors = [mean_squared_error(test[:, -1], stage) for stage in stages]
    assert [row["test_mse"] for row in found[0][0]["sweep"]] == pytest.approx(errors)
    assert f"where members is {np.argmin(errors) + 1}." in project.snippet()
    assert rings(sheets[-1]) == [np.argmin(errors) + 1]


@pytest.mark.parametrize(
    "model",
    [
        ensemble.RandomForestClassifier(),
        ensemble.AdaBoostClassifier(),
        ensemble.BaggingClassifier(SVC(), max_features=1, max_samples=0.3),
    ],
    ids=lambda model: type(model).__name__,
)
def test_a_classifiers_accuracy_is_known_at_every_size(project, model):
    spec = {"class": type(model).__name__, "n_estimators": 7}
    if getattr(model, "estimator", None).__class__ is SVC:
        spec |= {"estimator": "SVC", "max_features": 1, "max_samples": 0.3}
    config = classification(data=MOONS, model=spec, pictures=["sweep", "boundary"], animation=QUICK)
    found = project.configure(config).build().metrics()["sweep"]
    table = np.genfromtxt(project.figures / "a/points.csv", delimiter=",", dtype=str)[1:]
    train, test = (table[table[:, -1] == part, :-1].astype(float) for part in ("train", "test"))
    fits = (
        model.set_params(n_estimators=size, random_state=0).fit(train[:, :2], train[:, 2])
        for size in range(1, 8)
    )
    scores = [fit.score(test[:, :2], test[:, 2]) for fit in fits]
    assert [row["test_accuracy"] for row in found] == pytest.approx(scores)


@pytest.mark.parametrize(
    ("values", "caption", "ringed"),
    [
        ([30, 40, 50], "Accuracy is a tie: 100.0% at every value of maximum depth.", []),
        (
            [1, 30, 40],
            "Accuracy is highest, at 100.0%, in a tie of maximum depth = 30, 40.",
            [30, 40],
        ),
        (
            [1, 20, 30, 40, 50, 60],
            "in a tie of 5 steps, the first where maximum depth is 20.",
            [20],
        ),
        ([1, 2, 30], "Accuracy is highest, at 100.0%, where maximum depth is 30.", [30]),
    ],
)
def test_a_tie_is_called_a_tie(project, sheets, values, caption, ringed):
    sweep = {"param": "max_depth", "values": values}
    figure = {"data": MOONS | {"test_fraction": 0}, "model": "DecisionTreeClassifier"}
    project.configure(classification(**figure, sweep=sweep, pictures=["sweep"])).build()
    assert project.snippet().count(caption) == 2  # In the alt text too
    assert rings(sheets[-1]) == ringed
    assert ("tie" in written(sheets[-1])) == ("tie" in caption)


def test_a_tie_in_a_study_is_called_a_tie(project, sheets):
    sweep, data = {"param": "max_depth", "values": [50, 60]}, {"n_repeat": 3, "n_test": 20}
    project.configure(study(data=data, models={"T": "DecisionTreeRegressor"}, sweep=sweep)).build()
    assert "Error is a tie" in project.snippet()
    assert not any(map(rings, sheets))


@pytest.mark.parametrize(
    "config",
    [
        regression(model="Ridge", pictures=["sweep"]),
        classification(data=MOONS, model="SVC", pictures=["sweep"]),
        study(data={"n_repeat": 3, "n_test": 20}, models={"R": "Ridge"}),
    ],
)
def test_a_learning_curve_has_no_best_size(project, sheets, config):
    (figures,) = (section for key, section in config.items() if key != "style")
    figures["a"]["sweep"] = {"param": "n_train", "values": [5, 10, 30]}
    project.configure(config).build()
    assert not any(map(rings, sheets))
    assert "as training set size goes from 5 to 30" in project.snippet()
    assert "est, at" not in project.snippet()


@pytest.mark.parametrize(
    ("config", "column"),
    [
        (classification(data=MOONS, model={"hidden": [32]}, pictures=["loss"]), "test_loss"),
        (
            regression(
                data={"n_train": 12, "n_test": 50}, model={"kind": "mlp"}, pictures=["loss"]
            ),
            "test_mse",
        ),
    ],
)
def test_the_lowest_held_out_loss_is_marked(project, sheets, config, column):
    lowest = project.configure(config).build().table("history.csv")[column].argmin()
    assert rings(sheets[-1]) == [lowest]
    assert f"(iteration = {lowest})" in written(sheets[-1])


@pytest.mark.parametrize("stops_early", [False, True])
def test_runs_of_different_lengths_each_have_their_own_count(project, sheets, stops_early):
    long = {"class": "GradientBoostingRegressor", "n_estimators": 92}
    short = long | (
        {"n_iter_no_change": 2, "learning_rate": 0.5} if stops_early else {"n_estimators": 3}
    )
    runs = {"short": {"model": short}, "long": {"model": long}}
    project.configure(compared("regression", runs, animation=False) | {"style": {}}).build()
    size = len(project.metrics("c")["runs"]["short"]["sweep"])
    assert size < 92
    assert texts(sheets[0]).count("Members") == 2
    assert {str(size), "92"} <= set(texts(sheets[0]))


def test_an_alt_text_counts_iterations_only_if_every_run_plays_as_many(project):
    runs = {"few": {"train": {"iterations": 3}}, "more": {"train": {"iterations": 9}}}
    project.configure(
        compared("classification", runs, pictures=["boundary"], animation=QUICK)
    ).build()
    assert "iterations." not in project.snippet("c").splitlines()[0]


def test_a_comparison_judges_by_the_folds_of_its_runs(project, sheets):
    sweep = {"param": "C", "values": [0.1, 10], "folds": 3}
    runs = {name: {"data": MOONS, "model": name, "sweep": sweep} for name in ("SVC", "LinearSVC")}
    config = compared("classification", runs, pictures=["boundary"]) | {"style": {}}
    config["classification"]["SVC"]["pictures"] = ["dataset"]
    project.configure(config).build()
    own = project.metrics("SVC")
    assert project.metrics("c")["runs"]["SVC"] == {key: own[key] for key in own if key != "frames"}
    assert "CV accuracy (%)" in written(sheets[-1])
    assert f"{own['sweep'][-1]['cv_accuracy']:.1%} in cross-validation" in project.snippet("c")


def test_a_comparison_of_two_targets_speaks_of_both(project, sheets):
    x = np.arange(20.0)
    project.write("data.csv", csv_of("x,price,rent", x, 3 * x, [*(x[1:] % 7), "NA"]))
    data = {"path": "data.csv", "features": ["x"]}
    runs = {name: {"data": data | {"target": name}, "model": "Ridge"} for name in ("price", "rent")}
    runs["price"]["style"] = {"xlabel": "Area", "ylabel": "Price in yen"}
    project.configure(compared("regression", runs) | {"style": {}}).build()
    assert "predictions of price, rent." in project.snippet("c")
    assert "rent: One row with a missing value is left out." in project.snippet("c")
    assert "Area" in texts(sheets[0])
    assert "Price in yen" not in texts(sheets[0])


def test_a_note_names_the_panels_that_it_is_true_of(project, sheets):
    runs = {
        name: {"data": {"kind": "iris", "features": features}, "model": "LogisticRegression"}
        for name, features in [("one", ["petal length"]), ("four", "all")]
    }
    project.configure(compared("classification", runs) | {"style": {}}).build()
    assert "no probabilities" not in written(sheets[0])
    assert "four: A slice with" in written(sheets[0])


RULES = {
    "given": {"learning_rate": 0.002},
    "adam": {"optimizer": "adam"},
    "auto": {},
    "penalised": {"l2": 5},
    "scaled": {"learning_rate": 0.002, "standardize": True},
}


@pytest.mark.parametrize("model", [{}, {"hidden": [3]}], ids=["linear", "network"])
@pytest.mark.parametrize(
    "names", [["given", "adam", "auto", "scaled"], ["auto", "adam"], ["auto", "penalised"]]
)
@pytest.mark.parametrize(
    ("section", "key"), [("classification", "initial_loss"), ("regression", "initial_mse")]
)
def test_compared_runs_of_one_data_model_and_seed_share_their_start(
    project, section, key, names, model
):
    runs = {name: {"model": model, "train": RULES[name] | {"iterations": 2}} for name in names}
    config = compared(section, runs, pictures=["loss"])
    config[section]["auto"]["pictures"] = ["dataset"]
    found = project.configure(config).build().metrics("c")["runs"]
    starts = [run.get("initial_cross_entropy", run[key]) for run in found.values()]
    assert starts == pytest.approx([found["auto"][key]] * len(names))
    assert project.metrics("auto")[key] == found["auto"][key]


def test_a_run_with_a_given_rate_keeps_its_start_in_a_comparison(project, other):
    runs = {name: {"train": RULES[name] | {"iterations": 2}} for name in ("adam", "given")}
    found = (
        project.configure(compared("classification", runs, pictures=["loss"])).build().metrics("c")
    )
    alone = other.configure(classification(**runs["given"])).numbers(["generate_data", "train"])
    assert found["runs"]["given"] == alone


def test_the_values_of_a_sweep_share_their_start(project):
    sweep = {"param": "train.optimizer", "values": ["sgd", "adam"]}
    config = classification(train={"iterations": 0}, sweep=sweep, pictures=["sweep"])
    first, second = project.configure(config).build().metrics()["sweep"]
    assert first["accuracy"] == second["accuracy"]


@pytest.mark.parametrize(
    ("config", "title"),
    [
        (
            regression(
                model=pipeline("StandardScaler", "PolynomialFeatures", "LinearRegression"),
                pictures=["fit"],
            ),
            "The fit of PolynomialFeatures → LinearRegression",
        ),
        (
            classification(
                model=pipeline("PolynomialFeatures", "LinearSVC"), pictures=["decision"]
            ),
            "Decision regions of PolynomialFeatures → LinearSVC",
        ),
        (
            classification(
                model={"class": "OneVsRestClassifier", "estimator": "SVC"},
                sweep={"param": "estimator", "values": [{"class": "SVC"}, {"class": "GaussianNB"}]},
                pictures=["decision"],
            ),
            "Decision regions of OneVsRestClassifier(GaussianNB)",
        ),
    ],
)
def test_the_title_names_what_shapes_the_fit(project, sheets, config, title):
    project.configure(config).build()
    assert title in written(sheets[0])


def test_a_flat_svm_has_no_margins(project, sheets):
    x = np.arange(-4, 5)
    project.write("data.csv", csv_of("x,c", x, 1 * (abs(x) < 3)))
    model, data = {"class": "SVC", "kernel": "linear"}, XYC | {"features": ["x"]}
    project.configure(classification(data=data, model=model, pictures=["decision"])).build()
    assert "Margin" not in written(sheets[0])
    assert all(
        patch.get_linestyle() in ("solid", "-")
        for axes in sheets[0].boxes
        for patch in axes.patches
    )


@pytest.mark.parametrize(("rate", "diverges"), [(0.5, True), (0.1, False)])
def test_a_fit_that_diverges_says_so(project, sheets, rate, diverges):
    data = {"coefficients": [4, 3], "x_range": [0, 2], "noise": 0.7}
    train = {"learning_rate": rate, "iterations": 200}
    pictures = ["fit", "filmstrip", "landscape"]
    project.configure(
        regression(data=data, train=train, pictures=pictures, animation=QUICK)
    ).build()
    said = [*map(written, sheets), project.snippet()]
    assert ["The descent diverges" in text for text in said] == [diverges] * 5


def test_one_repeated_row_never_makes_up_the_test_set(project):
    x, labels = np.r_[np.zeros(30), 1 + np.arange(90)], ["no"] * 30 + ["no", "yes"] * 45
    project.write("data.csv", csv_of("x,c", x, labels))
    data = XYC | {"features": ["x"], "test_fraction": 0.3}
    for seed in range(4):
        config = classification(data=data, seed=seed, train={"iterations": 0})
        assert project.configure(config).numbers(["generate_data", "train"])["test_points"] == 36


def test_a_split_is_near_its_size_whatever_the_copies():
    for seed in range(200):
        stream = np.random.RandomState(seed)
        sizes = np.r_[stream.randint(1, 4, 40), stream.randint(1, 60, 2)]
        originals = np.repeat(np.arange(len(sizes)), sizes)
        wanted = len(originals) // 4
        test, training = split(originals, wanted, stream)
        assert not set(originals[test]) & set(originals[training])
        assert wanted <= len(test) <= 1.25 * wanted
        assert np.bincount(originals[test]).max() <= len(test) / 4


@pytest.mark.parametrize("panels", [["landscape", "loss"], ["loss"]])
@pytest.mark.parametrize("is_comparison", [True, False])
def test_a_slide_of_charts_alone_builds(project, sheets, panels, is_comparison):
    runs = {
        name: {"train": {"learning_rate": rate, "iterations": 5}}
        for name, rate in [("a", 0.001), ("b", 0.002)]
    }
    shown = {
        "pictures": ["boundary"],
        "animation": QUICK | {"panels": panels},
        "style": {"preset": "slide", "width": 800},
    }
    config = (
        compared("classification", runs, **shown)
        if is_comparison
        else classification(**runs["a"], **shown)
    )
    project.configure(config).build()
    assert len(sheets[-1].boxes) == len(panels)


TWO = {"kind": "diabetes", "features": ["bmi", "bp"]}


@pytest.mark.parametrize(
    ("config", "message"),
    [
        (
            regression(data=TWO, pictures=["landscape"]),
            r"a\.pictures: the landscape is for a line, and these features make 2",
        ),
        (
            regression(data=TWO, animation={"panels": ["landscape"]}),
            r"a\.animation\.panels: the landscape is for a line",
        ),
        (
            classification(data="iris", pictures=["landscape"]),
            r"a\.pictures: the landscape is for logistic",
        ),
        (
            classification(model="SVC", sweep={"param": ["C", "gamma"], "values": [1, 2]}),
            r"sweep\.param: takes one name, not a list of 2$",
        ),
    ],
)
def test_an_error_names_the_key_that_was_written_and_the_cause(project, config, message):
    with pytest.raises(InputError, match=message):
        project.configure(config).compute(["generate_data", "train", "train", "survey_landscape"])
