"""A picture on a stage, with the quickest painter for each thing that moves."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import chain

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from mlfigs.arrays import Bytes
from mlfigs.figure.figure import Picture
from mlfigs.figure.items import Counter
from mlfigs.figure.marks import Accumulating, Group, Mark, Regions, Trails
from mlfigs.film.palette import EDGE_SHADES, OPAQUE
from mlfigs.film.regions import RegionPainter
from mlfigs.film.stage import Layer, Stage
from mlfigs.film.trails import TrailPainter
from mlfigs.look import Look
from mlfigs.render.artists import colours_of, draw
from mlfigs.render.sheet import FOREGROUND, Slot
from mlfigs.render.stills import laid_out
from mlfigs.render.text import Typesetter


def staged(picture: Picture, look: Look, type_: Typesetter, steps: Sequence[int]) -> Stage:
    sheet = laid_out(picture.figure(look, steps), type_)
    painted: dict[Axes, Sequence[Mark]] = {}
    for panel, axes in sheet.axes_of.items():
        # Marks before the first that moves are backdrop, and those after the last are foreground.
        moving = [at for at, mark in enumerate(panel.marks) if mark.moves]
        start, end = (moving[0], moving[-1] + 1) if moving else (len(panel.marks),) * 2
        draw(panel.marks[:start], sheet, axes)
        draw(panel.marks[end:], sheet, axes, FOREGROUND)
        painted |= {axes: panel.marks[start:end]} if moving else {}
    colours = [
        colours_of(one.at(steps[-1]), sheet.theme) for own in painted.values() for one in own
    ]
    inks, grounds = (dict.fromkeys(chain(*part)) for part in zip(([], []), *colours, strict=True))
    stage = Stage(sheet, [sheet.theme.paper, *inks], list(grounds))
    for axes, marks in painted.items():
        if not isinstance(marks[0], Regions):  # Those cover the panel.
            stage.layers.append(_cleared(stage, axes))
        stage.layers += [_painter(stage, axes, mark, steps[0]) for mark in marks]
    glyph = cache(partial(_glyph, stage))
    stage.layers += [_counter(stage, counter, slot, glyph) for counter, slot in sheet.slots.items()]
    return stage


def _painter(stage: Stage, axes: Axes, mark: Mark, first: int) -> Layer:
    if isinstance(mark, Regions) and mark.is_filled and callable(mark.at(first).model):
        return RegionPainter(stage, axes, mark)
    if isinstance(mark, Trails):
        return TrailPainter(stage, axes, mark)
    if isinstance(mark, Accumulating):
        return _added_to(stage, axes, mark)
    return _redrawn(stage, axes, mark)


def _cleared(stage: Stage, axes: Axes) -> Layer:
    region = stage.sheet.boxes[axes].region
    return lambda canvas, step: np.copyto(canvas[region], stage.backdrop[region])


def _glyph(
    stage: Stage, type_: Typesetter, size: float, height: int, baseline: int, char: str
) -> Bytes:
    sheet, palette = stage.sheet, stage.palette
    width = max(int(type_.width(char, size) * sheet.scale + 0.3), 1)
    renderer = RendererAgg(width, height, sheet.figure.dpi)
    renderer.draw_text(
        renderer.new_gc(), 0, baseline, char, type_.fonts.at(size, type_.is_strong), 0
    )
    opacity = np.rint(np.asarray(renderer.buffer_rgba())[..., 3] / 255 * 8) * (OPAQUE // 8)
    return palette.blend(palette.index(sheet.theme.ink), opacity, palette.index(sheet.theme.paper))


def _counter(stage: Stage, counter: Counter, slot: Slot, glyphs: Callable[..., Bytes]) -> Layer:
    """A number, put together from glyphs that are each drawn once."""
    glyph = partial(glyphs, slot.type, slot.size, slot.box.height, slot.baseline)
    paper = stage.palette.index(stage.sheet.theme.paper)
    region, room, written = slot.box.region, slot.box.width, None

    def paint(canvas: Bytes, step: int) -> None:
        nonlocal written
        if (text := counter.texts[step]) != written:
            written, strip = text, np.concatenate(list(map(glyph, text)), axis=1)[:, -room:]
            place, start = canvas[region], int(slot.align * (room - strip.shape[1]))
            place.fill(paper)
            place[:, start : start + strip.shape[1]] = strip

    return paint


def _redrawn(stage: Stage, axes: Axes, mark: Mark) -> Layer:
    sheet, region = stage.sheet, stage.sheet.boxes[axes].region
    shades = mark.shades if isinstance(mark, Group) else EDGE_SHADES

    def paint(canvas: Bytes, step: int) -> None:
        pixels = _rendered(stage, axes, draw([mark.at(step)], sheet, axes))
        stage.blend_into(pixels[region], canvas[region], shades)

    return paint


def _added_to(stage: Stage, axes: Axes, mark: Accumulating) -> Layer:
    sheet, region = stage.sheet, stage.sheet.boxes[axes].region
    never_cleared, drawn_until = stage.new_renderer(), 0

    def paint(canvas: Bytes, step: int) -> None:
        nonlocal drawn_until
        added, drawn_until = mark.between(drawn_until, step), step
        pixels = _rendered(stage, axes, draw([added], sheet, axes), never_cleared)
        stage.blend_into(pixels[region], canvas[region], added.shades)

    return paint


def _rendered(
    stage: Stage, axes: Axes, artists: Sequence[Artist], onto: RendererAgg | None = None
) -> Bytes:
    """Lines give way to the labels that they pass."""
    onto = onto or stage.cleared_renderer()
    pixels = np.asarray(onto.buffer_rgba())
    for artist in artists:
        labels = stage.sheet.labels[axes] if _is_line(artist) else []
        under = [pixels[label.region].copy() for label in labels]
        artist.draw(onto)
        for label, before in zip(labels, under, strict=True):
            pixels[label.region] = before
        artist.remove()
    return pixels


def _is_line(artist: Artist) -> bool:
    if isinstance(artist, Line2D):
        return artist.get_linestyle() != "None"
    return isinstance(artist, Patch) and not artist.get_fill()
