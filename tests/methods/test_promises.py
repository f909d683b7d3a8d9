"""What every method's figures must do, whatever the method."""

import itertools

import pytest
from pixels import assert_tidy
from scipy import ndimage
from support import REPOSITORY, Project, frames

from mlfigs import records
from mlfigs.film.render import render
from mlfigs.locales import LANGUAGES
from mlfigs.look import THEME_NAMES, Look
from mlfigs.methods import METHODS, drawing
from mlfigs.render.stills import still
from mlfigs.render.text import typesetter
from mlfigs.settings.style import Style
from mlfigs.timing import Timing

MOONS = {"kind": "moons", "samples_per_class": 20, "test_fraction": 0.3}
SHORT = {"train": {"iterations": 8}}
TREES = {"param": "max_depth", "values": [1, 2, 4]}
# Each row is a section and a figure in it.
ROWS = {
    "descent": ("classification", SHORT | {"data": MOONS, "model": {"hidden": 3}}),
    "ensemble": (
        "classification",
        {"data": MOONS, "model": {"class": "AdaBoostClassifier", "n_estimators": 4}},
    ),
    "recording": ("classification", {"model": {"path": "run.npz"}}),
    "line": ("regression", SHORT),
    "sweep": ("regression", {"model": "DecisionTreeRegressor", "sweep": TREES | {"folds": 2}}),
    "comparison": ("comparisons", {"of": ["slow", "quick"]}),
    "study": ("bias_variance", {"data": {"n_repeat": 4, "n_test": 60}, "sweep": TREES}),
}
COMPARED = {
    name: {"train": {"iterations": 8, "learning_rate": rate}, "pictures": []}
    for name, rate in {"slow": 0.001, "quick": 0.01}.items()
}
PRESETS = {"article": 5.1, "slide": 2.3, "paper": 5.1}  # The least x-height, as on a phone


def built(folder, row):
    section, figure = ROWS[row]
    config = {"style": {"width": 320}, "classification": dict(COMPARED)}
    config.setdefault(section, {})["a"] = figure | {"animation": {"frames": 3}}
    recording = (REPOSITORY / "tests/stored/recording-1/smooth.npz").read_bytes()
    return Project(folder, config).write("run.npz", recording).build()


@pytest.fixture(scope="module", params=ROWS)
def made(request, tmp_path_factory):
    """A row, its files, and the pictures that they were drawn from."""
    pictures = []

    def noting(draw):
        return lambda picture, *rest: pictures.append(picture) or draw(picture, *rest)

    with pytest.MonkeyPatch.context() as patch:
        for name in ("still", "render"):
            patch.setattr(drawing, name, noting(getattr(drawing, name)))
        files = built(tmp_path_factory.mktemp(request.param), request.param).files()
    return request.param, files, pictures


def test_every_method_has_a_row():
    assert {section for section, _ in ROWS.values()} == METHODS.keys()


def test_the_last_frame_is_the_still(made):
    (picture,) = [one for one in made[2] if one.moves]
    look = Look(width=500)
    first, *_, last = frames(
        render(picture, look, typesetter(), Timing(frames=3), "a").files["gif"]
    )
    drawn = still(picture, look, typesetter()).pixels()[..., :3]

    def unlike(frame):
        """Pixels whose colour the still has nowhere near. Edges are shaded differently."""
        low, high = (
            one(drawn, (3, 3, 1)) for one in (ndimage.minimum_filter, ndimage.maximum_filter)
        )
        return ((frame < low - 25.0) | (frame > high + 25.0)).any(axis=2).sum()

    assert unlike(last) < 0.0005 * drawn[..., 0].size
    assert unlike(first) > max(5 * unlike(last), 50)


def test_a_stored_run_draws_what_the_run_itself_does(made, tmp_path, monkeypatch):
    row, files, _ = made
    kept = []

    def save(record, file):
        file.write_text(str(len(kept)))
        kept.append(record)

    monkeypatch.setattr(records, "save", save)
    monkeypatch.setattr(records, "load", lambda file: kept[int(file.read_text())])
    assert built(tmp_path, row).files() == files
    assert kept


def test_every_language_theme_and_preset_lays_out(made):
    row, _, pictures = made
    # Each row has every one, and between them the rows have every combination.
    turn = list(ROWS).index(row)
    languages = itertools.islice(itertools.cycle(LANGUAGES), turn, None)
    themes = itertools.islice(itertools.cycle(THEME_NAMES), turn // 2, None)
    for (preset, least), language, theme in zip(PRESETS.items(), languages, themes, strict=False):
        style = Style(preset=preset).with_preset().model_dump(mode="json")
        for picture in pictures:
            sheet = still(picture, Look.from_style(style, language, theme), typesetter())
            with sheet.type.fonts.in_use():
                assert_tidy(sheet, least)
