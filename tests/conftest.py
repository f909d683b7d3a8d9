import os

# As in a Snakemake job; test processes also run side by side.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import pytest

pytest.register_assert_rewrite("support")

from support import Project  # noqa: E402

from mlfigs.scene.page import Page  # noqa: E402


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path / "my blog {1} 記事")


@pytest.fixture
def other(tmp_path):
    return Project(tmp_path / "other")


@pytest.fixture
def sheets(monkeypatch):
    """Every sheet that gets laid out."""
    made, finish = [], Page.finish
    monkeypatch.setattr(Page, "finish", lambda page: made.append(finish(page)) or made[-1])
    return made
