"""Pairing a post's markers into spans, and filling them without touching another byte."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from mlfigs.errors import InputError
from mlfigs.publishing.markers import body, comment, line_at, markers_in
from mlfigs.publishing.placement import WRAPPED, Nesting, nestings, probe

# What starts a list item, a definition or a footnote.
_ITEM = r"(?:[-+*:]|\d{1,9}[.)]|\[\^[^\]\s]+\]:)[ \t]"
_CONTAINERS = re.compile(rf"(?:[ \t>]|{_ITEM})*")
_LINE_END = re.compile(r"[ \t]*(?:[\r\n]|$)")


@dataclass(frozen=True)
class MarkedSpan:
    name: str
    line: int
    inside: slice  # Between its markers
    whole: slice  # With them
    indent: str | None  # For further lines; None where the content follows the marker directly
    ends_line: bool
    is_block: bool  # A picture, table or caption on lines of its own
    newline: str
    is_in_html: bool = False

    def filling(self, content: str) -> str:
        """The text to put between the markers, for this content.

        A line that starts with a comment is raw HTML to its end, so the content then goes below.
        """
        if self.indent is None:
            return content
        # Zenn would make a line break of a single one. A table or an element ends only at a gap.
        room = "\n" if "\n" in content or content.startswith("<") else ""
        lines = f"\n\n{content}" + (f"{room}\n" if self.ends_line else "")
        *whole, last = lines.split("\n")
        before = [(self.indent + line).rstrip() for line in whole[1:]]
        return self.newline.join(["", *before, self.indent + last])


def spans_in(text: str, is_mdx: bool) -> list[MarkedSpan]:
    """Find a post's spans, refusing any that changes how it renders. An error's key is its line."""

    def parsed(stand_ins: list[str]) -> dict[int, Nesting]:
        edits = [(span.whole, one) for span, one in zip(spans, stand_ins, strict=True)]
        return nestings(body(edited(text, edits)), is_mdx, has_maths=True)

    spans = list(_paired(text, is_mdx))
    # A heading stands in for a block, since it too is no part of a paragraph.
    plain = parsed([("# " if one.is_block else "") + probe(at) for at, one in enumerate(spans)])
    for at, span in enumerate(spans):
        if "html_block" in plain.get(at, ()):
            spans[at] = replace(span, indent=None, is_in_html=True)
    marker = "{}" if is_mdx else "<!-- -->"
    marked = parsed([marker + one.filling(probe(at)) + marker for at, one in enumerate(spans)])
    for at, span in enumerate(spans):
        if fault := _fault(span, plain.get(at, ("",)), marked.get(at, ("",))):
            raise InputError(fault, span.line)
    return spans


def edited(text: str, edits: list[tuple[slice, str]]) -> str:
    pieces, at = [], 0
    for part, new in edits:
        pieces += [text[at : part.start], new]
        at = part.stop
    return "".join([*pieces, text[at:]])


def _paired(text: str, is_mdx: bool) -> Iterator[MarkedSpan]:
    newline = found[0] if (found := re.search(r"\r\n?|\n", text)) else "\n"
    markers = markers_in(text, is_mdx)
    for opener in markers:
        line = line_at(text, start := opener.start())
        if opener["name"] is None:
            raise InputError("this closes no span", line)
        closer = next(markers, None)
        if not closer or closer["name"] is not None or closer.start() < opener.end():
            raise InputError(f"this span is not closed; add {comment('/mlfigs', is_mdx)}", line)
        name = opener["name"]
        indent = _indent(text[max(text.rfind(end, 0, start) for end in "\r\n") + 1 : start])
        ends_line = bool(_LINE_END.match(text, closer.end()))
        is_alone = indent is not None and ends_line
        is_block = is_alone and bool(re.search(r"/|\.(table|caption)$", name))
        if is_mdx and not is_block:  # MDX reads on after a comment.
            indent = None
        inside, whole = slice(opener.end(), closer.start()), slice(start, closer.end())
        yield MarkedSpan(name, line, inside, whole, indent, ends_line, is_block, newline)


def _indent(before: str) -> str | None:
    """The indent that continues a line's lists and quotes; None if text precedes the marker."""
    if not _CONTAINERS.fullmatch(before := before.lstrip("\ufeff")):
        return None
    # MkDocs needs four spaces under an item, and a footnote takes no more.
    before = re.sub(r"\[\^[^\]]+\]:[ \t]+", "    ", before)
    before = re.sub(r"[^\s>]+ +$", lambda item: item[0].ljust(4), before)
    return re.sub(r"[^>\t]", " ", before)


def _fault(span: MarkedSpan, plain: Nesting, marked: Nesting) -> str | None:
    """The error message, with a fix, if the markers would change how the post renders."""
    if "math" in plain[-1] + marked[-1]:
        return r"a marker cannot be in maths; end the formula before it, or write a price's $ as \$"
    if plain[-1] not in ("text", "html_block", WRAPPED):
        return "a marker cannot be in a tag, comment, address or alt text; move it into the text"
    if span.is_block:
        return None
    if plain[-1] == WRAPPED and span.indent is not None:
        return "a marker that starts a line splits its paragraph; keep a word before it"
    if "table_open" in plain and "table_open" not in marked:
        return "a marker that starts a row ends the table; start the row with |"
    if "heading_open" in plain and "heading_open" not in marked:
        return "a marker that starts a line ends an underlined heading; start the heading with #"
    if plain[:-1] != marked[:-1]:
        return "the markers break the markup around them; put a space on each side of that markup"
    return None
