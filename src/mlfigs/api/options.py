"""Keywords, checked by the config's own settings."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from pydantic import ValidationError

from mlfigs.errors import InputError, suggestion
from mlfigs.look import Look
from mlfigs.settings.fields import Section
from mlfigs.settings.style import Playback, Style

Checked = TypeVar("Checked", bound=Section)
_SINGULARS = {"language": "languages", "theme": "themes"}
_INSTEAD = {
    "ax": "call .on(ax) on the result",
    "dpi": "set width, in pixels",
    "figsize": "set width and height, in pixels",
    "random_state": "use seed",
}
_SECTIONS = ("style", "animation", "data", "path", "features")


@contextmanager
def as_keywords() -> Iterator[None]:
    """Errors name the keyword, where the config's would name a line."""
    try:
        yield
    except InputError as error:
        if not (key := [part for part in error.key if part not in _SECTIONS]):
            raise
        raise InputError(f"{key[0]}: {error.message}") from error.__cause__


def checked(section: type[Checked], keywords: Mapping[str, Any]) -> Checked:
    try:
        return section.model_validate(_plain(keywords))
    except ValidationError as error:
        fault = error.errors()[0]
        raise InputError(fault["msg"], *fault["loc"]) from None


@dataclass(frozen=True)
class Options:
    keywords: dict[str, Any]
    style: Style
    playback: Playback

    @classmethod
    def of(cls, keywords: Mapping[str, Any]) -> "Options":
        named = {_SINGULARS.get(key, key): value for key, value in keywords.items()}
        known = {*_SINGULARS, *Style.model_fields, *Playback.model_fields} - {"formats"}
        if unknown := named.keys() - known:
            hint = _INSTEAD.get(min(unknown)) or suggestion(min(unknown), sorted(known))
            raise InputError(f"unknown keyword; {hint}", min(unknown))
        style = checked(Style, {key: named[key] for key in named.keys() & Style.model_fields})
        playback = checked(Playback, {key: named[key] for key in named.keys() - Style.model_fields})
        for one, many in _SINGULARS.items():
            if len(getattr(style, many)) > 1:
                raise InputError(f"a picture has one; save each with {one}=", many)
        return cls(named, style.with_preset(), playback)

    def changed(self, keywords: Mapping[str, Any]) -> "Options":
        return Options.of(self.keywords | Options.of(keywords).keywords) if keywords else self

    @property
    def look(self) -> Look:
        style = self.style
        return Look.from_style(style.model_dump(mode="json"), style.languages[0], style.themes[0])

    @property
    def font(self) -> Path | None:
        return Path(self.style.font) if self.style.font else None


def _plain(value: Any) -> Any:
    """NumPy's and torch's numbers, tuples and paths, as a config would hold them."""
    if isinstance(value, Mapping):
        return {_plain(key): _plain(item) for key, item in value.items()}
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, list | tuple | range):
        return [_plain(item) for item in value]
    return os.fspath(value) if isinstance(value, os.PathLike) else value
