"""A picture on a stage, with the quickest painter for each thing that moves."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from mlfigs.arrays import Bytes
from mlfigs.film.field import Field
from mlfigs.film.palette import OPAQUE
from mlfigs.film.stage import Layer, Stage
from mlfigs.film.unveiling import Unveiling
from mlfigs.look import Look
from mlfigs.scene.curves import Curves
from mlfigs.scene.marks import Accumulating, Moving
from mlfigs.scene.picture import Picture
from mlfigs.scene.regions import Regions
from mlfigs.scene.sheet import Counter
from mlfigs.scene.text import Typesetter


def staged(picture: Picture, look: Look, type_: Typesetter, steps: Sequence[int]) -> Stage:
    page = picture.page(look, type_, steps)
    sheet = page.finish()
    moving: dict[Axes, list[Moving]] = {}
    for panel in page.panels:
        for mark in panel.marks:
            if isinstance(mark, Moving) and panel.step is None:
                moving.setdefault(panel.axes, []).append(mark)
                mark.foreshadow(sheet, panel.axes)
            else:
                mark.draw(sheet, panel.axes, panel.step or 0)
    marks = [mark for own in moving.values() for mark in own]
    inks = dict.fromkeys(colour for mark in marks for colour in mark.inks(sheet.theme))
    grounds = dict.fromkeys(colour for mark in marks for colour in mark.grounds(sheet.theme))
    stage = Stage(sheet, [sheet.theme.paper, *inks], list(grounds))
    for axes, own in moving.items():
        if not isinstance(own[0], Regions):  # Its painter covers the panel.
            stage.layers.append(_cleared(stage, axes))
        stage.layers += [_painter(stage, axes, mark) for mark in own]
    stage.layers.append(_counters(stage))
    return stage


def _painter(stage: Stage, axes: Axes, mark: Moving) -> Layer:
    if isinstance(mark, Regions):
        return Field(stage, axes, mark)
    if isinstance(mark, Curves):
        return Unveiling(stage, axes, mark)
    if isinstance(mark, Accumulating):
        return _added_to(stage, axes, mark)
    return _redrawn(stage, axes, mark)


def _cleared(stage: Stage, axes: Axes) -> Layer:
    region = stage.sheet.boxes[axes].region
    return lambda canvas, step: np.copyto(canvas[region], stage.backdrop[region])


def _counters(stage: Stage) -> Layer:
    """Every counter on the sheet, from glyphs that are drawn once, one after another."""
    sheet, palette = stage.sheet, stage.palette
    paper, ink = palette.index(sheet.theme.paper), palette.index(sheet.theme.ink)

    @cache
    def glyph(char: str, type_: Typesetter, size: float, height: int, baseline: int) -> Bytes:
        width = max(int(type_.width(char, size) * sheet.scale + 0.3), 1)
        renderer, font = (
            RendererAgg(width, height, sheet.figure.dpi),
            type_.fonts.at(size, type_.is_strong),
        )
        renderer.draw_text(renderer.new_gc(), 0, baseline, char, font, 0)
        coverage = np.asarray(renderer.buffer_rgba())[..., 3] / 255
        return palette.blend(ink, np.rint(coverage * 8) * (OPAQUE // 8), paper)

    written: dict[Counter, str] = {}

    def paint(canvas: Bytes, step: int) -> None:
        for counter, slot in sheet.slots.items():
            if (text := counter.texts[step]) != written.get(counter):
                written[counter] = text
                how = slot.type, slot.size, slot.box.height, slot.baseline
                glyphs = [glyph(char, *how) for char in text]
                strip = np.concatenate(glyphs, axis=1)[:, -slot.box.width :]
                place = canvas[slot.box.region]
                place[:] = paper
                start = int(slot.align * (slot.box.width - strip.shape[1]))
                place[:, start : start + strip.shape[1]] = strip

    return paint


def _redrawn(stage: Stage, axes: Axes, mark: Moving) -> Layer:
    sheet, region = stage.sheet, stage.sheet.boxes[axes].region

    def paint(canvas: Bytes, step: int) -> None:
        pixels = _rendered(stage, axes, mark.draw(sheet, axes, step))
        stage.blend_into(pixels[region], canvas[region], mark.shades)

    return paint


def _added_to(stage: Stage, axes: Axes, mark: Accumulating) -> Layer:
    sheet, region = stage.sheet, stage.sheet.boxes[axes].region
    never_cleared, drawn_until = stage.new_renderer(), 0

    def paint(canvas: Bytes, step: int) -> None:
        nonlocal drawn_until
        pixels = _rendered(stage, axes, mark.draw(sheet, axes, step, drawn_until), never_cleared)
        drawn_until = step
        stage.blend_into(pixels[region], canvas[region], mark.shades)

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
