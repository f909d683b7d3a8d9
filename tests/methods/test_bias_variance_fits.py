"""Fits that are kept apart, seeded, exact, given the user's labels, and refused if meaningless."""

import re
import sys

import numpy as np
import pytest
from sklearn.utils import all_estimators
from support import REPOSITORY, XT, csv_of, pipeline, study

from mlfigs.errors import InputError
from mlfigs.methods.bias_variance import fitting
from mlfigs.settings import catalogue

NUMBERS = ["sample", "fit", "decompose"]
TREE = {"T": "DecisionTreeRegressor"}
STEPS = np.arange(300)
WAVE = np.sin(STEPS / 15) + 0.05 * np.random.RandomState(0).randn(300)


def terms(project, x, t, models, data=None, **figure):
    """Each model's entry in metrics.json, with nothing drawn."""
    project.write("data.csv", csv_of("x,t", x, t))
    return project.configure(study(data=XT | (data or {}), models=models, **figure)).numbers(
        NUMBERS
    )


@pytest.mark.parametrize("stream", ["independent", "shared"])
def test_no_fit_changes_the_input_of_another(project, stream):
    models = {
        "In place": pipeline({"class": "StandardScaler", "copy": False}, "Ridge"),
        "Usual": pipeline("StandardScaler", "Ridge"),
    }
    in_place, usual = terms(project, STEPS, STEPS / 30 + WAVE, models, random_stream=stream)
    assert in_place == usual
    assert usual["error"] < 1


@pytest.mark.filterwarnings("ignore::FutureWarning")
def test_every_estimator_gives_the_same_numbers_every_time(project, other):
    """Whatever state NumPy's global stream is in, which the fits leave as they found it."""
    stream, repeatable = np.random.RandomState(0), []
    training = stream.randint(1, 5, (40, 2)).astype(float), 1 + stream.rand(40)
    for name, kind in all_estimators():
        role, spec = catalogue.installed()[name]["role"], {"class": name}
        if "n_estimators" in catalogue.installed()[name]["parameters"]:
            spec["n_estimators"] = 3
        if role == "other" and hasattr(kind, "transform"):
            spec = {"class": "Pipeline", "steps": [["a", spec], ["b", {"class": "Ridge"}]]}
        targets = training[1].round() - 1 if role == "classifier" else training[1]
        runs = []
        try:
            for state in (1, 2):
                np.random.seed(state)
                runs.append(fitting.fit_family([spec], (training[0], targets), training[0], (0, 0)))
        except InputError:
            continue
        np.testing.assert_equal(*runs, err_msg=name)
        repeatable.append(name)
    assert "TargetEncoder" in repeatable
    assert len(repeatable) > 120

    models = {"E": pipeline("TargetEncoder", "Ridge")}
    np.random.seed(5)
    assert terms(project, STEPS % 7, WAVE, models) == terms(other, STEPS % 7, WAVE, models)
    assert np.random.rand() == np.random.RandomState(5).rand()


@pytest.mark.parametrize(
    ("x", "t"), [(1_700_000_000 + STEPS, WAVE), (STEPS * 2.0**-40, WAVE), (STEPS, 1.7e9 + WAVE)]
)
def test_a_tree_loses_no_digits_to_an_offset_or_a_tiny_unit(project, other, x, t):
    (awkward,), (plain,) = terms(project, x, t, TREE), terms(other, STEPS, WAVE, TREE)
    assert awkward["error"] == pytest.approx(plain["error"], rel=1e-4)


@pytest.mark.parametrize(
    ("labels", "constant"), [((1, 2), 1), (("no", "yes"), "no"), (("true", "false"), "true")]
)
def test_parameters_speak_of_the_users_labels(project, labels, constant):
    common, rare = labels
    models = {
        "Constant": {"class": "DummyClassifier", "strategy": "constant", "constant": constant},
        "Rare": {"class": "RidgeClassifier", "class_weight": {common: 1e-9, rare: 1}, "alpha": 1e9},
        "Common": {"class": "LogisticRegression", "class_weight": {common: 1e6, rare: 1}},
    }
    column = [rare if at % 10 == 5 else common for at in range(100)]
    found = terms(project, range(100), column, models, loss="zero_one")
    held_out = np.random.RandomState([0, 0]).permutation(100)[:30]
    share = np.mean(held_out % 10 == 5)
    assert [one["error"] for one in found] == pytest.approx([share, 1 - share, share])
    models["Rare"]["class_weight"] = {"third": 2}
    with pytest.raises(
        InputError, match=r"models\.Rare: class_weight: no class has the label third"
    ):
        terms(project, range(100), column, models, loss="zero_one")


