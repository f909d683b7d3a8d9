"""Rows of panels with their headings and axis labels, and stacks of such rows."""

from collections.abc import Sequence
from itertools import groupby

from mlfigs.errors import InputError
from mlfigs.figure.figure import PanelRow, Words, YLabels
from mlfigs.figure.items import Item, Quiet, Strong
from mlfigs.figure.panel import Panel
from mlfigs.figure.theme import LABEL_SIZE, SMALL_SIZE
from mlfigs.render.flow import Flow, NumberColumn, widest
from mlfigs.render.rulers import TICK, TICK_ROOM, SizedPanel
from mlfigs.render.sheet import Sheet
from mlfigs.render.text import LEADING, Paragraph, Typesetter

_GAP = 14.0
_NARROW = 135.0  # Below this, a number beside one name would seem to go with the next.
_LEAST_WIDTH = 50.0
_WIDEST_UPRIGHT = 20.0  # A y label such as x₂ is not turned on its side.

Placed = list[tuple[Flow | NumberColumn, float, float]]  # With its left and top


class Row:
    def __init__(
        self,
        panels: Sequence[Panel],
        aspect: float,
        columns: int,
        type_: Typesetter,
        y_labels: YLabels,
    ) -> None:
        """A row whose y labels go above if they differ, so that none stands between two panels."""
        self.panels, self._aspect, self._type = panels, aspect, type_
        self._empty = max(columns - len(panels), 0)
        own = [panel.y.title for at, panel in enumerate(panels) if self._has_y_labels(at)]
        self._y_labels = "above" if len(set(own)) > 1 else y_labels
        self.gutters = [0.0] * len(panels)
        self.natural_height = self.panel_height = self._above = self._below = 0.0

    @property
    def height(self) -> float:
        return self._above + self.panel_height + self._below

    def arrange(
        self, first_gutter: float, room: float, stretch: float, peers: Sequence[Panel]
    ) -> None:
        """Size the panels for the gutters found so far, then find the gutters that they need."""
        gutters, left = [first_gutter, *self.gutters[1:]], 0.0
        spare = room - sum(gutters) - _GAP * (len(self.panels) + self._empty - 1)
        self._widths = [spare / (len(self.panels) + self._empty)] * len(self.panels)
        if min(self._widths) < _LEAST_WIDTH:
            raise InputError("the axis labels leave no room for the panels; shorten them", "style")
        self._lefts = []
        for gutter, width in zip(gutters, self._widths, strict=True):
            self._lefts.append(left + gutter)
            left += gutter + width + _GAP
        self.natural_height = self._aspect * self._widths[0]
        self.resize(stretch * self.natural_height)
        self._words, self._above = self._headings(self._fit_on_one_line(peers))
        labelled = [label.height for label, _ in self._x_labels()]
        has_ticks = any(panel.has_x_labels for panel in self.panels)
        self._below = TICK + (
            LEADING * SMALL_SIZE - 2 + max(labelled, default=0) if has_ticks else 0
        )
        self.gutters = [max(gutter, self._gutter(at)) for at, gutter in enumerate(gutters)]

    def resize(self, height: float) -> None:
        self.panel_height = height
        sizes = zip(self.panels, self._widths, strict=True)
        self.ruled = [SizedPanel(panel, width, height, self._type) for panel, width in sizes]

    def place(self, sheet: Sheet, left: float, top: float) -> None:
        for words, x, y in self._words:
            words.place(sheet, left + x, top + y)
        top += self._above
        for at, ruled in enumerate(self.ruled):
            has_room = [
                self._has_y_labels(at),
                at + 1 == len(self.ruled) or self._has_y_labels(at + 1),
            ]
            before, after = (11.0 if one else _GAP / 2 - 3 for one in has_room)
            ruled.place(sheet, left + self._lefts[at], top, self._has_y_labels(at), (before, after))
        if self._y_labels == "beside":
            label, middle = self._y_label(), top + self.panel_height / 2
            start = left + self._lefts[0] - self.gutters[0]
            if label.width < _WIDEST_UPRIGHT:
                sheet.write(label, start, middle - label.height / 2, sheet.theme.muted)
            else:
                sheet.write_upward(label, start - 3, middle, sheet.theme.muted)
        for label, middle in self._x_labels():
            under_ticks = top + self.panel_height + TICK + LEADING * SMALL_SIZE - 2
            sheet.write(label, left + middle, under_ticks, sheet.theme.muted, align=0.5)

    def _fit_on_one_line(self, peers: Sequence[Panel]) -> bool:
        """A name and its number, in all the rows of a grid alike."""
        lines: list[Item] = [[Strong(one.heading), *one.readout[0]] for one in peers if one.readout]
        is_short = all(len(one.readout) < 2 for one in peers)
        return is_short and min(self._widths) > max(widest(lines, self._type) + 8, _NARROW)

    def _headings(self, is_inline: bool) -> tuple[Placed, float]:
        """Each panel's name, its numbers and any y label, and the height that they take."""
        type_, panels, widths = self._type, self.panels, self._widths
        names = [
            Flow([[Strong(panel.heading)]] if panel.heading else [], type_, width, LABEL_SIZE)
            for panel, width in zip(panels, widths, strict=True)
        ]
        needs = [widest(panel.readout, type_) for panel in panels]
        words: Placed = []
        height = name_height = max(name.height for name in names)
        for panel, name, left, width in zip(panels, names, self._lefts, widths, strict=True):
            span = min(width, max(needs) + (4 if is_inline or len(panel.readout) < 2 else 26))
            table = NumberColumn(panel.readout, type_, span, pitch=0)
            top = 0.5 if is_inline else name_height
            words += [(name, left, name_height - name.height)]
            words += [(table, left + (width - span if is_inline and name_height else 0), top)]
            height = max(height, top + table.height if panel.readout else 0)
        captions = {
            at: Flow([[Quiet(panel.y.title)]], type_, widths[at] + self.gutters[at], SMALL_SIZE)
            for at, panel in enumerate(panels)
            if self._y_labels == "above" and self._has_y_labels(at) and panel.y.title
        }
        height += max((caption.height + 2 for caption in captions.values()), default=0)
        for at, caption in captions.items():
            words.append((caption, self._lefts[at] - self.gutters[at], height - caption.height - 2))
        return words, height + 3 if height else 0.0

    def _has_y_labels(self, at: int) -> bool:
        return at == 0 or self.panels[at].y is not self.panels[at - 1].y

    def _y_label(self) -> Paragraph:
        return self._type.paragraph(self.panels[0].y.title, LABEL_SIZE, self.panel_height + 8)

    def _gutter(self, at: int) -> float:
        if not self._has_y_labels(at):
            return 0.0
        widths = [self._type.width(text, SMALL_SIZE) for text in self.ruled[at].y_ticks.values()]
        ticks = max(widths) + TICK_ROOM if widths else 0.0
        if at or self._y_labels != "beside":
            return ticks
        label = self._y_label()
        return ticks + (label.width + 5 if 0 < label.width < _WIDEST_UPRIGHT else label.height)

    def _x_labels(self) -> list[tuple[Paragraph, float]]:
        """Each x label and its centre: one for panels that share their axis."""
        labels = []
        showing = [at for at, panel in enumerate(self.panels) if panel.has_x_labels]
        for axis, sharing in groupby(showing, key=lambda at: self.panels[at].x):
            places = list(sharing)
            left, right = self._lefts[places[0]], self._lefts[places[-1]] + self._widths[places[-1]]
            label = self._type.paragraph(axis.title, LABEL_SIZE, right - left + 12)
            labels.append((label, (left + right) / 2))
        return labels


