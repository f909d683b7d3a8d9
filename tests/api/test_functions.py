"""mlfigs from Python, against the config's pictures and the models' own answers."""

import random
import subprocess
import sys
import tracemalloc
from copy import deepcopy
from types import SimpleNamespace

import matplotlib
import nbformat
import numpy as np
import pandas as pd
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager
from nbclient import NotebookClient
from pixels import agreement, decoded, pixel_places
from scipy.spatial import KDTree
from sklearn import datasets
from sklearn.compose import make_column_transformer
from sklearn.ensemble import BaggingRegressor
from sklearn.linear_model import LinearRegression, LogisticRegression, SGDClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor
from support import REPOSITORY, XYC, classification, csv_of, frames, rgb, study, texts

import mlfigs
from mlfigs import InputError
from mlfigs.figure.theme import THEMES
from mlfigs.models.snapshots import ScoreGrid

X, Y = datasets.make_moons(120, noise=0.25, random_state=0)
WORDS = np.array(["oak", "elm"])[Y]


def sigmoid(z):
    return 1 / (1 + np.exp(-z))


def line(points):
    return np.asarray(points) @ [1.5, -4.0] + 0.3


def as_model(function):
    return SimpleNamespace(predict=function, classes_=np.arange(2))


LINE = as_model(lambda points: (line(points) > 0).astype(int))


def test_the_first_articles_own_loop_gives_the_configs_frames(project, sheets, tmp_path):
    figure = {"train": {"learning_rate": 0.003}, "pictures": "boundary", "style": {"width": 640}}
    project.configure(classification(**figure, animation={"panels": "boundary"})).build()
    points, start = project.table("points.csv"), project.table("history.csv")[0]
    x, y = np.column_stack([points["x1"], points["x2"]]), points["label"]
    w, b = np.array([start["w1"], start["w2"]]), start["b"]

    recorder = mlfigs.Recorder(x, y, steps=501, panels=["boundary"], width=640)
    for _ in range(501):
        recorder.add(lambda points: sigmoid(points @ w + b))  # noqa: B023
        error = sigmoid(x @ w + b) - y
        w -= 0.003 * x.T @ error
        b -= 0.003 * error.sum()
    ours, theirs = (
        frames(recorder.save(tmp_path / "a.gif")),
        frames(project.figures / "a/boundary.gif"),
    )

    assert len(ours) == len(theirs) == 150
    for frame in (0, 1, 7, 30, 149):
        found = []
        for sheet, film in zip(sheets, (theirs, ours), strict=True):
            (axes,) = sheet.boxes
            found.append((decoded(sheet, axes, film[frame], 2)[0], pixel_places(sheet, axes)))
        (config, places), (own, own_places) = found
        nearest = KDTree(places, balanced_tree=False).query(
            own_places[::7], distance_upper_bound=0.03
        )[1]
        pairs = np.array([np.r_[config, -1][nearest], own[::7]])
        pairs = pairs[:, (pairs >= 0).all(axis=0)]
        assert pairs.shape[1] > 10_000
        assert np.mean(pairs[0] == pairs[1]) > 0.9995


def test_boundary_is_the_configs_decision_picture_byte_for_byte(project, tmp_path):
    project.write("data.csv", csv_of("x,y,c", *X.T, WORDS))
    style = {"title": "An SVM", "width": 500}
    project.configure(
        classification(data=XYC, model="SVC", pictures="decision", style=style)
    ).build()
    table = pd.DataFrame(X, columns=["x", "y"])
    picture = mlfigs.boundary(
        SVC().fit(table, WORDS), table, WORDS, title="An SVM", width=np.int64(500)
    )
    assert picture.save(tmp_path / "a.png").read_bytes() == project.files()["a/decision.png"]
    assert picture._repr_png_() == project.files()["a/decision.png"]


class Scratch:
    """With the name of one of scikit-learn's, and none of its insides."""

    tree_ = "its own"

    def predict(self, points):
        return np.where(line(points) > 0, "oak", "elm")


