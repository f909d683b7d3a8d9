"""Recordings as files, and as a config's model."""

import json
import zipfile
from io import BytesIO

import numpy as np
import pytest
from sklearn import datasets
from sklearn.tree import DecisionTreeClassifier
from support import REPOSITORY, SMALL, classification, frames

import mlfigs
from mlfigs import InputError, limits
from mlfigs.runs.recording import decoded

STORED = REPOSITORY / "tests/stored/recording-1"
X, Y = datasets.make_moons(40, noise=0.2, random_state=0)
RECORDED = {"model": {"kind": "recording", "path": "run.npz"}}


def recorded(steps=6, **options):
    recorder = mlfigs.Recorder(X[:30], Y[:30], test=(X[30:], Y[30:]), **options)
    for step in range(steps):
        recorder.add(lambda points: points @ [step / 2, -3] + 0.5, loss=1 / (1 + step))  # noqa: B023
    return recorder


def of_trees(columns, **options):
    x, y = datasets.load_iris(return_X_y=True)
    recorder = mlfigs.Recorder(x[::5, columns], y[::5], **SMALL, **options)
    for depth in (1, 2):
        recorder.add(DecisionTreeClassifier(max_depth=depth, random_state=0).fit(x[:, columns], y))
    return recorder


@pytest.mark.parametrize(
    "make", [lambda: recorded(**SMALL), lambda: of_trees([2]), lambda: of_trees([0, 2, 3])]
)
def test_a_config_draws_a_recording_as_python_does(project, tmp_path, make):
    recorder = make()
    recorder.save(project.folder / "run.npz")
    files = project.configure(classification(**RECORDED)).build().files()
    assert files["a/boundary.gif"] == recorder.save(tmp_path / "a.gif").read_bytes()
    for name in ("decision", "loss", "filmstrip", "dataset"):
        assert files[f"a/{name}.png"] == recorder.pictures[name]._repr_png_()
    assert (
        recorder.save(tmp_path / "again.npz").read_bytes()
        == (project.folder / "run.npz").read_bytes()
    )


def test_a_recording_gets_languages_comparisons_snippets_and_check(project):
    recorded().save(project.folder / "run.npz")
    ours = {"data": {"kind": "moons"}, "train": {"iterations": 9}, "pictures": []}
    project.configure(
        {
            "style": SMALL | {"languages": "ja", "themes": "dark"},
            "classification": {"a": RECORDED | {"pictures": ["decision", "roc"]}, "b": ours},
            "comparisons": {"both": {"of": ["a", "b"], "pictures": "boundary"}},
        }
    ).mlfigs("build")
    numbers = project.metrics()
    assert numbers["test_accuracy"] == np.mean((X[30:] @ [2.5, -3] + 0.5 > 0) == Y[30:])
    assert (numbers["iterations"], numbers["curves"]) == (5, {"loss": pytest.approx(1 / 6)})
    assert "| 損失 | 0.1667 |" in project.files()["a/snippet.ja.md"].decode()
    assert len(frames(project.figures / "both/boundary.ja.dark.gif")) == 10
    recorded(steps=7).save(project.folder / "run.npz")
    assert "a/metrics.json" in project.mlfigs("check", status=1).stdout


@pytest.mark.parametrize("name", ["smooth", "trees"])
def test_stored_recordings_of_format_1_open_whole(project, name):
    project.write("run.npz", (STORED / f"{name}.npz").read_bytes())
    project.configure(classification(**RECORDED, pictures="boundary")).build()
    expected = json.loads((STORED / f"{name}.json").read_bytes())
    assert {key: project.metrics()[key] for key in expected} == expected
    assert len(frames(project.figures / "a/boundary.gif")) == len(expected["frames"])


def changed(name, header=None, **arrays):
    with np.load(STORED / f"{name}.npz") as stored:
        own = json.loads(stored["header"].tobytes()) | (header or {})
        arrays = (
            dict(stored) | {"header": np.frombuffer(json.dumps(own).encode(), np.uint8)} | arrays
        )
    np.savez(file := BytesIO(), **{key: one for key, one in arrays.items() if one is not None})
    return file.getvalue()


def foreign():
    np.savez(file := BytesIO(), weights=np.ones(3))
    return file.getvalue()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (lambda: b"x,y\n1,2\n", "damaged"),
        (lambda: (STORED / "smooth.npz").read_bytes()[:-300], "damaged"),
        (foreign, "no recording"),
        (lambda: changed("smooth", {"format": 3, "frames": None}), "format 3, from a newer mlfigs"),
        (lambda: changed("smooth", points=np.array([print], object)), "damaged .Object arrays"),
        (lambda: changed("smooth", scores1=None), "damaged"),
        (lambda: changed("smooth", labels=np.arange(40)), "damaged .labels"),
        (lambda: changed("smooth", {"iterations": [0, 10**12]}), "damaged"),
        (lambda: changed("trees", offsets0_0=np.array([0, 10**6])), "damaged .offsets"),
    ],
)
def test_a_bad_file_is_refused_at_its_line(project, content, message):
    project.write("run.npz", content()).configure(classification(**RECORDED))
    with pytest.raises(
        InputError, match=rf"config.yaml:\d+: classification.a.model.path: .*{message}"
    ):
        project.build()


def test_a_file_that_unpacks_too_large_is_refused_unread(monkeypatch):
    with zipfile.ZipFile(file := BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("header.npy", bytes(2_000_000))
    monkeypatch.setattr(limits, "RECORDING_BYTES", 1_000_000)
    with pytest.raises(InputError, match="2,000,000 is over the limit"):
        decoded(file.getvalue(), "classification")


def test_any_flipped_byte_is_refused_or_changes_nothing():
    content, stream, refused = (STORED / "trees.npz").read_bytes(), np.random.RandomState(0), 0
    run = decoded(content, "classification")
    for at in stream.randint(len(content), size=100):
        try:
            found = decoded(
                content[:at] + bytes([content[at] ^ 0x55]) + content[at + 1 :], "classification"
            )
            assert repr(found) == repr(run)
        except InputError:
            refused += 1
    assert refused > 30


@pytest.mark.parametrize(
    ("figure", "message"),
    [
        ({"data": {"kind": "moons"}}, "data: a recording holds its own"),
        ({"sweep": {"param": "n_train", "values": [5, 9]}}, "sweep: a recording holds its own"),
        ({"pictures": "landscape"}, "landscape needs iterations of descent"),
        ({"style": {"xlim": [-50, 50]}}, "xlim: the model was seen only from"),
    ],
)
def test_what_a_recording_cannot_give_is_refused(project, figure, message):
    project.write("run.npz", (STORED / "smooth.npz").read_bytes())
    with pytest.raises(InputError, match=message):
        project.configure(classification(**RECORDED, **figure)).build()


def test_stored_recordings_of_format_2_open_whole(project):
    for name in ("dates", "gaps"):
        project.write(f"{name}.npz", (STORED.with_name("recording-2") / f"{name}.npz").read_bytes())
    config = classification(model={"path": "dates.npz"}, pictures="boundary")
    project.configure(config | {"regression": {"b": {"model": {"path": "gaps.npz"}}}}).build()
    dates, gaps = project.metrics(), project.metrics("b")
    assert (dates["unit"], dates["frames"], dates["rows_left_out"]) == ("epoch", [1, 2, 5], 1)
    assert (dates["accuracy"], dates["curves"]) == (1, {"loss": 0.2, "val_loss": 2})
    assert "2024-03-12,c,1" in project.files()["a/points.csv"].decode()
    assert (gaps["unit"], gaps["frames"], gaps["mse"]) == ("round", [10, 20], 0)
