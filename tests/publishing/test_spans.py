"""A post is its author's: each marker is filled or refused, and no prose is ever lost."""

import errno
import io
import os
import random
import re
import shutil
from collections import Counter
from contextlib import chdir, suppress
from pathlib import Path

import pytest
from markdown_it import MarkdownIt
from mdit_py_plugins import admon, deflist, footnote
from support import SNAKEMAKE, Project, classification

from mlfigs import SNAKEFILE
from mlfigs.checking.findings import CheckResult
from mlfigs.errors import InputError
from mlfigs.publishing.install import install

EFFORT = int(os.environ.get("MLFIGS_FUZZ", "1"))
END = "<!-- /mlfigs -->"
SPAN = f"<!-- mlfigs: a.accuracy -->12.3%{END}"
PARSER = MarkdownIt().enable("table")
PARSER.use(admon.admon_plugin).use(deflist.deflist_plugin).use(footnote.footnote_plugin)


def span(name, held=""):
    return f"<!-- mlfigs: {name} -->{held}{END}"


def config(posts="*", rate=0.003, **style):
    style = {"themes": ["light", "dark"], "caption": r"import $\hat{y}_1$ {x} < $\mu$"} | style
    figure = classification(
        train={"learning_rate": rate}, pictures="loss", animation=False, style=style
    )
    figure["style"] = {"width": 320, "formats": "png"}
    return figure | {"site": {"posts": posts}, "gallery": False}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    return Project(tmp_path_factory.mktemp("built"), config(alt="A {set} of $5")).build()


@pytest.fixture
def blog(built, tmp_path):
    return Project(shutil.copytree(built.folder, tmp_path / "blog"))


def filled(blog, text, name="post.md"):
    blog.write(name, text).build()
    return (blog.folder / name).read_bytes().decode()


def stale(blog):
    plan = blog.compute()
    with chdir(blog.folder):
        return [one.path for one in CheckResult(Path("figures"), plan, blog.store).findings]


def kept(blog):
    return [path.read_bytes().decode() for path in blog.folder.glob("figures.kept/*")]


def page(text):
    """Without comments, and with loose and tight lists alike."""
    html = re.sub(r"<!--.*?-->", "", PARSER.render(text.lstrip("\ufeff")))
    html = re.sub(r"\s*(</?(?:p|li|dd)\b[^>]*>)\s*", r"\1", html)
    return re.sub(r"</?p>", "", html).strip() if re.search("<li|<dd", html) else html.strip()


FILLED = {
    "stray_backtick": "- the ` key\n- it is SPAN\n- run `make`",
    "backticks_in_cells": "| a | b | c |\n|-|-|-|\n| ` | SPAN | ` |",
    "backtick_in_a_heading": "# The ` key\nIt is SPAN, by `make`.",
    "admonition": "!!! note\n\n    It is SPAN.\n\n    SPAN is *good*.",
    "admonition_without_a_gap": '??? note "At SPAN"\n    SPAN is *good*.',
    "footnote": "A[^1]\n\n[^1]: One.\n\n    It is SPAN.",
    "footnote_start": "A[^long]\n\n[^long]: SPAN is *good*.",
    "definition": "Term\n\n:   One.\n\n    It is SPAN.",
    "definition_start": "Term\n: SPAN is *good*.",
    "html_block": "<table><tr><td>`</td><td>SPAN</td><td>`</td></tr></table>",
    "indented_html": "<div>\n    SPAN\n</div>",
    "prices": "From $5 to SPAN of $6, and $x$ is SPAN.",
    "emphasis": "損失は **SPAN** です, *SPAN* and [SPAN](a).",
    "escaped_brackets": "\\[1\\] It is SPAN.",
    "crlf_and_bom": "\ufeff!!! note\r\n\r\n    SPAN is *good*.\r\n",
}


@pytest.mark.parametrize("text", FILLED.values(), ids=FILLED)
def test_a_span_is_checked_and_renders_as_a_plain_number(blog, text):
    assert stale(blog.write("post.md", text.replace("SPAN", SPAN)))
    after = filled(blog, text.replace("SPAN", SPAN))
    assert page(after) == page(text.replace("SPAN", "97.5%"))
    assert not stale(blog)


