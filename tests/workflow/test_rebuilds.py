"""The real workflow, through each way in which Snakemake alone would keep a stale figure."""

import json
import os
import shutil
import sys
from pathlib import Path

import pytest
from support import GARDEN, SNAKEMAKE, Project, classification, copied_source, garden

import mlfigs


def config(**figure):
    base = {
        "data": GARDEN,
        "train": {"iterations": 4, "momentum": 0.1, "l2": 0.9},
        "animation": False,
        "filmstrip": [0],
    }
    return classification(**base | figure)


@pytest.fixture(scope="module")
def first_build(tmp_path_factory):
    built = Project(tmp_path_factory.mktemp("first"), config()).write("data.csv", garden())
    built.mlfigs("build")
    return built


@pytest.fixture
def built(project, first_build):
    shutil.copytree(first_build.folder, project.folder, dirs_exist_ok=True)
    return project


def assert_rebuilds_cleanly(project, other, command=None):
    before = project.files()
    done = project.run(*command or [*SNAKEMAKE, "--snakefile", mlfigs.SNAKEFILE])
    assert done.returncode == 0, done.stderr
    for name in ("config.yaml", "data.csv"):
        shutil.copy(project.folder / name, other.folder)
    assert project.files() == other.build().files() != before


def test_nothing_to_do_rewrites_nothing(built):
    def stamps():
        files = [*built.figures.rglob("*.*"), *built.store.folder.glob("jobs/*/*/*.*")]
        return {path: (path.stat().st_ino, path.stat().st_mtime_ns) for path in files}

    before = stamps()
    built.configure("# A comment moves every line.\n" + json.dumps(config()))
    done = built.mlfigs("build")
    assert (done.stdout.splitlines()[0][:13], done.stderr) == ("a: unchanged,", "")
    assert stamps() == before


def test_a_fresh_clone_with_an_edited_config(built, other):
    for made in ("results", ".snakemake"):
        shutil.rmtree(built.folder / made)
    assert_rebuilds_cleanly(built.configure(config(seed=1)), other)


def test_outputs_edited_deleted_or_restored_and_results_damaged(built, other):
    (built.figures / "a/history.csv").write_text("edited by hand")
    shutil.copy2(built.figures / "a/loss.png", built.figures / "a/decision.png")
    (built.figures / "a/dataset.png").unlink()
    next(built.store.folder.glob("jobs/train/*/public/history.csv")).write_text("truncated")
    assert_rebuilds_cleanly(built, other)


def test_a_data_file_that_changed_but_is_older(built, other):
    built.write("data.csv", garden().replace("4.", "3.", 1))
    os.utime(built.folder / "data.csv", (0, 0))
    assert_rebuilds_cleanly(built, other)


def test_nested_settings_that_swap_values(built, other):
    assert_rebuilds_cleanly(
        built.configure(config(train={"iterations": 4, "momentum": 0.9, "l2": 0.1})), other
    )


def test_a_forced_job_does_not_keep_the_others_from_running(built, other):
    command = [*SNAKEMAKE, "--snakefile", mlfigs.SNAKEFILE, "--forcerun", "generate_data"]
    assert_rebuilds_cleanly(built.configure(config(style={"title": "New"})), other, command)


def test_an_edited_module(built, tmp_path):
    checkout = copied_source(tmp_path / "checkout")
    module = checkout / "src/mlfigs/runs/tables.py"
    module.write_text(module.read_text(encoding="utf-8").replace('f"x{', 'f"u{'), encoding="utf-8")
    built.mlfigs("build", env={"PYTHONPATH": str(checkout / "src")})
    assert built.files()["a/points.csv"].startswith(b"u1,u2,label")


def test_an_upgraded_library_redoes_only_what_uses_it(built, tmp_path):
    (tmp_path / "contourpy-99.dist-info").mkdir()
    (tmp_path / "contourpy-99.dist-info/METADATA").write_text("Name: contourpy\nVersion: 99\n")
    before = built.results()
    built.mlfigs("build", env={"PYTHONPATH": str(tmp_path)})
    assert [key.split("/")[0] for key in built.results() - before] == ["draw_stills"]
    assert (
        json.loads(built.files()["manifest.json"])["figures"]["a"]["libraries"]["contourpy"] == "99"
    )


def test_a_matplotlibrc_changes_nothing(built, other):
    built.write(
        "matplotlibrc",
        "font.size: 30\nlines.antialiased: False\nsavefig.bbox: tight\ntext.usetex: True\n",
    )
    built.write("random.py", "raise SystemExit('the blog has modules of its own')")
    assert_rebuilds_cleanly(
        built.configure(config(style={"title": "$x$"})),
        other,
        [Path(sys.executable).with_name("mlfigs"), "build"],
    )


@pytest.mark.parametrize(
    ("edit", "redone"),
    [
        ({"style": {"title": "New"}}, ["animate", "draw_stills"]),
        ({"style": {"languages": ["en", "ja"]}}, ["animate", "draw_stills"]),
        ({"style": {"themes": ["dark", "light"]}}, ["animate", "draw_stills"]),
        ({"style": {"formats": ["png", "svg"]}}, ["draw_stills"]),
        ({"style": {"caption": "New", "url_prefix": "/img"}}, []),
        ({"animation": {"fps": 10}}, ["animate"]),
        (
            {"train": {"learning_rate": 0.1}},
            ["animate", "animate", "draw_stills", "draw_stills", "train"],
        ),
    ],
)
def test_an_edit_plans_only_what_it_requires(project, edit, redone):
    def planned(figure, study_style):
        settings = {
            "classification": {"a": figure, "b": {"seed": 1}},
            "comparisons": {"c": {"of": ["b", "a"]}},
            "bias_variance": {"d": {"style": study_style}},
        }
        return project.configure(settings).plan().jobs

    before = planned({}, {})
    assert sorted(job.rule for key, job in planned(edit, {}).items() if key not in before) == redone
    if "style" in edit:
        jobs = planned({}, edit["style"]).items()
        assert sorted(job.rule for key, job in jobs if key not in before) == redone
