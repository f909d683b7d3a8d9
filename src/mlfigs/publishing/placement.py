"""Asking the Markdown parser what a place in a post lies within: code, maths, a table and so on.

The parser gives no columns, so a numbered probe word is put at each place and found in the tokens.
"""

import re
from collections.abc import Iterator
from textwrap import dedent
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

# Token types, the outermost first.
Nesting = tuple[str, ...]
# In place of "text", at the start of any line of a paragraph but its first.
WRAPPED = "wrapped"

_PROBE = re.compile(r"0mlfigs(\d{7})")
# Tabs, containers, alerts and shortcodes. A blank line after each keeps it out of a paragraph.
_DIRECTIVE = re.compile(r"(?m)^([ \t>]*)(?:===|:::|///|\[!\w+\]|\{[{%]).*")


def probe(index: int) -> str:
    """A word that starts and ends with a digit, as a number does."""
    return f"0mlfigs{index:07}"


def nestings(text: str, is_mdx: bool, has_maths: bool) -> dict[int, Nesting]:
    """The nesting of each probe, by index. One in a link's address may be left out."""
    from markdown_it import MarkdownIt
    from mdit_py_plugins import admon, amsmath, deflist, dollarmath, footnote, texmath

    parser = MarkdownIt().enable(["table", "strikethrough"])
    parser.use(admon.admon_plugin).use(deflist.deflist_plugin).use(footnote.footnote_plugin)
    parser.disable(["footnote_inline", "footnote_tail"])  # These move or drop text.
    if is_mdx:
        parser.disable(["code", "html_block"])
    if has_maths:
        # Its block rules would take an escaped `\[1\]` for maths, so `\[` must stand alone.
        parser.use(texmath.texmath_plugin, "brackets").disable(["math_block", "math_block_eqno"])
        text = re.sub(r"(?m)^([ \t>]*)\\[\[\]](?=\s*$)", r"\1$$", text)
        strict = dict.fromkeys(["allow_space", "allow_digits", "allow_blank_lines"], False)
        parser.use(dollarmath.dollarmath_plugin, double_inline=True, **strict)
        parser.use(amsmath.amsmath_plugin)
    return dict(_probes(parser, parser.parse(_DIRECTIVE.sub(r"\g<0>\n\1", text)), ()))


def _probes(
    parser: "MarkdownIt", tokens: "list[Token]", outer: Nesting
) -> Iterator[tuple[int, Nesting]]:
    for before, token in zip([None, *tokens], tokens, strict=False):
        text = token.content
        if token.nesting:
            outer = (*outer, token.type) if token.nesting > 0 else outer[:-1]
        elif token.type == "inline":
            yield from _probes(parser, token.children or [], outer)
        elif token.type == "code_block":  # Many dialects nest Markdown by indenting it.
            yield from _probes(parser, parser.parse(dedent(text)), outer)
        elif token.type == "html_block" and _PROBE.match(text.lstrip().removeprefix("<!--")):
            # What follows a marker on its line is Markdown again once the span is filled.
            yield from _probes(parser, parser.parseInline(text), outer)
        else:
            text = re.sub("<[!a-zA-Z][^<>]*>", "", text) if token.type == "html_block" else text
            for found in _PROBE.finditer(text):
                is_wrapped = before and before.type.endswith("break") and not found.start()
                kind = WRAPPED if token.type == "text" and is_wrapped else token.type
                yield int(found[1]), (*outer, kind)
