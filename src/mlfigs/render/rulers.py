"""A panel at its size: its ticks, and the frame or grid that goes with them."""

from functools import cached_property

from matplotlib.collections import LineCollection
from matplotlib.patches import Rectangle

from mlfigs.figure.axis import Ticks
from mlfigs.figure.panel import Panel
from mlfigs.figure.theme import SMALL_SIZE
from mlfigs.render.labels import Placement, placement
from mlfigs.render.sheet import FOREGROUND, Sheet
from mlfigs.render.text import ASCENT, Typesetter

TICK = 3.0
TICK_ROOM = TICK + 3


class SizedPanel:
    def __init__(self, panel: Panel, width: float, height: float, type_: Typesetter) -> None:
        self.panel, self.width, self.height, self._type = panel, width, height, type_
        self.x, self.y = x, y = panel.x, panel.y
        if panel.same_scale:
            self.x = x.widened((y.high - y.low) * width / height)
            self.y = y.widened((x.high - x.low) * height / width)

    @cached_property
    def x_ticks(self) -> Ticks:
        def room(text: str) -> float:
            width = self._type.paragraph(text, SMALL_SIZE).width
            return (
                width + 4
                if self.x.is_categories
                else max(1.25 * width + 12, min(0.16 * self.width, 52), 30)
            )

        return self.x.ticks(self.width, room)

    @cached_property
    def y_ticks(self) -> Ticks:
        room = 1.2 * SMALL_SIZE if self.y.is_categories else min(max(0.16 * self.height, 28), 42)
        return self.y.ticks(self.height, lambda text: room)

    @cached_property
    def placement(self) -> Placement:
        return placement(
            self.panel.labelling, self.x, self.y, (self.width, self.height), self._type
        )

    def place(
        self,
        sheet: Sheet,
        left: float,
        top: float,
        has_y_labels: bool,
        overhangs: tuple[float, float],
    ) -> None:
        """Draw the frame and labels. Tick labels may pass its sides by the `overhangs`."""
        panel, theme = self.panel, sheet.theme
        box = sheet.box(left, top, self.width, self.height)
        left, top, width, height = (length / sheet.scale for length in box)
        sheet.axes_of[panel] = axes = sheet.axes(box)
        for axis, set_scale in ((self.x, axes.set_xscale), (self.y, axes.set_yscale)):
            if axis.log:
                set_scale("log")
        axes.set_xlim(self.x.low, self.x.high)
        axes.set_ylim(self.y.low, self.y.high)

        bottom = top + height
        across = {left + width * self.x.share(at): text for at, text in self.x_ticks.items()}
        up = {bottom - height * self.y.share(at): text for at, text in self.y_ticks.items()}
        strokes = [[(place, bottom), (place, bottom + TICK)] for place in across]
        if panel.is_map:
            strokes += [[(left - TICK, place), (left, place)] for place in up]
            frame = Rectangle((left, top), width, height, fill=False, edgecolor=theme.rule, lw=0.75)
            frame.set_zorder(FOREGROUND)
            sheet.add(frame)
        else:
            strokes += (
                [[(left, bottom), (left + width, bottom)]] if panel.x.marks != {} or up else []
            )
            grid = [[(left, place), (left + width, place)] for place in up]
            sheet.add(LineCollection(grid, colors=theme.tint(theme.rule, 0.4), lw=0.75, zorder=-2))
        sheet.add(LineCollection(strokes, colors=theme.rule, lw=0.75, zorder=-1))

        for place, text in across.items() if panel.has_x_labels else ():
            label = self._type.paragraph(text, SMALL_SIZE)
            centred = place - label.width / 2
            start = min(
                max(centred, left - overhangs[0]), left + width + overhangs[1] - label.width
            )
            if abs(start - centred) < 0.3 * label.width + 2 or len(across) < 3:
                sheet.write(label, start, bottom + TICK, theme.muted)
        for place, text in up.items() if has_y_labels else ():
            baseline = min(max(place + 0.33 * SMALL_SIZE, top + 8), bottom + 2)
            label, above = self._type.paragraph(text, SMALL_SIZE), baseline - ASCENT * SMALL_SIZE
            sheet.write(label, left - TICK_ROOM, above, theme.muted, align=1.0)
        for own, label, x, y in self.placement.placed:
            sheet.write(label, left + x, top + y, theme.legible(own.colour), zorder=FOREGROUND + 2)
            sheet.labels[axes].append(
                sheet.box(left + x - 2, top + y, label.width + 4, label.height)
            )
