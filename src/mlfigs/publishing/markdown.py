"""Users' text as Markdown that any renderer shows as it was typed."""

import re

from mlfigs.narration import Grid
from mlfigs.words import split_maths

_ENTITIES = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}
_INSIDE_A_WORD = r"(?<=[^\W_])_(?=[^\W_])"
_SCRIPTS = {
    "_": dict(zip("0123456789+-=()ijkntx", "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ᵢⱼₖₙₜₓ", strict=True)),
    "^": dict(zip("0123456789+-=()inT*", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ⁱⁿᵀ*", strict=True)),
}
# Zenn drops whatever is escaped in alt text, so what could be markup becomes its look-alike.
_LOOK_ALIKES = dict(zip("[]*`_\\$|~<&{^", "()∗'＿＼＄｜∼＜＆｛＾", strict=True))
_MARKUP_IN_ALT = re.compile(
    rf"{_INSIDE_A_WORD}|([\[\]*`_\\$|~^]|<(?=\S)|&(?=#?\w+;)|\{{(?=[{{%#]))"
)


def plain(text: str) -> str:
    """Text with its maths in Unicode, for places that cannot typeset it."""
    pieces = split_maths(" ".join(text.split()))
    return "".join(_in_unicode(piece) if is_maths else piece for piece, is_maths in pieces)


def alt_text(text: str) -> str:
    return _MARKUP_IN_ALT.sub(lambda found: _LOOK_ALIKES.get(found[1], found[0]), plain(text))


def escaped(text: str) -> str:
    """Escape text for Markdown. Maths is left for the site, unless it could be read as markup."""
    pieces = []
    for piece, is_maths in split_maths(" ".join(text.split())):
        if is_maths and not re.search(r"[<>&|`\[\]~]|\{[{%]", piece):
            # The same to TeX, and no emphasis to a renderer that knows no maths.
            piece = re.sub(rf"({_INSIDE_A_WORD}|\\.)|_", lambda found: found[1] or " _ ", piece)
            pieces.append(piece.replace("*", r"{\ast}"))
        else:
            pieces.append(
                re.sub(
                    r"[<>&\\`*_{}\[\]#|~$^@]", _escape, _in_unicode(piece) if is_maths else piece
                )
            )
    return "".join(pieces)


def paragraph(text: str) -> str:
    """Escape text as a paragraph, even if it starts like a list item or a rule."""
    return re.sub(r"^(\d*)([-+=:]|[.)](?!\d))", r"\1\\\2", escaped(text))


def table(rows: Grid) -> str:
    header, *rest = ("| " + " | ".join(map(escaped, row)) + " |" for row in rows)
    return "\n".join([header, "|---|" + "--:|" * (len(rows[0]) - 1), *rest])


def as_html(content: str) -> str:
    """Our Markdown as one line of HTML, for a place where Markdown is not read."""
    from markdown_it import MarkdownIt

    parser = MarkdownIt().enable("table")
    html = parser.render(content) if "\n" in content else parser.renderInline(content)
    return str(html).replace("\n", "")


def as_mdx(content: str) -> str:
    """Our Markdown as MDX, in which every tag is closed and a bare brace would start code."""

    def without_braces(found: re.Match[str]) -> str:
        if found["maths"] and "{" in found[0]:
            return escaped(plain(found[0].replace(" _ ", "_")))
        return {"{": "&#123;", "}": "&#125;"}.get(found[0], found[0])

    content = re.sub(r"(<(?:img|source) [^>]*)>", r"\1 />", content)
    content = content.replace('" srcset="', '" srcSet="')
    # A line that starts with one of these words would be JavaScript.
    content = re.sub(r"(?m)^(i(?=mport )|e(?=xport ))", lambda one: f"&#{ord(one[0])};", content)
    return re.sub(r"\\.|(?P<maths>\$(?:\\.|[^$\\])+\$)|[{}]", without_braces, content)


def _escape(found: re.Match[str]) -> str:
    return _ENTITIES.get(found[0], "\\" + found[0])


def _in_unicode(maths: str) -> str:
    from pylatexenc.latex2text import LatexNodes2Text

    def scripted(found: re.Match[str]) -> str:
        own, text = _SCRIPTS[found[1]], found[2] or found[3]
        return "".join(map(own.__getitem__, text)) if set(text) <= own.keys() else found[0]

    scripts = re.sub(r"(?<!\\)([_^])(?:\{([^{}]+)\}|([^\\{]))", scripted, maths)
    return str(LatexNodes2Text().latex_to_text(scripts))
