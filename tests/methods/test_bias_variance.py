"""The decomposition, against the published table, its definition, theory and mlxtend."""

import numpy as np
import pytest
from mlxtend.evaluate import bias_variance_decomp
from sklearn.datasets import load_diabetes, load_wine
from sklearn.ensemble import BaggingRegressor
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor
from support import study

from mlfigs.data.generated import TRUTHS
from mlfigs.errors import InputError
from mlfigs.methods.bias_variance import families, samples
from mlfigs.methods.bias_variance.fitting import fit_independently
from mlfigs.methods.bias_variance.settings import BiasVariance, RepeatedFunction, ResampledCsv
from mlfigs.methods.bias_variance.terms import decompose
from mlfigs.models import estimators

TREE = {"class": "DecisionTreeRegressor"}
BAGGING = {"class": "BaggingRegressor", "n_estimators": 3}
FEW = {"n_repeat": 6, "n_test": 60}


def predictions(spec, test, training):
    ((_, fits),) = fit_independently([spec], training, test, range(len(training.rows)), 0)
    return fits.predictions[:, : len(test.truth)]


def as_csv(features, target):
    names = [f"f{at}" for at in range(features.shape[1])]
    rows = (
        ",".join(map(repr, [*x, y]))
        for x, y in zip(features.tolist(), target.tolist(), strict=True)
    )
    return names, "\n".join([",".join([*names, "y"]), *rows]).encode()


@pytest.fixture
def fitted(monkeypatch):
    """The specs of each family that gets fitted, once for all its repeats."""
    seen, fit_family = [], families.fit_family

    def spy(family, *arguments, **options):
        if family not in seen:
            seen.append(family)
        return fit_family(family, *arguments, **options)

    monkeypatch.setattr("mlfigs.methods.bias_variance.fitting.fit_family", spy)
    return seen


def test_the_published_table(project):
    models = project.configure(study(random_stream="shared")).build().metrics()["models"]
    table = {
        name: [round(terms[key], 4) for key in ("error", "bias2", "variance", "noise")]
        for name, terms in models.items()
    }
    assert table == {
        "Tree": [0.0255, 0.0003, 0.0152, 0.0098],
        "Bagging(Tree)": [0.0196, 0.0004, 0.0092, 0.0098],
    }
    assert round(models["Tree"]["residual"], 4) == 0.0002


@pytest.mark.parametrize(("kind", "noise"), [("two_bumps", 0.5), ("sine", 0.1), ("step", 0)])
def test_terms_follow_their_definitions(kind, noise):
    test, training = samples.generate(
        RepeatedFunction(kind=kind, noise=noise, n_repeat=12, n_test=1500), 1
    )
    fits = predictions(TREE, test, training[None])
    terms, _, _ = decompose(fits, test)
    assert terms["error"] == pytest.approx(np.mean((test.targets[:, None] - fits) ** 2))
    assert terms["bias2"] == pytest.approx(np.mean((test.truth - fits.mean(axis=0)) ** 2))
    assert terms["variance"] == pytest.approx(fits.var(axis=0).mean())
    assert terms["noise"] == pytest.approx(test.targets.var(axis=0).mean())
    bias, offset = fits.mean(axis=0) - test.truth, test.targets.mean(axis=0) - test.truth
    assert terms["residual"] == pytest.approx(
        np.mean(offset**2 - 2 * bias * offset), rel=1e-8, abs=1e-15
    )


def test_the_residual_shrinks_with_more_repeats():
    residuals = []
    for repeats in (5, 50, 500):
        test, training = samples.generate(RepeatedFunction(n_repeat=repeats), 0)
        residuals.append(
            abs(decompose(predictions(TREE, test, training[None]), test)[0]["residual"])
        )
    assert residuals[0] > 4 * residuals[1] > 16 * residuals[2]


