"""Headings, keys and numbers: items that flow in lines, or stand in two columns."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle

from mlfigs.figure.items import Counter, Item, Quiet, Strong, Swatch
from mlfigs.figure.theme import LABEL_SIZE, SMALL_SIZE, Ink
from mlfigs.render.sheet import Sheet, Slot
from mlfigs.render.text import ASCENT, LEADING, Paragraph, Typesetter

_PART_GAP = 5.0
_ALL_ZEROS = str.maketrans("123456789", "0" * 9)


class Flow:
    def __init__(
        self,
        items: Sequence[Item],
        type_: Typesetter,
        width: float,
        size: float = LABEL_SIZE,
        gap: float = 17.0,
    ) -> None:
        self._size, self._width, self._type = size, width, type_
        self._parts: list[tuple[Any, Paragraph | None, float, float, float]] = []
        self._line_widths: dict[float, float] = {}
        self.height = top = x = 0.0
        measured = [self._measured(item, type_, width) for item in items]
        gaps = [[*(_gap(*pair) for pair in pairwise(item)), 0.0] for item in items]
        widths = [
            sum(advance for *_, advance in parts) + sum(after)
            for parts, after in zip(measured, gaps, strict=True)
        ]
        # Many like items read better in columns than as running text.
        column = max(widths) + gap if len(items) > 6 and 3 * max(widths) + 2 * gap <= width else 0
        for parts, after, item_width in zip(measured, gaps, widths, strict=True):
            if x and x + item_width > width:
                x, top = 0.0, self.height + 1
            start = x
            for (part, paragraph, advance), space in zip(parts, after, strict=True):
                self._parts.append((part, paragraph, x, top, advance))
                self.height = max(
                    self.height, top + (paragraph.height if paragraph else LEADING * size)
                )
                x += advance + space
            self._line_widths[top] = start + item_width
            x = start + max(item_width + gap, column)

    @property
    def width(self) -> float:
        return max(self._line_widths.values(), default=0.0)

    @property
    def is_one_line(self) -> bool:
        return self.height < 1.5 * LEADING * self._size

    def place(self, sheet: Sheet, left: float, top: float, align: float = 0.0) -> None:
        """Write the items. `align` is the share of each line's spare room that goes to its left."""
        for part, paragraph, x, y, advance in self._parts:
            x += left + (align and align * (self._width - self._line_widths[y]))
            y += top
            if paragraph:
                colour = sheet.theme.muted if isinstance(part, Quiet) else sheet.theme.ink
                sheet.write(paragraph, x + align * advance, y, colour, align)
            elif isinstance(part, Counter):
                box = sheet.box(x, y, advance, LEADING * self._size)
                baseline = round((y + ASCENT * self._size) * sheet.scale) - box.top
                sheet.slots[part] = Slot(
                    box, baseline, self._size, self._type.strong_for("0"), round(align)
                )
            else:
                _draw_swatch(sheet, part, x, y + 0.64 * self._size, advance)

    def _measured(
        self, item: Item, type_: Typesetter, width: float
    ) -> list[tuple[Any, Paragraph | None, float]]:
        parts: list[tuple[Any, Paragraph | None, float]] = []
        room = width - sum(p.width + _PART_GAP for p in item if isinstance(p, Swatch))
        for part in item:
            if isinstance(part, Swatch):
                parts.append((part, None, part.width))
            elif isinstance(part, Counter):
                # Digits are equally wide, so a few shapes of number stand for them all.
                shapes = {text.translate(_ALL_ZEROS) for text in part.texts.values()}
                strong = type_.strong_for("0")
                longest = max(
                    sum(strong.width(char, self._size) for char in shape) for shape in shapes
                )
                parts.append((part, None, longest + 1))
            else:
                text = part if isinstance(part, str) else part.text
                own = type_.strong_for(text) if isinstance(part, Strong) else type_
                paragraph = own.paragraph(text, self._size, room)
                parts.append((part, paragraph, paragraph.width))
        return parts


class NumberColumn:
    """Numbers in a column, each flush right after its name."""

    def __init__(self, items: Sequence[Item], type_: Typesetter, width: float, pitch: float = 2.0):
        self._cells: list[tuple[Flow, float, float]] = []  # With their tops and alignments
        self.height = 0.0
        for *name, value in items:
            right = Flow([[value]], type_, width, SMALL_SIZE)
            room = width - right.width - _PART_GAP
            is_beside = room > 0.35 * width
            left = Flow([name] if name else [], type_, room if is_beside else width, SMALL_SIZE)
            drop = max(left.height - right.height, 0) if is_beside else left.height
            self._cells += [(left, self.height, 0.0), (right, self.height + drop, 1.0)]
            self.height += drop + right.height + pitch

    def place(self, sheet: Sheet, left: float, top: float) -> None:
        for cell, below, align in self._cells:
            cell.place(sheet, left, top + below, align)


def widest(items: Sequence[Item], type_: Typesetter) -> float:
    """The width that would hold each item on one line."""
    return max((Flow([item], type_, math.inf, SMALL_SIZE).width for item in items), default=0.0)


def _gap(before: object, after: object) -> float:
    """Swatches in a row touch."""
    return 0.0 if isinstance(before, Swatch) and isinstance(after, Swatch) else _PART_GAP


def _draw_swatch(sheet: Sheet, swatch: Swatch, left: float, middle: float, width: float) -> None:
    if swatch.kind == "patch":
        style: Ink = {"linewidth": 0, **swatch.style}
        sheet.add(Rectangle((left, middle - 7), width, 14, **style))
    elif swatch.kind == "line":
        xs = [left + 1, left + width / 2, left + width - 1]
        sheet.add(Line2D(xs, [middle] * 3, markevery=[1], **swatch.style))
    else:
        for own in filter(None, [swatch, swatch.inside]):
            sheet.add(Line2D([left + width / 2], [middle], **own.style))
