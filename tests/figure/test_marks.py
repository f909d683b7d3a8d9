"""Marks as values, and their order on a panel."""

import numpy as np
import pytest
from support import frames, rgb

from mlfigs.figure.axis import Axis
from mlfigs.figure.figure import Picture
from mlfigs.figure.marks import Group, Lines, Shape, Trail, per_step, thinned
from mlfigs.figure.panel import Panel
from mlfigs.film.render import render
from mlfigs.look import Look
from mlfigs.render.stills import still
from mlfigs.render.text import typesetter
from mlfigs.runs.run import Run
from mlfigs.runs.steps import Steps
from mlfigs.timing import Timing

POINTS = np.zeros((2, 2))
COLOURS = ["#cc0000", "#00aa00", "#0000cc"]


def test_any_property_may_be_a_list_or_a_function_of_the_step():
    line = Lines(per_step([POINTS, POINTS + 1]), per_step(lambda step: {"lw": step}))
    assert line.moves
    for step, height in [(0, 0), (1, 1), (7, 1)]:
        own = line.at(step)
        assert (own.points.max(), own.style, own.moves) == (height, {"lw": step}, False)


def test_a_run_refuses_a_mark_that_lacks_a_step():
    marks = [Lines(per_step([POINTS] * 3), {})]
    assert Run(None, Steps("iteration", range(3)), {}, POINTS, marks=marks).marks
    with pytest.raises(ValueError, match="points has 3 values for 4 steps"):
        Run(None, Steps("iteration", range(4)), {}, POINTS, marks=marks)


def test_a_group_moves_if_any_of_its_marks_does():
    fixed, moving = Lines(POINTS, {}), Lines(per_step([POINTS, POINTS + 1]), {})
    assert not Group([fixed]).moves
    nested = Group([fixed, Group([moving])])
    assert nested.moves
    assert nested.at(1).marks[0] is fixed
    assert nested.at(1).marks[1].marks[0].points.max() == 1


def test_a_band_leaves_out_the_places_that_have_no_value():
    band = Shape.band(np.arange(3.0), np.array([0, np.nan, 2]), np.array([1, np.nan, 5]))
    assert band.corners.tolist() == [[0, 1], [2, 5], [2, 2], [0, 0]]


@pytest.mark.parametrize("seed", range(5))
def test_a_thinned_trail_keeps_its_extremes_and_ends_at_its_step(seed):
    stream = np.random.RandomState(seed)
    values = stream.randn(stream.randint(2000, 9000)).cumsum()
    assert len(thinned(values)) <= 1202
    trail, step = Trail.through(np.arange(len(values)), values, {}, ""), stream.randint(2000)
    heights = trail.until().points[:, 1]
    assert (heights.min(), heights.max()) == (values.min(), values.max())
    assert trail.until(step).points[-1].tolist() == [step, values[step]]


@pytest.mark.parametrize("moving", [(), (0,), (1,), (2,), (0, 2), (0, 1, 2)])
def test_later_marks_lie_on_top_in_stills_and_frames_whichever_of_them_move(moving):
    def box(at):
        own = Shape.box(0.25 * at, 0, 1, 1, facecolor=COLOURS[at], lw=0)
        return Shape(per_step([own.corners] * 2), own.style) if at in moving else own

    def compose(figure):
        figure.row([Panel(Axis(0, 0.75), Axis(0, 1), [box(at) for at in range(3)])], 0.5)

    picture, look = Picture(compose, 2, moves=True), Look(width=300)
    sheet = still(picture, look, typesetter())
    film = frames(render(picture, look, typesetter(), Timing(), "a").files["gif"])
    (panel,) = sheet.boxes.values()
    for pixels in (sheet.pixels()[..., :3], film[-1]):
        row = pixels[panel.region][panel.height // 3]
        found = [row[panel.width * sixths // 6].tolist() for sixths in (1, 3, 5)]
        assert found == [rgb(colour).tolist() for colour in COLOURS]
