"""The parts of a page, and a stack of them at a known width."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from mlfigs.scene.flow import Flow, Item, NumberColumn
from mlfigs.scene.panels import Panel
from mlfigs.scene.rows import Row, YLabels
from mlfigs.scene.sheet import Sheet
from mlfigs.scene.text import Typesetter
from mlfigs.scene.theme import SMALL_SIZE


@dataclass(frozen=True)
class PanelRow:
    panels: Sequence[Panel]
    aspect: float
    columns: int = 0
    space: float = 10.0
    y_labels: YLabels = "beside"


@dataclass(frozen=True)
class Words:
    items: Sequence[Item]
    space: float


@dataclass
class Content:
    is_wide: bool  # Such a page has all its words beside the panels.
    title: str = ""
    numbers: list[Item] = field(default_factory=list)
    main: list[PanelRow | Words] = field(default_factory=list)
    charts: list[Panel] = field(default_factory=list)
    keys: list[list[Item]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


class Stack:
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
