"""figures/index.html, and the scripts from which its player reads animations on file://."""

import base64
import json
from dataclasses import dataclass
from functools import partial
from typing import Any
from urllib.parse import quote

from mlfigs.locales import phrases
from mlfigs.look import FILMS
from mlfigs.publishing.cards import Card
from mlfigs.publishing.disk import staged
from mlfigs.publishing.markdown import plain
from mlfigs.publishing.pages import render_page
from mlfigs.workflow.plan import Plan
from mlfigs.workflow.store import Store

NAME = "index.html"


@dataclass(frozen=True)
class Exhibit:
    """One picture in one language and theme."""

    files: list[str]
    alt: str
    link: str  # As Markdown
    shape: tuple[int, int] | None
    player: dict[str, Any] | None


def gallery(cards: list[Card], is_live: bool = False) -> bytes:
    """A live page follows `mlfigs watch`."""
    languages = list(dict.fromkeys(language for card in cards for language in card.prose)) or ["en"]
    return render_page(
        "gallery.html",
        cards=cards,
        is_live=is_live,
        address=partial(_address, is_live),
        phrases={language: phrases(language) for language in languages},
        themes=list(dict.fromkeys(theme for card in cards for theme in card.themes)),
        exhibits=_exhibits,
        settings_text=_settings_text,
    )


def write_player_scripts(plan: Plan, store: Store, cards: list[Card]) -> None:
    """A page on file:// may not read a GIF's bytes, but it may load them as a script.

    They lie in results/, which is not committed, under the hash of the animation that they show.
    """
    wanted = set()
    for card in cards:
        jobs = plan.figures[card.name].jobs if card.name in plan.selected and plan.gallery else []
        masters = {stem: key for key in jobs for stem in store.facts(key).frames}
        for file, entry in card.files.items():
            stem, script = file.rpartition(".")[0], store.player / _script_name(entry)
            if file == next(
                (f"{stem}.{one}" for one in FILMS if f"{stem}.{one}" in card.files), None
            ):
                wanted.add(script)
                if stem in masters and not script.exists():
                    gif = base64.b64encode(store.file(masters[stem], f"{stem}.gif").read_bytes())
                    staged(script, b'mlfigsFrames("' + gif + b'");\n').replace(script)
    for script in set(store.player.glob("*")) - wanted:
        script.unlink()


def _address(is_live: bool, card: Card, file: str) -> str:
    """On a live page it changes with the file, so that no cache shows an old one."""
    version = f"?{_script_name(card.files[file])[:12]}" if is_live else ""
    return f"{quote(card.name)}/{file}{version}"


def _exhibits(card: Card, language: str, theme: str) -> list[Exhibit]:
    found = []
    for picture, alt in card.prose[language].alts.items():
        if files := card.files_of(picture, language, theme):
            player = _player(card, files[0], language) if picture.endswith(".gif") else None
            link = card.link({theme: files[0]}, alt)
            found.append(Exhibit(files, plain(alt), link, card.shapes.get(files[0]), player))
    return found


def _player(card: Card, file: str, language: str) -> dict[str, Any]:
    steps = card.metrics.get("frames_by_animation", {}).get(
        file.rpartition(".")[0], card.metrics["frames"]
    )
    return {
        "script": f"../results/mlfigs/player/{_script_name(card.files[file])}",
        "steps": [plain(card.prose[language].step_text(step)) for step in steps],
        "loop": card.settings["animation"]["loop"],
    }


def _script_name(entry: dict[str, Any]) -> str:
    return f"{quote(str(entry.get('sha256'))[:20], safe='')}.js"


def _settings_text(card: Card) -> str:
    """A line for each section, without the keys that are unset."""
    sections = _set(card.settings).items()
    return "\n".join(f"{key}: {json.dumps(value, ensure_ascii=False)}" for key, value in sections)


def _set(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    return {key: _set(item) for key, item in value.items() if item not in (None, {})}
