"""Other machines: their CPUs, their homes, their systems and their older libraries."""

import os
import subprocess
import sys
from types import SimpleNamespace

import psutil
import pytest
from pydantic_core import SchemaSerializer
from support import REPOSITORY, SNAKEMAKE, classification

from mlfigs.running import supervision
from mlfigs.settings.fields import Section

ONE_STILL = classification(animation=False, pictures=["decision"], train={"iterations": 2})
# A still and some frames, and the frames' interpolation before it is cut to whole shades
DRAW = """
import hashlib, support
from mlfigs.film.regions import RegionPainter

seen = hashlib.sha256()
def _shaded(field, corners, is_open, usual=RegionPainter._shaded):
    seen.update(field._distance(corners[1] - corners[0]).tobytes())
    return usual(field, corners, is_open)
RegionPainter._shaded = _shaded
train = {"learning_rate": 0.003, "iterations": 20}
figure = {"pictures": ["filmstrip", "boundary"], "train": train}
files = support.Project(".", {"classification": {"a": figure}}).build().files()
print(seen.hexdigest(), hashlib.sha256(files["a/filmstrip.png"]).hexdigest())
"""


@pytest.fixture
def unwritable_home(project):
    """Its environment. Not even root can make a folder below a file."""
    project.configure(ONE_STILL).write("file", "")
    unset = dict.fromkeys(["XDG_CACHE_HOME", "XDG_CONFIG_HOME", "MPLCONFIGDIR"], "")
    return unset | {"HOME": str(project.folder / "file" / "home")}


def test_a_read_only_home_builds(project, unwritable_home):
    assert project.mlfigs("build", env=unwritable_home).stderr == ""
    assert "a/decision.png" in project.files()
    done = project.run(*SNAKEMAKE, "--snakefile", REPOSITORY / "Snakefile", env=unwritable_home)
    assert done.returncode == 0, done.stderr


def test_memory_is_limited_where_a_helpers_own_pages_cannot_be_read(monkeypatch):
    def denied(process):
        raise psutil.AccessDenied(process.pid)

    monkeypatch.setattr(psutil.Process, "memory_full_info", denied)
    monkeypatch.setattr(psutil.Process, "memory_info", lambda _: SimpleNamespace(rss=10**9))
    monkeypatch.setattr(psutil.Process, "children", lambda process, recursive: [process])
    assert supervision._holds_more_than(os.getpid(), 1.5e9)
    assert not supervision._holds_more_than(os.getpid(), 2.5e9)


def test_a_nested_section_has_the_serializer_that_older_pydantic_does_not_build():
    class Inner(Section):
        size: int

    class Outer(Section):
        inner: Inner

    Outer.model_validate({"inner": {"size": 1}})
    assert isinstance(Inner.__pydantic_serializer__, SchemaSerializer)


def test_blas_kernels_draw_the_same_pixels(tmp_path):
    # With no kernel named, OpenBLAS takes the newest that this CPU has.
    usual = {name: value for name, value in os.environ.items() if name != "OPENBLAS_CORETYPE"}
    usual["PYTHONPATH"] = os.pathsep.join(sys.path)
    digests = set()
    for at, kernel in enumerate([{}, {"OPENBLAS_CORETYPE": "Nehalem"}]):
        (folder := tmp_path / str(at)).mkdir()
        digests.add(
            subprocess.check_output([sys.executable, "-c", DRAW], cwd=folder, env=usual | kernel)
        )
    assert len(digests) == 1
