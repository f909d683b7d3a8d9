"""Arrangements of any panels: in a grid, side by side under their names, or as a filmstrip."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from mlfigs.figure.figure import PanelRow
from mlfigs.figure.items import Quiet
from mlfigs.figure.panel import Panel


def columns_for(panels: int) -> int:
    return {4: 2, 7: 4, 8: 4}.get(panels, min(panels, 3) if panels < 10 else 4)


def frozen(panel: Panel, step: int) -> Panel:
    """A copy of a panel that stays at one step."""
    return replace(panel, marks=[mark.at(step) for mark in panel.marks])


def grid(panels: Sequence[Panel], aspect: float, columns: int | None = None) -> list[PanelRow]:
    """Panels in rows, near an aspect. Where all share an x axis, only the last row labels it."""
    columns = columns or columns_for(len(panels))
    lowest, highest = (0.55, 0.78) if columns == 1 else (0.75, 0.8 if len(panels) == 4 else 1.0)
    is_shared, rows = all(panel.x is panels[0].x for panel in panels), []
    for start in range(0, len(panels), columns):
        is_labelled = start + columns >= len(panels) or not is_shared
        row = [
            replace(panel, has_x_labels=is_labelled and panel.x.marks != {})
            for panel in panels[start : start + columns]
        ]
        rows.append(PanelRow(row, min(max(aspect, lowest), highest), columns, space=7))
    return rows


def side_by_side(panels: Sequence[Panel], aspect: float, columns: int | None) -> list[PanelRow]:
    """A grid of panels with headings. Headings that only repeat down the columns stand once."""
    columns = columns or columns_for(len(panels))
    if all(panel.heading == panels[at % columns].heading for at, panel in enumerate(panels)):
        panels = [*panels[:columns], *(replace(panel, heading="") for panel in panels[columns:])]
    return grid(panels, aspect, columns)


def filmstrip(
    panel: Panel, aspect: float, name: str, texts: Mapping[int, tuple[str, str]]
) -> list[PanelRow]:
    """One panel at several steps. `texts` has each step's value of `name`, and its number."""
    is_long = max(len(f"{name} {value}") for value, _ in texts.values()) > 17
    panels = []
    for at, (step, (value, number)) in enumerate(texts.items()):
        heading = value if at and is_long else f"{name} {value}"  # A long name once is enough.
        panels.append(replace(frozen(panel, step), heading=heading, readout=[[Quiet(number)]]))
    return grid(panels, aspect, min(columns_for(len(panels)), 3))
