"""Layout of figures that are made by hand, with no data and no model."""

import numpy as np
import pytest
from pixels import assert_tidy
from support import texts

from mlfigs.errors import InputError
from mlfigs.figure.axis import Axis
from mlfigs.figure.figure import Figure
from mlfigs.figure.items import Quiet, Strong
from mlfigs.figure.operations import grid
from mlfigs.figure.panel import Label, Labelling, Panel
from mlfigs.look import Look
from mlfigs.render.stills import laid_out
from mlfigs.render.text import typesetter

X, Y = Axis(0, 1, "Across"), Axis(0, 1, "Up")


def sheet_of(panels, look=None, charts=(), notes=()):
    figure = Figure(look or Look(), [0], heading="A title", charts=list(charts), notes=list(notes))
    figure.main += grid(panels, 0.7)
    figure.numbers.append([Quiet("Loss"), Strong("0.25")])
    with typesetter().fonts.in_use():
        return laid_out(figure, typesetter())


@pytest.mark.parametrize("seed", range(8))
def test_any_panels_charts_and_notes_are_placed_apart(seed):
    stream = np.random.RandomState(seed)
    y = Axis(0, 10.0 ** stream.randint(-4, 7), "Up")
    panels = [Panel(X, y, heading=f"Panel {at}") for at in range(stream.randint(1, 7))]
    charts = [Panel(X, Y) for _ in range(stream.randint(3))]
    sheet = sheet_of(panels, charts=charts, notes=["word " * stream.randint(1, 40)])
    assert len(sheet.boxes) == len(panels) + len(charts)
    assert np.ptp([box.width for box in sheet.boxes.values()][: len(panels)]) <= 1
    with sheet.type.fonts.in_use():
        assert_tidy(sheet)


def test_a_unit_is_equally_long_on_both_axes_if_asked():
    (axes,) = sheet_of([Panel(Axis(0, 2), Axis(0, 1.2), same_scale=True)]).boxes
    across, up = np.diff(axes.transData.transform([(0, 0), (1, 1)]), axis=0)[0]
    assert across == pytest.approx(up, rel=0.01)


def test_a_height_is_kept_or_refused():
    assert sheet_of([Panel(X, Y)], Look(height=450)).height == 450
    with pytest.raises(InputError, match="too low"):
        sheet_of([Panel(X, Y) for _ in range(9)], Look(height=200), notes=["word " * 200])


@pytest.mark.parametrize("is_crowded", [False, True])
def test_a_label_stands_by_its_line_or_else_in_the_key(is_crowded):
    label = Label.of_line("Mine", {"color": "#000000"}, np.array([[0, 0.5], [1, 0.5]]))
    crowd = [np.random.RandomState(0).rand(5000 * is_crowded, 2)]
    sheet = sheet_of([Panel(X, Y, labelling=Labelling([label], crowd))])
    assert texts(sheet).count("Mine") == 1
    assert sum(map(len, sheet.labels.values())) == (not is_crowded)