Scratch.__name__ = "DecisionTreeClassifier"


@pytest.mark.parametrize(
    ("model", "x", "y", "has_bands"),
    [
        (line, X, Y, True),
        (lambda points: sigmoid(line(points))[:, None], X.tolist(), Y.tolist(), True),
        (lambda points: sigmoid(1e4 * line(points)), X, Y[:, None], True),
        (lambda points: np.column_stack([0 * line(points), line(points)]), X, np.eye(2)[Y], True),
        (lambda points: np.column_stack(sigmoid(np.outer([-1, 1], line(points)))), X, Y, True),
        (lambda points: line(points) > 0, X.astype(np.float32), Y == 1, False),
        (lambda points: np.sign(line(points)), X, 2 * Y - 1, False),
        (lambda points: (line(points) > 0).astype(int), X, np.array(["a", "b"])[Y], False),
        (
            lambda table: line(table[["u", "v"]]),
            pd.DataFrame(X, columns=["u", "v"]),
            pd.Series(Y),
            True,
        ),
        (line, X, 2 * Y - 1, False),
        (lambda points: sigmoid(line(points))[None], X, 2 * Y - 1, True),
        (lambda points: line(points[:, 1:]), np.c_[np.ones(120), X], Y, True),
        (Scratch(), X, pd.Categorical(WORDS, categories=["elm", "oak"]), False),
    ],
)
def test_outputs_and_data_in_any_usual_form(sheets, tmp_path, model, x, y, has_bands):
    recorder = mlfigs.Recorder(x, y, panels="boundary", width=400)
    recorder.add(model)
    recorder.add(model)
    files = (
        mlfigs.boundary(model, x, y, width=400).save(tmp_path / "a.png"),
        recorder.save(tmp_path / "a.gif"),
    )
    for sheet, file in zip(sheets, files, strict=True):
        assert agreement(sheet, frames(file)[-1], LINE) > 0.9995
    assert ("Probability:" in texts(sheets[0])) == has_bands


def test_a_frame_with_text_and_more_columns_reaches_the_model_as_a_frame(sheets, tmp_path):
    table = pd.DataFrame(
        {
            "depth": X[:, 0],
            "soil": pd.Categorical(np.array(list("abc"))[np.arange(120) % 3]),
            "light": X[:, 1],
        }
    )
    encoder = make_column_transformer((OneHotEncoder(), ["soil"]), remainder="passthrough")
    model = make_pipeline(encoder, LogisticRegression()).fit(table[:90], WORDS[:90])
    picture = mlfigs.boundary(
        model, table[:90], WORDS[:90], test=(table[90:], WORDS[90:]), plane=["depth", 2]
    )
    picture.save(tmp_path / "a.svg")
    said = {"depth", "light", "oak", f"{model.score(table[90:], WORDS[90:]):.1%}"}
    assert said <= set(texts(sheets[0]))


def test_support_vectors_are_shown_only_on_the_points_that_the_svm_was_fitted_to(sheets):
    model = SVC().fit(X, Y)
    for order in (slice(None), slice(None, None, -1)):
        mlfigs.boundary(model, X[order], Y[order], width=300)._repr_png_()
    assert ["Support vectors" in texts(sheet) for sheet in sheets] == [True, False]


@pytest.mark.parametrize("loss", ["log_loss", "hinge"])
def test_each_frame_is_the_model_as_it_was_at_its_add(sheets, tmp_path, loss):
    model, recorder, states = (
        SGDClassifier(loss, random_state=0),
        mlfigs.Recorder(X, Y, panels="boundary", width=400),
        [],
    )
    for start in range(0, 100, 20):
        recorder.add(model.partial_fit(X[start : start + 20], Y[start : start + 20], [0, 1]))
        states.append(deepcopy(model))
    film = frames(recorder.save(tmp_path / "a.gif"))
    for frame, state in zip(film, states, strict=True):
        assert agreement(sheets[0], frame, state) > 0.999