@pytest.mark.parametrize(
    "marked",
    [
        SPAN.replace(" ", "\xa0"),
        SPAN.replace(" ", "\u3000\u200b"),
        SPAN.replace("mlfigs", "MLfigs"),
        SPAN.replace(": ", "："),
    ],
    ids=["no_break_space", "wide_space", "capitals", "wide_colon"],
)
def test_a_marker_with_other_spaces_case_or_colon_is_filled(blog, marked):
    assert filled(blog, f"At {marked}.") == f"At {marked}.".replace("12.3", "97.5")


REFUSED = {
    "swallowed_prose": (
        "It is <!-- mlfigs: a.accuracy --> good.\n\n## Why\n\n"
        "My prose. <!-- mlfig: a.loss --><!-- /mlfigs -->",
        "5: a marker is `<!-- mlfigs: NAME -->`",
    ),
    "lost_markers": (span("a.loss", " good.\n\n## Why\n"), "1: .*several paragraphs"),
    "misspelt": ("At " + SPAN.replace("mlfigs", "mlfgis"), "1: a marker is"),
    "smart_dashes": ("At " + SPAN.replace("--", "—"), "1: a marker is"),
    "one_dash": ("At " + SPAN.replace("<!--", "<!-"), "1: a marker is"),
    "escaped": ("At " + SPAN.replace("<", "\\<"), "1: a marker is"),
    "mdx_marker": ("At {/* mlfigs: a.loss */}{/* /mlfigs */}", "1: a marker is `<!--"),
    "emphasis": ("損失は**SPAN**です", "1: .*put a space on each side"),
    "maths": ("So $a = SPAN$.", "1: .*end the formula before it"),
    "display_maths": ("$$\na = SPAN\n$$", "2: .*end the formula"),
    "bracket_maths": (r"So \(a = SPAN\).", "1: .*end the formula"),
    "bracket_display_maths": ("\\[\na = SPAN\n\\]", "2: .*end the formula"),
    "underlined_heading": ("SPAN\n===", "1: .*start the heading with #"),
    "table_row": ("a | b\n--|--\nSPAN | 1", r"3: .*start the row with \|"),
    "wrapped_line": ("It ends at\nSPAN\nin all.", "2: .*keep a word before it"),
    "attribute": ('<div title="SPAN">\n</div>', "1: .*move it into the text"),
    "alt_text": ("![At SPAN](a.png)", "1: .*move it into the text"),
}


@pytest.mark.parametrize(("text", "message"), REFUSED.values(), ids=REFUSED)
def test_what_cannot_be_filled_is_refused_with_what_to_write(blog, text, message):
    blog.write("post.md", text := text.replace("SPAN", SPAN))
    for command in (Project.build, stale):
        with pytest.raises(InputError, match=f"^post.md:{message}"):
            command(blog)
    assert (blog.folder / "post.md").read_bytes().decode() == text


def test_code_is_left_alone_in_mkdocs_quarto_and_r_markdown(blog):
    fence = f"```md\n{SPAN}\n\n<!-- mlfigs: NAME -->\n```"
    nested = "    " + fence.replace("\n", "\n    ")
    parts = [
        f"!!! note\n{nested}\n\n    At LIVE.",
        f'=== "Tab"\n{nested}\n\n    At LIVE.\n\n=== "Other"\n\n{nested}',
        f"````md\n!!! note\n{nested}\n````",
        f"```{{r}}\n# {SPAN}\n```\nInline `r nchar('{SPAN}')` and `{{python}} 1` give LIVE.",
        "::: {.callout-note}\nAt LIVE.\n:::",
        "<!-- figs: to do --> <!-- made with mlfigs --> <!-- mlflow: run -->",
    ]
    text, names = "\n\n".join(parts), ["a.md", "b.Rmd", "c.qmd"]
    for name in names:
        after = filled(blog, text.replace("LIVE", SPAN), name)
        assert after == text.replace("LIVE", span("a.accuracy", "97.5%"))


def test_a_picture_or_table_in_an_html_block_is_html(blog):
    text = f"<p>{span('a/loss.dark.png')}</p>\n<div>\n    {span('a.table')}\n</div>"
    html = page(filled(blog, text))
    assert '<p><img src="figures/a/loss.dark.png" alt=' in html
    assert re.search(r"<div>\s*<table>.*97.5%.*</table>\s*</div>", html)


