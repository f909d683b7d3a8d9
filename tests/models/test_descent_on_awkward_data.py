"""Default training on data that is degenerate, heavy-tailed, offset or unscaled."""

import os
import warnings

import numpy as np
import pytest
from scipy.special import logsumexp
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import RobustScaler, StandardScaler
from support import XYC, classification, csv_of

EFFORT = int(os.environ.get("MLFIGS_FUZZ", "1"))
STEPS = np.arange(20)
OUTLYING = [*STEPS, 9999999], [*STEPS % 3, 0], [*"a" * 10, *"b" * 11]


def fitted(project, x, y, labels, data=None, **figure):
    """The metrics of a run, with nothing drawn."""
    project.write("data.csv", csv_of("x,y,c", x, y, labels))
    project.configure(classification(data=XYC | (data or {}), animation=False, **figure))
    return project.numbers(["generate_data", "train"])


def loss_of(scores, labels):
    scores = np.column_stack([0 * scores, scores]) if scores.ndim == 1 else scores
    return (logsumexp(scores, axis=1) - scores[np.arange(len(labels)), labels]).sum()


@pytest.mark.parametrize("train", [{}, {"batch_size": 2}, {"l2": 1e-9}])
def test_a_constant_feature_gets_no_weight(project, train):
    metrics = fitted(project, [1, 2, 3, 4], [3] * 4, list("aabb"), train=train)
    assert metrics["W"][1] == 0
    assert -metrics["b"] / metrics["W"][0] == pytest.approx(2.5, abs=0.1)


def test_celsius_beside_fahrenheit_gets_no_weight_across_their_line(project):
    w1, w2 = fitted(project, STEPS, 1.8 * STEPS + 32, STEPS // 10)["W"]
    assert w2 / w1 == pytest.approx(1.8)
    # Rounded, the two differ a little, but the boundary must not run along the points.
    w1, w2 = fitted(project, STEPS, np.round(1.8 * STEPS + 32), STEPS // 10)["W"]
    assert abs(w1 + 1.8 * w2) > abs(1.8 * w1 - w2)


@pytest.mark.parametrize(
    "figure",
    [
        {},
        {"model": {"hidden": [8]}},
        {"model": {"activation": "relu"}},
        {"train": {"batch_size": 4}},
    ],
)
def test_one_outlier_does_not_defeat_training(project, figure):
    assert fitted(project, *OUTLYING, **figure)["accuracy"] == 1


def awkward_table(stream):
    """The points as a user has them, the same without any offset, and their labels."""
    rows, classes = stream.choice([20, 100, 600]), stream.choice([2, 2, 3, 4])
    faults = stream.choice(["constant", "collinear", "offset", "outlying", "heavy", "copied"], 2)
    shares = stream.dirichlet(np.full(classes, stream.choice([0.2, 5])))  # Imbalanced, or not
    labels = np.r_[np.arange(classes), stream.choice(classes, rows - classes, p=shares)]
    points = stream.randn(rows, 2) + stream.randn(classes, 2)[labels]
    if "heavy" in faults:
        points = np.exp(2 * points)
    if "outlying" in faults:
        points[stream.randint(rows, size=2)] *= 10 ** stream.uniform(2, 8, (2, 2))
    points = np.round(points * 1024) / 1024  # So that offsets and multiples are exact
    if "constant" in faults:
        points[:, 1] = 3.1
    if "collinear" in faults:
        points[:, 1] = 1.75 * points[:, 0] + 32
    if "copied" in faults:
        points, labels = np.tile(points, (3, 1)), np.tile(labels, 3)
    return points + np.array([1.7e9, -5e4]) * ("offset" in faults), points, labels


@pytest.mark.parametrize("batch", range(2 * EFFORT))
def test_default_linear_fits_are_as_good_as_scikit_learns(project, batch):
    for seed in range(20 * batch, 20 * batch + 20):
        points, plain, labels = awkward_table(np.random.RandomState(seed))
        metrics, losses = fitted(project, *points.T, labels, seed=seed), []
        for scaler in (RobustScaler(), StandardScaler()):
            model = make_pipeline(scaler, LogisticRegression(C=np.inf, tol=1e-10, max_iter=500))
            with warnings.catch_warnings(action="ignore"):
                losses.append(loss_of(model.fit(plain, labels).decision_function(plain), labels))
        # Separated classes have no optimum.
        assert metrics["accuracy"] == 1 or metrics["loss"] <= 1.01 * min(losses), seed
        published = points.astype(np.longdouble) @ metrics["W"] + metrics["b"]
        assert loss_of(published.astype(float), labels) == pytest.approx(
            metrics["loss"], rel=0.01, abs=0.01
        ), seed


def unscaled():
    stream, labels = np.random.RandomState(0), np.arange(200) % 2
    return 500 + 150 * stream.randn(200), 0.2 + 0.3 * labels + 0.05 * stream.randn(200), labels


def test_standardize_mends_unscaled_columns_and_the_build_points_to_it(project):
    train, model = {"learning_rate": 0.01, "batch_size": 32}, {"activation": "relu"}
    assert fitted(project, *unscaled(), model=model, train=train)["accuracy"] < 0.6
    assert "`standardize: true`" in project.build().said
    mended = fitted(project, *unscaled(), model=model, train=train | {"standardize": True})
    assert mended["accuracy"] > 0.98
    assert "note" not in project.build().said


@pytest.mark.parametrize("rate", ["auto", 0.02])
def test_standardize_is_a_standard_scaler_with_w_and_b_in_the_datas_units(project, rate):
    *columns, labels = unscaled()
    train = {"standardize": True, "l2": 2, "learning_rate": rate}
    metrics, points = fitted(project, *columns, labels, train=train), np.transpose(columns)
    theirs = make_pipeline(StandardScaler(), LogisticRegression(C=0.5, tol=1e-12))
    np.testing.assert_allclose(
        points @ metrics["W"] + metrics["b"],
        theirs.fit(points, labels).decision_function(points),
        atol=1e-4,
    )


def test_copies_of_a_point_are_held_out_together(project):
    stream = np.random.RandomState(0)
    x, y, labels = np.tile([stream.rand(40), stream.rand(40), np.arange(40) % 2], 3)
    fitted(project, x, y, labels, data={"test_fraction": 0.3}, train={"iterations": 1})
    rows = project.build().files()["a/points.csv"].decode().splitlines()[1:]
    assert len(set(rows)) == 40
    assert sum(row.endswith("test") for row in rows) == 36