def test_early_logits_that_look_like_probabilities_or_labels_are_read_as_logits(sheets, tmp_path):
    recorder = mlfigs.Recorder(X, Y, panels="boundary", width=400)
    for model in (lambda points: 0 * line(points), lambda points: 0.5 + 0.01 * line(points), line):
        recorder.add(model)
    undecided, small, last = frames(recorder.save(tmp_path / "a.gif"))
    (axes,) = sheets[0].boxes
    assert (undecided[sheets[0].boxes[axes].region] == rgb(sheets[0].theme.neutral)).all(
        axis=2
    ).mean() > 0.8
    assert agreement(sheets[0], small, as_model(lambda points: np.ones(len(points), int))) > 0.999
    assert agreement(sheets[0], last, LINE) > 0.999


def test_a_model_that_sharpens_until_it_saturates_stays_exact(sheets, tmp_path):
    recorder = mlfigs.Recorder(X, Y, panels="boundary", width=400)
    for steepness in (1, 1e5):
        recorder.add(lambda points: sigmoid(steepness * line(points)))  # noqa: B023
    for frame in frames(recorder.save(tmp_path / "a.gif")):
        assert agreement(sheets[0], frame, LINE) > 0.9995


def test_keywords_become_curves_and_may_have_gaps(sheets, tmp_path):
    recorder = mlfigs.Recorder(X, Y, names={"lr": "Rate"})
    for step in range(21):
        rare = {"val_loss": 3 - step / 10} if step % 10 == 5 else {}
        recorder.add(line, loss=np.inf if step == 3 else np.float32(2 / (1 + step)), lr=0.1, **rare)
    recorder.save(tmp_path / "a.gif")
    recorder.pictures["loss"].save(tmp_path / "a.png")
    assert {"Loss", "Validation loss at", "Rate"} <= set(texts(sheets[0]))
    shown = [[counter.texts[at] for at in (0, 3, 14, 20)] for counter in sheets[0].slots]
    assert ["2.0000", "–", "0.1333", "0.0952"] in shown
    assert ["–", "–", "2.50", "1.50"] in shown
    losses, _ = sheets[1].boxes
    assert {(5, 2.5), (15, 1.5)} in [set(map(tuple, one.get_xydata())) for one in losses.lines]


def test_steps_skips_frames_and_a_loop_may_run_past_it():
    calls, recorder = [], mlfigs.Recorder(X, Y, steps=2000)
    for step in range(2003):
        recorder.add(lambda points: calls.append(step) or line(points))  # noqa: B023
    assert len(set(calls)) == 153
    assert calls[-4:] == [1999, 2000, 2001, 2002]


def test_memory_is_flat_over_100000_steps(monkeypatch, sheets, tmp_path):
    """With no `steps`, so that each add is taken. Copies of one frame make that quick."""
    recorder = mlfigs.Recorder(X, Y, width=300)
    take = recorder._take(line)
    monkeypatch.setattr(recorder, "_take", lambda model: copied(take))
    tracemalloc.start()
    for step in range(100_000):
        recorder.add(line, loss=1 / (1 + step))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 25e6
    assert len(frames(recorder.save(tmp_path / "a.gif"))) > 140
    assert any(counter.texts[99_999] == "99,999" for counter in sheets[0].slots)


def copied(take):
    return {
        reading: one._replace(snapshot=ScoreGrid(one.snapshot.scores.copy()))
        for reading, one in take.items()
    }