def test_an_mdx_post_gets_closed_tags_and_no_bare_braces(blog):
    names = ["a/loss.png", "a/loss.dark.png", "a.caption", "a.table"]
    spans = [f"{{/* mlfigs: {name} */}}{{/* /mlfigs */}}" for name in ["a.accuracy", *names]]
    blog.configure(config("page.mdx", alt="A {set} of $5"))
    text = f"<Tab>\n    {spans[0]} is good.\n</Tab>\n\n" + "\n\n".join(spans[1:])
    after = filled(blog, text, "page.mdx")
    assert "    {/* mlfigs: a.accuracy */}97.5%{/* /mlfigs */} is good.\n" in after
    assert re.search(r'<picture><source [^>]* srcSet="[^>]*" /><img [^>]* /></picture>', after)
    assert not re.search(r"(?<!\\)\{(?!/\*)", after)
    assert "\n&#105;mport " in after
    assert r"$\mu$" in after
    assert not stale(blog)
    with pytest.raises(InputError, match=r"page.mdx:1: a marker is `\{/\* mlfigs: NAME \*/\}`"):
        filled(blog, SPAN, "page.mdx")


@pytest.mark.parametrize("pattern", ["page.html", "*.rst", "figures.kept"])
def test_a_named_file_that_is_not_markdown_is_refused(blog, pattern):
    with pytest.raises(InputError, match=r"site.posts: .* is no Markdown file; a post ends in"):
        blog.write("page.html", SPAN).configure(config(pattern)).plan()


def test_a_named_post_is_filled_in_any_folder(blog):
    (blog.folder / "node_modules").mkdir()
    (blog.folder / "posts/deep").mkdir(parents=True)
    blog.configure(config(["node_modules/a.md", "posts/**"], alt="A {set} of $5"))
    assert "97.5%" in filled(blog, SPAN, "node_modules/a.md")
    assert "97.5%" in filled(blog, SPAN, "posts/deep/a.md")


@pytest.mark.parametrize("encoding", ["cp932", "utf-16-le"])
def test_a_post_with_markers_must_be_utf_8(blog, encoding):
    blog.write("post.md", "ソ".encode(encoding)).build()
    with pytest.raises(InputError, match=r"^post.md is not UTF-8; save it as that"):
        blog.write("post.md", f"ソ{SPAN}".encode(encoding)).build()


def test_a_missing_post_is_reported_before_any_job(project):
    message = "site.posts: there is no file gone.md"
    with pytest.raises(InputError, match=message):
        project.configure(config("gone.md")).plan()
    done = project.run(*SNAKEMAKE, "--snakefile", SNAKEFILE, "--cores", "1")
    assert (done.returncode, message in done.stderr, project.results()) == (2, True, set())


def test_a_post_keeps_its_links_owner_and_attributes(blog):
    post = blog.write("own.txt", f"At {SPAN}.").folder / "own.txt"
    (blog.folder / "post.md").symlink_to(post)
    (blog.folder / "link.txt").hardlink_to(post)
    if os.geteuid() == 0:
        os.chown(post, 1234, 1234)
    with suppress(AttributeError, OSError):  # Not every system has them.
        os.setxattr(post, "user.tag", b"red")

    def identity():
        status, names = post.stat(), getattr(os, "listxattr", lambda _: [])(post)
        return status.st_ino, status.st_nlink, status.st_uid, status.st_gid, names

    before = identity()
    blog.build()
    assert "97.5%" in (blog.folder / "link.txt").read_text()
    assert identity() == before
    assert (blog.folder / "post.md").is_symlink()


@pytest.mark.parametrize("held", ["", "a long placeholder"])
def test_a_write_that_stops_at_any_step_leaves_the_post_whole_and_a_copy(blog, monkeypatch, held):
    old, new = (f"At {span('a.accuracy', one)}. The end." for one in (held, "97.5%"))
    open_, seen = Path.open, []

    class Stepwise(io.BufferedRandom):
        def truncate(self, size):
            self.flush()
            raise OSError(errno.EIO, "Input/output error")

        def write(self, content):
            super().write(content)
            self.flush()
            seen.append((blog.folder / "post.md").read_text().rstrip("\n"))

    def opened(path, mode="r", *others, **options):
        if mode == "r+b":
            return Stepwise(io.FileIO(path, "r+"))
        return open_(path, mode, *others, **options)

    monkeypatch.setattr(Path, "open", opened)
    with pytest.raises(InputError, match=r"cannot write post.md: .*post.md.bak is a copy"):
        filled(blog, old)
    assert (seen, kept(blog)) == ([old, new], [old])


