"""Bringing the spans of posts up to date, without losing any of their authors' text."""

import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from mlfigs.config.root import post_paths
from mlfigs.errors import InputError, under
from mlfigs.inputs.files import read_bytes
from mlfigs.locales import LANGUAGES
from mlfigs.publishing import markdown
from mlfigs.publishing.contents import Contents
from mlfigs.publishing.disk import keep_copy, overwrite, remove_if_empty
from mlfigs.publishing.markers import front_matter, look_alikes
from mlfigs.publishing.quoting import quoted
from mlfigs.publishing.spans import MarkedSpan, edited, spans_in
from mlfigs.workflow.plan import Plan

_MOST_TRIES = 20


@dataclass(frozen=True)
class Revision:
    path: Path
    old: bytes
    new: bytes
    stale: list[tuple[MarkedSpan, str, str]]  # With what each holds, and what it should
    replaces_author: bool = False  # Whether it replaces text that we may not have written


class Posts:
    """Updates posts. Create it before figures/ changes, which shows what spans last held."""

    def __init__(self, plan: Plan, contents: Contents) -> None:
        self._plan, self._figures = plan, {built.name: built for built in contents.figures}
        self._earlier, self._snippets = contents.published() if plan.site["posts"] else ({}, [])

    def revisions(self) -> list[Revision]:
        """The edits for posts that are not current. Faults of all posts are raised together."""
        found, faults = [], []
        for path in post_paths(Path(self._plan.config_folder), self._plan.site["posts"]):
            try:
                found.append(self._revision(path))
            except InputError as error:
                faults.append(error.message)
        if faults:
            raise InputError("\n".join(faults))
        return [revision for revision in found if revision.stale]

    def write(self, revision: Revision) -> Path | None:
        """Update a post, and return the copy that is kept if the author's text was replaced."""
        path = revision.path
        for _ in range(_MOST_TRIES):
            # Always made first, since writing in place is not atomic. No site publishes a .bak.
            copy = keep_copy(Path(self._plan.figures_folder), f"{path.name}.bak", revision.old)
            try:
                is_written = overwrite(path, revision.old, revision.new)
            except OSError as error:
                raise InputError(
                    f"cannot write {path}: {error.strerror}; {copy} is a copy"
                ) from None
            if not revision.replaces_author:
                copy.unlink()
                remove_if_empty(copy.parent)
            if is_written:
                return copy if revision.replaces_author else None
            revision = self._revision(path)  # It was saved since it was read.
        raise InputError(f"{path} keeps changing; build again")

    def _revision(self, path: Path) -> Revision:
        old = read_bytes(path, "DATA_BYTES")
        # Without its NULs, UTF-16 shows its markers too.
        if not look_alikes(old.replace(b"\0", b"").decode(errors="replace")):
            return Revision(path, old, old, [])
        try:
            return self._revised(path, old, old.decode())
        except UnicodeDecodeError:
            raise InputError(f"{path} is not UTF-8; save it as that") from None
        except InputError as error:
            raise InputError(f"{path}:{error.key[0]}: {error.message}") from None

    def _revised(self, path: Path, old: bytes, text: str) -> Revision:
        is_mdx = path.suffix.lower() == ".mdx"
        spans = spans_in(text, is_mdx)
        language = _language(edited(text, [(span.inside, "") for span in spans]), path)
        stale, ours = [], list(self._snippets)
        for span in spans:
            with suppress(InputError):  # The last build had no such number or picture.
                before = quoted(span.name, self._earlier, [], language) or ""
                ours += [before, _adapted(before, span, is_mdx)]
            with under(span.line):
                content = quoted(span.name, self._figures, self._plan.figures, language)
                if content is None:
                    continue
                held = text[span.inside]
                _refuse_misfit(span, held, content)
            ours.append(content := _adapted(content, span, is_mdx))
            if held != span.filling(content):
                stale.append((span, held, span.filling(content)))
        new = edited(text, [(span.inside, filling) for span, _, filling in stale])
        replaced = {line for _, held, _ in stale for line in _lines(held)}
        authors = replaced - {"", *_lines("\n".join(ours))}
        return Revision(path, old, new.encode(), stale, bool(authors))


def _adapted(content: str, span: MarkedSpan, is_mdx: bool) -> str:
    if span.is_in_html:
        return markdown.as_html(content)
    return markdown.as_mdx(content) if is_mdx else content


def _refuse_misfit(span: MarkedSpan, held: str, content: str) -> None:
    if "\n" in content and not span.is_block:
        raise InputError("a table's markers need lines of their own")
    if "\n" not in content and "\n\n" in "\n".join(_lines(held)).strip():
        raise InputError("this span holds several paragraphs; close it sooner, or empty it")


def _lines(text: str) -> list[str]:
    """The lines of a text, without their indentation and quote marks."""
    first, *others = re.split(r"\r\n?|\n", text)
    return [first.strip(), *(line.lstrip(" \t>").strip() for line in others)]


def _language(text: str, path: Path) -> str:
    """A post's language, from its front matter, its file name, or else its script."""
    declared = re.findall(r"(?m)^lang(?:uage)?\s*[:=]\s*['\"]?([a-z]{2})", front_matter(text))
    for language in [*declared, *reversed(path.name.split(".")[1:-1])]:
        if language in LANGUAGES:
            return str(language)
    return "ja" if 30 * len(re.findall("[ぁ-ヶ]", text)) > len(re.findall("[a-z]", text)) else "en"
