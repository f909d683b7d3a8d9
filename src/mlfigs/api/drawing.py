"""A picture in the caller's hands."""

import warnings
from base64 import b64encode
from collections.abc import Iterable
from dataclasses import replace
from html import escape
from importlib.util import find_spec
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from mlfigs.api.options import Options, as_keywords
from mlfigs.errors import InputError, listed
from mlfigs.figure.figure import Figure, Picture
from mlfigs.film.render import render
from mlfigs.look import FILMS, STILLS
from mlfigs.narration import left_out
from mlfigs.render.borrowed import draw_on
from mlfigs.render.stills import still
from mlfigs.render.text import typesetter
from mlfigs.settings.style import NO_FFMPEG


class Drawing:
    """A still or an animation. It shows itself in a notebook."""

    def __init__(self, picture: Picture, options: Options, rows_left_out: int = 0) -> None:
        def compose(figure: Figure) -> None:
            picture.compose(figure)
            # A config's figure says this in its caption.
            figure.note(*left_out(figure.look, {"rows_left_out": rows_left_out}))

        self._picture, self._options = replace(picture, compose=compose), options

    def save(self, path: str | PathLike[str], **keywords: Any) -> Path:
        """Write .png, .svg or .pdf, or for an animation .gif, .webp or .mp4.

        Keywords change the style for this file alone, as in `theme="dark"`.
        """
        format_ = format_of(path, STILLS + FILMS if self._picture.moves else STILLS)
        return written(path, self._encoded(format_, keywords))

    def on(self, ax: Axes | Iterable[Axes]) -> None:
        """Draw into your own Axes, one for each panel. `ax.legend()` then names what is there."""
        options, targets = self._options, np.ravel(np.array(ax, dtype=object)).tolist()
        with as_keywords():
            draw_on(targets, self._picture, options.look, typesetter(options.font))

    def _repr_png_(self) -> bytes | None:
        return None if self._picture.moves else self._encoded("png", {})

    def _repr_html_(self) -> str | None:
        if not self._picture.moves:
            return None
        options, gif = self._options, b64encode(self._encoded("gif", {})).decode()
        alt = (options.style.alt or {}).get(options.look.language) or options.look.title or ""
        return f'<img alt="{escape(alt)}" src="data:image/gif;base64,{gif}">'

    def __repr__(self) -> str:
        return f"<mlfigs {'animation' if self._picture.moves else 'picture'}>"

    @as_keywords()
    def _encoded(self, format_: str, keywords: dict[str, Any]) -> bytes:
        options = self._options.changed(keywords)
        type_ = typesetter(options.font)
        if format_ in STILLS:
            return still(self._picture, options.look, type_).encoded(format_)
        if format_ == "mp4" and not find_spec("imageio_ffmpeg"):
            raise InputError(NO_FFMPEG)
        timing = options.playback.model_copy(update={"formats": [format_]}).timing(options.style)
        film = render(self._picture, options.look, type_, timing, "the animation")
        for note in film.notes:
            warnings.warn(note, stacklevel=4)
        return film.files[format_]


def format_of(path: str | PathLike[str], formats: tuple[str, ...]) -> str:
    if (format_ := Path(path).suffix.lower().removeprefix(".")) not in formats:
        raise InputError(f"{path}: this can be saved as {listed(f'.{one}' for one in formats)}")
    return format_


def written(path: str | PathLike[str], content: bytes) -> Path:
    target = Path(path).expanduser()
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_bytes(content)
    return target
