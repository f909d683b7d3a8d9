"""Filmstrips, grids and comparisons, of a panel that no method made."""

from dataclasses import replace

import numpy as np
import pytest

from mlfigs.figure.axis import Axis
from mlfigs.figure.marks import Lines, per_step
from mlfigs.figure.operations import filmstrip, grid, side_by_side
from mlfigs.figure.panel import Panel

PANEL = Panel(Axis(0, 1), Axis(0, 9), [Lines(per_step(lambda step: np.full((2, 2), step)), {})])


def panels_of(rows):
    return [panel for row in rows for panel in row.panels]


def test_a_filmstrip_holds_each_panel_at_its_step():
    texts = {step: (str(step), f"{step}%") for step in (0, 3, 8)}
    panels = panels_of(filmstrip(PANEL, 0.8, "Step", texts))
    assert [panel.heading for panel in panels] == ["Step 0", "Step 3", "Step 8"]
    assert [panel.marks[0].at(5).points[0, 1] for panel in panels] == [0, 3, 8]
    assert PANEL.marks[0].moves


@pytest.mark.parametrize("count", range(1, 13))
def test_a_grid_keeps_the_order_and_labels_a_shared_axis_once(count):
    rows = grid([replace(PANEL, heading=str(at)) for at in range(count)], 0.8)
    assert [panel.heading for panel in panels_of(rows)] == list(map(str, range(count)))
    assert [row.panels[0].has_x_labels for row in rows] == [False] * (len(rows) - 1) + [True]
    apart = grid([replace(PANEL, x=Axis(0, at + 1)) for at in range(count)], 0.8)
    assert all(panel.has_x_labels for panel in panels_of(apart))


@pytest.mark.parametrize(("given", "shown"), [("abab", ["a", "b", "", ""]), ("abba", list("abba"))])
def test_headings_that_only_repeat_down_the_columns_stand_once(given, shown):
    rows = side_by_side([replace(PANEL, heading=name) for name in given], 0.8, columns=2)
    assert [panel.heading for panel in panels_of(rows)] == shown