class RowStack:
    """Blocks from the top down, each under its space."""

    def __init__(self, type_: Typesetter, width: float) -> None:
        self._type, self.width = type_, width
        self._blocks: list[tuple[float, Flow | NumberColumn | Row]] = []
        self.rows: list[Row] = []

    @property
    def height(self) -> float:
        return sum(space + block.height for space, block in self._blocks)

    @property
    def fixed_height(self) -> float:
        return self.height - sum(row.panel_height for row in self.rows)

    def add(self, block: Flow | NumberColumn | PanelRow | Words, space: float = 0.0) -> None:
        own: Flow | NumberColumn | Row
        if isinstance(block, PanelRow):
            own = Row(block.panels, block.aspect, block.columns, self._type, block.y_labels)
            self.rows.append(own)
        elif isinstance(block, Words):
            own = Flow(block.items, self._type, self.width, SMALL_SIZE, gap=13)
        else:
            own = block
        self._blocks.append((getattr(block, "space", space) if self._blocks else 0.0, own))

    def arrange(self, stretch: float) -> None:
        gutter = max((row.gutters[0] for row in self.rows), default=0)
        peers = [panel for row in self.rows for panel in row.panels]
        for row in self.rows:
            row.arrange(gutter, self.width, stretch, peers)

    def place(self, sheet: Sheet, left: float, top: float) -> None:
        for space, block in self._blocks:
            block.place(sheet, left, top + space)
            top += space + block.height
