"""Measuring and wrapping text that mixes scripts and $maths$."""

import logging
import re
from collections.abc import Iterator
from functools import cache, cached_property
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from matplotlib.backends.backend_agg import RendererAgg

from mlfigs.errors import InputError, shortened
from mlfigs.render.fonts import Fonts
from mlfigs.words import split_maths

_WIDE = "\u3000-\u9fff\uf900-\ufaff\uff00-\uffef"
_CLOSING = "、。，．・：；！？）」』】ーぁぃぅぇぉっゃゅょァィゥェォッャュョ²"
# A line may break at a space or between Japanese words, but not beside a bracket's inside.
_WORD = f"[ァ-ヶー]+|[一-鿿]{{1,4}}[ぁ-ん]{{0,2}}|[{_WIDE}]|[^ {_WIDE}]+"
_TOKEN = re.compile(f" +|[（「『【]*(?:{_WORD})[{_CLOSING}]*")
# Text is measured large, so that widths do not depend on the picture's resolution.
_MEASURING_DPI = 288
LEADING = 1.24
ASCENT = 0.94  # From the top of a line to its baseline


class Span(NamedTuple):
    text: str
    is_maths: bool
    offset: float  # From the start of its line


class Line(NamedTuple):
    runs: list[Span]
    width: float


class Paragraph(NamedTuple):
    lines: list[Line]
    size: float
    is_strong: bool = False

    @property
    def width(self) -> float:
        return max((line.width for line in self.lines), default=0.0)

    @property
    def leading(self) -> float:
        return LEADING * self.size

    @property
    def height(self) -> float:
        return self.leading * len(self.lines)


class Typesetter:
    def __init__(self, fonts: Fonts, is_strong: bool = False) -> None:
        self.fonts, self.is_strong = fonts, is_strong
        self._renderer = RendererAgg(1, 1, _MEASURING_DPI)
        self._widths: dict[tuple[str, bool], float] = {}

    def strong_for(self, text: str) -> "Typesetter":
        """The semibold, except for Japanese, which has none and would look mottled."""
        return self if re.search(f"[{_WIDE}]", text) else self._strong

    @cached_property
    def _strong(self) -> "Typesetter":
        return Typesetter(self.fonts, is_strong=True)

    def width(self, text: str, size: float, is_maths: bool = False) -> float:
        """How far a run advances, its outer spaces included."""
        if (text, is_maths) not in self._widths:
            measure = self._maths_width if is_maths else self._plain_width
            self._widths[text, is_maths] = measure(text) / (18 * _MEASURING_DPI / 72)
        return size * self._widths[text, is_maths]

    def paragraph(self, text: str, size: float, width: float = float("inf")) -> Paragraph:
        lines = []
        for typed in text.splitlines():
            tokens = list(self._tokens(" ".join(typed.split()), size, width))
            wrapped = self._wrapped(tokens, size, width)
            # The narrowest measure that takes no more lines leaves no word alone on the last.
            for narrower in (0.55, 0.65, 0.75, 0.85, 0.93) if len(wrapped) > 1 else ():
                if len(balanced := self._wrapped(tokens, size, narrower * width)) == len(wrapped):
                    wrapped = balanced
                    break
            lines += [self._line(line, size) for line in wrapped]
        return Paragraph(lines, size, self.is_strong)

    def _tokens(self, text: str, size: float, width: float) -> Iterator[tuple[str, bool]]:
        for piece, is_maths in split_maths(text):
            if is_maths:
                if self.width(piece, size, True) > width:
                    raise InputError(
                        f"{shortened(piece)} is too wide for its place; split it", "style"
                    )
                yield piece, True
                continue
            self.fonts.require_glyphs(piece, within=text)
            for word in _TOKEN.findall(piece):
                if self.width(word, size) <= width:
                    yield word, False
                    continue
                for part in re.findall(r".[^-_(/A-Z]*", word):
                    fits = self.width(part, size) <= width
                    yield from ((unit, False) for unit in ([part] if fits else part))

    def _wrapped(
        self, tokens: list[tuple[str, bool]], size: float, width: float
    ) -> list[list[tuple[str, bool]]]:
        lines: list[list[tuple[str, bool]]] = [[]]
        used = 0.0
        for text, is_maths in tokens:
            advance = self.width(text, size, is_maths)
            if used + advance > width and lines[-1] and text != " ":
                lines.append([])
                used = 0.0
            lines[-1].append((text, is_maths))
            used += advance
        return [line[:-1] if line[-1:] == [(" ", False)] else line for line in lines]

    def _line(self, tokens: list[tuple[str, bool]], size: float) -> Line:
        """Plain text and maths are separate runs, as mathtext has no font fallback."""
        runs, offset = [], 0.0
        for is_maths, group in groupby(tokens, key=lambda token: token[1]):
            text = "".join(token[0] for token in group)
            indent = self.width(" ", size) if text.startswith(" ") else 0.0
            runs.append(Span(text.strip(), is_maths, offset + indent))
            offset += self.width(text, size, is_maths)
        return Line([run for run in runs if run.text], offset)

    def _plain_width(self, text: str) -> float:
        return self._inked_width(f"|{text}|") - self._bars_width

    @cached_property
    def _bars_width(self) -> float:
        return self._inked_width("||")

    def _inked_width(self, text: str, is_maths: bool = False) -> float:
        font = self.fonts.at(18, self.is_strong, text)
        return self._renderer.get_text_width_height_descent(text, font, is_maths)[0]

    def _maths_width(self, maths: str) -> float:
        def refuse(record: logging.LogRecord) -> bool:
            # Mathtext only logs a glyph that it lacks, and then draws a stand-in.
            if "does not have a glyph" in record.getMessage():
                raise ValueError(
                    "its fonts lack one of these characters; move words outside the $…$"
                )
            return False

        log = logging.getLogger("matplotlib.mathtext")
        log.addFilter(refuse)
        try:
            return self._inked_width(maths, is_maths=True) + 4
        except (ValueError, RecursionError) as error:
            reason = re.sub(r"^\w+: |\s*\(at char.*", "", str(error).strip().splitlines()[-1])
            raise InputError(
                rf"cannot draw {shortened(maths)} as maths ({shortened(reason)}); "
                r"for a dollar sign, write \$",
                "style",
            ) from None
        finally:
            log.removeFilter(refuse)


def typesetter(font: Path | None = None) -> Typesetter:
    return Typesetter(Fonts(font.resolve())) if font else _usual_typesetter()


@cache
def _usual_typesetter() -> Typesetter:
    """Shared between pictures, which measure many of the same words."""
    return Typesetter(Fonts())
