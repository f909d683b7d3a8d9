"""The real workflow, failing and being killed."""

import os
import signal
import subprocess
import time

import psutil
import pytest
from support import GARDEN, MLFIGS, classification, garden

QUICK = classification(train={"iterations": 3}, filmstrip=[0])
SLOW = classification(train={"iterations": 1500}, filmstrip=[0], animation={"frames": "all"})


def start_rendering(project):
    """A build in its own process group, while it renders its animation."""
    project.compute(["generate_data", "train", "draw_stills"])
    build = subprocess.Popen(
        [*MLFIGS, "build"],
        cwd=project.folder,
        start_new_session=True,
        stderr=subprocess.PIPE,
        encoding="utf-8",
    )
    while not any(project.store.folder.glob("scratch/*")):
        assert build.poll() is None
        time.sleep(0.01)
    return build


def test_a_failed_job_leaves_every_figure(project):
    before = project.configure(QUICK).build().files()
    done = project.configure(classification(train={"learning_rate": 1e308})).mlfigs(
        "build", status=2
    )
    assert done.stderr.startswith(
        "mlfigs: error: config.yaml:8: classification.a.train.learning_rate: "
        "the parameters overflowed at iteration 1"
    )
    assert done.stderr.count("\n") == 1
    assert project.files() == before


def test_a_bad_data_file_exits_2(project):
    project.configure(classification(data=GARDEN)).write("data.csv", garden() + "1,1.2.3,iris")
    assert "data.csv, row 22, column width" in project.mlfigs("build", status=2).stderr
    assert not project.figures.exists()


@pytest.mark.parametrize(
    ("how", "whom"),
    [(signal.SIGINT, os.killpg), (signal.SIGKILL, os.killpg), (signal.SIGKILL, os.kill)],
)
def test_a_build_stopped_in_mid_render_loses_nothing_and_recovers(project, other, how, whom):
    before = project.configure(QUICK).build().files()
    with start_rendering(project.configure(SLOW)) as build:
        whom(build.pid, how)
        assert "Traceback" not in build.stderr.read()
    assert build.returncode in (130, -signal.SIGKILL)
    assert project.files() == before
    project.mlfigs("build")
    assert project.files() == other.configure(SLOW).build().files()


def test_a_worker_that_is_killed_fails_its_job_in_our_words(project):
    with start_rendering(project.configure(SLOW)) as build:
        family = psutil.Process(build.pid).children(recursive=True)
        (worker,) = (one for one in family if "dispatcher" in " ".join(one.parent().cmdline()))
        worker.kill()
        assert build.stderr.read() == "mlfigs: error: animate failed: it was killed by signal 9\n"
    assert build.returncode == 1
    assert not project.figures.exists()


def test_a_reader_that_has_gone_does_not_stop_the_build(project):
    project.configure(QUICK)
    with subprocess.Popen([*MLFIGS, "build"], cwd=project.folder, stdout=subprocess.PIPE) as build:
        build.stdout.close()
    assert build.returncode == 0
    assert "a/boundary.gif" in project.files()


def test_snakemakes_directory_changes_neither_the_config_nor_the_figures_place(other):
    (other.folder / "out").mkdir()
    other.configure(QUICK).write("out/config.yaml", "not: ours")
    other.mlfigs("build", "--", "--directory", "out")
    assert "a/boundary.gif" in other.files()


def test_a_job_whose_scratch_was_cleared_leaves_no_result(project):
    project.store.create()
    with pytest.raises(FileNotFoundError), project.store.writing("train/0"):
        project.store.begin(b"{}")
    assert not project.results()


def test_the_scheduler_sleeps_while_jobs_wait_for_a_core(project):
    log = project.configure(QUICK).mlfigs("build", "-v", "--", "--verbose", "--cores", "1").stderr
    assert 0 < log.count("Ready jobs") <= 2 * log.count("Finished jobid")


def test_a_second_build_is_refused_while_the_first_runs(project):
    with start_rendering(project.configure(SLOW)) as first:
        os.killpg(first.pid, signal.SIGSTOP)
        try:
            assert "another build is running" in project.mlfigs("build", status=3).stderr
        finally:
            os.killpg(first.pid, signal.SIGCONT)
        assert first.stderr.read() == ""
    assert first.returncode == 0
    assert len(project.metrics()["frames"]) == 1501
