"""A picture's panels on someone else's Axes, in their fonts and under their layout."""

from collections.abc import Sequence
from typing import Any

from matplotlib import rcParams
from matplotlib.axes import Axes

from mlfigs.errors import InputError
from mlfigs.figure.figure import Picture
from mlfigs.figure.items import Item, Swatch
from mlfigs.figure.operations import frozen
from mlfigs.figure.panel import Panel
from mlfigs.figure.theme import Ink
from mlfigs.look import Look
from mlfigs.render.artists import draw
from mlfigs.render.sheet import Sheet
from mlfigs.render.text import Typesetter


def draw_on(targets: Sequence[Any], picture: Picture, look: Look, type_: Typesetter) -> None:
    figure = picture.figure(look)
    if len(targets) != len(figure.panels) or not all(isinstance(one, Axes) for one in targets):
        raise InputError(
            f"this picture needs {len(figure.panels)} matplotlib Axes, one for each panel"
        )
    sheet = Sheet(1, 1, 1.0, figure.theme, type_)  # Marks take only their theme and type from it.
    for axes, panel in zip(targets, figure.panels, strict=True):
        _frame(axes, panel)
        known = len(axes.texts)
        # Under whatever the caller adds
        draw(frozen(panel, picture.steps - 1).marks, sheet, axes, zorder=0.1)
        for text in axes.texts[known:]:
            text.set(fontfamily=rcParams["font.family"], fontsize="small")
    if look.title and len(targets) == 1:
        targets[0].set_title(look.title)
    named = [label.item for panel in figure.panels for label in panel.labelling.labels]
    for item in [*named, *(item for group in figure.keys for item in group)]:
        _offer_to_legend(targets[0], item)


def _frame(axes: Axes, panel: Panel) -> None:
    for own, theirs, name in ((panel.x, axes.xaxis, "x"), (panel.y, axes.yaxis, "y")):
        axes.set(**{f"{name}scale": "log" if own.log else "linear"})
        if own.marks is not None:
            theirs.set_ticks(list(own.marks), list(own.marks.values()))
        axes.set(**{f"{name}lim": (own.low, own.high), f"{name}label": own.label})
    if panel.heading:
        axes.set_title(panel.heading)


def _offer_to_legend(axes: Axes, item: Item) -> None:
    swatch, label = item[0], item[-1]
    if isinstance(swatch, Swatch) and swatch.kind != "patch" and isinstance(label, str):
        size: Ink = {"markersize": 7, "linestyle": "none"} if swatch.kind == "marker" else {}
        style = {key: value for key, value in swatch.style.items() if key != "ms"}
        axes.plot([], [], **style | size, label=label)
