"""Every way in: `mlfigs`, bare Snakemake, a module, a cluster and a wheel."""

import json
import re
import shutil
import sys
import zipfile
from pathlib import Path

import pytest
from support import MLFIGS, REPOSITORY, SNAKEMAKE, Project, classification

from mlfigs import SNAKEFILE, __version__
from mlfigs.cli import main

TINY = classification(train={"iterations": 2}, animation=False, filmstrip=[0])
BARE = [*SNAKEMAKE, "--snakefile", SNAKEFILE]
TYPO = "classification:\n  a:\n    train: {learning_rte: 1}\n"


def module(config, prelude=""):
    return f"""
import mlfigs
{prelude}
module m:
    snakefile: mlfigs.SNAKEFILE
    config: {config}
use rule * from m as m_*
"""


@pytest.mark.parametrize(
    ("command", "snakefile", "place"),
    [
        ([*MLFIGS, "build", "--config", "typo.yaml"], "", "typo.yaml:3"),
        ([*BARE, "--configfile", "typo.yaml"], "", "typo.yaml:3"),
        (
            [*MLFIGS, "build", "--", "--config", "classification={a: {train: {learning_rte: 1}}}"],
            "",
            "--config",
        ),
        ([*SNAKEMAKE, "-c1"], module("config", "configfile: 'typo.yaml'"), "typo.yaml:3"),
        (
            [*SNAKEMAKE, "-c1"],
            module({"classification": {"a": {"train": {"learning_rte": 1}}}}),
            "the module's config",
        ),
    ],
)
def test_a_config_error_is_the_same_everywhere(project, command, snakefile, place):
    done = (
        project.configure(TINY).write("typo.yaml", TYPO).write("Snakefile", snakefile).run(*command)
    )
    assert done.returncode == 2
    assert done.stderr.endswith(
        f"mlfigs: error: {place}: classification.a.train.learning_rte: "
        "unknown key; did you mean learning_rate?\n"
    )
    assert "Traceback" not in done.stderr
    assert not project.figures.exists()


def test_configfile_replaces_the_default_and_config_overrides_it(project, other):
    project.configure({"classification": {"demo": {}}})
    post = Project(project.folder / "post 2").write("own.yaml", json.dumps(TINY))
    done = project.run(
        *BARE,
        "--configfile",
        "post 2/own.yaml",
        "--config",
        "classification={a: {model: {bias: false}}}",
    )
    assert done.returncode == 0, done.stderr
    assert not project.figures.exists()
    overridden = classification(**TINY["classification"]["a"], model={"bias": False})
    other.write("own.yaml", json.dumps(overridden))
    assert post.files() == other.build(config="own.yaml").files()


@pytest.mark.parametrize("flag", ["--dry-run", "--list-rules", "--dag"])
def test_parsing_and_a_dry_run_change_nothing(tmp_path, other, flag):
    project = Project(tmp_path / "built")  # A dry run reads Snakemake's lock, which braces break.

    def state(folder):
        ours = (path for path in folder.rglob("*") if ".snakemake" not in path.parts)
        return {
            path: (path.stat().st_mtime_ns, path.is_file() and path.read_bytes()) for path in ours
        }

    project.configure(TINY).build().store.logs.mkdir()
    (project.store.logs / "train.log").write_text("An earlier failure")
    for one in (project, other):
        before = state(one.configure(classification(seed=1)).folder)
        done = one.run(*BARE, flag)
        assert (done.returncode, "train" in done.stdout) == (0, True), done.stdout
        assert state(one.folder) == before


def test_snakemake_gives_each_job_the_inputs_that_the_plan_does(other):
    plan = other.configure((REPOSITORY / "examples/series/config.yaml").read_bytes()).plan()
    done = other.run(*BARE, "--dry-run", "render")
    said = done.stdout + done.stderr
    listed = re.findall(r"rule \w+:\n(?: +input: (.*)\n)? +output: \S*jobs/(\w+/\w+)", said)
    given = {key: set(re.findall(r"jobs/(\w+/\w+)", inputs)) for inputs, key in listed}
    assert given.keys() == set(plan.needed())
    for key, inputs in given.items():
        assert inputs == {one for keys in plan.jobs[key].inputs.values() for one in keys}


