"""A figure laid out on a sheet, and drawn there at one step."""

import math

from mlfigs import limits
from mlfigs.errors import InputError
from mlfigs.figure.figure import Figure, Picture
from mlfigs.figure.theme import PAGE_WIDTH
from mlfigs.look import Look
from mlfigs.render.artists import draw
from mlfigs.render.layout import Layout
from mlfigs.render.sheet import Sheet
from mlfigs.render.text import Typesetter

_TALLEST = 1.35  # Height over width: 1,080 pixels at the usual 800, as X shows whole
_NARROW_PANEL = 125.0


def still(picture: Picture, look: Look, type_: Typesetter, step: int = -1) -> Sheet:
    step %= picture.steps
    with type_.fonts.in_use():
        sheet = laid_out(picture.figure(look, [step]), type_)
        for panel, axes in sheet.axes_of.items():
            draw([mark.at(step) for mark in panel.marks], sheet, axes)
        for counter, slot in sheet.slots.items():
            sheet.fill_slot(slot, counter.texts[step])
    return sheet


def laid_out(figure: Figure, type_: Typesetter) -> Sheet:
    """A sheet with all of a figure but its marks and counters."""
    width, height = figure.look.width, figure.look.height
    # Where a given height leaves the panels too little, the text gives way, up to a point.
    for shrink in (1.0, 0.9, 0.8, 0.7, 0.6, 0.5):
        scale = shrink * figure.look.text_scale * width / PAGE_WIDTH
        layout = Layout(figure, type_, width / scale, height and height / scale)
        is_cramped = figure.is_wide and shrink > 0.6 and layout.narrowest < _NARROW_PANEL
        if not height or (layout.height * scale <= height + 1 and not is_cramped):
            break
    else:
        raise InputError(
            f"{height} pixels is too low for this picture's text and panels; "
            "raise it, or leave it out to follow the layout",
            "style",
            "height",
        )
    if not height and layout.height * scale > _TALLEST * width:
        layout = Layout(figure, type_, width / scale, _TALLEST * width / scale - 2)
    height = height or 2 * math.ceil(layout.height * scale / 2)  # Even, as video players prefer.
    if height > 4 * limits.SIDE_PIXELS:
        raise InputError(f"this text would make a picture {height:,} pixels high", "style")
    sheet = Sheet(width, height, scale, figure.theme, type_)
    layout.place(sheet)
    return sheet
