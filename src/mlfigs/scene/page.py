"""What a picture says and shows. `layout` decides where it all goes."""

import math
from collections.abc import Sequence

from mlfigs import limits
from mlfigs.errors import InputError
from mlfigs.look import Look
from mlfigs.scene.blocks import Content, PanelRow, Words
from mlfigs.scene.flow import Item
from mlfigs.scene.layout import Layout
from mlfigs.scene.panels import Panel
from mlfigs.scene.sheet import Sheet
from mlfigs.scene.text import Typesetter
from mlfigs.scene.theme import PAGE_WIDTH, theme_for

_TALLEST = 1.35  # Height over width: 1,080 pixels at the usual 800, as X shows whole
_WIDE = 1.5
_NARROW_PANEL = 125.0


class Page:
    def __init__(self, look: Look, type_: Typesetter, steps: Sequence[int]) -> None:
        self.steps = steps  # Those that will be shown
        self.look, self.theme, self.fonts, self._type = look, theme_for(look), type_.fonts, type_
        self.content = Content(is_wide=bool(look.height and look.width >= _WIDE * look.height))

    @property
    def panels(self) -> list[Panel]:
        rows = [block.panels for block in self.content.main if isinstance(block, PanelRow)]
        return [*(panel for row in rows for panel in row), *self.content.charts]

    def title(self, built_in: str | None, is_needed: bool = False) -> None:
        """The user's title, or else ours. One that the picture needs then goes below."""
        self.content.title = (self.look.title or built_in or "") if self.look.heading else ""
        if built_in and is_needed and self.content.title != built_in:
            self.note(built_in + self.look.say("full_stop"))

    def numbers(self, items: Sequence[Item]) -> None:
        """Each a name and a value."""
        self.content.numbers += items

    def key(self, items: Sequence[Item]) -> None:
        """For what cannot be labelled where it lies. One call's items stay together."""
        self.content.keys += [list(items)] if items else []

    def note(self, *sentences: str) -> None:
        """Only for what would otherwise mislead; method belongs in the caption."""
        self.content.notes = list(dict.fromkeys([*self.content.notes, *sentences]))

    def text(self, items: Sequence[Item], space: float = 6.0) -> None:
        """Between rows."""
        self.content.main.append(Words(items, space))

    def row(
        self, panels: Sequence[Panel], aspect: float, columns: int = 0, space: float = 10.0
    ) -> None:
        """`aspect` is the first panel's height over its width; `columns` can leave places empty."""
        self.content.main.append(PanelRow(panels, aspect, columns, space))

    def charts(self, panels: Sequence[Panel]) -> None:
        """Smaller panels, beside the main ones or else below."""
        self.content.charts += panels

    def finish(self) -> Sheet:
        """With all but its marks and counters drawn."""
        width, height = self.look.width, self.look.height
        # Where a given height leaves the panels too little, the text gives way, up to a point.
        for shrink in (1.0, 0.9, 0.8, 0.7, 0.6, 0.5):
            scale = shrink * self.look.text_scale * width / PAGE_WIDTH
            layout = Layout(self.content, self._type, width / scale, height and height / scale)
            is_cramped = self.content.is_wide and shrink > 0.6 and layout.narrowest < _NARROW_PANEL
            if not height or (layout.height * scale <= height + 1 and not is_cramped):
                break
        else:
            raise InputError(
                f"{height} pixels is too low for this picture's text and panels; "
                "raise it, or leave it out to follow the layout",
                "style",
                "height",
            )
        if not height and layout.height * scale > _TALLEST * width:
            layout = Layout(self.content, self._type, width / scale, _TALLEST * width / scale - 2)
        height = height or 2 * math.ceil(
            layout.height * scale / 2
        )  # Even, as video players prefer.
        if height > 4 * limits.SIDE_PIXELS:
            raise InputError(f"this text would make a picture {height:,} pixels high", "style")
        sheet = Sheet(width, height, scale, self.theme, self._type)
        layout.place(sheet)
        return sheet


def columns_for(panels: int) -> int:
    return {4: 2, 7: 4, 8: 4}.get(panels, min(panels, 3) if panels < 10 else 4)
