"""Decoded animations, against the models that they show."""

import sys

import imageio.v2 as imageio
import numpy as np
import pytest
from PIL import Image
from scipy import ndimage
from scipy.special import softmax
from sklearn.neighbors import KNeighborsClassifier
from support import REPOSITORY, classification, frames, milliseconds, rgb, study, texts, trained

from mlfigs.errors import InputError
from mlfigs.figure.theme import THEMES
from mlfigs.film.render import render
from mlfigs.look import Look
from mlfigs.pictures import pictures_of
from mlfigs.pictures.view import Scene
from mlfigs.render import stills
from mlfigs.render.fonts import Fonts
from mlfigs.render.text import Typesetter
from mlfigs.runs.run import Run
from mlfigs.runs.steps import Steps
from mlfigs.timing import Timing, choose_steps, durations

LIGHT = THEMES["light"]
VIEW = {"xlim": [-3, 13], "ylim": [-3, 13]}
GRID = [[4 * (at % 3), 4 * (at // 3)] for at in range(12)]


def area_of(pixels, label):
    """A class's region, in any of its shades."""
    packed = pixels.astype(np.int32) @ [1, 256, 65536]
    return np.isin(packed, [rgb(LIGHT.region(label, band)) @ [1, 256, 65536] for band in range(3)])


class Panel:
    """The boundary panel of decoded frames, found from their pixels alone."""

    def __init__(self, film, view, classes=2):
        self.tints = np.array(
            [[rgb(LIGHT.region(at, band)) for band in range(3)] for at in range(classes)]
        )
        tinted = sum(area_of(film[-1], label) for label in range(classes))
        rows, columns = (np.flatnonzero(tinted.sum(axis=axis) > 60) for axis in (1, 0))
        # The frame line covers the panel's first row and column.
        self.film = film[:, rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
        (left, right), (bottom, top) = view["xlim"], view["ylim"]
        height, width = np.array(self.film.shape[1:3]) + 1
        self.pixel = np.array([(right - left) / width, (top - bottom) / height])
        x, y = (
            left + (np.arange(1, width) + 0.5) * self.pixel[0],
            top - (np.arange(1, height) + 0.5) * self.pixel[1],
        )
        self.points = np.stack(np.meshgrid(x, y), axis=-1)

    def clear_of(self, points, sheet):
        gaps = (self.points[:, :, None] - points) / self.pixel
        clear = np.abs(gaps).max(axis=3).min(axis=2) > 8
        axes, box = next(iter(sheet.boxes.items()))
        for left, top, width, height in sheet.labels[axes]:
            clear[
                max(top - box.top - 1, 0) : top - box.top + height,
                left - box.left - 2 : left - box.left + width,
            ] = False
        return clear

    def shows(self, frame, labels, bands=None):
        is_band = (self.film[frame][:, :, None] == self.tints[labels]).all(axis=3)
        return (
            is_band.any(axis=2)
            if bands is None
            else np.take_along_axis(is_band, bands[..., None], 2)[..., 0]
        )

    def is_ink(self, frame):
        return np.abs(self.film[frame] - rgb(LIGHT.ink)).max(axis=2) < 60


def film(tmp_path, run, look, panels=("boundary",), **timing):
    picture = pictures_of(Scene([run.run], panels))["boundary"]
    made = render(picture, look, Typesetter(Fonts()), Timing(**timing), "film")
    for format_, content in made.files.items():
        (tmp_path / f"film.{format_}").write_bytes(content)
    return tmp_path / "film.gif", made


def test_the_articles_gif_shows_each_frames_w_and_b(project, sheets):
    project.configure(
        classification(
            train={"learning_rate": 0.003}, style=VIEW | {"width": 800}, pictures="boundary"
        )
    ).build()
    gif, history, points = (
        project.figures / "a/boundary.gif",
        project.table("history.csv"),
        project.table("points.csv"),
    )
    shown, decoded = project.metrics()["frames"], frames(gif)
    assert len(decoded) == len(shown) == 150
    assert milliseconds(gif) == 149 * 40 + 2000 + (11 + 9 + 7 + 5 + 4 + 3 + 2 + 1 + 1) * 40
    assert Image.open(gif).info["loop"] == 0
    assert gif.stat().st_size < 1e6
    panel = Panel(decoded, VIEW)
    clear = panel.clear_of(np.column_stack([points["x1"], points["x2"]]), sheets[-1])
    for frame in (0, 1, 5, 20, 21, 70, 149):
        _, _, _, w1, w2, b = history[shown[frame]]
        distance = (panel.points @ [w1, w2] + b) / np.hypot(*(panel.pixel * [w1, w2]))
        assert panel.shows(frame, (distance > 0).astype(int))[
            clear & (np.abs(distance) > 2.5)
        ].all()
        margin, levels = np.abs(panel.points @ [w1, w2] + b), np.log([7 / 3, 9])
        inside = np.abs(margin[..., None] - levels).min(axis=2) > 1.5 * np.hypot(
            *(panel.pixel * [w1, w2])
        )
        shown_bands = panel.shows(frame, (distance > 0).astype(int), np.digitize(margin, levels))
        assert shown_bands[clear & inside & (np.abs(distance) > 2.5)].all()
        on_line = clear & (np.abs(distance) < 0.4)
        assert on_line.any()
        assert panel.is_ink(frame)[on_line].all()

    assert (decoded[:, 0] == 255).all(), "white stays white"
    assert (decoded[:, -40:] == decoded[0, -40:]).all(), "what stands still does not flicker"
    curve = (decoded[[30, 100, 149]] == rgb(LIGHT.runs[0])).all(axis=3)
    ends = [np.flatnonzero(pixels.any(axis=0))[[0, -1]] for pixels in curve]
    reached = [(end - ends[2][0]) / np.ptp(ends[2]) for _, end in ends]
    np.testing.assert_allclose(reached, np.array(shown)[[30, 100, 149]] / 500, atol=0.03)


@pytest.mark.parametrize(
    ("settings", "view"),
    [
        (
            {"data": {"centers": GRID[:9], "std": 0.6, "samples_per_class": 8}},
            {"xlim": [-3, 11], "ylim": [-3, 11]},
        ),
        (
            {"data": {"kind": "spirals", "samples_per_class": 40}, "model": {"hidden": [12, 12]}},
            {"xlim": [-1.3, 1.3], "ylim": [-1.3, 1.3]},
        ),
        (
            {
                "data": {"kind": "spirals", "arms": 3, "samples_per_class": 30},
                "model": {"activation": "relu"},
            },
            {"xlim": [-1.3, 1.3], "ylim": [-1.3, 1.3]},
        ),
    ],
)
def test_regions_and_curves_are_the_models_own(tmp_path, sheets, settings, view):
    run = trained(**settings)
    classes = len(run.dataset.classes)
    gif, made = film(tmp_path, run, Look(width=560, **view), frames=8)
    panel = Panel(frames(gif), view, classes)
    assert len(np.unique(panel.tints, axis=0)) == classes
    clear = panel.clear_of(run.dataset.points, sheets[-1])
    for frame in (0, 4, 7):
        scores = run.scorer(made.steps[frame])(panel.points.reshape(-1, 2).T)
        labels = scores.argmax(axis=0).reshape(clear.shape)
        edge = ndimage.maximum_filter(labels, 2) != ndimage.minimum_filter(labels, 2)
        # A wedge that is thinner than a pixel can pass between their centres.
        margin = np.diff(np.sort(scores, axis=0)[-2:], axis=0).reshape(clear.shape)
        is_sliver = 2 * margin < ndimage.maximum_filter(margin, 3) - margin
        away = ndimage.distance_transform_edt(~edge) > 3
        away &= ~is_sliver
        away[:3] = away[-3:] = away[:, :3] = away[:, -3:] = False
        assert panel.shows(frame, labels)[clear & away].all()
        bands = np.digitize(softmax(scores, axis=0).max(axis=0), [0.7, 0.9]).reshape(clear.shape)
        assert panel.shows(frame, labels, bands)[clear & away].mean() > 0.99
        # A smooth, unbroken line: ink beside nearly every boundary pixel, and shades around it.
        assert (
            ndimage.binary_dilation(panel.is_ink(frame), np.ones((3, 3)))[edge & clear].mean()
            > 0.98
        )
        assert len(np.unique(panel.film[frame][clear & ~away], axis=0)) >= 3 * len(
            np.unique(labels)
        )
    assert len(np.unique(labels)) == classes


class Neighbours(Run):
    """A run of a model that is not our network, whose votes tie over whole areas."""

    def regions_at(self, step):
        vote = KNeighborsClassifier(4).fit(self.dataset.points, self.dataset.targets).predict_proba
        return lambda places, rough: np.log(vote(places.T).T + 0.1)


@pytest.mark.parametrize(
    ("settings", "model"),
    [
        ({"train": {"learning_rate": 0.003}}, None),
        ({"data": {"kind": "spirals", "arms": 3}, "model": {"hidden": [12]}}, None),
        ({"data": {"std": 3}}, Neighbours),
    ],
)
def test_an_animations_last_frame_is_its_still_region_by_region(settings, model):
    run = trained(**settings).run
    one_step = {"steps": Steps("iteration", [0]), "curves": dict.fromkeys(run.curves, np.ones(1))}
    run = model(**vars(run) | one_step) if model else run
    picture, type_ = (
        pictures_of(Scene([run], ["boundary", "loss"]))["boundary"],
        Typesetter(Fonts()),
    )
    last = frames(render(picture, Look(), type_, Timing(frames=3), "film").files["gif"])[-1]
    sheet = stills.still(picture, Look(), type_)
    still, (plane, losses) = sheet.pixels()[..., :3], sheet.boxes.values()
    assert still.shape == last.shape
    for label in range(len(run.dataset.classes)):
        compared = differing = 0
        for band in range(3):
            tint = rgb(LIGHT.region(label, band))
            areas = [(one[plane.region] == tint).all(axis=2) for one in (still, last)]
            for one, other in (areas, areas[::-1]):
                core = ndimage.binary_erosion(one, iterations=4)
                compared, differing = compared + core.sum(), differing + (~other[core]).sum()
        assert compared > 10_000
        assert differing < 0.001 * compared
    curves = [
        np.abs(one[losses.region] - rgb(LIGHT.runs[0])).max(axis=2) < 40 for one in (still, last)
    ]
    assert (curves[0] & curves[1]).sum() > 0.8 * (curves[0] | curves[1]).sum()
    assert "100.0%" in texts(sheet) or not model


@pytest.mark.parametrize(
    ("kind", "settings", "ink"),
    [
        ("classification", {"train": {"learning_rate": 0.003}, "pictures": "boundary"}, LIGHT.ink),
        (
            "regression",
            {
                "data": {"coefficients": [4, 3], "x_range": [0, 2]},
                "model": {"init": {"W": 3, "b": 9}},
                "train": {"learning_rate": 0.01, "iterations": 60},
                "pictures": "fit",
            },
            LIGHT.fit,
        ),
    ],
)
def test_a_moving_line_breaks_at_a_label(project, sheets, kind, settings, ink):
    project.configure({kind: {"a": settings | {"animation": {"frames": 20}}}}).build()
    film = frames(next((project.figures / "a").glob("*.gif")))
    is_line = (np.abs(film - rgb(ink)).max(axis=3) < 12).any(axis=0)
    labels = next(iter(sheets[-1].labels.values()))
    beside = [is_line[top : top + height, left - 4 : left] for left, top, _, height in labels]
    assert any(one.any() for one in beside)
    assert not any(is_line[label.region].any() for label in labels)


@pytest.mark.parametrize("start", [([1, 0], -5), ([0, 0], 0), ([1, 1], 500), ([0, 0], -1)])
def test_degenerate_starts(project, start):
    model = {"init": dict(zip("Wb", start, strict=True))}
    project.configure(
        classification(model=model, train={"iterations": 0}, style=VIEW | {"width": 640})
    ).build()
    for name in ("boundary.gif", "filmstrip.png"):
        picture = frames(project.figures / "a" / name)[0]
        areas = [
            area_of(picture, 0),
            area_of(picture, 1),
            (picture == rgb(LIGHT.neutral)).all(axis=2),
        ]
        expected = {
            -5: [True, True, False],
            0: [False, False, True],
            500: [False, True, False],
            -1: [True, False, False],
        }
        assert [area.sum() > 2000 for area in areas] == expected[start[1]]
        rows, columns = (np.flatnonzero(sum(areas).sum(axis=axis) > 60) for axis in (1, 0))
        ink = (
            np.abs(picture[rows[0] : rows[-1], columns[0] : columns[-1]] - rgb(LIGHT.ink)).max(
                axis=2
            )
            < 60
        ).sum(axis=0)
        if start[1] == -5:
            assert np.abs(np.flatnonzero(ink) - len(ink) / 2).max() <= 2, "a vertical line at x = 5"
        else:
            assert not ink.any()


@pytest.mark.parametrize("iterations", [0, 1])
def test_the_shortest_runs_start_at_their_start(project, iterations):
    model = {"init": {"W": [0, 0], "b": 0}}
    project.configure(classification(model=model, train={"iterations": iterations})).build()
    history, decoded = project.table("history.csv"), frames(project.figures / "a/boundary.gif")
    assert (
        project.metrics()["frames"] == history["iteration"].tolist() == list(range(iterations + 1))
    )
    assert (history["w1"][0], history["loss"][0]) == (0, pytest.approx(80 * np.log(2)))
    is_neutral = (decoded == rgb(LIGHT.neutral)).all(axis=3).sum(axis=(1, 2)) > 2000
    assert is_neutral.tolist() == [True, False][: iterations + 1]


def test_frame_choice():
    stream = np.random.RandomState(0)
    for steps in [1, 2, 3, 150, 151, 501, 100_001, *stream.randint(2, 5000, 50)]:
        for count in {min(steps, wanted) for wanted in (2, 3, 20, 150, steps)}:
            chosen = choose_steps(count, steps)
            assert (len(chosen), chosen[0], chosen[-1]) == (count, 0, steps - 1)
            assert (np.diff(chosen) > 0).all()
    assert choose_steps(150, 501)[:57] == list(range(57))


@pytest.mark.parametrize("fps", [0.7, 12.5, 24, 30, 49, 50])
def test_durations_add_up_and_never_drop_below_what_browsers_play(fps):
    slowed = durations(137, Timing(fps=fps, hold_seconds=1.5))
    assert abs(slowed[0] - max(500, 1000 / fps)) < 500 / fps + 10
    assert abs(slowed[20] - 1000 / fps) < 10
    lengths = durations(137, Timing(fps=fps, hold_seconds=1.5, intro_seconds=0))
    assert abs(sum(lengths) - 1000 * (136 / fps + 1.5)) <= 5
    assert min(lengths) >= 20


@pytest.mark.parametrize(("width", "height"), [(321, 283), (320, None)])
def test_every_format_has_the_same_frames_size_and_duration(tmp_path, width, height):
    run = trained(train={"iterations": 20})
    timing = {"formats": ["gif", "webp", "mp4"], "fps": 30, "hold_seconds": 0.55, "loop": False}
    gif, made = film(tmp_path, run, Look(width=width, height=height), **timing)
    starts = np.cumsum([0, 15, 12, 9, 7, 6, 4, 3, 3, 2, 2, *[1] * 10])  # In thirtieths of a second
    assert abs(milliseconds(gif) - (starts[-1] / 30 + 0.55) * 1000) <= 5
    assert "loop" not in Image.open(gif).info
    decoded, webp = frames(gif), gif.with_suffix(".webp")
    assert decoded.shape[1:3] == (height or made.size[1], width)
    np.testing.assert_array_equal(frames(webp), decoded)
    assert milliseconds(webp) == milliseconds(gif)
    with imageio.get_reader(gif.with_suffix(".mp4")) as video:
        assert video.get_meta_data()["duration"] * 1000 == pytest.approx(milliseconds(gif), abs=1)
        for frame in (0, 3, 20):
            assert np.abs(video.get_data(starts[frame]) - decoded[frame]).mean() < 3


def test_a_run_that_has_converged_keeps_its_duration(tmp_path):
    run = trained(train={"learning_rate": 1e-15, "iterations": 40})
    gif, _ = film(tmp_path, run, Look(width=300), formats=["gif", "webp"], intro_seconds=0)
    assert milliseconds(gif) == milliseconds(gif.with_suffix(".webp")) == 40 * 40 + 2000


@pytest.mark.parametrize(
    "settings",
    [
        {"data": {"centers": GRID, "std": 1.6}, "train": {"batch_size": 8, "learning_rate": 0.02}},
        {
            "data": {"kind": "spirals", "arms": 3},
            "model": {"hidden": [16, 16]},
            "train": {"batch_size": 32},
        },
    ],
)
def test_a_budget_thins_frames_and_says_so(tmp_path, settings):
    gif, made = film(
        tmp_path, trained(**settings), Look(), ["boundary", "loss"], max_mb=0.5, may_shrink=True
    )
    assert 0.3e6 < gif.stat().st_size <= 0.5e6
    assert made.size[0] == 800
    assert made.notes == [f"film was reduced from 150 to {len(made.steps)} frames to fit 0.5 MB"]


def test_a_budget_never_changes_what_was_set(tmp_path):
    run = trained(train={"learning_rate": 0.003})
    _, made = film(tmp_path, run, Look(), max_mb=0.08, may_shrink=True)
    assert made.size[0] < 800
    assert "pixels wide" in made.notes[0]
    assert film(tmp_path, run, Look(), max_mb=0.08)[1].size[0] == 800
    with pytest.raises(InputError, match=r"30 frames.*`max_mb: 0\.\d+`.*`frames: auto`"):
        film(tmp_path, run, Look(), max_mb=0.08, frames=30)


def test_memory_does_not_grow_with_the_frames(project):
    peak = """
import resource, support
support.Project(".").compute()
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
"""
    peaks = []
    for iterations in (30, 500):
        animation = {"frames": "all", "panels": "boundary", "formats": ["gif", "webp", "mp4"]}
        project.configure(
            classification(
                train={"iterations": iterations}, animation=animation, style={"width": 480}
            )
        )
        done = project.run(
            sys.executable,
            "-c",
            peak,
            env={"PYTHONPATH": str(REPOSITORY / "tests")},
            check=True,
        )
        peaks.append(int(done.stdout.split()[-1]))
    assert peaks[1] < 1.1 * peaks[0]


def test_every_snapshot_of_a_long_run_is_kept(project):
    project.configure(
        classification(data={"samples_per_class": 5}, train={"iterations": 100_000})
    ).build()
    assert (project.figures / "a/history.csv").read_bytes().count(b"\n") == 100_002
    shown = project.metrics()["frames"]
    assert (len(shown), shown[:3], shown[-1]) == (150, [0, 1, 2], 100_000)


def test_resampling_adds_fits_to_the_bundle_and_a_bar_shows_their_variance(project):
    figure = {
        "data": {"n_repeat": 30, "noise": 0.3},
        "models": {
            "T": "DecisionTreeRegressor",
            "S": {"class": "DecisionTreeRegressor", "max_depth": 2},
        },
        "animation": {"intro_seconds": 0},
    }
    gif = (
        project.configure(study(**figure, style={"width": 640})).build().figures
        / "a/resampling.gif"
    )
    decoded = frames(gif)
    assert (len(decoded), milliseconds(gif)) == (30, 29 * 200 + 2000)
    reddish = (decoded[..., 0] - decoded[..., 2] > 8).sum(axis=(1, 2))
    assert reddish[-1] > 2 * reddish[1]
    is_bar = (decoded[-1] == rgb(LIGHT.terms["variance"])).all(axis=2)
    bars, _ = ndimage.label(is_bar[is_bar.sum(axis=1).argmax()])
    deep, shallow = (model["variance"] for model in project.metrics()["models"].values())
    assert (bars == 2).sum() / (bars == 1).sum() == pytest.approx(shallow / deep, abs=0.02)


def test_runs_of_a_comparison_move_in_step(project):
    starts = {"left": ([1, 0], -1), "right": ([-1, 0], 9)}
    runs = {
        name: {
            "model": {"init": {"W": W, "b": b}},
            "train": {"iterations": 3 + 7 * at, "learning_rate": 0.001},
            "animation": False,
        }
        for at, (name, (W, b)) in enumerate(starts.items())
    }
    project.configure(
        {"style": VIEW, "classification": runs, "comparisons": {"c": {"of": list(runs)}}}
    ).build()
    decoded = frames(project.figures / "c/boundary.gif")
    assert len(decoded) == 11
    red, blue = (area_of(decoded, label) for label in (1, 0))
    split = round(np.flatnonzero((red | blue)[0].sum(axis=0) > 60)[[0, -1]].mean())
    grid = np.stack(np.meshgrid(*[np.linspace(-3, 13, 200)] * 2), axis=-1)
    for name, half in zip(runs, (slice(split), slice(split, None)), strict=True):
        history = project.table("history.csv", name)
        for frame in (0, 2, 10):
            _, _, _, w1, w2, b = history[min(frame, len(history) - 1)]
            share = red[frame, :, half].sum() / (red | blue)[frame, :, half].sum()
            assert share == pytest.approx(np.mean(grid @ [w1, w2] + b > 0), abs=0.03)
