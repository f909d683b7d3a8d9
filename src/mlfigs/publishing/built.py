"""A built figure for the gallery and posts: its text, its numbers and links to its pictures."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from html import escape
from io import BytesIO
from typing import Any
from urllib.parse import quote

from mlfigs.look import FILMS, STILLS, Look, variant_suffix
from mlfigs.methods import METHODS
from mlfigs.narration import Description, Stored
from mlfigs.publishing import markdown
from mlfigs.words import literal


@dataclass(frozen=True)
class BuiltFigure:
    name: str
    settings: dict[str, Any]
    metrics: dict[str, Any]
    files: dict[str, dict[str, Any]]  # As the manifest lists them, by file name
    shapes: dict[str, tuple[int, int]]  # Width and height, by file name
    prose: dict[str, Description]  # By language
    has_html: bool

    @property
    def themes(self) -> list[str]:
        return list(self.settings["style"]["themes"])

    def files_of(self, picture: str, language: str, theme: str) -> list[str]:
        name, is_film, _ = picture.partition(".gif")
        stem = name + variant_suffix(language, theme)
        own = (f"{stem}.{format_}" for format_ in (FILMS if is_film else STILLS))
        return [file for file in own if file in self.files]

    def link(self, files: dict[str, str], alt: str) -> str:
        """Markdown for a picture, given its file by theme. The reader's theme picks among them."""
        prefix = self.settings["style"]["url_prefix"]
        folder = quote(f"{prefix.rstrip('/')}/" if prefix else "", safe="/:%@") + quote(self.name)
        (_, first), *others = files.items()
        if first.endswith(("mp4", "pdf")):
            return f"[{markdown.alt_text(alt)}]({folder}/{first})"
        if not (others and self.has_html):
            return f"![{markdown.alt_text(alt)}]({folder}/{first})"
        sources = "".join(
            f'<source media="(prefers-color-scheme: {theme})" srcset="{folder}/{file}">'
            for theme, file in others
        )
        text = escape(markdown.plain(alt)).replace("{", "&#123;")
        return f'<picture>{sources}<img alt="{text}" src="{folder}/{first}"></picture>'

    def tables(self, language: str) -> str:
        prose = self.prose[language]
        return "\n\n".join(
            [*map(markdown.table, prose.tables), *map(markdown.paragraph, prose.notes)]
        )

    def snippet(self, language: str, themes: list[str]) -> str:
        """The figure's pictures, caption and tables, as Markdown to paste into a post."""
        prose, blocks = self.prose[language], []
        for picture, alt in prose.alts.items():
            files = {
                one: own[0] for one in themes if (own := self.files_of(picture, language, one))
            }
            blocks += [self.link(files, alt)] if files else []
        return (
            "\n\n".join([*blocks, markdown.paragraph(prose.caption), self.tables(language)]) + "\n"
        )


def shape_of(file: str, content: bytes) -> tuple[int, int] | None:
    """A picture's width and height, so that a page can keep room for it before it loads."""
    if file.endswith(".svg"):
        found = re.search(rb'width="(\d+)" height="(\d+)"', content[:1000])
        return (int(found[1]), int(found[2])) if found else None
    if file.endswith((".png", ".gif", ".webp")):
        from PIL import Image  # imageio would import NumPy too, which publishing can do without.

        with suppress(OSError), Image.open(BytesIO(content)) as image:
            return image.size
    return None


def describe(name: str, kind: str, settings: Stored, metrics: Stored, language: str) -> Description:
    """A figure's caption, alt texts and tables in one language, with the user's own words."""
    look = Look.from_style(settings["style"], language)
    said, space = METHODS[kind].prose.describe(look, settings, metrics), look.say("space")
    own = {key: (settings["style"][key] or {}).get(language) for key in ("alt", "caption")}
    lead = own["alt"] or look.title or ""
    if lead:
        lead += space if lead[-1] in ".!?。！？" else look.say("full_stop") + space
    caption = space.join([own["caption"] or said.caption, *said.method])
    alts = {picture: lead + alt for picture, alt in said.alts.items()}
    return replace(said, title=look.title or literal(name), caption=caption, alts=alts)
