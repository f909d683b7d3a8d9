"""`mlfigs check` forgives last digits and catches everything else."""

import json
import shutil
from io import BytesIO

import numpy as np
import pytest
from PIL import Image, ImageSequence
from support import GARDEN, Project, classification, garden

from mlfigs.checking.compare import compare
from mlfigs.checking.findings import CheckResult


def config(title="Run 1", **animation):
    style = {"title": title, "formats": ["png", "svg", "pdf"]}
    animation = {"formats": ["gif", "webp", "mp4"]} | animation
    return classification(
        data=GARDEN, train={"iterations": 5}, filmstrip=[0], style=style, animation=animation
    )


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    return (
        Project(tmp_path_factory.mktemp("original"), config()).write("data.csv", garden()).build()
    )


@pytest.fixture
def built(project, original):
    shutil.copytree(original.folder, project.folder, dirs_exist_ok=True)
    return project


def findings(project):
    found = CheckResult(project.figures, project.compute(), project.store).findings
    return {one.path: one for one in found}


def resaved(content, edit=lambda frames, lengths: None, **options):
    with Image.open(BytesIO(content)) as image:
        pairs = [
            (np.array(frame.convert("RGB")), frame.info.get("duration", 0))
            for frame in ImageSequence.Iterator(image)
        ]
        frames, lengths = map(list, zip(*pairs, strict=True))
        edit(frames, lengths)
        first, *rest = map(Image.fromarray, frames)
        animated = {
            "save_all": True,
            "append_images": rest,
            "duration": lengths,
            "loop": 0,
            "lossless": True,
        }
        first.save(file := BytesIO(), image.format, **(animated if rest else {}) | options)
    return file.getvalue()


def test_the_command_reports_each_kind_and_changes_nothing(built, tmp_path):
    (built.figures / "a/loss.png").unlink()
    manifest = json.loads(built.files()["manifest.json"])
    manifest["files"]["a/sweep.png"] = manifest["files"]["a/dataset.png"]
    (built.figures / "manifest.json").write_text(json.dumps(manifest))
    (built.figures / "a/sweep.png").write_bytes(built.files()["a/dataset.png"])
    (built.figures / "a/notes.txt").write_text("mine")
    (built.figures / "a/metrics.json").write_text(json.dumps(built.metrics() | {"accuracy": 0.123}))
    # A cache that is trusted would pass the stale pictures.
    stale = next(built.store.folder.glob("jobs/draw_stills/*"))
    plan = built.configure(config("Run 7")).plan()
    stale.rename(built.store.path(next(key for key in plan.jobs if key.startswith("draw_stills"))))
    before, summary = built.files(), tmp_path / "summary.md"
    out = built.mlfigs("check", status=1, env={"GITHUB_STEP_SUMMARY": str(summary)}).stdout
    for line in (
        "missing: a/loss.png",
        "left over: a/sweep.png",
        "edited: a/metrics.json (numbers changed)",
        "accuracy: 0.123 → ",
        "stale: a/decision.png (rendering changed)",
    ):
        assert line in out
        assert line in summary.read_text(encoding="utf-8")
    assert "not checked: a/notes.txt" in out
    assert built.files() == before
    report = (built.store.folder / "check.html").read_text(encoding="utf-8")
    assert all(f'alt="{view}"' in report for view in ("Before", "After", "Difference"))


def test_another_cpus_arithmetic_passes_even_for_chaotic_runs(project):
    runs = {
        "wild": {
            "train": {"learning_rate": 0.03},
            "animation": {"frames": 20, "panels": ["boundary", "landscape"]},
        },
        "net": {
            "data": {"kind": "spirals"},
            "model": {"hidden": [8, 8]},
            "train": {"learning_rate": 0.02, "momentum": 0.9},
            "animation": {"frames": 20},
        },
    }
    for name in ("adam", "rmsprop"):
        train = {"optimizer": name, "learning_rate": 0.3, "l1": 0.01, "iterations": 200}
        runs[name] = runs["net"] | {"train": train, "pictures": ["decision"]}
    runs["wide"] = runs["adam"] | {"model": {"hidden": [32, 48]}}
    runs["auto"] = {"data": {"kind": "iris"}, "pictures": ["decision"]}
    study = {
        "data": {"n_repeat": 5},
        "models": {"T": "DecisionTreeRegressor", "L": "LinearRegression"},
    }
    project.configure(
        {"style": {"width": 400}, "classification": runs, "bias_variance": {"s": study}}
    ).build()
    newer = np._core._multiarray_umath.__cpu_dispatch__
    older_cpu = {"OPENBLAS_CORETYPE": "Nehalem", "NPY_DISABLE_CPU_FEATURES": " ".join(newer)}
    assert "are current" in project.mlfigs("check", env=older_cpu).stdout


