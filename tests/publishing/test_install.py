"""What lands in figures/, what leaves it, and what is never touched."""

import hashlib
import json
import re
import shutil

import pytest
from markdown_it import MarkdownIt
from support import GARDEN, REPOSITORY, SMALL, garden, texts

from mlfigs.errors import InputError

TINY = {"train": {"iterations": 2}, "animation": False, "filmstrip": [0]}


def config(style=None, **figures):
    return {
        "style": SMALL | (style or {}),
        "classification": {name: TINY | figure for name, figure in figures.items()},
    }


def test_every_variant_and_format_is_named_as_documented_and_repeatable(project, other):
    style = {
        "languages": ["en", "ja"],
        "themes": ["light", "dark"],
        "formats": ["png", "svg", "pdf"],
        "url_prefix": "/my img/",
    }
    settings = config(style, a={"animation": {"formats": ["gif", "webp", "mp4"]}})
    files = project.configure(settings).build().files()
    suffixes = ["", ".dark", ".ja", ".ja.dark"]
    assert files.keys() == {
        *(
            f"a/{stem}{suffix}.{kind}"
            for stem in ("dataset", "decision", "loss", "filmstrip")
            for suffix in suffixes
            for kind in style["formats"]
        ),
        *(f"a/boundary{suffix}.{kind}" for suffix in suffixes for kind in ("gif", "webp", "mp4")),
        *(
            "a/points.csv",
            "a/history.csv",
            "a/metrics.json",
            "a/snippet.md",
            "a/snippet.ja.md",
            "index.html",
            "manifest.json",
        ),
    }
    other.configure(settings).mlfigs("build", env={"SOURCE_DATE_EPOCH": "1", "PYTHONHASHSEED": "7"})
    assert other.files() == files

    listed = json.loads(files.pop("manifest.json"))["files"]
    assert listed == {
        name: {"sha256": hashlib.sha256(content).hexdigest(), "bytes": len(content)}
        for name, content in files.items()
    }
    snippet = MarkdownIt("commonmark").enable("table").render(files["a/snippet.ja.md"].decode())
    assert re.search(
        'boundary.ja.dark.gif"><img alt="2回の更新で[^"]*" src="/my%20img/a/boundary.ja.gif"',
        snippet,
    )
    assert f">{project.metrics()['accuracy']:.1%}</td>" in snippet


def test_files_leave_with_their_figure_or_format_but_others_stay(project, other):
    project.configure(
        config({"formats": ["png", "svg"]}, a={}, b={"seed": 1}, c={"seed": 2})
    ).build()
    own = {"a/notes.txt": b"mine", "photo.png": b"mine", "b/loss.png": b"retouched"}
    for name, content in own.items():
        (project.figures / name).write_bytes(content)
    project.configure(config(a={})).build()
    assert project.files() == other.configure(config(a={})).build().files() | own
    assert re.findall(r"Kept (\S+):", project.said) == ["b/loss.png"]
    assert not (project.figures / "c").exists()
    assert project.results() == other.results()


@pytest.mark.parametrize("name", ["a/loss.png", "index.html", "manifest.json"])
def test_a_file_that_we_did_not_write_is_replaced_only_by_force(project, other, name):
    (project.figures / "a").mkdir(parents=True)
    (project.figures / name).write_text("mine")
    with pytest.raises(InputError, match=f"{name}.*--force"):
        project.configure(config(a={})).build()
    assert project.files() == {name: b"mine"}
    assert project.build(force=True).files() == other.configure(config(a={})).build().files()
    assert (project.folder / "figures.kept" / name).read_text() == "mine"


@pytest.mark.parametrize(
    ("edit", "message"),
    [({"format": 3}, "newer mlfigs"), ({"files": {"../config.yaml": {}}}, "damaged")],
)
def test_a_manifest_that_we_cannot_trust_stops_the_build(project, edit, message):
    manifest = project.configure(config(a={})).build().figures / "manifest.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_bytes()) | edit))
    with pytest.raises(InputError, match=message):
        project.build()


def test_a_figure_renamed_in_case_keeps_its_files_where_case_is_ignored(project):
    project.configure(config(a={})).build()
    if not (project.figures / "A").exists():
        (project.figures / "A").symlink_to("a")
    project.configure(config(A={"style": {"title": "New"}})).build()
    assert (project.figures / "A/points.csv").is_file()


def test_runs_on_different_features_are_not_drawn_on_one_set_of_axes(project, sheets):
    settings = config(a={}, b={"data": GARDEN}) | {"comparisons": {"c": {"of": ["a", "b"]}}}
    project.write("data.csv", garden()).configure(settings).build()
    compared = [set(texts(sheet)) for sheet in sheets if {"a", "b"} <= set(texts(sheet))]
    assert {"x₁", "x₂", "length", "width"} <= compared[0]


def test_the_snippet_quotes_losses_in_the_unit_of_the_pictures(project):
    project.configure(config({"title": "Which?"}, a={"data": {"test_fraction": 0.25}})).build()
    metrics, snippet = project.metrics(), project.files()["a/snippet.md"].decode()
    for row, loss in (("Final", metrics["loss"] / 60), ("Test", metrics["test_loss"] / 20)):
        quoted = re.search(rf"\| {row} loss per point \| (\S+) \|", snippet)[1]
        assert float(quoted) == pytest.approx(loss, rel=1e-3)
    assert f"{metrics['test_accuracy']:.1%} on test points" in snippet
    assert "![Which? Scatter" in snippet


def test_the_summary_shows_what_an_author_could_overlook(project):
    figure = {
        "data": GARDEN,
        "train": {"learning_rate": 50, "iterations": 1},
        "style": {"class_names": ["A"]},
    }
    project.write("data.csv", garden() + "5,2,irsi").configure(config(a=figure)).build()
    (project.figures / "a/snippet.md").write_text("mine")
    first, said = project.said, project.build().said
    assert "classes: aster (10) as A, iris (10), irsi (1)" in said
    assert "no better than guessing" in first
    assert "Replaced a/snippet.md" in said


def test_building_by_name_leaves_the_other_figures_as_they_were(project, other):
    before = project.configure(config(a={}, b={}, gone={})).build().files()
    project.configure(config(a={"seed": 1}, b={"seed": 2})).build(only=["a"])
    assert {
        name.split("/")[0] for name, content in project.files().items() if before[name] != content
    } == {"a", "index.html", "manifest.json"}
    assert project.files().keys() == before.keys()
    assert b'src="b/decision.png"' in project.files()["index.html"]
    assert (
        project.build().files()
        == other.configure(config(a={"seed": 1}, b={"seed": 2})).build().files()
    )
    with pytest.raises(InputError, match="no figure aa; did you mean a"):
        project.plan(only=["aa"])


@pytest.mark.parametrize("format_", ["format-1", "format-2"])
def test_a_stored_folder_opens_whole(project, format_):
    """The fixtures are what releases stored. Add one for a new format; never regenerate one."""
    shutil.copytree(REPOSITORY / "tests/stored" / format_, project.folder, dirs_exist_ok=True)
    stored = project.files()
    project.build(only=["run"])
    assert b'src="study/terms.png"' in project.files()["index.html"]
    assert project.build().files().keys() == stored.keys() - {"run/boundary.frames.js"}
    assert project.configure({}).build().files().keys() == {"index.html", "manifest.json"}
    assert not (project.folder / "figures.kept").exists()