def test_it_leaves_streams_data_matplotlib_and_the_folder_as_they_were(tmp_path, monkeypatch):
    def greedy(points):
        np.random.rand(), random.random()
        points *= 2
        return line(points)

    def state():
        fonts = list(fontManager.ttflist)
        return (
            np.random.get_state()[2],
            random.getstate(),
            dict.copy(matplotlib.rcParams),
            fonts,
            x.tolist(),
        )

    monkeypatch.chdir(tmp_path)
    x = X.copy()
    with matplotlib.rc_context({"font.size": 31, "lines.linewidth": 9}):
        before, recorder = state(), mlfigs.Recorder(x, Y, width=300)
        recorder.add(greedy)
        assert recorder._repr_html_().startswith('<img alt="" src="data:image/gif;base64,R0lGOD')
        styled = mlfigs.boundary(greedy, x, Y, width=300)._repr_png_()
        mlfigs.decompose({"Tree": DecisionTreeRegressor()}, x, Y, n_repeat=3)
        assert state() == before
    assert styled == mlfigs.boundary(greedy, x, Y, width=300)._repr_png_()
    assert not list(tmp_path.iterdir())


def test_importing_loads_no_library_and_drawing_no_workflow():
    code = """
import sys, mlfigs
assert not {"numpy", "matplotlib", "pydantic"} & sys.modules.keys()
mlfigs.boundary(lambda X: X[:, 0], [[-1, 0], [1, 1]], [0, 1])._repr_png_()
assert not {"snakemake", "sklearn", "torch", "pandas", "matplotlib.pyplot"} & sys.modules.keys()
"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_on_draws_into_the_callers_axes():
    figure = Figure(figsize=(8, 4))
    canvas, (mine, theirs) = FigureCanvasAgg(figure), figure.subplots(1, 2)
    mlfigs.boundary(line, X, WORDS, title="Mine", xlabel="Depth").on(mine)
    canvas.draw()
    pixels = np.asarray(canvas.buffer_rgba())[::-1]
    for place, label in (((2.0, -0.8), 1), ((-1.0, 1.3), 0)):
        column, row = mine.transData.transform(place).astype(int)
        assert (pixels[row, column, :3] == rgb(THEMES["light"].region(label, 2))).all()
    assert (mine.get_title(), mine.get_xlabel()) == ("Mine", "Depth")
    assert mine.get_legend_handles_labels()[1][:2] == ["elm", "oak"]
    assert not theirs.has_data()


@pytest.mark.parametrize("task", ["Regressor", "Classifier"])
def test_decompose_gives_the_configs_numbers_and_pictures(project, tmp_path, task):
    is_labels = task == "Classifier"
    y = WORDS if is_labels else X[:, 0] ** 2 + Y
    own = {"class_weight": {"oak": 3, "elm": 1}} if is_labels else {}
    tree = (DecisionTreeClassifier if is_labels else DecisionTreeRegressor)(max_depth=3, **own)
    models, specs = {"Tree": tree}, {"Tree": {"class": f"DecisionTree{task}", "max_depth": 3} | own}
    if not is_labels:
        models["Bag"], specs["Bag"] = BaggingRegressor(), "BaggingRegressor"
    data = {"path": "data.csv", "features": ["u", "v"], "target": "t", "n_repeat": 8}
    project.write("data.csv", csv_of("u,v,t", *X.T, y))
    project.configure(
        study(data=data, models=specs, loss="zero_one" if is_labels else "squared")
    ).build()

    found = mlfigs.decompose(
        models, pd.DataFrame(X, columns=["u", "v"]), pd.Series(y, name="t"), n_repeat=8, width=320
    )
    assert found.metrics | {"frames": []} == project.metrics()
    for name in ("terms", "decomposition"):
        assert found.pictures[name]._repr_png_() == project.files()[f"a/{name}.png"]
    assert len(frames(found.pictures["resampling"].save(tmp_path / "a.webp"))) == 8
    assert not hasattr(tree, "tree_")


def with_infinity():
    x = X.copy()
    x[4, 1] = np.inf
    return x


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: mlfigs.boundary(SVC(), X, Y), "SVC is not fitted"),
        (lambda: mlfigs.boundary(SVC, X, Y), "SVC, which is a class"),
        (lambda: mlfigs.boundary(X, Y, Y), "must be a fitted estimator"),
        (lambda: mlfigs.boundary(LinearRegression().fit(X, Y), X, Y), "is a regressor"),
        (lambda: mlfigs.boundary(line, X.T, Y), "2 rows, but its y has 120; points are rows"),
        (lambda: mlfigs.boundary(line, with_infinity(), Y), "x₂ holds inf in row 4"),
        (lambda: mlfigs.boundary(line, X, X[:, 0]), "no class label"),
        (lambda: mlfigs.boundary(line, X, 0 * Y), "only the class 0"),
        (
            lambda: mlfigs.boundary(line, X[:, [0, 1, 1]], Y),
            "the model raised ValueError on your points: matmul",
        ),
        (lambda: mlfigs.boundary(lambda points: points.T, X, Y), "transpose it"),
        (lambda: mlfigs.boundary(lambda points: np.nan * line(points), X, Y), "returns NaN"),
        (lambda: mlfigs.boundary(lambda points: (line(points), 1), X, Y), "returns a tuple"),
        (
            lambda: mlfigs.boundary(lambda points: points[:, [0, 1, 1]], X, Y),
            "3 columns, but y has 2",
        ),
        (lambda: mlfigs.boundary(LINE.predict, X, Y + 1), "answers 0, but y's labels are 1, 2"),
        (lambda: mlfigs.boundary(lambda points: np.exp(line(points)), X, Y), "outputs="),
        (lambda: mlfigs.boundary(lambda points: 0.4 * sigmoid(line(points)), X, Y), "outputs="),
        (lambda: mlfigs.boundary(sigmoid, X, Y), "outputs="),
        (lambda: mlfigs.boundary(LinearRegression().fit(X, Y).predict, X, Y), "scores > 0.5"),
        (lambda: mlfigs.boundary(line, X, pd.Categorical(WORDS, ["oak", "elm"])), "either order"),
        (
            lambda: mlfigs.boundary(line, X, Y, outputs="probabilities"),
            "does not return probabilities, as outputs= says",
        ),
        (
            lambda: mlfigs.boundary(line, X, Y, titel="A"),
            "titel: unknown keyword; did you mean title",
        ),
        (lambda: mlfigs.boundary(line, X, Y, width=3), "width: must be a whole number from 200"),
        (lambda: mlfigs.boundary(line, X, Y).save("a.gif"), "saved as .png, .svg, .pdf$"),
        (
            lambda: mlfigs.boundary(line, X, Y).save("a.png", xlim=(-90, 90)),
            "xlim: the model was seen only",
        ),
        (lambda: mlfigs.Recorder(X, Y).save("a.gif"), "nothing is recorded"),
        (lambda: mlfigs.Recorder(X, Y).add(line, loss=Y), "loss= must be one number"),
        (
            lambda: mlfigs.Recorder(X, Y).add(line, **dict.fromkeys("abcdefghi", 1)),
            "9 is over the limit",
        ),
        (lambda: mlfigs.Recorder(X, Y, panels=["hidden"]), "panels: cannot be hidden"),
        (lambda: mlfigs.decompose([SVC()], X, Y), "models: give up to 6 by name"),
        (
            lambda: mlfigs.decompose({"A": SVC(), "B": LinearRegression()}, X, Y),
            "B: is a regressor",
        ),
        (lambda: mlfigs.decompose({"A": SVC(C=-1)}, X, Y), "A: SVC cannot be fitted: The 'C'"),
    ],
)
def test_errors_say_what_to_change(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_the_example_notebook_runs_and_shows_its_pictures(tmp_path):
    notebook = nbformat.read(REPOSITORY / "examples/own-model.ipynb", as_version=4)
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert not [output for output in outputs if output.get("name") == "stderr"]
    shown = [kind for output in outputs for kind in output.get("data", {})]
    assert (shown.count("text/html"), shown.count("image/png")) == (1, 3)
    assert {path.name for path in tmp_path.iterdir()} == {"boundary.gif", "run.npz"}
