"""Layout: text and rows of panels stacked from the top, all measured so that none overlap.

It is done here, not by matplotlib's layout engines, so that long text wraps, the height
can follow the content, and panels start on whole pixels, which animations rely on.
"""

import math
from collections.abc import Callable, Sequence

from mlfigs import limits
from mlfigs.errors import InputError
from mlfigs.look import Look
from mlfigs.scene.flow import Flow, Item, Quiet
from mlfigs.scene.panels import Panel, Row
from mlfigs.scene.sheet import Sheet
from mlfigs.scene.text import Typesetter
from mlfigs.scene.theme import LABEL_SIZE, PAGE_WIDTH, SMALL_SIZE, TITLE_SIZE, theme_for

_MARGIN = 12.0
_RIGHT_MARGIN = 20.0
_LEAST_PANEL_HEIGHT = 110.0


class Page:
    def __init__(self, look: Look, type_: Typesetter, steps: Sequence[int]) -> None:
        self.steps = steps  # Those that will be shown
        self.panels: list[Panel] = []
        self.items: list[Item] = []
        self.fonts = type_.fonts
        self.look, self.theme, self._type = look, theme_for(look), type_
        self._spaces: list[float] = []
        self._blocks: list[Callable[[float], Flow | Row]] = []  # Each from the width that it gets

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
        self.items += items
        if items:
            self._add(space, lambda room: Flow(items, self._type, room, size, gap))

    def note(self, *sentences: str) -> None:
        self.text([[Quiet(sentence)] for sentence in sentences], SMALL_SIZE, gap=5)

    def row(
        self, panels: Sequence[Panel], aspect: float, columns: int = 0, space: float = 12.0
    ) -> None:
        """`aspect` is the first panel's height over its width; `columns` can leave places empty."""
        self.panels += panels
        self._add(space, lambda room: Row(panels, aspect, columns, self._type))

    def finish(self) -> Sheet:
        """With all but its marks and counters drawn."""
        width, height = self.look.width, self.look.height
        # Where a given height is too low for the panels, the text gives way, up to a point.
        for shrink in (1.0, 0.9, 0.8, 0.7, 0.6, 0.5):
            scale = shrink * width / PAGE_WIDTH
            blocks = self._arranged(width / scale, height / scale if height else None)
            needed = self._height_of(blocks) * scale
            if not height or needed <= height + 1:
                break
        else:
            raise InputError(
                f"{height} pixels is too low for this picture's text and panels; "
                "raise it, or leave it out to follow the layout",
                "style",
                "height",
            )
        height = height or 2 * math.ceil(needed / 2)  # Even, as video players prefer.
        if height > 4 * limits.SIDE_PIXELS:
            raise InputError(f"this text would make a picture {height:,} pixels high", "style")

        sheet = Sheet(width, height, scale, self.theme, self._type)
        top = 0.0
        for space, block in zip(self._spaces, blocks, strict=True):
            block.place(sheet, _MARGIN, top + space)
            top += space + block.height
        return sheet

    def _arranged(self, width: float, height: float | None) -> list[Flow | Row]:
        """The blocks at this width, their panels stretched or squeezed towards any height."""
        room = width - _MARGIN - _RIGHT_MARGIN
        blocks = [block(room) for block in self._blocks]
        rows = [block for block in blocks if isinstance(block, Row)]
        # Ticks depend on the panels' size and the size on the ticks; three rounds settle it.
        stretch = 1.0
        for _ in range(3):
            gutter = max(row.gutters[0] for row in rows)
            for row in rows:
                row.arrange(_MARGIN, gutter, room, stretch)
            if height:
                fixed = self._height_of(blocks) - sum(row.panel_height for row in rows)
                least = _LEAST_PANEL_HEIGHT / min(row.natural_height for row in rows)
                natural = sum(row.natural_height for row in rows)
                stretch = max((height - fixed) / natural, min(least, 0.6))
        for row in rows:
            row.panel_height = stretch * row.natural_height
        return blocks

    def _height_of(self, blocks: list[Flow | Row]) -> float:
        return sum(self._spaces) + sum(block.height for block in blocks) + _MARGIN - 4

    def _add(self, space: float, block: Callable[[float], Flow | Row]) -> None:
        self._spaces.append(space if self._spaces else _MARGIN)
        self._blocks.append(block)


def columns_for(panels: int) -> int:
    return {4: 2, 7: 4, 8: 4}.get(panels, min(panels, 3) if panels < 10 else 4)
