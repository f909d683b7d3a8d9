"""Where things go: a line of heading, the panels, a column beside them, and a key below.

It is done here, not by matplotlib's layout engines, so that long text wraps, the height
can follow the content, and panels start on whole pixels, which animations rely on.
"""

from mlfigs.figure.figure import Figure, PanelRow, Words, YLabels
from mlfigs.figure.items import Item, Quiet, Strong
from mlfigs.figure.panel import Label, Panel
from mlfigs.figure.theme import SMALL_SIZE, TITLE_SIZE
from mlfigs.render.flow import Flow, NumberColumn, widest
from mlfigs.render.rows import RowStack
from mlfigs.render.sheet import Sheet
from mlfigs.render.text import ASCENT, LEADING, Typesetter

_MARGIN, _RIGHT_MARGIN, _BOTTOM_MARGIN = 11.0, 14.0, 5.0
_MOST_ROUNDS = 8
_SIDE_GAP = 20.0
_LEAST_PANEL_HEIGHT, _LEAST_CHART_HEIGHT = 110.0, 95.0


class Layout:
    def __init__(self, content: Figure, type_: Typesetter, width: float, height: float | None):
        self._content, self._type = content, type_
        self._room, self._wanted = width - _MARGIN - _RIGHT_MARGIN, height
        # A label without room goes to the key, which may take room from another.
        in_key: list[Label] = []
        while True:
            self._arrange([[label.item for label in in_key], *content.keys])
            panels = [one for stack in self._stacks for row in stack.rows for one in row.ruled]
            unplaced = [label for one in panels for label in one.placement.unplaced]
            if set(unplaced) <= set(in_key):
                break
            in_key = list(dict.fromkeys([*in_key, *unplaced]))
        for one in panels:
            one.placement.placed = [own for own in one.placement.placed if own[0] not in in_key]

    @property
    def height(self) -> float:
        return self._top + self._body + self._foot_height + _BOTTOM_MARGIN

    @property
    def narrowest(self) -> float:
        """The width of the narrowest main panel."""
        return min(one.width for row in self._stacks[1].rows for one in row.ruled)

    def place(self, sheet: Sheet) -> None:
        self._title.place(sheet, _MARGIN, _MARGIN - 3)
        drop = max(ASCENT / LEADING * (self._title.height - self._inline.height), 0)
        self._inline.place(sheet, _MARGIN + self._room - self._inline.width, _MARGIN - 3 + drop)
        upper, main, side, foot = self._stacks
        upper.place(sheet, _MARGIN, self._top)
        top = self._top + self._upper_height
        main.place(sheet, _MARGIN, top)
        side.place(sheet, _MARGIN + main.width + _SIDE_GAP, top - 3)
        foot.place(sheet, _MARGIN, self._top + self._body + 5)

    @property
    def _upper_height(self) -> float:
        return self._stacks[0].height + 10 if self._stacks[0].rows else 0.0

    @property
    def _body(self) -> float:
        return self._upper_height + max(self._stacks[1].height, self._stacks[2].height - 3)

    @property
    def _foot_height(self) -> float:
        return self._stacks[3].height + 8 if self._stacks[3].height else 0.0

    def _arrange(self, keys: list[list[Item]]) -> None:
        """The column is beside a single panel, or all of a wide page's; else beside the charts."""
        content, type_, room = self._content, self._type, self._room
        maps = content.main_panels
        is_beside = bool(maps) if content.is_wide else len(maps) == 1
        charts = content.charts[: None if content.is_wide else 1] if is_beside else []
        other_charts = content.charts[len(charts) :]
        words = self._key_lines([*keys, [[Quiet(note)] for note in content.notes]])
        side_words, foot_words = (words, []) if content.is_wide else ([], words)
        numbers = self._arrange_heading(has_column=bool(charts or side_words))
        # A plane leaves room for a column of numbers, where a curve is better for the width.
        has_room = is_beside and len(numbers) > 2 and all(one.is_map for one in maps)
        if not (content.charts or side_words or has_room):
            numbers, foot_words = [], [numbers, *foot_words]

        width = self._column_width(numbers, side_words, charts)
        upper, foot, side = RowStack(type_, room), RowStack(type_, room), RowStack(type_, width)
        main = RowStack(type_, room - width - _SIDE_GAP if width else room)
        for block in content.main:
            (upper if other_charts and not is_beside else main).add(block)
        if other_charts:
            (foot if is_beside else main).add(_chart_row(other_charts, has_maps=bool(maps)))
        self._fill_column(side, numbers, side_words, charts)
        for items in filter(None, foot_words):
            foot.add(Words(items, 1))
        self._stacks = upper, main, side, foot
        self._fit_heights()

    def _arrange_heading(self, has_column: bool) -> list[Item]:
        """The numbers that did not fit on its line."""
        content, type_, room = self._content, self._type, self._room
        title: list[Item] = [[Strong(content.heading)]] if content.heading else []
        self._title = Flow(title, type_, room, TITLE_SIZE)
        looks_large = type_.strong_for(content.heading) is type_  # As Japanese does
        if looks_large or not self._title.is_one_line:
            self._title = Flow(title, type_, room, 0.87 * TITLE_SIZE)
        inline = Flow(content.numbers, type_, room, SMALL_SIZE, gap=14)
        fits = inline.is_one_line and self._title.width + inline.width + 18 <= room
        self._inline = inline if fits and not has_column else Flow([], type_, room)
        line = max(self._title.height, self._inline.height)
        self._top = _MARGIN + (line + 3 if line else 0)
        return [] if self._inline is inline else content.numbers

    def _fill_column(
        self, side: RowStack, numbers: list[Item], words: list[list[Item]], charts: list[Panel]
    ) -> None:
        """A number that a chart plots stands right above it, as its caption."""
        names = [None if panel.is_map else Quiet(panel.y.title) for panel in charts]
        captions = [[one for one in numbers if one[0] == name] for name in names]
        if rest := [one for one in numbers if not any(one in own for own in captions)]:
            side.add(NumberColumn(rest, self._type, side.width))
        for items in filter(None, words):
            side.add(Words(items, 7))
        for panel, caption in zip(charts, captions, strict=True):
            if caption:
                side.add(NumberColumn(caption, self._type, side.width), space=9)
            y_labels: YLabels = "none" if caption else "beside" if panel.is_map else "above"
            side.add(PanelRow([panel], 0.5, 0, 3 if caption else 9, y_labels))

    def _key_lines(self, keys: list[list[Item]]) -> list[list[Item]]:
        """Groups share a line where they fit on it."""
        lines: list[list[Item]] = []
        for group in filter(None, keys):
            joined = [*lines[-1], *group] if lines and not self._content.is_wide else []
            if joined and Flow(joined, self._type, self._room, SMALL_SIZE, gap=13).is_one_line:
                lines[-1] = joined
            else:
                lines.append(group)
        return lines

    def _column_width(
        self, numbers: list[Item], words: list[list[Item]], charts: list[Panel]
    ) -> float:
        if not (numbers or words or charts):
            return 0.0
        share = (0.4 if any(one.is_map for one in charts) else 0.27) if charts else 0.0
        share += 0.05 if charts and self._content.is_wide else 0.0
        longest = min(
            widest([item for group in words for item in group], self._type) + 2, 0.27 * self._room
        )
        needed = max(widest(numbers, self._type) + 12, longest, share * self._room)
        return min(needed, 0.42 * self._room)

    def _fit_heights(self) -> None:
        """Ticks depend on the panels' size and the size on the ticks; a few rounds settle it."""
        upper, main, side, foot = self._stacks
        stretch = side_stretch = 1.0
        for _ in range(_MOST_ROUNDS):
            before = self._sizes()
            for stack in (upper, main):
                stack.arrange(stretch)
            foot.arrange(stretch if self._wanted else 1.0)
            side.arrange(side_stretch)
            rows = [*upper.rows, *main.rows, *(foot.rows if self._wanted else [])]
            natural = sum(row.natural_height for row in rows)
            if self._wanted:
                around = self._top + self._foot_height + _BOTTOM_MARGIN + 10 * bool(upper.rows)
                spare = self._wanted - around - upper.fixed_height - main.fixed_height
                spare += sum(row.panel_height for row in foot.rows)
                least = _LEAST_PANEL_HEIGHT / min(row.natural_height for row in rows)
                stretch = max(spare / natural, min(least, 0.6))
            elif not upper.rows:
                needed = side.fixed_height - 3 + 1.2 * _LEAST_CHART_HEIGHT * len(side.rows)
                stretch = min(max((needed - main.fixed_height) / natural, 1.0), 1.6)
            for row in rows:
                row.resize(stretch * row.natural_height)
            for row in side.rows:
                share = (main.height + 3 - side.fixed_height) / len(side.rows)
                row.resize(max(share, _LEAST_CHART_HEIGHT * (0.7 if self._wanted else 1)))
                side_stretch = row.panel_height / row.natural_height
            if self._sizes() == before:
                break

    def _sizes(self) -> list[float]:
        rows = [row for stack in self._stacks for row in stack.rows]
        return [round(size, 1) for row in rows for size in (*row.gutters, row.panel_height)]


def _chart_row(charts: list[Panel], has_maps: bool) -> PanelRow:
    alone = 0.55 if charts[0].is_map or not has_maps else 0.27
    aspect = alone if len(charts) == 1 else 0.3 * len(charts) + (0.1 if charts[0].is_map else 0)
    return PanelRow(charts, aspect, y_labels="above" if has_maps else "beside")
