"""A row of panels, with their headings, frames, ticks and axis labels."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby

from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.patches import Rectangle

from mlfigs.errors import InputError
from mlfigs.scene.axis import Axis, Ticks
from mlfigs.scene.flow import Flow, Item
from mlfigs.scene.marks import Mark
from mlfigs.scene.sheet import Sheet
from mlfigs.scene.text import Paragraph, Typesetter
from mlfigs.scene.theme import LABEL_SIZE, SMALL_SIZE

_GAP = 14.0
_TICK = 4.0
_TICK_ROOM = _TICK + 3
_LEAST_WIDTH = 60.0
# Artists from this z-order up lie over whatever an animation paints.
FOREGROUND = 5


@dataclass(eq=False)
class Panel:
    x: Axis
    y: Axis
    marks: Sequence[Mark] = ()
    heading: str = ""
    readout: Sequence[Item] = ()
    weight: float = 1.0  # Its share of the row's width
    same_scale: bool = False  # Widen an axis until a unit is equally long on both
    is_map: bool = False  # A frame and no grid, for panels that are filled with colour
    has_x_labels: bool = True
    step: int | None = None  # The one that it always shows, as in a filmstrip
    axes: Axes = field(init=False)


class Row:
    def __init__(
        self, panels: Sequence[Panel], aspect: float, columns: int, type_: Typesetter
    ) -> None:
        self._panels, self._aspect, self._type = panels, aspect, type_
        self._empty = max(columns - len(panels), 0)
        self.gutters = [0.0] * len(panels)
        self.natural_height = self.panel_height = self._above = self._below = 0.0

    @property
    def height(self) -> float:
        return self._above + self.panel_height + self._below

    def arrange(self, left: float, first_gutter: float, room: float, stretch: float) -> None:
        """Size the panels for the gutters found so far, then find the gutters that they need."""
        gutters = [first_gutter, *self.gutters[1:]]
        spare = room - sum(gutters) - _GAP * (len(self._panels) + self._empty - 1)
        unit = spare / (sum(panel.weight for panel in self._panels) + self._empty)
        self._widths = [unit * panel.weight for panel in self._panels]
        if min(self._widths) < _LEAST_WIDTH:
            raise InputError("the axis labels leave no room for the panels; shorten them", "style")
        self._lefts = []
        for gutter, width in zip(gutters, self._widths, strict=True):
            self._lefts.append(left + gutter)
            left += gutter + width + _GAP
        self.natural_height = self._aspect * self._widths[0]
        self.panel_height = stretch * self.natural_height

        self._headings = [
            (
                Flow([[panel.heading]] if panel.heading else [], self._type, width),
                Flow(panel.readout, self._type, width, SMALL_SIZE, gap=12.0),
            )
            for panel, width in zip(self._panels, self._widths, strict=True)
        ]
        self._heading_height = max(heading.height for heading, _ in self._headings)
        above = self._heading_height + max(readout.height for _, readout in self._headings)
        self._above = above + 5 if above else 0.0
        labelled = [label.height for label, _ in self._x_labels()]
        has_x_labels = any(panel.has_x_labels for panel in self._panels)
        self._below = _TICK + (1.3 * SMALL_SIZE + max(labelled, default=0) if has_x_labels else 0)
        self.gutters = [max(gutter, self._gutter(at)) for at, gutter in enumerate(gutters)]

    def place(self, sheet: Sheet, page_left: float, top: float) -> None:
        panel_top = top + self._above
        for at, (heading, readout) in enumerate(self._headings):
            left = self._lefts[at]
            heading.place(sheet, left, top + self._heading_height - heading.height, align=0.5)
            readout.place(sheet, left, top + self._heading_height, align=0.5)
            self._place_panel(sheet, at, panel_top)
            if self._has_y_labels(at):
                middle = panel_top + self.panel_height / 2
                sheet.write_upward(
                    self._y_label(at), left - self.gutters[at] - 3, middle, sheet.theme.ink
                )
        for label, middle in self._x_labels():
            under_ticks = panel_top + self.panel_height + _TICK + 1.3 * SMALL_SIZE
            sheet.write(label, middle, under_ticks, sheet.theme.ink, align=0.5)

    def _place_panel(self, sheet: Sheet, at: int, top: float) -> None:
        panel, theme = self._panels[at], sheet.theme
        box = sheet.box(self._lefts[at], top, self._widths[at], self.panel_height)
        left, top, width, height = (length / sheet.scale for length in box)
        x, y = self._views(at)
        panel.axes = axes = sheet.axes(box)
        for axis, set_scale in ((x, axes.set_xscale), (y, axes.set_yscale)):
            if axis.log:
                set_scale("log")
        axes.set_xlim(x.low, x.high)
        axes.set_ylim(y.low, y.high)

        bottom = top + height
        across = {left + width * x.share(value): text for value, text in self._x_ticks(at).items()}
        up = {bottom - height * y.share(value): text for value, text in self._y_ticks(at).items()}
        strokes = [[(place, bottom), (place, bottom + _TICK)] for place in across]
        if panel.is_map:
            strokes += [[(left - _TICK, place), (left, place)] for place in up]
            frame = Rectangle((left, top), width, height, fill=False, edgecolor=theme.rule, lw=0.75)
            frame.set_zorder(FOREGROUND)
            sheet.add(frame)
        else:
            strokes.append([(left, bottom), (left + width, bottom)])
            grid = [[(left, place), (left + width, place)] for place in up]
            sheet.add(LineCollection(grid, colors=theme.tint(theme.rule, 0.4), lw=0.75, zorder=-2))
        sheet.add(LineCollection(strokes, colors=theme.rule, lw=0.75, zorder=-1))

        is_last = at + 1 == len(self._panels)
        is_crowded = (
            not is_last and min(across, default=0) < left + 20 and not self._has_y_labels(at + 1)
        )
        for place, text in across.items() if panel.has_x_labels else ():
            label = self._type.paragraph(text, SMALL_SIZE)
            start = max(place - label.width / 2, left - (12 if self._has_y_labels(at) else 4))
            overhang = max(start + label.width - left - width - (17 if is_last else 2), 0)
            # A label at the end is nudged in, or left out if it would meet the next panel's first.
            if not (overhang and is_crowded):
                sheet.write(label, start - overhang, bottom + _TICK, theme.muted)
        for place, text in up.items() if self._has_y_labels(at) else ():
            label = self._type.paragraph(text, SMALL_SIZE)
            baseline = min(max(place + 0.36 * SMALL_SIZE, top + 7), bottom + 3)
            sheet.write(label, left - _TICK_ROOM, baseline - SMALL_SIZE, theme.muted, align=1.0)

    def _views(self, at: int) -> tuple[Axis, Axis]:
        panel = self._panels[at]
        x, y = panel.x, panel.y
        if not panel.same_scale:
            return x, y
        aspect = self.panel_height / self._widths[at]
        return x.widened((y.high - y.low) / aspect), y.widened((x.high - x.low) * aspect)

    def _x_ticks(self, at: int) -> Ticks:
        def room(text: str) -> float:
            width = self._type.paragraph(text, SMALL_SIZE).width
            return width + 3 if self._panels[at].x.is_categories else max(1.25 * width + 12, 32)

        return self._views(at)[0].ticks(self._widths[at], room)

    def _y_ticks(self, at: int) -> Ticks:
        lines = 1.2 if self._panels[at].y.is_categories else 2
        return self._views(at)[1].ticks(self.panel_height, lambda text: lines * SMALL_SIZE)

    def _has_y_labels(self, at: int) -> bool:
        return at == 0 or self._panels[at].y is not self._panels[at - 1].y

    def _y_label(self, at: int) -> Paragraph:
        return self._type.paragraph(self._panels[at].y.title, LABEL_SIZE, self.panel_height + 8)

    def _gutter(self, at: int) -> float:
        if not self._has_y_labels(at):
            return 0.0
        widths = [self._type.width(text, SMALL_SIZE) for text in self._y_ticks(at).values()]
        return self._y_label(at).height + max(widths, default=0) + _TICK_ROOM

    def _x_labels(self) -> list[tuple[Paragraph, float]]:
        """Each x label and its centre: one for panels that share their axis."""
        labels = []
        showing = [at for at, panel in enumerate(self._panels) if panel.has_x_labels]
        for axis, sharing in groupby(showing, key=lambda at: self._panels[at].x):
            places = list(sharing)
            left, right = self._lefts[places[0]], self._lefts[places[-1]] + self._widths[places[-1]]
            labels.append(
                (self._type.paragraph(axis.title, LABEL_SIZE, right - left), (left + right) / 2)
            )
        return labels
