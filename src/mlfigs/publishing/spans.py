"""Finding the marked spans of a Markdown post, and filling them without touching another byte."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate

from mlfigs.errors import InputError

_OPENER = r"<!--[ \t]*mlfigs[ \t]*:(?P<name>[^\r\n]*?)-->"
_CLOSER = r"(?P<end><!--[ \t]*/mlfigs[ \t]*-->)"
_MARKER = re.compile(rf"{_OPENER}|{_CLOSER}|(?P<broken><!--[ \t]*/?mlfigs\b)")
_NEWLINE = r"(?:\r\n|\r(?!\n)|\n)"
_CODE = rf"(?P<ticks>`+)(?!`)(?:(?!{_NEWLINE}[ \t]*{_NEWLINE}).)*?(?<!`)(?P=ticks)(?!`)|`+"
_TOKEN = re.compile(rf"\\[`\\<]|{_CODE}|{_MARKER.pattern}", re.DOTALL)
_FRONT_MATTER = re.compile(
    rf"\ufeff?(---|\+\+\+)[ \t]*{_NEWLINE}.*?[\r\n](?:\1|\.\.\.)[ \t]*(?:{_NEWLINE}|$)", re.DOTALL
)
# What may stand before a line's text: indentation, quote marks and list markers.
_CONTAINERS = re.compile(r"\ufeff?(?:[ \t]|>|[-+*][ \t]|\d{1,9}[.)][ \t])*")


@dataclass(frozen=True)
class Span:
    name: str
    line: int
    start: int  # Of what lies between its markers
    end: int
    indent: str | None  # For further lines; None unless it starts its line
    ends_line: bool
    newline: str

    def filling(self, content: str) -> str:
        """A line that starts with a comment is raw HTML to its end, so the content goes below."""
        if self.indent is None:
            return content
        # Zenn would make a line break of a single one. A table or an element ends only at a gap.
        room = "\n" if "\n" in content or content.startswith("<") else ""
        lines = f"\n\n{content}" + (f"{room}\n" if self.ends_line else "")
        *whole, last = lines.split("\n")
        before = [(self.indent + line).rstrip() for line in whole[1:]]
        return self.newline.join(["", *before, self.indent + last])


def front_matter(text: str) -> str:
    return found[0] if (found := _FRONT_MATTER.match(text)) else ""


def spans_in(text: str) -> Iterator[Span]:
    """Errors have the line as their key."""
    if "mlfigs" not in text:
        return
    starts = [0, *accumulate(map(len, re.findall(rf"[^\r\n]*{_NEWLINE}", text))), len(text)]
    newline = found[0] if (found := re.search(_NEWLINE, text)) else "\n"
    for at, end in _prose(text, starts):
        while token := _TOKEN.search(text, at, end):
            at, line = token.end(), bisect_right(starts, token.start())
            if token["end"]:
                raise InputError("this closes no span", line)
            if token["broken"]:
                raise InputError("a marker is `<!-- mlfigs: NAME -->` or `<!-- /mlfigs -->`", line)
            if token["name"] is not None:
                closer = _MARKER.search(text, at, end)
                if not (closer and closer["end"]):
                    raise InputError("this span is not closed; add <!-- /mlfigs -->", line)
                before = text[starts[line - 1] : token.start()]
                indent = (
                    re.sub(r"[^>\t]", " ", before.lstrip("\ufeff"))
                    if _CONTAINERS.fullmatch(before)
                    else None
                )
                ends_line = bool(re.compile(r"[ \t]*(?:[\r\n]|$)").match(text, closer.end()))
                yield Span(
                    token["name"].strip(), line, at, closer.start(), indent, ends_line, newline
                )
                at = closer.end()


def filled(text: str, fillings: dict[Span, str]) -> str:
    pieces, at = [], 0
    for span, filling in fillings.items():
        pieces += [text[at : span.start], filling]
        at = span.end
    return "".join([*pieces, text[at:]])


def _prose(text: str, starts: list[int]) -> Iterator[tuple[int, int]]:
    """The stretches that are neither front matter nor a code block."""
    from markdown_it import MarkdownIt

    at = len(front_matter(text))
    skipped = bisect_right(starts[:-1], at) - 1
    for token in MarkdownIt().disable("inline").parse(text[at:].lstrip("\ufeff")):
        if token.type in ("fence", "code_block") and token.map:
            yield at, starts[skipped + token.map[0]]
            at = starts[min(skipped + token.map[1], len(starts) - 1)]
    yield at, len(text)
