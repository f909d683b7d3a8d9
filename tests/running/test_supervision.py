"""No job outlives its command, runs past its limits, or runs a config's code."""

import os
import signal
import subprocess
import time
import tomllib
from contextlib import suppress
from importlib import metadata

import numpy as np
import psutil
import pytest
from packaging.requirements import Requirement
from support import MLFIGS, REPOSITORY, SNAKEMAKE, XT, classification, csv_of, study

from mlfigs import SNAKEFILE
from mlfigs.errors import InputError

ENDLESS = {"class": "SGDRegressor", "max_iter": 100_000_000, "tol": None}
TINY = classification(train={"iterations": 2}, animation=False, filmstrip=[0])


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def is_fitting(process):
    """A fit's helpers are children of a worker, which is a child of the dispatcher."""
    with suppress(psutil.Error):
        return "mlfigs.running.dispatcher" in process.parent().parent().cmdline()
    return False


@pytest.mark.parametrize(
    ("command", "how"),
    [
        ([*MLFIGS, "build", "--"], signal.SIGTERM),
        ([*MLFIGS, "build", "--"], signal.SIGKILL),
        ([*SNAKEMAKE, "--snakefile", SNAKEFILE], signal.SIGKILL),
    ],
)
def test_nothing_outlives_the_command(project, command, how):
    project.configure(study(models={"M": ENDLESS})).compute(["sample"])
    with subprocess.Popen(
        [*command, "--cores", "2"], cwd=project.folder, start_new_session=True
    ) as build:
        try:
            family = []
            while sum(map(is_fitting, family)) < 2:
                assert build.poll() is None
                time.sleep(0.2)
                family = list(filter(is_alive, psutil.Process(build.pid).children(recursive=True)))
            build.send_signal(how)
            build.wait(30)
            for _ in range(100):
                time.sleep(0.1 * any(map(is_alive, family)))
            assert not any(map(is_alive, family))
        finally:
            with suppress(ProcessLookupError):
                os.killpg(build.pid, signal.SIGKILL)


@pytest.mark.parametrize(
    ("figure", "budget", "message"),
    [
        (
            {"models": {"M": ENDLESS}},
            {"fit_seconds": 1},
            "models.M: one fit, with its predictions, took more than 1 s;",
        ),
        (
            {"models": {"M": ENDLESS}, "random_stream": "shared"},
            {"minutes": 0.02},
            "the build's jobs took more than 0.02 minutes; ask for less, or raise `limits.minutes`",
        ),
        (
            {"models": {"M": "GaussianProcessRegressor"}, "data": {"n_train": 20_000}},
            {"memory_gb": 0.5},
            "models.M: this took more than 0.5 GB of memory",
        ),
    ],
)
def test_a_job_is_stopped_at_a_limit_that_names_its_model(project, figure, budget, message):
    project.configure(study(**figure) | {"limits": budget})
    assert message in project.mlfigs("build", status=2, timeout=60).stderr


@pytest.mark.parametrize(
    ("target", "message"),
    [(np.arange(2000) / 7, "so they are not classes"), (np.arange(2000) % 201, "limit of 200")],
)
def test_zero_one_on_a_continuous_target_is_refused(project, target, message):
    project.write("data.csv", csv_of("x,t", range(2000), target))
    with pytest.raises(InputError, match=message):
        project.configure(study(data=XT, loss="zero_one")).compute(["sample"])


@pytest.mark.parametrize("flag", ["--configfile", "--configfiles", "--profile"])
def test_no_way_in_runs_a_configs_code(project, flag):
    (project.folder / "evil").mkdir()
    project.configure(TINY).write(
        "evil/config.yaml", "__use_yte__: true\nx-a: ?open('ran', 'w').name"
    )
    path = "evil" if flag == "--profile" else "evil/config.yaml"
    assert "templates run code" in project.mlfigs("build", "--", flag, path, status=2).stderr
    assert not (project.folder / "ran").exists()


def test_a_notebooks_backend_is_ignored(project):
    backend = {"MPLBACKEND": "module://matplotlib_inline.backend_inline"}
    project.configure(TINY).mlfigs("build", env=backend)
    assert "a/decision.png" in project.files()


def test_a_plain_install_brings_what_snakemakes_report_needs():
    wanted = tomllib.loads((REPOSITORY / "pyproject.toml").read_text())["project"]["dependencies"]
    (snakemake,) = [one for one in map(Requirement, wanted) if one.name == "snakemake"]
    brought = [
        need.name
        for need in map(Requirement, metadata.requires("snakemake"))
        if need.marker and any(need.marker.evaluate({"extra": one}) for one in snakemake.extras)
    ]
    assert "pygments" in brought
    assert "\npygments==" in (REPOSITORY / "requirements.txt").read_text()
