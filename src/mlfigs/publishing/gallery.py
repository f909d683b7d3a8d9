"""figures/index.html, and the scripts from which its player steps through animations."""

import base64
import json
from dataclasses import dataclass
from typing import Any

from mlfigs.locales import phrases
from mlfigs.publishing.pages import render_page
from mlfigs.publishing.prose import Prose
from mlfigs.publishing.snippet import files_of

NAME = "index.html"
FRAMES_SUFFIX = ".frames.js"


@dataclass(frozen=True)
class Card:
    name: str
    settings: dict[str, Any]
    sizes: dict[str, int]  # By file name
    prose: dict[str, Prose]  # By language
    snippets: dict[str, str]

    def pictures(self, language: str, theme: str) -> list[dict[str, Any]]:
        found = []
        for picture, alt in self.prose[language].alts.items():
            if files := files_of(picture, self.sizes, language, theme):
                frames = files[0].rpartition(".")[0] + FRAMES_SUFFIX if ".gif" in picture else ""
                found.append(
                    {"alt": alt, "files": files, "frames": frames if frames in self.sizes else None}
                )
        return found

    @property
    def data_files(self) -> list[str]:
        return sorted(name for name in self.sizes if name.endswith((".csv", ".json", ".md")))

    @property
    def settings_text(self) -> str:
        """A line for each section, without the keys that are unset."""
        lines = (
            f"{key}: {json.dumps(value, ensure_ascii=False)}"
            for key, value in _set(self.settings).items()
        )
        return "\n".join(lines)


def gallery(cards: list[Card]) -> bytes:
    choices = {
        key: list(dict.fromkeys(value for card in cards for value in card.settings["style"][key]))
        for key in ("languages", "themes")
    }
    own_names = {language: phrases(language)["language"] for language in choices["languages"]}
    return render_page("gallery.html", cards=cards, own_names=own_names, **choices)


def frames_script(gif: bytes) -> bytes:
    """A page on file:// may not read a GIF's bytes, but it may load them as a script."""
    return b'mlfigsFrames("' + base64.b64encode(gif) + b'");\n'


def gif_in(script: bytes) -> bytes:
    """The GIF in a frames script, if it holds nothing else."""
    gif = base64.b64decode(script.partition(b'"')[2].partition(b'"')[0])
    if frames_script(gif).strip() != script.strip():
        raise ValueError("not a frames script")
    return gif


def _set(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    return {key: _set(item) for key, item in value.items() if item not in (None, {})}
