"""Marked spans, site.images and snippets, through a Markdown renderer."""

import re
import unicodedata
from contextlib import chdir
from pathlib import Path

import numpy as np
import pytest
from markdown_it import MarkdownIt
from support import classification

from mlfigs.checking import report
from mlfigs.checking.findings import CheckResult
from mlfigs.errors import InputError
from mlfigs.publishing import posts
from mlfigs.publishing.markdown import alt_text, escaped

RENDER = MarkdownIt("commonmark").enable("table").render
END = "<!-- /mlfigs -->"


def span(name, held="?"):
    return f"<!-- mlfigs: {name} -->{held}{END}"


def config(rate=0.003, pictures="loss", site=None, **style):
    figure = classification(
        train={"learning_rate": rate}, pictures=pictures, animation={"frames": 3}, style=style
    )
    return figure | {"site": {"posts": ["*.md", "*.qmd"]} | (site or {})}


def text_of(project, name="post.md"):
    return (project.folder / name).read_bytes().decode()


def audit(project):
    plan = project.compute()
    with chdir(project.folder):
        return CheckResult(Path("figures"), plan, project.store)


def test_a_stale_number_fails_the_check_at_its_line_and_a_build_mends_it(project):
    project.write(
        "post.md", f"# A\n\nIt ends at {span('a.accuracy')}, from {span('a.initial_loss ,.1f')}.\n"
    )
    project.configure(config()).build()
    assert RENDER(text_of(project)).count("97.5%") == 1
    assert ">379.3<" in text_of(project)
    assert not audit(project).findings
    project.configure(config(rate=0.001))
    done = project.mlfigs("check", status=1)
    assert done.stdout.startswith("a: train.learning_rate: 0.003 → 0.001\nstale: a/metrics.json")
    assert re.search(r"stale: post.md:3 \(a.accuracy\)\n    97.5% → 9\d.\d%", done.stdout)
    assert f">{project.build().metrics()['accuracy']:.1%}<" in text_of(project)
    project.write("post.md", text_of(project).replace("379.3", "380"))
    assert [one.path for one in audit(project).findings] == ["post.md:3"]


def test_only_spans_change_in_random_posts_and_a_second_build_changes_nothing(project):
    decoy, stream = span("a.accuracy", "kept"), np.random.RandomState(0)
    outside = [
        "Plain *text*, tabs\tand 日本語.  ",
        f"```md\n{decoy}\n\n<!-- mlfigs: unclosed -->\n```",
        f"~~~~\n```\n{decoy}\n~~~~",
        f"Write `{decoy}` or `` ` {END} ``.",
        f"- item\n\n  ```{{python}}\n  {decoy}\n  ```",
        "A lone ` tick, <!-- a comment --> and &lt;!-- mlfigs: escaped.",
        "\x0c\u2028 # odd breaks",
    ]
    inside = ["At {} now.", "{} starts", "> {}", "1. {} and {}", "| {} |\n|---|"]
    inside.append("Indented:\n\n    At {}")
    texts = {}
    for number in range(40):
        parts = [f"---\ntitle: '{decoy}'\n---"] if stream.rand() < 0.5 else []
        for _ in range(stream.randint(1, 9)):
            live = stream.choice(inside).replace(
                "{}", span(stream.choice(["a.loss", "a.caption", "a/loss.png"]), "LIVE")
            )
            parts.append(stream.choice([*outside, live, live, span("a.table", "\nLIVE\n")]))
        text = stream.choice(["", "\ufeff"]) + "\n\n".join(parts) + stream.choice(["", "\n"])
        texts[f"{number}.md"] = text.replace("\n", stream.choice(["\n", "\r\n"]))
        project.write(f"{number}.md", texts[f"{number}.md"])
    project.configure(config()).build()
    built = {name: text_of(project, name) for name in texts}
    for name, before in texts.items():
        pieces = re.split(r"(?:\r?\n)?LIVE(?:\r?\n)?", before)
        assert re.fullmatch("(?:(?!<!--).)+".join(map(re.escape, pieces)), built[name], re.DOTALL)
        assert "LIVE" not in built[name]
        assert "\r\n" not in before or not re.search("(?<!\r)\n", built[name])
    assert "updated" not in project.build().said
    assert built == {name: text_of(project, name) for name in texts}


def test_spans_render_wherever_they_stand(project):
    lines = [
        f"{span('a.accuracy')} is *good*.",
        f"> {span('a.table')}",
        f"- {span('a/loss.png')}\n- **next**",
    ]
    project.write("post.md", "\n\n".join(lines)).configure(config()).build()
    page = re.sub(r"<!--.*?-->\n?", "", RENDER(text_of(project)))
    assert "<p>97.5% is <em>good</em>.</p>" in page
    assert re.search(r"<blockquote>\n<table>.*7.084.*</table>\n</blockquote>", page, re.DOTALL)
    assert re.search(
        r'<li>\s*<p><img src="figures/a/loss.png" alt="Line chart.*<strong>next', page, re.DOTALL
    )


