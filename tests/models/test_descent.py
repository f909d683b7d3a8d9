"""Datasets, models and descent, against finite differences, replays and scikit-learn."""

import numpy as np
import pytest
from scipy.special import expit, softmax
from sklearn.datasets import load_iris, make_blobs
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from support import GARDEN, classification, trained

from mlfigs.data.dataset import Dataset
from mlfigs.errors import InputError
from mlfigs.inputs.features import Feature
from mlfigs.models import portable
from mlfigs.models.landscape import survey
from mlfigs.models.network import Network

THREE = {"centers": [[0, 0], [3, 0], [0, 3]], "std": 1.5}


def table(points, labels):
    classes = [str(label) for label in range(labels.max() + 1)]
    return Dataset(
        points, labels, np.zeros(len(labels), bool), classes, [Feature("u"), Feature("v")]
    )


def test_blobs_are_scikit_learns():
    points, labels = make_blobs(
        [40, 40], centers=[[2.5, 2.5], [7.5, 7.5]], cluster_std=1.8, shuffle=False, random_state=5
    )
    dataset = trained(seed=5, train={"iterations": 0}).dataset
    np.testing.assert_allclose(dataset.points, points, rtol=1e-9)
    np.testing.assert_array_equal(dataset.targets, labels)


def test_shapes_are_what_their_names_say():
    rings = trained(
        data={"kind": "rings", "std": 0, "radii": [1, 4]}, train={"iterations": 0}
    ).dataset
    np.testing.assert_allclose(np.hypot(*rings.points.T), 1 + 3 * rings.targets, rtol=1e-8)
    xor = trained(data={"kind": "xor", "std": 0.1}, train={"iterations": 0}).dataset
    np.testing.assert_array_equal(xor.points.prod(axis=1) < 0, xor.targets)


def test_held_out_points_are_a_share_of_each_class_and_teach_nothing():
    run = trained(data=THREE | {"test_fraction": 0.25}, train={"iterations": 30})
    points, labels = run.dataset.part(held_out=True)
    assert np.bincount(labels).tolist() == [10, 10, 10]
    alone = trained(table(*run.dataset.part(held_out=False)), data=THREE, train={"iterations": 30})
    np.testing.assert_array_equal(run.trajectory.parameters, alone.trajectory.parameters)
    probabilities = softmax(run.scorer(30)(points.T), axis=0).T
    assert run.trajectory.curves["test_loss"][-1] == pytest.approx(
        log_loss(labels, probabilities, normalize=False)
    )


def test_portable_functions_are_as_accurate_as_numpys():
    x = np.random.RandomState(0).uniform(-200, 200, 100_000)
    np.testing.assert_allclose(portable.exp(x), np.exp(x), rtol=1e-15)
    np.testing.assert_allclose(portable.tanh(x / 20), np.tanh(x / 20), atol=1e-15)


@pytest.mark.parametrize(
    ("sizes", "activation"),
    [
        ([2, 1], "tanh"),
        ([2, 4], "tanh"),
        ([2, 3, 2], "sigmoid"),
        ([2, 5, 4, 3], "tanh"),
        ([2, 40, 30, 3], "relu"),
        ([2, 6, 3], "leaky_relu"),
        ([2, 3, 2], "identity"),
    ],
)
def test_gradients_match_finite_differences(sizes, activation):
    stream, network = np.random.RandomState(1), Network(sizes, activation)
    inputs, labels = stream.randn(2, 300), stream.randint(max(sizes[-1], 2), size=300)
    parameters = 0.4 * stream.randn(len(network.is_weight))
    gradient = network.evaluate(parameters, inputs, labels).gradient
    for at in stream.permutation(len(parameters))[:40]:
        step = 1e-7 * (np.arange(len(parameters)) == at)
        up, down = (
            network.evaluate(parameters + sign * step, inputs, labels).loss for sign in (1, -1)
        )
        assert gradient[at] == pytest.approx((up - down) / 2e-7, abs=1e-4, rel=1e-5)