def test_linear_regressions_variance_agrees_with_theory(monkeypatch):
    monkeypatch.setitem(TRUTHS, "sine", lambda x: 2 * x + 1)
    test, training = samples.generate(
        RepeatedFunction(kind="sine", noise=0.5, n_train=30, n_repeat=600, n_test=200), 0
    )
    terms, _, _ = decompose(predictions({"class": "LinearRegression"}, test, training[None]), test)
    # σ² (1/n + E[(x − x̄)² / Sxx]), averaged over the training sets and the test points.
    x, at = training[None].features.reshape(600, 30), test.features[:, 0]
    leverage = 1 / 30 + (at - x.mean(axis=1)[:, None]) ** 2 / (30 * x.var(axis=1))[:, None]
    assert abs(terms["variance"] - 0.25 * leverage.mean()) < terms["standard_error"]["variance"]


def test_standard_errors_match_the_scatter_between_studies():
    found = []
    for seed in range(60):
        test, _ = samples.generate(RepeatedFunction(n_repeat=40, n_test=30, noise=0.3), 0)
        stream = np.random.RandomState(seed)
        test.targets[:] = test.truth + 0.3 * stream.randn(40, 30)
        found.append(decompose(test.truth + 0.5 + 0.4 * stream.randn(40, 1), test)[0])
    for term in ("error", "bias2", "variance", "noise"):
        claimed = np.mean([terms["standard_error"][term] for terms in found])
        assert claimed == pytest.approx(np.std([terms[term] for terms in found]), rel=0.25)


@pytest.mark.parametrize(
    ("load", "model", "loss", "bias"),
    [
        (load_diabetes, DecisionTreeRegressor, "mse", "bias2"),
        (load_wine, DecisionTreeClassifier, "0-1_loss", "bias"),
    ],
)
def test_real_data_equals_mlxtend(load, model, loss, bias):
    names, content = as_csv(*load(return_X_y=True))
    data = ResampledCsv(path="data.csv", features=names, target="y", n_repeat=30)
    (test, training), _ = samples.resample(samples.read(data, content, bias == "bias"), data, 4)
    pool = training[None]
    spec = {"class": model.__name__, "max_depth": 2, "random_state": 0}
    terms, _, _ = decompose(predictions(spec, test, pool), test)
    # Our bootstrap samples are the ones that mlxtend draws from the same seed.
    theirs = bias_variance_decomp(
        model(max_depth=2, random_state=0),
        pool.features,
        pool.targets,
        test.features,
        test.truth,
        loss,
        30,
        4,
    )
    np.testing.assert_allclose([terms["error"], terms[bias], terms["variance"]], theirs, rtol=1e-9)
    assert (terms["noise"], terms["residual"]) == (None, 0)
    assert len(test.truth) + len(pool.targets) == len(content.splitlines()) - 1


def test_integer_targets_give_float_predictions():
    names, content = as_csv(np.arange(30.0)[:, None], np.arange(30) % 2)
    data = ResampledCsv(path="a", features=names, target="y", n_repeat=3)
    (test, training), _ = samples.resample(samples.read(data, content, False), data, 0)
    assert (predictions({"class": "LinearRegression"}, test, training[None]) % 1).all()


@pytest.mark.parametrize(
    "wrap",
    [
        lambda size: {"class": "BaggingRegressor", "n_estimators": size, "max_features": 1.0},
        lambda size: {"class": "RandomForestRegressor", "n_estimators": size},
        lambda size: {"class": "GradientBoostingRegressor", "n_estimators": size, "subsample": 0.5},
        lambda size: {"class": "AdaBoostRegressor", "n_estimators": size},
        lambda size: {
            "class": "Pipeline",
            "steps": [["last", {"class": "ExtraTreesRegressor", "n_estimators": size}]],
        },
    ],
)
def test_one_ensemble_serves_every_smaller_size_exactly(wrap, fitted):
    test, training = samples.generate(RepeatedFunction(n_repeat=2, n_test=50), 0)
    specs = [wrap(size) for size in (7, 1, 3)]
    together = dict(fit_independently(specs, training[None], test, range(2), 0))
    assert len(fitted) == 1
    for index, spec in enumerate(specs):
        np.testing.assert_array_equal(
            together[index].predictions[:, :50], predictions(spec, test, training[None])
        )


