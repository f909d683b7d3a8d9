"""`mlfigs watch` as an author meets it: a real process, real saves and a real page."""

import http.client
import json
import os
import signal
import subprocess
import time
from contextlib import closing
from pathlib import Path
from urllib.parse import urlsplit

import matplotlib
import psutil
import pytest
from selenium.webdriver.support.wait import WebDriverWait
from support import GARDEN, MLFIGS, classification, garden


def config(title="First", **train):
    figure = {"data": GARDEN, "train": {"iterations": 6} | train, "style": {"title": title}}
    return classification(**figure) | {"site": {"posts": ["post.md"]}}


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


class Watch:
    def __init__(self, project):
        self.process = subprocess.Popen(
            [*MLFIGS, "watch"],
            cwd=project.folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            start_new_session=True,
            env=os.environ | {"TMPDIR": str(project.folder.parent)},
        )
        self.address = self.process.stdout.readline().split()[-1]
        self.port = urlsplit(self.address).port

    def hear(self, words):
        said = ""
        while words not in said:
            line = self.process.stdout.readline()
            assert line, said
            said += line
        assert "Traceback" not in said
        return said

    def get(self, path, **headers):
        with closing(http.client.HTTPConnection("127.0.0.1", self.port)) as connection:
            connection.request("GET", path, headers=headers)
            response = connection.getresponse()
            return response.status, response.read()


@pytest.fixture
def watch(project):
    project.configure(config()).write("data.csv", garden()).write("post.md", "# Irises\n")
    started = Watch(project)
    with started.process as process:
        try:
            started.hear("Current")
            yield started
        finally:
            process.kill()


def test_every_kind_of_save_is_built_and_the_result_passes_check(project, watch):
    project.write("data.csv", garden(labels=("aster", "lily")))
    watch.hear("Current")
    assert b"lily" in project.files()["a/points.csv"]

    project.write("data.csv", garden().replace("width", "breadth"))
    assert "breadth" in watch.hear("error")
    project.write("data.csv", garden())
    watch.hear("Current")

    project.write("post.md", "It ends at <!-- mlfigs: a.accuracy -->?<!-- /mlfigs -->.\n")
    watch.hear("Current")
    assert "?" not in (project.folder / "post.md").read_text()

    project.write("new.tmp", json.dumps(config(iterations=4)))
    (project.folder / "new.tmp").replace(project.folder / "config.yaml")
    watch.hear("Current")
    assert len(project.table("history.csv")) == 5

    family = psutil.Process(watch.process.pid).children(recursive=True)
    watch.process.send_signal(signal.SIGINT)
    assert watch.process.wait(10) == 0
    assert not psutil.wait_procs(family, timeout=5)[1]
    project.mlfigs("check")


def test_a_new_save_stops_the_build_that_is_running(project, watch):
    project.configure(config(iterations=50_000, batch_size=1, learning_rate=1e-4))
    until(lambda: any(project.store.folder.glob("scratch/*")))
    own = psutil.Process(watch.process.pid)
    workers = set(own.children(recursive=True)) - set(own.children())
    project.configure(config(iterations=3))
    watch.hear("Current")
    assert len(project.table("history.csv")) == 4
    assert any(not worker.is_running() for worker in workers)


def test_ctrl_c_in_mid_encoding_is_no_error_and_leaves_nothing(project, watch):
    settings = config(iterations=3000)
    settings["classification"]["a"]["animation"] = {"frames": "all", "formats": "mp4"}
    project.configure(settings)
    until(lambda: any(project.folder.parent.rglob("film.mp4")))
    os.killpg(watch.process.pid, signal.SIGINT)
    assert watch.process.stdout.read() == ""
    assert list(project.folder.parent.iterdir()) == [project.folder]


def test_a_font_that_is_replaced_under_its_name_is_read_again(project, watch, other):
    fonts, settings = Path(matplotlib.get_data_path()) / "fonts/ttf", config()
    settings["classification"]["a"]["style"]["font"] = "own.ttf"
    project.write("own.ttf", (fonts / "DejaVuSans.ttf").read_bytes()).configure(settings)
    watch.hear("Current")
    project.write("own.new", (fonts / "DejaVuSerif.ttf").read_bytes())
    (project.folder / "own.new").replace(project.folder / "own.ttf")
    watch.hear("Current")
    for name in ("config.yaml", "own.ttf", "data.csv", "post.md"):
        other.write(name, (project.folder / name).read_bytes())
    assert project.files() == other.build().files()


def test_it_serves_only_the_gallery_and_only_under_its_own_name(project, watch):
    project.write("figures/a/private.txt", "mine")
    assert watch.get("/a/boundary.gif") == (200, project.files()["a/boundary.gif"])
    for path in [
        "/config.yaml",
        "/a/private.txt",
        "/../data.csv",
        "/a/..%2F..%2Fdata.csv",
        "/results/mlfigs/player/..%2Fplan.json",
    ]:
        assert watch.get(path)[0] == 404, path
    assert watch.get("/", Host=f"localhost:{watch.port}")[0] == 200
    assert watch.get("/", Host=f"elsewhere.example:{watch.port}")[0] == 403
    sockets = psutil.Process(watch.process.pid).net_connections()
    assert {one.laddr.ip for one in sockets if one.status == "LISTEN"} == {"127.0.0.1"}
    assert "in use" in project.mlfigs("watch", "--port", str(watch.port), status=2).stderr


def test_the_page_changes_in_place_and_shows_an_error_over_the_last_picture(
    project, watch, browser
):
    run, wait = browser.execute_script, WebDriverWait(browser, 30, poll_frequency=0.02).until
    alert = "document.querySelector('[role=alert]')"
    pictures = "return [...document.querySelectorAll('main img')].map((image) => image.src)"
    browser.set_window_size(700, 500)
    browser.get(watch.address)
    before = run(pictures)
    run("window.isSamePage = true; scrollTo({top: 300, behavior: 'instant'})")

    project.configure(config(iterations="<b>many</b>"))
    wait(lambda _: run(f"return !{alert}.hidden"))
    assert "iterations" in run(f"return {alert}.textContent")
    assert run(pictures) == before

    project.configure(config("Second"))
    wait(lambda _: run(pictures) != before)
    assert run(f"return [isSamePage, scrollY, {alert}.hidden]") == [True, 300, True]
    assert [line for line in browser.get_log("browser") if line["level"] == "SEVERE"] == []
