import gc
import os
import shutil

# As in a Snakemake job; test processes also run side by side.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import pytest
from selenium import webdriver

pytest.register_assert_rewrite("support")

from support import Project  # noqa: E402

from mlfigs.render.layout import Layout  # noqa: E402


def pytest_collection_finish():
    gc.freeze()  # Or each full collection would scan all that the libraries hold.


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path / "my blog {1} 記事")


@pytest.fixture
def other(tmp_path):
    return Project(tmp_path / "other")


@pytest.fixture
def sheets(monkeypatch):
    """Every sheet that gets laid out."""
    made, place = [], Layout.place
    monkeypatch.setattr(Layout, "place", lambda self, one: made.append(one) or place(self, one))
    return made


@pytest.fixture
def browser():
    chromium, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not (chromium and driver):
        reason = "the gallery was not tested: install chromium and chromium-driver"
        pytest.fail(reason) if os.environ.get("MLFIGS_NEEDS_BROWSER") else pytest.skip(reason)
    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    offline = ["disable-background-networking", "disable-component-update", "disable-sync"]
    for flag in ["headless", "disable-gpu", "window-size=1200,2000", *offline] + ["no-sandbox"] * (
        os.geteuid() == 0
    ):
        options.add_argument(f"--{flag}")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as chrome:
        yield chrome