def test_results_depend_on_neither_order_nor_company_nor_job_size(project, other):
    alone = project.configure(study(data=FEW, models={"B": BAGGING})).build().metrics()["models"]
    forest = {"class": "RandomForestRegressor", "n_estimators": 2}
    other.configure(
        study(data=FEW, models={"F": forest, "Renamed": BAGGING}, repeats_per_job=4)
    ).build()
    assert other.ran.count("fit") == 2
    assert other.metrics()["models"]["Renamed"] == alone["B"]


@pytest.mark.parametrize("stream", ["independent", "shared"])
def test_a_new_model_or_sweep_value_is_the_only_one_fitted(project, other, fitted, stream):
    sweep = {"param": "max_depth", "values": [1, 2]}
    project.configure(
        study(data=FEW, models={"T": TREE}, sweep=sweep, random_stream=stream)
    ).build()
    fitted.clear()
    grown = study(
        data=FEW,
        models={"T": TREE, "B": BAGGING},
        sweep=sweep | {"values": [1, 2, 5]},
        random_stream=stream,
    )
    project.configure(grown).build()
    assert sorted(fitted, key=repr) == [[BAGGING], [TREE | {"max_depth": 5}]]
    assert project.files() == other.configure(grown).build().files()


def test_sweeps_trade_bias_for_variance(project):
    sweep = {"param": "max_depth", "values": [1, 3, None]}
    metrics = (
        project.configure(study(data={"n_repeat": 20}, models={"T": TREE}, sweep=sweep))
        .build()
        .metrics()
    )
    shallow, middle, full = metrics["sweep"]
    assert shallow["bias2"] > middle["bias2"] > full["bias2"]
    assert full == {"value": None} | metrics["models"]["T"]
    sweep = {"param": "n_train", "values": [10, 200]}
    few, many = (
        project.configure(study(data={"n_repeat": 20}, models={"T": TREE}, sweep=sweep))
        .build()
        .metrics()["sweep"]
    )
    assert few["variance"] > 3 * many["variance"]
    assert few["noise"] == many["noise"]


def test_one_core_and_two_give_the_same_bytes(project, other):
    config = study(data=FEW, models={"B": BAGGING, "K": "KNeighborsRegressor"})
    project.configure(config).mlfigs("build", "--", "--cores", "2")
    assert project.files() == other.configure(config).build().files()


def test_specs_build_nested_estimators():
    models = {
        "P": {
            "class": "Pipeline",
            "steps": [
                {"class": "MinMaxScaler", "feature_range": ["-1", "1"]},
                BAGGING | {"estimator": TREE},
            ],
        }
    }
    figure = BiasVariance(
        models=models,
        sweep={"param": "baggingregressor__estimator__max_depth", "values": ["2", "None"]},
    )
    built = [estimators.build(spec) for spec, _ in figure.swept()]
    assert built[0][0].feature_range == (-1, 1)
    assert isinstance(built[0][-1], BaggingRegressor)
    assert [one.get_params()["baggingregressor__estimator__max_depth"] for one in built] == [
        2,
        None,
    ]


@pytest.mark.parametrize(
    ("figure", "message"),
    [
        (
            {"models": {"T": TREE | {"max_depth": -1}}},
            r"a\.models\.T: DecisionTreeRegressor cannot be fitted: The 'max_depth'",
        ),
        (
            {"models": {"S": {"class": "SVR", "C": -1}}, "random_stream": "shared"},
            r"a\.models\.S: SVR cannot be fitted",
        ),
        (
            {
                "models": {"K": "KNeighborsRegressor"},
                "sweep": {"param": "n_neighbors", "values": [1, 99]},
            },
            r"sweep\.values\[1\]",
        ),
    ],
)
def test_a_fit_that_fails_names_its_model(project, figure, message):
    with pytest.raises(InputError, match=message):
        project.configure(study(data=FEW, **figure)).build()
