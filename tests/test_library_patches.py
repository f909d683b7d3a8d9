"""Each use of a library's insides still works. Run these before raising a bound."""

import json
import shlex
import subprocess
import sys
import tomllib
from importlib import metadata
from io import BytesIO

import numpy as np
import pytest
from matplotlib.axis import Tick
from matplotlib.figure import Figure
from packaging.requirements import Requirement
from PIL import Image
from support import REPOSITORY

from mlfigs.film.gif import write_gif
from mlfigs.film.patches import patches
from mlfigs.models.estimators import unfitted
from mlfigs.render.plain import BareAxes

IMPORT = "from mlfigs.workflow.snakemake_patches import *\n"


def python(folder, code, *arguments):
    """In a process of its own, since a patch lasts."""
    command = [sys.executable, "-c", IMPORT + code, *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=90)


def snakemake(folder, snakefile, *arguments, before=""):
    (folder / "Snakefile").write_text(IMPORT + snakefile)
    code = f"{before}\nfrom snakemake.cli import main\nmain()"
    return python(folder, code, "--cores", "1", *arguments)


@pytest.mark.parametrize(
    "name",
    ["matplotlib", "pillow", "scikit-learn", "snakemake", "snakemake-interface-executor-plugins"],
)
def test_a_library_whose_insides_we_use_has_an_upper_bound(name):
    wanted = tomllib.loads((REPOSITORY / "pyproject.toml").read_text())["project"]["dependencies"]
    (versions,) = [one.specifier for one in map(Requirement, wanted) if one.name == name]
    assert metadata.version(name) in versions
    assert "<" in {one.operator for one in versions}


@pytest.mark.parametrize(("flag", "path"), [("--configfile", "a/config.yaml"), ("--profile", "a")])
def test_snakemake_reads_yaml_through_our_stand_in_for_yte(tmp_path, flag, path):
    (tmp_path / "a").mkdir()
    (tmp_path / "a/config.yaml").write_text("__use_yte__: true\nx: ?open('ran', 'w').name")
    done = snakemake(tmp_path, "", flag, path, before="refuse_templates()")
    assert (done.returncode, "templates run code" in done.stderr) == (2, True)
    assert not (tmp_path / "ran").exists()


def test_a_cluster_jobs_script_quotes_pythons_path_once(tmp_path):
    awkward = str(tmp_path / "my venv" / "python")
    (tmp_path / "submit").write_text('cp "$1" script; exit 1')
    done = snakemake(
        tmp_path,
        "rule a:\n    output: 'a'\n    shell: 'touch a'",
        *("--executor", "cluster-generic", "--jobs", "1"),
        *("--seconds-between-status-checks", "1", "--cluster-generic-submit-cmd", "sh submit"),
        before=f"sys.executable = {awkward!r}; quote_python_for_clusters()",
    )
    assert (tmp_path / "script").exists(), done.stderr
    assert awkward in shlex.split((tmp_path / "script").read_text(), comments=True)


@pytest.mark.parametrize(
    ("arguments", "is_limited"), [([], False), (["--max-jobs-per-timespan", "50/1s"], True)]
)
def test_the_scheduler_loses_the_default_rate_limit_and_keeps_a_users(
    tmp_path, arguments, is_limited
):
    snakefile = """
def lifted(wildcards):
    lift_rate_limit(workflow)
    return []

onsuccess:
    print(workflow.scheduler.job_rate_limiter is not None)

rule a:
    input: lifted
    output: touch("a")
"""
    done = snakemake(tmp_path, snakefile, *arguments)
    assert done.stdout.strip() == str(is_limited), done.stderr


def test_the_whole_config_is_what_a_snakefile_sees(tmp_path):
    (tmp_path / "own.yaml").write_text("a: {b: 010, c: no, d: 1e-3}\nseed: 1")
    (tmp_path / "given.json").write_text('{"a": {"d": 1e-3}}')
    snakefile = (
        'configfile: "own.yaml"\nimport json; print(json.dumps([whole_config(workflow), config]))\n'
    )
    done = snakemake(tmp_path, snakefile, "--configfile", "given.json", "--config", "seed=2")
    assert done.returncode == 0, done.stderr
    ours, theirs = json.loads(done.stdout)
    assert ours == theirs == {"a": {"b": 8, "c": False, "d": 0.001}, "seed": 2}


def test_bare_axes_have_our_own_axis_objects_and_make_no_ticks(monkeypatch):
    def refuse(*_, **__):
        pytest.fail("a tick was made")

    monkeypatch.setattr(Tick, "__init__", refuse)
    axes = BareAxes(Figure(figsize=(2, 1), dpi=100), (0, 0, 1, 1))
    assert {type(axis).__module__ for axis in (axes.xaxis, axes.yaxis)} == {BareAxes.__module__}
    axes.set(xlim=(0, 4), ylim=(0, 2))
    np.testing.assert_allclose(axes.transData.transform((1, 1)), (50, 50))


@pytest.mark.parametrize("is_nested", [False, True])
def test_scikit_learn_checks_parameters_before_any_fit(is_nested):
    def spec(alpha):
        ridge = {"class": "Ridge", "alpha": alpha}
        return {"class": "Pipeline", "steps": [["ridge", ridge]]} if is_nested else ridge

    unfitted(spec(1), seed=0)
    with pytest.raises(ValueError, match="'alpha' parameter of Ridge"):
        unfitted(spec(-1), seed=0)


@pytest.mark.parametrize("colours", [3, 255])
def test_pillows_gif_encoder_takes_our_number_of_bits(colours):
    stream, file = np.random.RandomState(0), BytesIO()
    palette = stream.randint(256, size=(colours, 3))
    frames = stream.randint(colours, size=(2, 30, 40), dtype=np.uint8)
    write_gif(file, (40, 30), palette, patches(frames), [20, 20], loop=False)
    with Image.open(file) as gif:
        gif.seek(1)
        np.testing.assert_array_equal(gif.convert("RGB"), palette[frames[1]])
