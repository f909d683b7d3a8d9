"""A picture's panels on someone else's Axes, in their fonts and under their layout."""

from collections.abc import Sequence
from typing import Any

from matplotlib import rcParams
from matplotlib.axes import Axes

from mlfigs.errors import InputError
from mlfigs.look import Look
from mlfigs.scene.flow import Item, Swatch
from mlfigs.scene.panels import Panel
from mlfigs.scene.picture import Picture
from mlfigs.scene.sheet import Sheet
from mlfigs.scene.text import Typesetter
from mlfigs.scene.theme import Ink


def draw_on(targets: Sequence[Any], picture: Picture, look: Look, type_: Typesetter) -> None:
    last = picture.steps - 1
    page = picture.page(look, type_, [last])
    if len(targets) != len(page.panels) or not all(isinstance(one, Axes) for one in targets):
        raise InputError(
            f"this picture needs {len(page.panels)} matplotlib Axes, one for each panel"
        )
    sheet = Sheet(1, 1, 1.0, page.theme, type_)  # Marks take only their theme and type from it.
    for axes, panel in zip(targets, page.panels, strict=True):
        _frame(axes, panel)
        known, theirs = len(axes.texts), set(axes.get_children())
        for mark in panel.marks:
            mark.draw(sheet, axes, last if panel.step is None else panel.step)
        for artist in set(axes.get_children()) - theirs:
            artist.set_zorder(artist.get_zorder() / 10)  # Under whatever the caller adds
        for text in axes.texts[known:]:
            text.set(fontfamily=rcParams["font.family"], fontsize="small")
    if look.title and len(targets) == 1:
        targets[0].set_title(look.title)
    named = [label.item for panel in page.panels for label in panel.labelling.labels]
    for item in [*named, *(item for group in page.content.keys for item in group)]:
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
