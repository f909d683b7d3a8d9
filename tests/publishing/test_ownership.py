"""No build loses the only copy of anything, and `check` neither cries wolf nor misadvises."""

import errno
import json
import os
import re
import shlex
import shutil
import signal
import sys
import tempfile
from contextlib import chdir
from itertools import count
from pathlib import Path

import pytest
from PIL import Image
from support import GARDEN, MLFIGS, REPOSITORY, Project, garden

from mlfigs.checking.findings import CheckResult
from mlfigs.errors import InputError

TINY = {"train": {"iterations": 2}, "animation": False, "filmstrip": [0]}


def config(**figures):
    named = {name: TINY | figure for name, figure in figures.items()}
    return json.dumps({"style": {"width": 200}, "classification": named}, indent=1)


def findings(project, name="config.yaml"):
    plan = project.compute(config=name)
    with chdir(project.folder):
        return [one.headline for one in CheckResult(Path("figures"), plan, project.store).findings]


def git(project, *arguments):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    return project.run("git", *identity, *arguments)


def commit(project):
    git(project, "add", ".")
    assert git(project, "commit", "--message", "Build").returncode == 0


def test_configs_in_one_folder_keep_each_others_figures(project, other):
    for one in (project, other):
        one.write("post1.yaml", config(a={})).write("post2.yaml", config(b={"seed": 1}))
    first = project.build(config="post1.yaml").files()
    project.build(config="post2.yaml")
    assert all(project.files()[name] == first[name] for name in first if name.startswith("a/"))
    assert project.files() == other.build(config="post2.yaml").build(config="post1.yaml").files()
    assert findings(project, "post1.yaml") == findings(project, "post2.yaml") == []
    assert project.build(config="post1.yaml").ran == []

    project.write("post2.yaml", config(a={"seed": 1}))
    with pytest.raises(InputError, match=r"figures/a is a figure of post1\.yaml; rename one"):
        project.build(config="post2.yaml")
    project.write("post1.yaml", config()).build(config="post2.yaml")
    assert (project.folder / "figures.kept/a/points.csv").read_bytes() == first["a/points.csv"]
    assert not (project.figures / "b").exists()


def test_another_config_leaves_a_format_1_folder_whole(project):
    shutil.copytree(REPOSITORY / "tests/stored/format-1", project.folder, dirs_exist_ok=True)
    stored = project.files().keys()
    assert project.write("new.yaml", config(a={})).build(config="new.yaml").files().keys() > stored


def test_an_input_is_never_deleted_or_written_over(project):
    points = project.configure(config(old={})).build().files()["old/points.csv"]
    data = {"path": "figures/old/points.csv", "features": ["x1", "x2"], "label": "label"}
    with pytest.raises(InputError, match=r"new reads figures/old/points\.csv, which this build"):
        project.configure(config(old={"seed": 1}, new={"data": data})).build()
    files = project.configure(config(new={"data": data})).build().build().files()
    assert {name: files[name] for name in files if "old/" in name} == {"old/points.csv": points}
    assert findings(project) == []


def test_hand_edits_are_kept_and_the_build_says_where(project):
    clean, edits = project.configure(config(a={})).build().files(), []
    for name in ("a/snippet.md", "a/loss.png", "a/snippet.md"):
        edits.append(clean[name] + b"An edit" * (len(edits) + 1))
        (project.figures / name).write_bytes(edits[-1])
        assert project.build().files() == clean
        copy = re.search(rf"Replaced {name}; what it held is in (.*)\.", project.said)[1]
        assert (project.folder / copy).read_bytes() == edits[-1]
    assert (project.folder / "figures.kept/a/snippet.md").read_bytes() == edits[0]


def test_a_clone_with_other_line_ends_and_recompressed_pictures_passes(project, tmp_path):
    project.write("data.csv", garden()).configure(
        config(a={"data": GARDEN, "animation": {}})
    ).build()
    git(project, "init")
    commit(project)
    git(project, "clone", "--config", "core.autocrlf=true", ".", tmp_path / "clone")
    clone = Project(tmp_path / "clone")
    assert b"\r\n" in (clone.folder / "data.csv").read_bytes()
    Image.open(project.figures / "a/loss.png").save(clone.figures / "a/loss.png", compress_level=0)
    assert findings(clone) == []
    assert re.findall(r"Replaced (\S+);", clone.build().said) == ["a/loss.png"]


def follow_the_checks_advice(project, *options):
    said = project.mlfigs("check", *options, status=1).stdout
    project.run(*MLFIGS, *shlex.split(re.findall("`mlfigs (.*?)`", said)[-1]), check=True)
    project.mlfigs("check", *options)