def test_only_text_that_we_did_not_write_is_copied(blog):
    names = ["a.loss .2f", "a/loss.png", "a.table", "a.caption"]
    text = f"At {span('a.accuracy')}.\n\n" + "\n\n".join(f"> {span(name)}" for name in names)
    first = filled(blog, text)
    shutil.rmtree(blog.folder / "results")  # As in a fresh clone
    blog.configure(config(rate=0.001, themes=["light"], caption="Another"))
    second = filled(blog, first.replace("\n", "\r\n"))
    assert "97.5%" not in second
    assert not (blog.folder / "figures.kept").exists()

    mine = second.replace("Another", "Another, in my words")
    assert (filled(blog, mine), kept(blog)) == (second, [mine])
    assert "markers of post.md; what it held is in figures.kept/post.md.bak" in blog.said


PLACES = [
    "It is {} in all.",
    "{} starts it.",
    "## At {}",
    "- the ` key\n- it is {}\n- run `make`",
    "> Quoted {} and {}.",
    "| a | b |\n|---|---|\n| {} | ` |",
    "!!! note\n\n    Here {}.",
    "[^1]: Noted {}.",
    "<div>\n<b>{}</b>\n</div>",
    "損失は {} です。",
    "```md\nShown\n```",
    "Write `Shown` so.",
]
DAMAGE = [
    lambda marker, pick: "",
    lambda marker, pick: marker * 2,
    lambda marker, pick: marker.upper().replace("A.ACCURACY", "a.accuracy"),
    lambda marker, pick: marker.replace(" ", pick.choice(["", "\xa0", "\u3000", "\n", "\t"])),
    lambda marker, pick: marker.replace("--", pick.choice(["—", "–", "-", "---"])),
    lambda marker, pick: marker.replace(":", pick.choice(["", "：", ";"])).replace("/", "\\"),
    lambda marker, pick: marker[: (at := pick.randrange(len(marker)))] + marker[at + 1 :],
    lambda marker, pick: marker[: (at := pick.randrange(len(marker)))] + "x" + marker[at:],
]


def damaged_post(pick):
    """Each word of the author's is unique, and each span holds a stale 12.3%."""
    damage, blocks = pick.choice(DAMAGE), []
    for number in range(pick.randint(1, 5)):
        block = pick.choice(PLACES).replace("Shown", span("a.accuracy", "shown"))
        while "{}" in block:
            pair = ["<!-- mlfigs: a.accuracy -->", END]
            opener, closer = (damage(one, pick) if pick.random() < 0.3 else one for one in pair)
            # With both markers gone, the number is the author's own.
            block = block.replace("{}", f"{opener}12.3%{closer}" if opener or closer else "1", 1)
        blocks += [block, f"Prose{number}."]
    return "\n\n".join(blocks).replace("\n", pick.choice(["\n", "\r\n"]))


def test_damaged_markers_never_lose_prose_or_pass_the_check_while_stale(blog):
    pick, plan, post = random.Random(0), blog.compute(), blog.folder / "post.md"
    outcomes = Counter()
    for _ in range(60 * EFFORT):
        blog.write("post.md", before := damaged_post(pick))
        shutil.rmtree(blog.folder / "figures.kept", ignore_errors=True)
        with chdir(blog.folder):
            try:
                is_current = not CheckResult(Path("figures"), plan, blog.store).findings
                install(plan, blog.store)
            except InputError:
                outcomes["refused"] += 1
                assert post.read_bytes().decode() == before
                continue
            assert not CheckResult(Path("figures"), plan, blog.store).findings, before
        after = post.read_bytes().decode()
        outcomes["filled"] += 1
        assert "12.3%" not in after, before
        assert is_current == (after == before)
        assert after == before or kept(blog) == [before]
        # Nor is anything outside a span left to the copy alone.
        assert re.findall(r"Prose\d|shown", after) == re.findall(r"Prose\d|shown", before)
    assert min(outcomes["refused"], outcomes["filled"]) > 10