@pytest.mark.parametrize(
    ("model", "train"),
    [
        ({}, {}),
        ({"bias": False}, {}),
        ({"init": {"W": [1, 0], "b": -5}}, {}),
        ({}, {"momentum": 0.5, "l2": 3}),
    ],
)
def test_history_replays_from_its_first_row(project, model, train):
    project.configure(
        classification(model=model, train={"learning_rate": 0.003} | train, animation=False)
    ).build()
    points, history = project.table("points.csv"), project.table("history.csv")
    penalised = ("cross_entropy",) if "l2" in train else ()
    assert history.dtype.names == ("iteration", "loss", "accuracy", "w1", "w2", "b", *penalised)
    assert history["iteration"].tolist() == list(range(501))
    x, t = np.column_stack([points["x1"], points["x2"], np.ones(80)]), points["label"]
    logged = np.column_stack([history["w1"], history["w2"], history["b"]])
    theta, velocity, l2 = logged[0], 0, train.get("l2", 0)
    for row, expected in zip(history, logged, strict=True):
        np.testing.assert_allclose(theta, expected, atol=1e-7)
        z = x @ theta
        assert row["loss"] == pytest.approx(
            (np.logaddexp(0, z) - t * z).sum() + l2 / 2 * theta[:2] @ theta[:2]
        )
        assert row["accuracy"] == np.mean((z > 0) == t)
        gradient = (x.T @ (expit(z) - t) + l2 * theta * [1, 1, 0]) * [1, 1, model.get("bias", True)]
        velocity = train.get("momentum", 0) * velocity - 0.003 * gradient
        theta = theta + velocity
    metrics = project.metrics()
    assert [*metrics["W"], metrics["b"]] == logged[-1].tolist()
    assert (metrics["initial_loss"], metrics["loss"]) == (history["loss"][0], history["loss"][-1])
    if "init" in model:
        assert logged[0].tolist() == [1, 0, -5]


def test_the_article_needs_its_bias():
    train = {"learning_rate": 0.003}
    assert trained(train=train).trajectory.curves["accuracy"][-1] == 0.975
    assert (
        0.52
        <= trained(train=train, model={"bias": False}).trajectory.curves["accuracy"][-1]
        <= 0.64
    )


@pytest.mark.parametrize("data", [{"std": 3}, THREE])
@pytest.mark.parametrize(("l2", "bias"), [(0, True), (5, True), (0, False)])
def test_converged_fits_match_scikit_learn(data, l2, bias):
    run = trained(data=data, model={"bias": bias}, train={"l2": l2, "iterations": 800})
    points, labels = run.dataset.points, run.dataset.targets
    theirs = LogisticRegression(
        C=1 / l2 if l2 else np.inf, fit_intercept=bias, tol=1e-12, max_iter=5000
    ).fit(points, labels)
    ours = softmax(run.scorer(800)(points.T), axis=0).T
    np.testing.assert_allclose(ours, theirs.predict_proba(points), atol=1e-5)


@pytest.mark.parametrize(("rows", "iterations"), [(20, 500), (100_000, 150)])
def test_default_training_suits_any_units_and_size(rows, iterations):
    stream = np.random.RandomState(rows)
    labels = np.arange(rows) % 2
    plain = stream.randn(rows, 2) + labels[:, None]
    points = plain * [3000, 0.5] + [50_000, 1]
    best = LogisticRegression(C=np.inf, tol=1e-10).fit(plain, labels)
    trajectory = trained(table(points, labels), train={"iterations": iterations}).trajectory
    assert trajectory.curves["loss"][-1] / rows == pytest.approx(
        log_loss(labels, best.predict_proba(plain)), rel=1e-4
    )
    np.testing.assert_allclose(
        trajectory.parameters[-1, :2] * [3000, 0.5], best.coef_[0], rtol=1e-2
    )