@pytest.mark.parametrize(
    "model",
    [
        "KMeans",
        "IsolationForest",
        pipeline("StandardScaler", "GaussianMixture"),
        {"class": "BaggingRegressor", "estimator": {"class": "KMeans"}},
    ],
)
def test_a_model_that_predicts_no_target_is_refused(project, model):
    with pytest.raises(InputError, match=r"models\.M: \w+ is not a regressor or a classifier"):
        project.configure(study(models={"M": model})).plan()


@pytest.mark.parametrize("model", ["SGDRegressor", {"class": "MLPRegressor", "max_iter": 5}])
def test_a_diverged_fit_is_an_error_that_suggests_a_scaler(project, model):
    with pytest.raises(InputError, match=r"models\.M: \w+ diverged.*StandardScaler"):
        terms(project, 1000 * STEPS, WAVE, {"M": model})


def test_unconverged_fits_are_counted(project):
    models = {"Hasty": pipeline("StandardScaler", {"class": "MLPRegressor", "max_iter": 2})} | TREE
    assert [one["unconverged"] for one in terms(project, STEPS, WAVE, models)] == [10, 0]
    assert "10 of 10 fits of Hasty did not converge" in project.build().said
    assert project.metrics()["models"]["Hasty"]["unconverged"] == 10


def test_copies_of_a_row_stay_on_one_side_of_the_split(project, other):
    x, t = np.random.RandomState(0).randn(2, 100)
    (copied,), (plain,) = terms(project, x.repeat(4), t.repeat(4), TREE), terms(other, x, t, TREE)
    assert copied["error"] == pytest.approx(plain["error"], rel=0.3)


def test_equal_rows_of_coarse_values_are_separate_observations(project):
    stream = np.random.RandomState(0)
    x = stream.randint(8, size=600)
    labels = (x % 2) ^ (stream.rand(600) < 0.1)
    (found,) = terms(project, x, labels, {"T": "DecisionTreeClassifier"}, loss="zero_one")
    assert found["error"] == pytest.approx(0.1, abs=0.04)


def test_a_bootstrap_sample_that_misses_the_rare_class_still_builds(project):
    labels = np.isin(np.arange(200), [50, 150]).astype(int)
    models, many = {"L": "LogisticRegression"}, {"n_repeat": 40}
    (found,) = terms(project, np.arange(200) / 200, labels, models, many, loss="zero_one")
    assert found["error"] < 0.04
    assert f"{found['one_class']} of 40 bootstrap samples drew one class" in project.build().said


def test_the_standard_error_of_bias_squared_matches_its_spread(project):
    found = [
        project.configure(study(seed=seed, models=TREE)).numbers(NUMBERS)[0] for seed in range(60)
    ]
    claimed = np.mean([one["standard_error"]["bias2"] for one in found])
    assert claimed == pytest.approx(np.std([one["bias2"] for one in found]), rel=0.25)


def test_the_manuals_recipe_repeats_our_numbers_with_mlxtend(project):
    page = (REPOSITORY / "docs/bias-variance.md").read_text(encoding="utf-8")
    config, script = (
        re.search(f"```{kind}\n(.*?)```", page, re.S)[1] for kind in ("yaml", "python")
    )
    project.write("houses.csv", csv_of("area,price", STEPS, WAVE)).configure(config).build()
    printed = project.run(sys.executable, "-c", script, check=True).stdout
    ours = project.metrics("houses")["models"]["Tree"]
    assert [float(word) for word in printed.split()] == pytest.approx(
        [ours["error"], ours["bias2"], ours["variance"]], rel=1e-9
    )


def test_the_installed_scikit_learn_decides_what_exists(project, tmp_path):
    (tmp_path / "scikit_learn-1.99.0.dist-info").mkdir()
    (tmp_path / "scikit_learn-1.99.0.dist-info/METADATA").write_text(
        "Name: scikit-learn\nVersion: 1.99.0\n"
    )
    (tmp_path / "sitecustomize.py").write_text(
        "import sklearn.linear_model as m\ndel m.PassiveAggressiveRegressor"
    )
    project.configure(study(models={"M": "PassiveAggressiveRegressor"}))
    done = project.mlfigs("build", status=2, env={"PYTHONPATH": str(tmp_path)})
    assert "scikit-learn has no estimator PassiveAggressiveRegressor" in done.stderr
