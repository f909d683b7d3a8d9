"""Finding whatever looks like a marker in a post, and refusing what is not quite one."""

import re
import unicodedata
from collections.abc import Iterator
from difflib import SequenceMatcher

from mlfigs.errors import InputError
from mlfigs.publishing.placement import nestings, probe

_SPACE = r"(?:[^\S\r\n]|[\u200b-\u200d\u2060\ufeff])*+"
_DASHES = r"\-‐-―−－ー"
# The start of a comment, even a damaged one, and its first word. `&lt;!--` and `＜!--` are text.
_COMMENT = re.compile(
    rf"(?:<!|<[{_DASHES}]{{2}}|<[–—]|(?<![;＜])![{_DASHES}]|！[{_DASHES}]|\{{\s*/?\*)"
    rf"[{_DASHES}*/／\\\s\u200b-\u200d\u2060\ufeff]*((?i:ml[- ])?\w+)"
)
_BODY = rf"{_SPACE}(?:/{_SPACE}mlfigs|mlfigs{_SPACE}[:：]{_SPACE}(?P<name>[^\r\n]*?)){_SPACE}"
_HTML_MARKER = re.compile(rf"(?<!\\)<!--{_BODY}-->", re.IGNORECASE)
_MDX_MARKER = re.compile(rf"(?<!\\)\{{ */\*{_BODY}\*/ *\}}", re.IGNORECASE)
_FRONT_MATTER = re.compile(
    r"\ufeff?(---|\+\+\+)[ \t]*[\r\n].*?(?<=[\r\n])(?:\1|\.\.\.)[ \t]*(?:[\r\n]|$)", re.DOTALL
)


def front_matter(text: str) -> str:
    return found[0] if (found := _FRONT_MATTER.match(text)) else ""


def body(text: str) -> str:
    return text.removeprefix(front_matter(text)).lstrip("\ufeff")


def comment(words: str, is_mdx: bool) -> str:
    return f"{{/* {words} */}}" if is_mdx else f"<!-- {words} -->"


def line_at(text: str, at: int) -> int:
    return len(re.findall(r"\r\n?|\n", text[:at])) + 1


def look_alikes(text: str) -> list[int]:
    """Where each comment starts whose first word is mlfigs, or nearly."""
    found = _COMMENT.finditer(text, len(front_matter(text)))
    return [one.start() for one in found if _is_like_mlfigs(one[1])]


def markers_in(text: str, is_mdx: bool) -> Iterator[re.Match[str]]:
    """Find a post's markers outside code. An opener has a `name`; an error's key is its line."""
    starts, probed = look_alikes(text), text
    for index, at in reversed(list(enumerate(starts))):
        # Inside the comment's opening, so that it is still a comment.
        at += 4 if text.startswith("<!--", at) else 1
        probed = probed[:at] + probe(index) + probed[at:]
    found = nestings(body(probed), is_mdx, has_maths=False)
    for index, at in enumerate(starts):
        if {"fence", "code_inline"} & set(found.get(index, ())):
            continue
        if not (marker := (_MDX_MARKER if is_mdx else _HTML_MARKER).match(text, at)):
            opener, closer = comment("mlfigs: NAME", is_mdx), comment("/mlfigs", is_mdx)
            raise InputError(
                f"a marker is `{opener}` or `{closer}`; mend this one, or show it in backticks",
                line_at(text, at),
            )
        yield marker


def _is_like_mlfigs(word: str) -> bool:
    word = unicodedata.normalize("NFKC", word).casefold()
    return word.startswith("mlfig") or SequenceMatcher(None, word, "mlfigs").ratio() > 0.8
