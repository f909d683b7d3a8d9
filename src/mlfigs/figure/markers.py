"""How points look: a colour and a marker for each class, hollow where held out."""

from typing import Any

from mlfigs.figure.theme import MARKER_SCALES, MARKERS, Ink, Theme

LEGEND_MARKER_SIZE = 10.5
# More points than this hide what is under them, and vector formats hold them as a picture.
CROWD = 1500
# More mistakes than this, and rings around them would hide the data.
MOST_RINGS = 400


def point_style(theme: Theme, label: int, size: float, hollow: bool = False) -> dict[str, Any]:
    colour, marker = theme.classes[label], MARKERS[label]
    style: Ink = {"linestyle": "none", "marker": marker}
    own_size = size * MARKER_SCALES.get(marker, 1.12)
    if hollow:
        return style | {
            "markersize": own_size * (0.85 if size > 5 else 1.0),
            "markerfacecolor": theme.paper,
            "markeredgecolor": colour,
            "markeredgewidth": max(0.15 * size, min(0.9, 0.28 * size)),
        }
    return style | {
        "markersize": own_size,
        "markerfacecolor": colour,
        "markeredgecolor": theme.paper,
        "markeredgewidth": 0.075 * size if size > 4 else 0.0,
    }


def mistake_style(theme: Theme, count: int, size: float, growth: float = 1.0) -> dict[str, Any]:
    if count > MOST_RINGS:
        cross = {
            "marker": "x",
            "markersize": max(0.8 * size, 2),
            "markeredgewidth": max(0.12 * size, 0.45),
        }
        return {"linestyle": "none", "markeredgecolor": theme.ink} | cross
    return {
        "linestyle": "none",
        "marker": "o",
        "markersize": (0.35 + growth) * size + 3,
        "markerfacecolor": "none",
        "markeredgecolor": theme.ink,
        "markeredgewidth": 0.6 + 0.07 * size,
    }
