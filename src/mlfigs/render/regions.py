"""Drawing a classifier's regions, its confidence and its boundary.

One rule holds for stills and frames: a point is the class that `winners` gives it, and a model
that favours no class anywhere is neutral.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from contourpy import contour_generator
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.patches import PathPatch, Rectangle
from matplotlib.path import Path

from mlfigs.arrays import Floats, grid_points
from mlfigs.figure.marks import Regions, Scorer
from mlfigs.figure.theme import MARGIN_STYLE, Ink, Theme
from mlfigs.models.outlines import Outline
from mlfigs.models.scores import CONFIDENCE_LEVELS, winners
from mlfigs.models.snapshots import Outlines

Drawn = tuple[list[Artist], list[Path]]  # What fills the regions, and the borders between them


def region_artists(regions: Regions, theme: Theme, axes: Axes) -> list[Artist]:
    def tint(label: int, band: int) -> str:
        if label < 0:
            return theme.neutral
        return theme.region(regions.colours[label], band if regions.has_bands else 1)

    if isinstance(regions.model, Outlines):
        artists, borders = _of_outlines(regions.model, regions, tint, theme, axes)
    else:
        artists, borders = _of_scores(regions.model, regions, tint, axes)
    if not regions.is_filled:
        for artist in artists:
            artist.remove()
        artists = []
    if borders and regions.line_width:
        style: Ink = {
            "ec": theme.ink,
            "lw": regions.line_width,
            "capstyle": "round",
            "joinstyle": "round",
        }
        artists.append(_patch(axes, borders, fill=False, **style))
    return artists


def is_undecided(scores: Floats) -> bool:
    return bool((scores == scores[0]).all())


def untied(scores: Floats) -> Floats:
    """The same scores, with each tie broken as `winners` breaks it."""
    best = scores.max(axis=0)
    if np.count_nonzero(scores == best) == len(best):
        return scores
    is_tied = (scores == best) & (np.arange(len(scores))[:, None] != winners(scores))
    return np.where(is_tied, best - 1e-9 * (1 + np.abs(best)), scores)


def fill_between(
    axes: Axes, x: Floats, y: Floats, z: Floats, low: float, high: float, colour: str
) -> list[Artist]:
    """Paint where low < z ≤ high."""
    shapes = contour_generator(x, y, _rounded(z), fill_type="OuterCode").filled(low, high)
    paths = [Path(*shape) for shape in zip(*shapes, strict=True)]
    return [_patch(axes, paths, fc=colour, lw=0)] if paths else []


def _of_scores(
    model: Scorer, regions: Regions, tint: Callable[[int, int], str], axes: Axes
) -> Drawn:
    nodes = int(np.clip(axes.bbox.width * 72 / axes.figure.dpi / 2.5, 80, 220))
    x, y = np.linspace(*axes.get_xlim(), nodes), np.linspace(*axes.get_ylim(), nodes)
    scores = model(grid_points(x, y), False)
    if is_undecided(scores):
        return [_ground(axes, tint(-1, 0))], []
    scores = untied(scores).reshape(-1, nodes, nodes)
    second, best = np.partition(scores, -2, axis=0)[-2:]
    odds = np.exp(scores - best)
    fills: list[Artist] = []
    borders: list[Path] = []
    for label, own in enumerate(scores):
        lead = own - np.where(own == best, second, best)
        fills += fill_between(axes, x, y, lead, 0, np.inf, tint(label, 0))
        if regions.has_bands:
            logit = own - best - np.log(np.delete(odds, label, axis=0).sum(axis=0) + 1e-300)
            for band, level in enumerate(CONFIDENCE_LEVELS, 1):
                least = np.log(level / (1 - level))
                fills += fill_between(axes, x, y, logit, least, np.inf, tint(label, band))
        if label:  # Every border has a side that is not the first class.
            lines = contour_generator(x, y, _rounded(lead), line_type="SeparateCode").lines(0)
            borders += [Path(*line) for line in zip(*lines, strict=True)]
    return fills, borders


def _of_outlines(
    model: Outlines, regions: Regions, tint: Callable[[int, int], str], theme: Theme, axes: Axes
) -> Drawn:
    areas = [
        (area, _path(area.outline)) for area in model.areas if regions.has_bands or not area.band
    ]
    artists = [
        _ground(axes, tint(model.ground, 0)),
        *(_patch(axes, [path], fc=tint(area.label, area.band), lw=0) for area, path in areas),
        *(
            _patch(axes, [_path(one)], fill=False, ec=theme.ink, **MARGIN_STYLE)
            for one in model.margins
        ),
    ]
    return artists, [path for area, path in areas if not area.band]


def _ground(axes: Axes, colour: str) -> Artist:
    return axes.add_artist(Rectangle((0, 0), 1, 1, transform=axes.transAxes, fc=colour, lw=0))


def _patch(axes: Axes, paths: list[Path], **style: Any) -> Artist:
    path = paths[0] if len(paths) == 1 else Path.make_compound_path(*paths)
    return axes.add_artist(PathPatch(path, snap=False, **style))


def _path(rings: Outline) -> Path:
    codes = np.full(len(rings.vertices), Path.LINETO)
    codes[rings.offsets[:-1]] = Path.MOVETO
    return Path(rings.vertices, codes)


def _rounded(z: Floats) -> Floats:
    """Round to 32 significant bits, so that contours are the same on every CPU.

    The last bit depends on the BLAS kernel, and decides whether a contour's end is clipped.
    """
    fractions, exponents = np.frexp(z)
    return np.ldexp(np.rint(fractions * 2**32), exponents - 32)
