"""A figure of an exact size in pixels, written on in points from its top left corner."""

import re
from collections import defaultdict
from dataclasses import dataclass
from io import BytesIO
from typing import Any, NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.transforms import Affine2D

from mlfigs.arrays import Bytes
from mlfigs.figure.items import Counter
from mlfigs.figure.panel import Panel
from mlfigs.figure.theme import Ink, Theme
from mlfigs.render.plain import BareAxes, Lettering
from mlfigs.render.png import as_png
from mlfigs.render.text import ASCENT, Paragraph, Span, Typesetter

# Artists from this z-order up lie over whatever an animation paints.
FOREGROUND = 5
# No dates and no library versions, so that the same picture is the same bytes.
_METADATA = {
    "svg": {"Date": None, "Creator": None, "Format": None, "Type": None},
    "pdf": {"CreationDate": None, "Creator": None, "Producer": None},
}


class Box(NamedTuple):
    """A rectangle, in pixels from the top left corner."""

    left: int
    top: int
    width: int
    height: int

    @property
    def region(self) -> tuple[slice, slice]:
        return slice(self.top, self.top + self.height), slice(self.left, self.left + self.width)


@dataclass(frozen=True)
class Slot:
    """Room for a number that changes with each frame."""

    box: Box
    baseline: int  # From the top of the box
    size: float
    type: Typesetter
    align: float  # 0 for flush left, 1 for flush right


class Sheet:
    def __init__(
        self, width: int, height: int, scale: float, theme: Theme, type_: Typesetter
    ) -> None:
        self.width, self.height = width, height
        self.scale = scale  # Pixels in a point
        self.theme, self.type = theme, type_
        dpi = 72 * scale
        # The extra hair keeps rounding from costing a pixel.
        inches = (width + 1e-6) / dpi, (height + 1e-6) / dpi
        self.figure = Figure(figsize=inches, dpi=dpi, facecolor=theme.paper)
        self.canvas = FigureCanvasAgg(self.figure)
        flipped = Affine2D().scale(1 / 72, -1 / 72).translate(0, height / dpi)
        self.transform = flipped + self.figure.dpi_scale_trans
        self.axes_of: dict[Panel, Axes] = {}
        self.boxes: dict[Axes, Box] = {}
        self.slots: dict[Counter, Slot] = {}
        self.labels: dict[Axes, list[Box]] = defaultdict(list)  # Text that stands inside a panel

    def add(self, artist: Artist) -> None:
        artist.set_transform(self.transform)
        self.figure.add_artist(artist)

    def write(
        self,
        paragraph: Paragraph,
        x: float,
        top: float,
        colour: str,
        align: float = 0.0,
        **how: Any,
    ) -> None:
        """Write a paragraph. `align` is the share of each line that lies left of x."""
        for number, line in enumerate(paragraph.lines):
            baseline = top + number * paragraph.leading + ASCENT * paragraph.size
            for run in line.runs:
                self._text(
                    paragraph, run, x - align * line.width + run.offset, baseline, colour, how
                )

    def write_upward(self, paragraph: Paragraph, left: float, middle: float, colour: str) -> None:
        for number, line in enumerate(paragraph.lines):
            baseline = left + number * paragraph.leading + ASCENT * paragraph.size
            for run in line.runs:
                start = middle + line.width / 2 - run.offset
                self._text(paragraph, run, baseline, start, colour, {"rotation": 90})

    def fill_slot(self, slot: Slot, text: str) -> None:
        x, baseline = slot.box.left + slot.align * slot.box.width, slot.box.top + slot.baseline
        top = baseline / self.scale - ASCENT * slot.size
        self.write(
            slot.type.paragraph(text, slot.size), x / self.scale, top, self.theme.ink, slot.align
        )

    def box(self, left: float, top: float, width: float, height: float) -> Box:
        return Box(*(round(length * self.scale) for length in (left, top, width, height)))

    def axes(self, box: Box) -> Axes:
        across, up = self.figure.bbox.size
        bottom = self.height - box.top - box.height
        place = box.left / across, bottom / up, box.width / across, box.height / up
        axes = self.figure.add_axes(BareAxes(self.figure, place))
        axes.set_axis_off()
        self.boxes[axes] = box
        return axes

    def pixels(self) -> Bytes:
        """The picture as (height, width, 4)."""
        with self.type.fonts.in_use():
            self.canvas.draw()
        return np.array(self.canvas.buffer_rgba())

    def encoded(self, format_: str) -> bytes:
        if format_ == "png":
            return as_png(self.pixels())
        file = BytesIO()
        # Crowded layers are rasterised, at twice the resolution, to keep the file small.
        with self.type.fonts.in_use():
            dpi = 144 * self.scale
            self.figure.savefig(file, format=format_, dpi=dpi, metadata=_METADATA[format_])
        if format_ == "pdf":
            return file.getvalue()
        size = f'width="{self.width}" height="{self.height}"'.encode()
        return re.sub(rb'width="[\d.]+pt" height="[\d.]+pt"', size, file.getvalue(), count=1)

    def _text(
        self, paragraph: Paragraph, run: Span, x: float, y: float, colour: str, how: Ink
    ) -> None:
        text = (Text if run.is_maths else Lettering)(
            x,
            y,
            run.text,
            color=colour,
            fontproperties=self.type.fonts.at(paragraph.size, paragraph.is_strong, run.text),
            parse_math=run.is_maths,
            rotation_mode="anchor",
            transform=self.transform,
            **how,
        )
        text.set_figure(self.figure)
        self.figure.texts.append(text)
