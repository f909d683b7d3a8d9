"""snippet.md: a figure as Markdown, ready to paste into a post."""

import re
from collections.abc import Collection
from urllib.parse import quote

from mlfigs.kinds.narration import Grid
from mlfigs.look import variant_suffix
from mlfigs.publishing.prose import Prose
from mlfigs.words import split_maths

# Best first: what the most platforms show in place.
_STILLS, _FILMS = ("png", "svg", "pdf"), ("gif", "webp", "mp4")
_ENTITIES = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}


def files_of(picture: str, files: Collection[str], language: str, theme: str) -> list[str]:
    name, is_film, _ = picture.partition(".gif")
    names = (
        f"{name}{variant_suffix(language, theme)}.{one}" for one in (_FILMS if is_film else _STILLS)
    )
    return [name for name in names if name in files]


def snippet(
    name: str, prose: Prose, files: Collection[str], language: str, theme: str, url_prefix: str
) -> str:
    folder = quote(f"{url_prefix.rstrip('/')}/" if url_prefix else "", safe="/:%@") + quote(name)
    blocks = []
    for picture, alt in prose.alts.items():
        if own := files_of(picture, files, language, theme):
            mark = "" if own[0].endswith(("mp4", "pdf")) else "!"
            blocks.append(f"{mark}[{_escaped(alt, keep_maths=False)}]({folder}/{own[0]})")
    # A caption that starts like a list item or a rule must stay a paragraph.
    blocks.append(re.sub(r"^(\d*)([-+=.)])", r"\1\\\2", _escaped(prose.caption)))
    return "\n\n".join([*blocks, *map(_table, prose.tables), *map(_escaped, prose.notes)]) + "\n"


def _table(table: Grid) -> str:
    header, *rows = ("| " + " | ".join(map(_escaped, row)) + " |" for row in table)
    return "\n".join([header, "|---|" + "--:|" * (len(table[0]) - 1), *rows])


def _escaped(text: str, keep_maths: bool = True) -> str:
    """Text that stays text. Maths is left for the platform, unless it could be markup."""
    return "".join(
        piece
        if is_maths and keep_maths and not re.search(r"[<>&|`\[\]]|\{[{%]", piece)
        else re.sub(
            r"[<>&\\`*_{}\[\]#|~$]", lambda found: _ENTITIES.get(found[0], "\\" + found[0]), piece
        )
        for piece, is_maths in split_maths(" ".join(text.split()))
    )
