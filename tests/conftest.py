import os

# As in a Snakemake job; test processes also run side by side.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import pytest

pytest.register_assert_rewrite("support")

from support import Project  # noqa: E402


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path / "my blog {1} 記事")


@pytest.fixture
def other(tmp_path):
    return Project(tmp_path / "other")
