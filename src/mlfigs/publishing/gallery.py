"""figures/index.html, and the scripts from which its player reads animations on file://."""

import base64
import json
from dataclasses import dataclass
from functools import partial
from typing import Any
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined

from mlfigs.locales import phrases
from mlfigs.look import FILMS
from mlfigs.publishing.built import BuiltFigure
from mlfigs.publishing.disk import write_staged
from mlfigs.publishing.markdown import plain
from mlfigs.words import file_size
from mlfigs.workflow.plan import Plan
from mlfigs.workflow.store import Store

NAME = "index.html"
_TEMPLATES = Environment(
    loader=PackageLoader("mlfigs.publishing"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
_TEMPLATES.filters.update(file_size=file_size, plain=plain)


@dataclass(frozen=True)
class GalleryPicture:
    """One picture in one language and theme."""

    files: list[str]
    alt: str
    link: str  # As Markdown
    shape: tuple[int, int] | None
    player: dict[str, Any] | None


def render_page(template: str, **values: Any) -> bytes:
    """HTML from one of the templates, with escaping on."""
    return _TEMPLATES.get_template(template).render(values).encode()


def gallery(figures: list[BuiltFigure], is_live: bool = False) -> bytes:
    """The gallery's HTML. A live page updates itself under `mlfigs watch`."""
    languages = list(dict.fromkeys(language for built in figures for language in built.prose)) or [
        "en"
    ]
    return render_page(
        "gallery.html",
        figures=figures,
        is_live=is_live,
        address=partial(_address, is_live),
        phrases={language: phrases(language) for language in languages},
        themes=list(dict.fromkeys(theme for built in figures for theme in built.themes)),
        pictures=_pictures,
        settings_text=_settings_text,
    )


def write_player_scripts(plan: Plan, store: Store, figures: list[BuiltFigure]) -> None:
    """Write each GIF as a script, which a page on file:// may load though it may not read a GIF.

    They lie in results/, which is not committed, under the hash of the animation that they show.
    """
    wanted = set()
    for built in figures:
        jobs = plan.figures[built.name].jobs if built.name in plan.selected and plan.gallery else []
        masters = {stem: key for key in jobs for stem in store.facts(key).frames}
        for file, entry in built.files.items():
            stem, script = file.rpartition(".")[0], store.player / _script_name(entry)
            if file == next(
                (f"{stem}.{one}" for one in FILMS if f"{stem}.{one}" in built.files), None
            ):
                wanted.add(script)
                if stem in masters and not script.exists():
                    gif = base64.b64encode(store.file(masters[stem], f"{stem}.gif").read_bytes())
                    write_staged(script, b'mlfigsFrames("' + gif + b'");\n').replace(script)
    for script in set(store.player.glob("*")) - wanted:
        script.unlink()


def _address(is_live: bool, built: BuiltFigure, file: str) -> str:
    """A file's URL. On a live page it changes with the file, so that no cache shows an old one."""
    version = f"?{_script_name(built.files[file])[:12]}" if is_live else ""
    return f"{quote(built.name)}/{file}{version}"


def _pictures(built: BuiltFigure, language: str, theme: str) -> list[GalleryPicture]:
    found = []
    for picture, alt in built.prose[language].alts.items():
        if files := built.files_of(picture, language, theme):
            player = _player(built, files[0], language) if picture.endswith(".gif") else None
            link = built.link({theme: files[0]}, alt)
            found.append(
                GalleryPicture(files, plain(alt), link, built.shapes.get(files[0]), player)
            )
    return found


def _player(built: BuiltFigure, file: str, language: str) -> dict[str, Any]:
    steps = built.metrics.get("frames_by_animation", {}).get(
        file.rpartition(".")[0], built.metrics["frames"]
    )
    return {
        "script": f"../results/mlfigs/player/{_script_name(built.files[file])}",
        "steps": [plain(built.prose[language].step_text(step)) for step in steps],
        "loop": built.settings["animation"]["loop"],
    }


def _script_name(entry: dict[str, Any]) -> str:
    return f"{quote(str(entry.get('sha256'))[:20], safe='')}.js"


def _settings_text(built: BuiltFigure) -> str:
    """A figure's settings as a line for each section, without the keys that are unset."""
    sections = _without_unset(built.settings).items()
    return "\n".join(f"{key}: {json.dumps(value, ensure_ascii=False)}" for key, value in sections)


def _without_unset(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    return {key: _without_unset(item) for key, item in value.items() if item not in (None, {})}