def test_the_blog_example_follows_its_config(tmp_path):
    project = Project(tmp_path / "my blog")  # Snakemake's own lock cannot bear braces.
    shutil.copytree(REPOSITORY / "examples/blog", project.folder, dirs_exist_ok=True)
    for edit in ("", "      caption: Edited.\n"):
        config = (REPOSITORY / "examples/blog/config.yaml").read_text()
        project.configure(config + edit)
        done = project.run(*SNAKEMAKE, "--cores", "2")
        assert done.returncode == 0, done.stderr
        post = (project.folder / "site/why-a-bias.md").read_text(encoding="utf-8")
        assert "(/figures/why-a-bias/boundary.gif)" in post
        assert ("Edited." in post) == bool(edit)
    assert "rule figures_draw_stills" not in done.stderr


def test_a_cluster_executor_gives_the_same_figures(project, other, tmp_path):
    submit = tmp_path / "submit"
    submit.write_text(
        f'#!/bin/sh\necho "$1 $2" >> {tmp_path}/asked\nsh "$3" >/dev/null 2>&1 &\necho $!\n'
    )
    submit.chmod(0o755)
    cluster = Project(tmp_path / "cluster", TINY)
    options = "--executor cluster-generic --jobs 2 --seconds-between-status-checks 1"
    awkward = tmp_path / "my venv 記事"
    awkward.symlink_to(sys.prefix)
    done = cluster.run(
        awkward / Path(sys.executable).relative_to(sys.prefix),
        "-m",
        "mlfigs",
        "build",
        "--",
        *options.split(),
        "--cluster-generic-submit-cmd",
        f"{submit} {{threads}} {{resources.mem_mb}}",
        timeout=90,
    )
    assert done.returncode == 0, done.stderr
    assert (tmp_path / "asked").read_text().splitlines() == ["1 500", "1 2000", "1 1500"]
    assert cluster.files() == other.configure(TINY).build().files()


def test_snakemakes_report_shows_the_figures(project):
    project.configure(TINY).build()
    assert project.run(*BARE, "--report", "report.zip").returncode == 0
    with zipfile.ZipFile(project.folder / "report.zip") as report:
        pictures = {
            Path(name).name: report.read(name)
            for name in report.namelist()
            if name.endswith(".png")
        }
    assert pictures["decision.png"] == project.files()["a/decision.png"]


def test_the_wheel_carries_the_workflow(project, tmp_path):
    Project(REPOSITORY).run(
        sys.executable,
        "-m",
        "hatchling",
        "build",
        "--target",
        "wheel",
        "--directory",
        tmp_path,
        check=True,
    )
    site = tmp_path / "site packages 記事"
    shutil.unpack_archive(next(tmp_path.glob("*.whl")), site, "zip")
    env = {
        "PYTHONCOERCECLOCALE": "0",
        "PYTHONPATH": str(site),
        "PATH": "/usr/bin:/bin",
        # In the C locale, Python cannot start if a .pth file names a path beyond ASCII.
        "LC_ALL": "C" if str(REPOSITORY).isascii() else "C.UTF-8",
    }
    assert project.run(
        sys.executable, "-c", "import mlfigs; print(mlfigs.SNAKEFILE)", env=env
    ).stdout.startswith(str(site))
    project.mlfigs("init", env=env)
    assert "first-post: built" in project.mlfigs("build", env=env).stdout
    assert {name.split("/")[0] for name in project.files()} == {
        "first-post",
        "index.html",
        "manifest.json",
    }


def test_init_never_overwrites(tmp_path, capsys):
    assert main(["init", str(tmp_path / "new")]) == 0
    config = tmp_path / "new/config.yaml"
    assert (config.parent / config.read_text().splitlines()[0].partition("$schema=")[2]).is_file()
    config.write_text("mine")
    assert main(["init", str(tmp_path / "new")]) == 2
    assert (config.read_text(), "exists already" in capsys.readouterr().err) == ("mine", True)


def test_version(capsys):
    with pytest.raises(SystemExit):
        main(["--version"])
    assert capsys.readouterr().out == f"mlfigs {__version__}\n"