@pytest.mark.parametrize("second", [np.full(40, 7.0), np.zeros(40), np.arange(40) * 2.0])
def test_a_constant_or_repeated_feature_does_no_harm(second):
    points = np.column_stack([np.arange(40.0), second])
    assert trained(table(points, np.arange(40) // 20)).trajectory.curves["accuracy"][-1] == 1


def test_iris_from_a_csv_with_default_training(project):
    iris = load_iris()
    rows = [
        f"{x[2]},{x[3]},{iris.target_names[y]}" for x, y in zip(iris.data, iris.target, strict=True)
    ]
    project.write("data.csv", "\n".join(["length,width,species", *rows]))
    metrics = (
        project.configure(classification(data=GARDEN, model={"kind": "softmax"}, animation=False))
        .build()
        .metrics()
    )
    assert metrics["accuracy"] >= 0.94
    predicted = (iris.data[:, 2:] @ np.array(metrics["W"]) + metrics["b"]).argmax(axis=1)
    assert np.mean(predicted == iris.target) == pytest.approx(metrics["accuracy"])


def test_three_hidden_units_learn_the_ring():
    run = trained(
        data={"kind": "rings"},
        model={"kind": "mlp", "hidden": [3], "activation": "sigmoid"},
        train={"learning_rate": 0.008, "momentum": 0.9, "iterations": 600},
    )
    assert run.trajectory.network.sizes == [2, 3, 2]
    assert run.trajectory.curves["accuracy"][-1] == 1


def test_a_pass_of_batches_covers_every_point_once():
    start, rate = {"init": {"W": [0.1, 0.2], "b": 0}}, 1e-9
    whole = trained(model=start, train={"learning_rate": rate, "iterations": 1, "l2": 50})
    batched = trained(
        model=start, train={"learning_rate": rate, "iterations": 3, "l2": 50, "batch_size": 30}
    )
    moves = [np.diff(run.trajectory.parameters, axis=0) for run in (whole, batched)]
    np.testing.assert_allclose(moves[1].sum(axis=0), moves[0][0], rtol=1e-4)
    assert not np.allclose(3 * moves[1][0], moves[0][0], rtol=1e-2, atol=0)


@pytest.mark.parametrize(("rate", "points"), [(0.01, 40), (0.003, 200), (1000, 40)])
def test_every_loss_is_finite(rate, points):
    for seed in range(5):
        run = trained(
            seed=seed,
            data={"samples_per_class": points},
            train={"learning_rate": rate, "iterations": 100},
        )
        assert np.isfinite(run.trajectory.curves["loss"]).all()


def test_overflow_names_its_iteration():
    with pytest.raises(InputError, match="overflowed at iteration 1;"):
        trained(train={"learning_rate": 1e308})


@pytest.mark.parametrize("bias", [True, False])
def test_the_landscape_is_the_loss_in_the_plane_of_the_path(bias):
    run = trained(model={"bias": bias}, train={"learning_rate": 0.001, "l2": 1})
    land, parameters = survey(run.dataset, [run.trajectory]), run.trajectory.parameters
    (path,) = land.paths
    # Recover the plane from the projected path alone.
    basis = np.linalg.lstsq(path - path[-1], parameters - parameters[-1])[0]
    np.testing.assert_allclose(basis @ basis.T, np.eye(2), atol=1e-6)
    kept = np.sum((path - path[-1]) ** 2) / np.sum((parameters - parameters[-1]) ** 2)
    assert land.share == pytest.approx(kept)
    theta = parameters[-1] + ([land.x[5], land.y[60]] - path[-1]) @ basis
    loss = run.trajectory.network.evaluate(theta, run.dataset.points.T, run.dataset.targets).loss
    assert land.loss[60, 5] == pytest.approx(loss + theta[:2] @ theta[:2] / 2, rel=1e-5)


@pytest.mark.parametrize("activation", ["tanh", "sigmoid", "relu"])
def test_a_wide_networks_gradient_matches_finite_differences_of_plain_numpy(activation):
    stream = np.random.RandomState(0)
    network = Network((2, 40, 64, 3), activation)
    parameters = stream.randn(len(network.is_weight)) * 0.3
    inputs, labels = stream.randn(2, 1500), stream.randint(3, size=1500)

    functions = {"tanh": np.tanh, "sigmoid": expit, "relu": lambda x: np.maximum(x, 0)}

    def loss(parameters):
        signal = inputs
        for depth, layer in enumerate(network.layers(parameters)):
            signal = functions[activation](signal) if depth else signal
            signal = layer[:, :-1] @ signal + layer[:, -1:]
        return log_loss(labels, softmax(signal, axis=0).T, normalize=False)

    found = network.evaluate(parameters, inputs, labels)
    assert found.loss == pytest.approx(loss(parameters), rel=1e-5)
    for direction in stream.randn(5, len(parameters)):
        slope = (loss(parameters + 1e-6 * direction) - loss(parameters - 1e-6 * direction)) / 2e-6
        assert abs(found.gradient @ direction - slope) < 1e-4 * np.linalg.norm(found.gradient)


def test_quick_products_do_not_depend_on_the_order_of_summing():
    stream = np.random.RandomState(0)
    left, right = stream.lognormal(0, 0.1, (2, 8, 8192))
    order = stream.permutation(8192)
    products = portable.QUICK.row_products(left, right)
    assert (products == portable.QUICK.row_products(left[:, order], right[:, order])).all()
    np.testing.assert_allclose(products, left @ right.T, rtol=1e-6)
