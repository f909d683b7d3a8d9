"""Marks as matplotlib's artists."""

from collections.abc import Iterable

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgba_array
from matplotlib.lines import Line2D
from matplotlib.patches import Polygon

from mlfigs.figure.markers import CROWD, point_style
from mlfigs.figure.marks import (
    Accumulating,
    ClassPoints,
    Contours,
    Group,
    Halos,
    Lines,
    Mark,
    Points,
    Regions,
    Shape,
    Text,
    Trails,
)
from mlfigs.figure.theme import Ink, Theme
from mlfigs.models.scores import CONFIDENCE_LEVELS
from mlfigs.render.points import centred_text, class_points, marker_size
from mlfigs.render.regions import fill_between, region_artists
from mlfigs.render.sheet import Sheet

END_DOT_SIZE = 6.5
_END_DOT: Ink = {"marker": "o", "markersize": END_DOT_SIZE, "markeredgewidth": 0, "markevery": [-1]}


def draw(marks: Iterable[Mark], sheet: Sheet, axes: Axes, zorder: float = 1) -> list[Artist]:
    """Add marks that stand still to the axes, each over those before it."""
    artists = [artist for mark in marks for artist in _artists(mark, sheet, axes)]
    for artist in artists:
        artist.set_zorder(zorder)
    return artists


def _artists(mark: Mark, sheet: Sheet, axes: Axes) -> list[Artist]:
    theme, add = sheet.theme, axes.add_artist
    match mark:
        case Lines(points, style) if points.ndim == 3:
            bundle = LineCollection(list(points), **theme.styled(style))
            return [axes.add_collection(bundle, autolim=False)]
        case Lines(points, style):
            return [add(Line2D(*points.T, **theme.styled(style)))]
        case Shape(corners, style):
            return [add(Polygon(corners, **theme.styled(style)))]
        case Text(place, text, colour, size, is_strong):
            return [centred_text(sheet, axes, place, text, colour, size, is_strong)]
        case Contours(x, y, heights, levels, colours):
            fills = reversed(list(zip(levels, colours, strict=True)))
            return [
                one for fill in fills for one in fill_between(axes, x, y, heights, -np.inf, *fill)
            ]
        case Points(places, among, colour, is_hollow):
            # Hollow ones are a little smaller, so that those that were fitted stand out.
            size = (0.8 if is_hollow else 1.0) * marker_size(axes, among)
            style = point_style(theme, colour, size, is_hollow)
            return [add(Line2D(*places.T, rasterized=among > CROWD, **style))]
        case ClassPoints():
            return class_points(mark, sheet, axes)
        case Halos(data, colours, sizes):
            size, chosen = marker_size(axes, len(sizes)), sizes > 1
            fills = to_rgba_array([theme.halo(one) for one in colours])[data.targets[chosen]]
            x, y = data.places[chosen].T
            discs = axes.scatter(x, y, s=(size * sizes[chosen]) ** 2, c=fills, lw=0)
            discs.set_rasterized(bool(chosen.sum() > CROWD))
            return [discs]
        case Regions():
            return region_artists(mark, theme, axes)
        case Trails(trails, step):
            return draw([trail.until(step, **_END_DOT) for trail in trails], sheet, axes)
        case Group(marks):
            return draw(marks, sheet, axes)
        case Accumulating(between, step):
            return draw([between(0, step)], sheet, axes)
    raise TypeError(f"{type(mark).__name__} has no artists")


def colours_of(mark: Mark, theme: Theme) -> tuple[list[str], list[str]]:
    """The colours of a mark's lines and dots, and of its fills, for an animation's palette."""
    match mark:
        case Regions(_, colours, has_bands):
            bands = range(len(CONFIDENCE_LEVELS) + 1) if has_bands else [1]
            tints = [theme.region(colour, band) for colour in colours for band in bands]
            return [theme.classes[colour] for colour in colours], [theme.neutral, *tints]
        case ClassPoints(_, colours):
            return [theme.classes[colour] for colour in colours], []
        case Halos(_, colours):
            return [theme.halo(colour) for colour in colours], []
        case Points(colour=colour):
            return [theme.classes[colour]], []
        case Lines(_, style) | Shape(_, style):
            own = theme.styled(style)
            return [own[key] for key in ("color", "facecolor") if key in own], []
        case Trails(trails):
            return [trail.style["color"] for trail in trails], []
        case Accumulating(between):
            return colours_of(between(0, 0), theme)
        case Group(marks, _, inks, grounds) if not inks and not grounds:
            found = [colours_of(one, theme) for one in marks]
            lines, fills = ([one for own in found for one in own[part]] for part in (0, 1))
            return lines, fills
        case Group(_, _, inks, grounds):
            return list(inks), list(grounds)
    return [], []
