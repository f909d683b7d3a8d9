"""What a span's name stands for: a number, a picture, a table or a caption."""

import re
import unicodedata
from collections.abc import Collection, Mapping
from typing import Any

from mlfigs.errors import InputError, listed, shortened, suggestion
from mlfigs.look import FILMS, STILLS, variant_suffix
from mlfigs.publishing import markdown
from mlfigs.publishing.built import BuiltFigure
from mlfigs.words import literal, number, percent, sweep_value

_FORMAT = re.compile(r"\s+(,?\.\d[f%eg])$")


def quoted(
    name: str, figures: Mapping[str, BuiltFigure], unbuilt: Collection[str], language: str
) -> str | None:
    """The Markdown for a span's name, or None for a figure that this build has left out."""
    name = unicodedata.normalize("NFC", name)
    matches = [one for one in [*figures, *unbuilt] if name.startswith((f"{one}.", f"{one}/"))]
    if not matches:
        hint = suggestion(re.split("[./]", name)[0], [*figures, *unbuilt])
        raise InputError(
            f"{shortened(name)} is not FIGURE.NUMBER or FIGURE/PICTURE of any figure; {hint}"
        )
    if (built := figures.get(figure := max(matches, key=len))) is None:
        return None
    language = language if language in built.prose else next(iter(built.prose))
    rest = name[len(figure) + 1 :]
    if name[len(figure)] == "/":
        return _picture(built, rest, language)
    if rest in ("table", "caption"):
        caption = markdown.paragraph(built.prose[language].caption)
        return built.tables(language) if rest == "table" else caption
    path, format_, *_ = *_FORMAT.split(rest), ""
    return markdown.escaped(_text(*_look_up(built.metrics, path, figure), format_))


def _picture(built: BuiltFigure, file: str, language: str) -> str:
    """Link to a picture, in the language and theme it names, or else the post's and reader's."""
    picture, *variant, format_ = file.split(".") if "." in file else (file, "")
    language = next((one for one in variant if one in built.prose), language)
    themes = [one for one in variant if one in built.themes] or built.themes
    key = f"{picture}.gif" if format_ in FILMS else picture
    files = {one: f"{picture}{variant_suffix(language, one)}.{format_}" for one in themes}
    is_known = set(variant) <= {*built.prose, *built.themes} and key in built.prose[language].alts
    if not (is_known and set(files.values()) <= built.files.keys()):
        pictures = [one for one in built.files if one.endswith((*STILLS, *FILMS))]
        raise InputError(
            f"{built.name} has no picture {shortened(file)}; {suggestion(file, pictures)}"
        )
    return built.link(files, built.prose[language].alts[key])


def _look_up(value: Any, path: str, within: str) -> tuple[Any, str]:
    """The value at a dotted path, and its last key. Keys may hold dots, so the longest wins."""
    rest, key = "." + re.sub(r"\[(-?\d+)\]", r".\1", path), ""
    while rest:
        keys = list(value) if isinstance(value, dict) else []
        places = list(map(str, range(-len(value), len(value)))) if isinstance(value, list) else []
        if not (fitting := [one for one in keys or places if f"{rest}.".startswith(f".{one}.")]):
            word = rest[1:].split(".")[0]
            hint = suggestion(
                word, [*keys, *([] if key else ["table", "caption"])] or places[len(places) // 2 :]
            )
            raise InputError(f"{within} has no {shortened(word)}; {hint}")
        part = max(fitting, key=len)
        value, key = (value[part], part) if keys else (value[int(part)], key)
        rest, within = rest[len(part) + 1 :], f"{within}.{part}"
    if isinstance(value, dict) and key != "value":
        raise InputError(f"{within} is no number; add one of {listed(value)}")
    return value, key


def _text(value: Any, key: str, format_: str) -> str:
    if key == "value" and not format_:
        return literal(sweep_value(value))
    if isinstance(value, list):
        return f"({', '.join(_text(one, key, format_) for one in value)})"
    if not isinstance(value, int | float):
        return "–" if value is None else literal(str(value))
    if format_:
        return format(value, format_).replace("-", "−")
    if isinstance(value, int):
        return f"{value:,}"
    if "accuracy" in key:
        return percent(value)
    return number(value, 4 if re.search("loss|entropy|mse|^W$|^b$", key) else 3)
