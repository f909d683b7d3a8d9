"""Layout: text and rows of panels stacked from the top, all measured so that none overlap.

It is done here, not by matplotlib's layout engines, so that long text wraps, the height
can follow the content, and panels start on whole pixels, which animations rely on.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from mlfigs import limits
from mlfigs.errors import InputError
from mlfigs.plots.flow import Flow, Item, Quiet
from mlfigs.plots.panels import Panel, Row
from mlfigs.plots.sheet import Sheet
from mlfigs.plots.text import Typesetter
from mlfigs.plots.theme import LABEL_SIZE, PAGE_WIDTH, SMALL_SIZE, TITLE_SIZE, theme_for
from mlfigs.presentation import Look

_MARGIN = 12.0
_RIGHT_MARGIN = 20.0
_LEAST_PAGE_HEIGHT = 380.0
_LEAST_PANEL_HEIGHT = 70.0


@dataclass
class _Text:
    items: Sequence[Item]
    size: float
    gap: float


class Page:
    def __init__(self, look: Look, type_: Typesetter) -> None:
        self.look, self.theme, self._type = look, theme_for(look), type_
        self._blocks: list[tuple[float, _Text | Row]] = []

    def title(self, built_in: str | None) -> None:
        """The user's title, if any, over what this picture shows."""
        main, *under = [text for text in (self.look.title, built_in) if text] or [""]
        if main:
            self.text([[main]], TITLE_SIZE)
        for text in under:
            self.text([[Quiet(text)]], space=0)

    def text(
        self, items: Sequence[Item], size: float = LABEL_SIZE, space: float = 6.0, gap: float = 17.0
    ) -> None:
        if items:
            self._blocks.append((space, _Text(items, size, gap)))

    def note(self, *sentences: str) -> None:
        if sentences:
            self.text([[Quiet(" ".join(sentences))]], SMALL_SIZE)

    def row(
        self, panels: Sequence[Panel], aspect: float, columns: int = 0, space: float = 12.0
    ) -> None:
        """`aspect` is the first panel's height over its width; `columns` can leave places empty."""
        self._blocks.append((space, Row(panels, aspect, columns, self._type)))

    def finish(self) -> Sheet:
        width, height = self.look.width, self.look.height
        scale = width / PAGE_WIDTH
        if height:  # A low page gets smaller text, up to a point, before its panels are squeezed.
            scale = max(min(scale, height / _LEAST_PAGE_HEIGHT), 0.6 * scale)
        room = width / scale - _MARGIN - _RIGHT_MARGIN
        blocks = [
            block
            if isinstance(block, Row)
            else Flow(block.items, self._type, room, block.size, block.gap)
            for _, block in self._blocks
        ]
        spaces = [_MARGIN, *(space for space, _ in self._blocks[1:])]
        rows = [block for block in blocks if isinstance(block, Row)]

        def total() -> float:
            return sum(spaces) + sum(block.height for block in blocks) + _MARGIN - 4

        # Ticks depend on the panels' size and the size on the ticks; three rounds settle it.
        stretch = 1.0
        for _ in range(3):
            gutter = max(row.gutters[0] for row in rows)
            for row in rows:
                row.arrange(_MARGIN, gutter, room, stretch)
            if height:
                natural = sum(row.natural_height for row in rows)
                fixed = total() - sum(row.panel_height for row in rows)
                least = _LEAST_PANEL_HEIGHT / min(row.natural_height for row in rows)
                stretch = max((height / scale - fixed) / natural, min(least, 1.0))
        for row in rows:
            row.panel_height = stretch * row.natural_height
        if height and total() * scale > height + 1:
            raise InputError(
                f"{height} pixels is too low for this picture's text and panels; "
                "raise it, or leave it out to follow the layout",
                "style",
                "height",
            )
        height = height or 2 * math.ceil(total() * scale / 2)  # Even, as video players prefer.
        limits.enforce("SIDE_PIXELS", height / 4, "style")

        sheet = Sheet(width, height, scale, self.theme, self._type)
        top = 0.0
        for space, block in zip(spaces, blocks, strict=True):
            block.place(sheet, _MARGIN, top + space)
            top += space + block.height
        return sheet