def test_a_check_that_cannot_run_exits_2(project):
    assert "no file config.yaml" in project.mlfigs("check", status=2).stderr
    assert "did you mean style" in project.configure("styl: {}").mlfigs("check", status=2).stderr


def test_one_changed_digit_in_a_title_shows_in_every_format(built):
    found = findings(built.configure(config("Run 7")))
    pictures = {
        name for name in built.files() if not name.endswith((".csv", ".json", ".md", ".html"))
    }
    assert len(pictures) == 15
    assert {
        name for name, one in found.items() if one.change.what == "rendering changed"
    } == pictures


def test_one_moved_point_shows_in_numbers_and_pictures(built):
    found = findings(built.write("data.csv", garden().replace("4.55,", "4.59,")))
    assert found["a/points.csv"].change.details == ["row 2, x1: 4.55 → 4.59"]
    assert {"a/dataset.png", "a/dataset.svg", "a/dataset.pdf", "a/boundary.gif"} < found.keys()


def test_timing_shows_in_every_format(built):
    found = findings(built.configure(config(hold_seconds=2.01)))
    for kind in ("gif", "webp", "mp4"):
        assert found[f"a/boundary.{kind}"].change.details[0].startswith("timing")


def test_one_altered_frame_is_named(original):
    def blot(frames, lengths):
        frames[3][5, 5] = 0

    def swap(frames, lengths):
        lengths[1:3] = lengths[1] + 20, lengths[2] - 20

    for name in ("a/boundary.gif", "a/boundary.webp"):
        fresh = original.files()[name]
        assert compare(name, resaved(fresh, blot), fresh).details == ["frame 3: 1 pixels differ"]
        assert compare(name, resaved(fresh, swap), fresh).details[0].startswith("frame 2")
        assert compare(name, resaved(fresh, loop=2), fresh)
        assert compare(name, resaved(fresh), fresh) is None


def test_a_faint_change_counts_if_it_is_widespread(original):
    def shade(frames, lengths, rows):
        frames[0][:rows, 0] -= 9

    fresh = original.files()["a/decision.png"]
    assert compare("a.png", resaved(fresh, lambda *both: shade(*both, 3)), fresh) is None
    assert compare("a.png", resaved(fresh, lambda *both: shade(*both, 50)), fresh)


def test_last_digits_are_forgiven_but_labels_are_exact():
    assert (
        compare("a.csv", b"loss,w1\r\n7.083712341,1e-3\r\n", b"loss,w1\n7.083712342,0.001\n")
        is None
    )
    assert compare("a.csv", b"w1\n1.00001e-15\n", b"w1\n1e-15\n")
    assert compare("a.csv", b"x1,label\n1,1.0\n", b"x1,label\n1,1\n")
    assert compare("a.csv", b"x1\n1\n", b"x1\n1\n2\n").details == ["row 3, x1: (absent) → 2"]
    assert compare("a.json", b'{"b": [1.000000001]}', b'{"b": [1.0]}') is None
    assert compare("a.svg", b'<path d="M 1.000001 2"/>', b'<path d="M 1 2"/>') is None


def test_a_damaged_file_of_any_kind_is_a_finding(built):
    for name, content in built.files().items():
        (built.figures / name).write_bytes(content[: len(content) // 2])
    assert findings(built).keys() == built.files().keys()


def test_the_manifest_excuses_nothing_but_may_name_other_libraries(built):
    path = built.figures / "manifest.json"
    manifest = json.loads(path.read_bytes())
    manifest["figures"]["a"]["libraries"]["numpy"] = "0.1"
    path.write_text(json.dumps(manifest))
    for name in (
        "a/history.csv",
        "a/snippet.md",
        "a/loss.svg",
        "index.html",
    ):
        (built.figures / name).write_bytes(built.files()[name].replace(b"\n", b"\r\n"))
    assert findings(built) == {}
    del manifest["files"]["a/loss.png"]
    path.write_text(json.dumps(manifest))
    assert list(findings(built)) == ["manifest.json"]
