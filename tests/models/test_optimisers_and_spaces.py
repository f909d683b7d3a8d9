"""The perceptron, other optimisers, L1, the hidden space and the landscape."""

import numpy as np
import pytest
from scipy.special import expit
from sklearn.linear_model import LogisticRegression, Perceptron
from sklearn.neural_network._stochastic_optimizers import AdamOptimizer
from support import classification, texts, trained

from mlfigs.errors import InputError
from mlfigs.models.hidden import HiddenSpace
from mlfigs.models.landscape import survey


def test_the_perceptron_ends_where_scikit_learns_does(project, sheets):
    start = {"kind": "perceptron", "init": {"W": [1, -1], "b": 0.5}}
    figure = {"data": {"std": 1.2}, "model": start, "train": {"learning_rate": 0.5}}
    data, path = trained(**figure)
    order = np.random.RandomState([0, 2]).permutation(80)
    theirs = Perceptron(eta0=0.5, shuffle=False, tol=None, max_iter=500).fit(
        data.points[order], data.targets[order], coef_init=[[1, -1]], intercept_init=[0.5]
    )
    np.testing.assert_allclose(path.parameters[-1], [*theirs.coef_[0], *theirs.intercept_])
    assert (path.curves["accuracy"][-1], path.curves["loss"][-1]) == (1, 0)
    assert project.configure(classification(**figure)).build().metrics()["iterations"] < 500
    assert "Probability:" not in texts(sheets[0])


def test_adam_follows_scikit_learns():
    data, path = trained(train={"optimizer": "adam", "learning_rate": 0.05, "iterations": 60})
    x, theta = np.column_stack([data.points, np.ones(80)]), path.parameters[0].copy()
    optimiser = AdamOptimizer([theta], 0.05)
    for _ in range(60):
        optimiser.update_params([theta], [x.T @ (expit(x @ theta) - data.targets)])
    np.testing.assert_allclose(path.parameters[-1], theta, atol=1e-6)


@pytest.mark.parametrize("train", [{"optimizer": "adam"}, {"optimizer": "rmsprop"}, {"l1": 0.001}])
def test_the_auto_rate_suits_any_units(train):
    data = {"centers": [[5000, 0.1], [5600, 0.1]], "std": 150}
    assert trained(data=data, train=train).trajectory.curves["accuracy"][-1] > 0.94


@pytest.mark.parametrize("rate", ["auto", 0.002])
def test_l1_reaches_scikit_learns_optimum_and_its_exact_zero(rate):
    train = {"l1": 16, "learning_rate": rate, "momentum": 0.9, "iterations": 1500}
    data, path = trained(data={"centers": [[-2, 0], [2, 0]]}, train=train)
    theirs = LogisticRegression(C=1 / 16, l1_ratio=1, solver="saga", tol=1e-10, max_iter=10**5)
    theirs.fit(data.points, data.targets)
    np.testing.assert_allclose(
        path.parameters[-1], [*theirs.coef_[0], *theirs.intercept_], atol=1e-4
    )
    assert path.parameters[-1, 1] == 0


@pytest.mark.parametrize(("arms", "hidden"), [(2, [5, 2]), (2, [8]), (3, [8]), (4, [6, 2])])
def test_straight_lines_in_the_hidden_space_give_the_networks_own_answers(arms, hidden):
    run = trained(
        data={"kind": "spirals", "arms": arms}, model={"hidden": hidden}, train={"iterations": 50}
    )
    space, inputs = HiddenSpace(run.trajectory, run.dataset), run.dataset.points.T
    for step in (0, 50):
        ours, true = (
            space.scores(step, space.image(step, inputs)),
            run.scorer(step)(inputs),
        )
        np.testing.assert_allclose(ours - ours[0], true - true[0], atol=1e-9)


def test_a_hidden_space_that_no_plane_shows_is_refused(project):
    figure = {
        "data": {"kind": "spirals", "arms": 4},
        "model": {"hidden": 3},
        "pictures": ["hidden"],
    }
    with pytest.raises(InputError, match=r"model\.hidden: the hidden space is a plane only for"):
        project.configure(classification(**figure, train={"iterations": 1})).build()


def test_the_landscape_of_unlike_units_is_a_bowl_and_not_stripes():
    data = {"centers": [[50_000, 0], [51_000, 0]], "std": 900}
    dataset, path = trained(data=data)
    land = survey(dataset, [path])
    assert np.mean(land.loss < 1.2 * land.loss.min()) > 0.15, "a floor wider than a stripe"
    assert land.loss.min() == pytest.approx(path.curves["loss"][-1], rel=0.01)
    assert land.loss.max() < 20 * land.loss.min()


def test_several_optimisers_share_one_landscape(project, sheets):
    runs = {
        name: {"train": {"optimizer": name, "iterations": 30}, "pictures": []}
        for name in ("sgd", "adam", "rmsprop")
    }
    panels = {"panels": ["landscape", "loss"], "frames": 3}
    config = {"classification": runs, "comparisons": {"c": {"of": list(runs), "animation": panels}}}
    assert {name.split("/")[0] for name in project.configure(config).build().files()} == {
        "c",
        "index.html",
        "manifest.json",
    }
    (axes,) = sheets[2].boxes
    assert [len(line.get_xdata()) for line in axes.lines] == [31, 31, 31, 3]
    runs["adam"]["train"]["l2"] = 1
    with pytest.raises(InputError, match="landscape needs logistic runs or lines on one loss"):
        project.configure(config).plan()
