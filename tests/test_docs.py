"""The manual's commands and configs run, and its links lead somewhere."""

import os
import re
import sys
from pathlib import Path
from urllib.parse import unquote

import numpy as np
import pytest
import yaml
from markdown_it import MarkdownIt
from support import REPOSITORY, copied_source, frames

PAGES = sorted([*REPOSITORY.glob("*.md"), *REPOSITORY.glob("docs/*.md")])


CONTRIBUTING = REPOSITORY / "docs/contributing.md"


def tokens(page):
    return MarkdownIt("commonmark").enable("table").parse(page.read_text(encoding="utf-8"))


def steps(page):
    """Blocks fenced as `sh` are commands, and as `yaml config.yaml` or the like are files."""
    fences = (token for token in tokens(page) if token.type == "fence")
    return [
        (fence.info, fence.content) for fence in fences if re.fullmatch(r"sh|\w+ \S+", fence.info)
    ]


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if steps(page) and page != CONTRIBUTING],
    ids=lambda page: page.name,
)
def test_a_page_can_be_followed_from_an_empty_folder(other, page):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    has_commands = any(info == "sh" for info, _ in steps(page))
    for info, content in steps(page):
        if info == "sh":
            done = other.run("sh", "-ec", content, env={"PATH": path})
            assert done.returncode == 0, done.stdout + done.stderr
        else:
            other.write(info.split()[1], content)
            if not has_commands and info.startswith("yaml"):
                other.build()
    assert any(name.endswith(".gif") for name in other.files())


def test_the_contributors_method_gets_pictures_sweeps_comparisons_and_check(other, tmp_path):
    checkout = copied_source(tmp_path / "checkout")
    for info, content in steps(CONTRIBUTING):
        file = (other.folder if info.startswith("yaml") else checkout) / info.split()[1]
        before = file.read_text(encoding="utf-8") if file.exists() else ""
        opening = "METHODS = {\n"
        after = (
            before.replace(opening, opening + content) if opening in before else content + before
        )
        file.write_text(after, encoding="utf-8")
    assert len((checkout / "src/mlfigs/methods/ransac.py").read_text().splitlines()) <= 50
    other.configure((other.folder / "config.yaml").read_text() + "style: {width: 320}")
    for command in ("build", "check"):
        other.mlfigs(command, env={"PYTHONPATH": str(checkout / "src")})

    usual = {"robust/filmstrip.png", "robust/snippet.md", "margins/sweep.png", "both/fit.gif"}
    assert usual <= other.files().keys()
    assert len(frames(other.figures / "robust/fit.gif")) == 21
    points, stream = other.table("points.csv", "robust"), np.random.RandomState(0)
    x, y = points["x"], points["y"]
    pairs = [stream.choice(len(x), 2, replace=False) for _ in range(21)]
    gaps = [y - y[a] - (x - x[a]) * (y[b] - y[a]) / (x[b] - x[a]) for a, b in pairs]
    best = max(gaps, key=lambda own: np.sum(np.abs(own) <= 1.5))
    assert other.metrics("robust")["mse"] == pytest.approx(np.mean(best**2))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_make_targets_exist(page):
    inline = [child for token in tokens(page) for child in token.children or []]
    for target in filter(
        None, (child.attrs.get("href") or child.attrs.get("src") for child in inline)
    ):
        file, _, anchor = unquote(target).partition("#")
        linked = page.parent / file if file else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w-]", "", text.lower().replace(" ", "-")) for text in headings
            ]
    targets = re.findall(r"^(\w+):", (REPOSITORY / "Makefile").read_text(), re.MULTILINE)
    for target in re.findall(r"(?:^|`)make (\w+)", page.read_text(encoding="utf-8"), re.MULTILINE):
        assert target in targets


def test_each_thumbnails_config_is_the_one_that_drew_it():
    course = yaml.safe_load((REPOSITORY / "examples/series/config.yaml").read_bytes())
    page = REPOSITORY / "docs/series.md"
    shown = set()
    for fence in (token for token in tokens(page) if token.type == "fence"):
        ((section, figures),) = yaml.safe_load(fence.content).items()
        for name, figure in figures.items():
            assert figure | {"style": course[section][name]["style"]} == course[section][name]
            shown.add(name)
    assert shown == set(re.findall(r"figures/([\w-]+)/", page.read_text(encoding="utf-8")))