def test_a_post_gets_its_own_language_and_the_readers_theme(project):
    body = f"\n\n{span('a/loss.png')}\n\n{span('a/loss.dark.png')}\n"
    heads = {
        "a.md": "これは日本語の記事です。",
        "b.ja.md": "Hi",
        "c.qmd": "---\nlang: ja-JP\n---",
        "d.md": "[日本語](b.ja.md)",
    }
    for name, head in heads.items():
        project.write(name, head + body)
    project.configure(config(languages=["en", "ja"], themes=["light", "dark"])).build()
    for name, own in zip(heads, (".ja", ".ja", ".ja", ""), strict=True):
        page = RENDER(text_of(project, name))
        assert f'dark)" srcset="figures/a/loss{own}.dark.png"><img alt=' in page
        assert f'<img src="figures/a/loss{own}.dark.png"' in page
    project.configure(config(site={"html": False}, themes=["light", "dark"])).build()
    assert "<picture" not in text_of(project, "d.md") + project.files()["a/snippet.md"].decode()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (span("b.accuracy"), "b.accuracy is not FIGURE.NUMBER"),
        (span("a.acuracy"), "a has no acuracy; did you mean accuracy"),
        (span("a.W[2]"), "a.W has no 2"),
        (span("a/decision.png"), "a has no picture decision.png"),
        ("See " + span("a.table"), "a table's markers need lines of their own"),
        ("<!-- mlfigs: a.loss -->1 " + span("a.loss"), "this span is not closed"),
        ("x <!-- mlfigs a.loss -->", "a marker is"),
        (END, "this closes no span"),
    ],
)
def test_a_bad_span_is_named_and_nothing_is_written(project, line, message):
    project.write("good.md", span("a.loss")).write("post.md", f"---\na: b\n---\n\n{line}\n")
    with pytest.raises(InputError, match=f"^post.md:5: {message}"):
        project.configure(config()).build()
    assert (project.files(), text_of(project, "good.md")) == ({}, span("a.loss"))


def test_users_text_cannot_close_a_span(project):
    hostile = f"{END} <b>x</b> ``` {span('a.loss')} $\\text{{<!--}}$"
    project.write("post.md", f"{span('a.caption')}\n\n{span('a/loss.png')}\n")
    for themes in (["light"], ["light", "dark"]):
        project.configure(config(caption=hostile, alt=hostile, themes=themes)).build()
        assert text_of(project).count("<!--") == 4
        assert "<b>" not in RENDER(text_of(project))


def test_an_edit_made_while_a_post_is_written_is_kept(project, monkeypatch):
    post, write = (
        project.write("post.md", f"At {span('a.loss')}.").folder / "post.md",
        posts.overwrite,
    )
    post.chmod(0o640)

    def interrupted(*arguments):
        if "Saved" not in post.read_text():
            post.write_text(post.read_text() + " Saved.")
        return write(*arguments)

    monkeypatch.setattr(posts, "overwrite", interrupted)
    project.configure(config()).build()
    assert (post.read_text(), post.stat().st_mode & 0o777) == (
        f"At {span('a.loss', '7.084')}. Saved.",
        0o640,
    )


def test_site_images_gets_pictures_only_and_loses_nothing(project):
    site, images = {"images": "images/ml"}, project.folder / "images/ml"

    def held():
        return {
            path.relative_to(images).as_posix(): path.read_bytes() for path in images.rglob("*.*")
        }

    project.configure(config(pictures=["loss", "boundary"], site=site)).build()
    assert held() == {name: project.files()[name] for name in ("a/loss.png", "a/boundary.gif")}
    (images / "a/loss.png").write_bytes(b"mine")
    (images / "a/dataset.png").write_bytes(b"also mine")
    assert [one.headline.split(" (")[0] for one in audit(project).findings] == [
        "edited: images/ml/a/loss.png"
    ]
    with pytest.raises(InputError, match=r"no record of writing images/ml/a/dataset.png"):
        project.configure(config(pictures="dataset", site=site)).build()
    project.configure(config(site=site)).build()
    assert held() == {"a/loss.png": project.files()["a/loss.png"], "a/dataset.png": b"also mine"}
    assert (project.folder / "figures.kept/a/loss.png").read_bytes() == b"mine"
    project.configure(config())
    assert "left over: images/ml/a/loss.png" in [one.headline for one in audit(project).findings]
    project.build()
    assert held() == {"a/dataset.png": b"also mine"}


def test_text_survives_renderers_that_know_no_maths():
    text = r"max_depth, $w_1^*$ and $w_2^*$, $\hat{y}_1$ and $a_{2}$ [x] *y* $\mu$"
    assert "<em>" not in RENDER(escaped(text))
    assert "\\" not in alt_text(text)
    assert 'alt="max_depth, w₁∗ and w₂∗, ŷ₁ and a₂ (x) ∗y∗ μ"' in unicodedata.normalize(
        "NFC", RENDER(f"![{alt_text(text)}](a)")
    )


def test_the_report_leads_with_the_cause_and_plays_the_animation(project):
    project.configure(config(pictures=["boundary", "loss", "decision"])).build()
    found = audit(project.configure(config(rate=0.001, pictures=["boundary", "loss", "decision"])))
    page = report.page("Not current", report.groups(found)).decode()
    places = [
        page.index(one)
        for one in (
            "learning_rate: 0.003 → 0.001",
            "loss: 7.08",
            "data:image/gif",
            "Most different",
        )
    ]
    assert places == sorted(places)
    assert (page.count("data:image/gif"), page.count("<details open")) == (2, 1)
    (film,) = (one for one in found.findings if one.path == "a/boundary.gif")
    assert not film.change.details[0].startswith("frame 0")
    (snippet,) = (one for one in found.findings if one.path == "a/snippet.md")
    assert re.search(r"97\.5%.* → .*accuracy: (?!97\.5)", snippet.change.details[0])
    assert any(re.search(r"7\.084.* → .*\d\d\.\d\d", line) for line in snippet.change.details)
