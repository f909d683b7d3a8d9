"""A Recorder in real loops: the caller's own steps, noisy losses and the usual logs."""

import numpy as np
import pytest
from sklearn import datasets
from sklearn.linear_model import SGDClassifier
from support import classification, frames, regression, texts, written

import mlfigs
from mlfigs import InputError

X, Y = datasets.make_moons(60, noise=0.25, random_state=0)


def line(slope=1.5):
    return lambda points: points @ [slope, -4.0] + 0.3


def counters(sheet, step):
    return [counter.texts[step] for counter in sheet.slots]


def built(project, recorder, section=classification, **figure):
    recorder.save(project.folder / "run.npz")
    return project.configure(section(model={"path": "run.npz"}, **figure)).build()


def test_steps_have_the_callers_own_count_and_word(project, sheets):
    model, recorder = SGDClassifier("log_loss", random_state=0), mlfigs.Recorder(X, Y, unit="epoch")
    for epoch in range(10, 70, 10):
        recorder.add(model.partial_fit(X, Y, [0, 1]), step=epoch, loss=1 / epoch)
    built(project, recorder, pictures=["boundary", "loss", "filmstrip"], filmstrip=[25, 60])
    loss, filmstrip, film = sheets
    assert [counters(film, step)[0] for step in (0, 5)] == ["10", "60"]
    assert {"Epoch 20", "Epoch 60"} <= set(texts(filmstrip))
    (axes,) = loss.boxes
    assert (
        list(axes.lines[-1].get_xdata()) == project.metrics()["frames"] == list(range(10, 70, 10))
    )
    assert not any(word in written(sheet) for sheet in sheets for word in ("Iteration", "Step"))
    assert "| Epoch | 60 |" in project.snippet()
    assert "iterations" not in project.snippet()


def test_a_regression_has_them_too_in_japanese(project, sheets):
    recorder = mlfigs.Recorder(X[:, 0], X[:, 1], task="regression", unit="round")
    for count in (1, 2, 20):
        recorder.add(lambda x: x / count, step=count)  # noqa: B023
    built(project, recorder, regression, pictures=["fit"], style={"languages": "ja"})
    assert {"ラウンド", "20"} <= set(texts(sheets[0]))


def test_a_step_that_does_not_rise_is_refused_and_changes_nothing():
    recorder = mlfigs.Recorder(X, Y)
    recorder.add(line(), step=5)
    with pytest.raises(InputError, match="step: must rise, but 5 follows 5"):
        recorder.add(line(), step=5)
    assert len(recorder) == 1


def test_save_can_end_at_an_earlier_step(tmp_path):
    whole, early = (mlfigs.Recorder(X, Y, width=300) for _ in range(2))
    for step in range(1, 8):
        for recorder in (whole, early) if step <= 3 else (whole,):
            recorder.add(line(step - 3), step=step, loss=1 / step)
    for file in ("a.png", "a.gif"):
        expected = early.save(tmp_path / file).read_bytes()
        assert whole.save(tmp_path / file, step=3).read_bytes() == expected
    with pytest.raises(InputError, match="step: must be from 1 to 7"):
        whole.save(tmp_path / "a.png", step=8)


def test_a_loop_that_stops_early_says_where_its_picture_ends(project, sheets, tmp_path):
    recorder = mlfigs.Recorder(X, Y, steps=10_000, width=300, frames=8)
    for _ in range(1234):
        recorder.add(line())
    with pytest.warns(UserWarning, match="not recorded at iteration 1,233.*leave out steps="):
        recorder.save(tmp_path / "a.gif")
    with pytest.warns(UserWarning, match="1,233"):
        built(project, recorder, pictures=["decision"])
    last = project.metrics()["iterations"]
    note = f"not recorded at iteration 1,233, so this ends at iteration {last:,}."
    assert all(note in text for text in [*map(written, sheets), project.snippet()])


def test_a_noisy_loss_is_drawn_and_quoted_as_its_running_mean(project, sheets):
    losses = 1 / (1 + np.arange(200) / 50) + np.random.RandomState(0).exponential(0.3, 200)
    recorder = mlfigs.Recorder(X, Y, steps=200, frames=4)
    for step, loss in enumerate(losses):
        recorder.add(
            line(), loss=loss, val_loss=0.5 + abs(step - 50) / 100 if step % 50 == 0 else None
        )
    metrics = built(project, recorder, pictures=["boundary", "loss"]).metrics()
    assert metrics["curves"] == {"loss": pytest.approx(losses[-20:].mean()), "val_loss": 1.5}
    assert metrics["curve_basis"] == {"loss": {"mean_of": 20}, "val_loss": {"at": 150}}
    assert f"| Loss, mean of 20 | {losses[-20:].mean():.4f} |" in project.snippet()
    assert "| Validation loss | 1.500 (iteration 150) |" in project.snippet()

    still, film = sheets
    (axes,) = still.boxes
    faint, mean = (line for line in axes.lines if len(line.get_xdata()) == 200)
    assert (list(faint.get_ydata()), mean.get_ydata()[-1]) == (
        list(losses),
        pytest.approx(losses[-20:].mean()),
    )
    assert faint.get_linewidth() < mean.get_linewidth()
    assert "(iteration = 50)" in written(still)
    assert counters(film, 199)[1:4] == [f"{losses[-20:].mean():.3f}", "150", "1.50"]
    assert "Loss, mean of 20 Validation loss at" in written(film)


@pytest.mark.parametrize(
    ("language", "words"),
    [
        ("en", ["Loss", "Validation loss", "Accuracy", "Learning rate"]),
        ("ja", ["損失", "検証損失", "正解率", "学習率"]),
    ],
)
def test_the_usual_logs_have_one_row_each_and_the_loss_comes_first(
    sheets, tmp_path, language, words
):
    recorder = mlfigs.Recorder(X, Y, unit="epoch", language=language)
    for epoch in (1, 2, 3):
        logs = {
            "lr": 0.01,
            "accuracy": 0.5,
            "loss": 9 / epoch,
            "val_accuracy": 0.6,
            "val_loss": 8.0,
        }
        recorder.add(line(), step=epoch, **logs)
    assert len(frames(recorder.save(tmp_path / "a.gif"))) == 3
    (sheet,) = sheets
    assert set(words) <= set(texts(sheet))
    assert texts(sheet).count(words[2]) == 1
    assert f"{np.mean((line()(X) > 0) == Y):.1%}" in counters(sheet, 2)
    _, beside, *_ = sorted(sheet.boxes, key=lambda axes: sheet.boxes[axes].top)
    assert beside.get_ylim()[1] > 9