def test_what_check_advises_after_a_merge_conflict_makes_it_pass(project, other):
    project.configure(config(a={}, dropped={})).build()
    git(project, "init", "--initial-branch", "main")
    commit(project)
    git(project, "switch", "--create", "side")
    commit(project.configure(config(a={"seed": 1}, dropped={}, added={})).build())
    git(project, "switch", "main")
    commit(project.configure(config(a={"seed": 2})).build())
    git(project, "merge", "side")
    assert b"<<<<<<<" in project.files()["manifest.json"]
    follow_the_checks_advice(project.configure(config(a={"seed": 2})))
    assert project.files() == other.configure(config(a={"seed": 2})).build().files()


def test_what_check_advises_for_a_damaged_manifest_makes_it_pass(project):
    project.write("my post.yaml", config(a={})).build(config="my post.yaml")
    (project.figures / "manifest.json").write_text("{")
    follow_the_checks_advice(project, "--config", "my post.yaml")


def test_a_file_of_the_users_is_theirs_whatever_its_name(project):
    project.configure(config(a={})).build()
    (project.figures / "old-post").mkdir()
    shutil.copy(project.figures / "a/loss.png", project.figures / "old-post")
    assert findings(project) == []


def build_until_killed(project, operations):
    """In a forked process that gets SIGKILL before one more change in figures/; false if done."""
    if (child := os.fork()) == 0:
        seen = count()

        def hook(event, arguments):
            changes = event in ("os.rename", "os.remove", "os.mkdir", "os.rmdir")
            is_write = event == "open" and "w" in str(arguments[1])
            is_ours = (changes or is_write) and str(arguments[0]).startswith("figures")
            if is_ours and next(seen) == operations:
                os.kill(os.getpid(), signal.SIGKILL)

        try:
            sys.addaudithook(hook)
            project.build()
            os._exit(0)
        finally:
            os._exit(1)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert status in (0, -signal.SIGKILL)
    return bool(status)


def everything_in(folder):
    return {
        path.relative_to(folder): path.is_file() and path.read_bytes() for path in folder.rglob("*")
    }


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_after_a_kill_between_any_two_file_operations_the_next_build_is_clean(
    project, other, monkeypatch
):
    monkeypatch.setattr("mlfigs.workflow.store.Store.keep_only", lambda *_: None)
    monkeypatch.setattr(os, "fsync", lambda file: None)
    before, during = config(a={}, gone={}), config(a={"seed": 1}, brief={})
    after = config(a={"seed": 2})
    clean = everything_in(other.configure(after).build().figures)
    start = shutil.copytree(project.configure(before).build().figures, other.folder / "start")
    (start / "a/snippet.md").write_text("A hand edit")
    project.configure(during).compute()
    for operations in count():
        for folder in ("figures", "figures.kept"):
            shutil.rmtree(project.folder / folder, ignore_errors=True)
        shutil.copytree(start, project.figures)
        was_killed = build_until_killed(project.configure(during), operations)
        said = project.configure(after).build().said
        assert everything_in(project.figures) == clean, operations
        assert everything_in(project.folder / "figures.kept") == {
            Path("a"): False,
            Path("a/snippet.md"): b"A hand edit",
        }
        assert set(re.findall(r"(?:Replaced|Kept) (\S+)[;:]", said)) <= {"a/snippet.md"}
        if not was_killed:
            break
    assert operations > 60


@pytest.mark.parametrize("locked", ["a", "gone"])
def test_a_read_only_folder_stops_a_build_that_the_next_one_completes(
    project, other, monkeypatch, locked
):
    project.configure(config(a={}, gone={})).build()

    def refusing(operation, changes=lambda *_, **__: True):
        def guarded(path, *arguments, **options):
            paths = [path, *(one for one in arguments if isinstance(one, Path))]
            if Path("figures", locked) in (one.parent for one in paths) and changes(
                *arguments, **options
            ):
                raise PermissionError(errno.EACCES, "Permission denied", str(path))
            return operation(path, *arguments, **options)

        return guarded

    # Permissions do not bind root, who may be running the tests.
    with monkeypatch.context() as patch:
        patch.setattr(Path, "open", refusing(Path.open, lambda mode="r", **_: "w" in mode))
        for name in ("replace", "unlink"):
            patch.setattr(Path, name, refusing(getattr(Path, name)))
        with pytest.raises(PermissionError):
            project.configure(config(a={"seed": 1}, b={})).build()
    assert "Replaced" not in project.configure(config(a={"seed": 2})).build().said
    clean = other.configure(config(a={"seed": 2})).build()
    assert everything_in(project.figures) == everything_in(clean.figures)


@pytest.mark.skipif(not Path("/dev/shm").is_dir(), reason="needs a second file system")
def test_a_figure_folder_may_be_linked_to_another_file_system(project, other):
    project.figures.mkdir()
    with tempfile.TemporaryDirectory(dir="/dev/shm") as elsewhere:
        (project.figures / "a").symlink_to(elsewhere)
        project.configure(config(a={})).build().configure(config(a={"seed": 1})).build()
        clean = other.configure(config(a={"seed": 1})).build()
        assert everything_in(Path(elsewhere)) == everything_in(clean.figures / "a")
        assert findings(project) == []
