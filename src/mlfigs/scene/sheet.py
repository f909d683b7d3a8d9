"""A figure of an exact size in pixels, written on in points from its top left corner."""

import re
from dataclasses import dataclass
from io import BytesIO
from typing import NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.transforms import Affine2D
from PIL import Image

from mlfigs.arrays import Bytes
from mlfigs.scene.text import Paragraph, Typesetter
from mlfigs.scene.theme import Theme

# No dates and no library versions, so that the same picture is the same bytes.
_METADATA = {
    "svg": {"Date": None, "Creator": None, "Format": None, "Type": None},
    "pdf": {"CreationDate": None, "Creator": None, "Producer": None},
}


class Box(NamedTuple):
    """In pixels from the top left corner."""

    left: int
    top: int
    width: int
    height: int

    @property
    def region(self) -> tuple[slice, slice]:
        return slice(self.top, self.top + self.height), slice(self.left, self.left + self.width)


@dataclass(frozen=True, eq=False)
class Counter:
    """A number that an animation fills in: its text in each frame, by step."""

    texts: dict[int, str]


@dataclass(frozen=True)
class Slot:
    """Room for a number that changes with each frame."""

    box: Box
    baseline: int  # From the top of the box
    size: float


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
        self.boxes: dict[Axes, Box] = {}
        self.slots: dict[Counter, Slot] = {}

    def add(self, artist: Artist) -> None:
        artist.set_transform(self.transform)
        self.figure.add_artist(artist)

    def write(
        self, paragraph: Paragraph, x: float, top: float, colour: str, align: float = 0.0
    ) -> None:
        """`align` is the share of each line that lies left of x."""
        for number, line in enumerate(paragraph.lines):
            baseline = top + number * paragraph.leading + paragraph.size
            for run in line.runs:
                at = (x - align * line.width + run.offset, baseline)
                self._text(run.text, run.is_maths, at, paragraph.size, colour, 0)

    def write_upward(self, paragraph: Paragraph, left: float, middle: float, colour: str) -> None:
        for number, line in enumerate(paragraph.lines):
            baseline = left + number * paragraph.leading + paragraph.size
            for run in line.runs:
                at = (baseline, middle + line.width / 2 - run.offset)
                self._text(run.text, run.is_maths, at, paragraph.size, colour, 90)

    def fill_slot(self, slot: Slot, text: str) -> None:
        right, baseline = slot.box.left + slot.box.width, slot.box.top + slot.baseline
        paragraph, top = self.type.paragraph(text, slot.size), baseline / self.scale - slot.size
        self.write(paragraph, right / self.scale, top, self.theme.ink, align=1.0)

    def box(self, left: float, top: float, width: float, height: float) -> Box:
        return Box(*(round(length * self.scale) for length in (left, top, width, height)))

    def axes(self, box: Box) -> Axes:
        across, up = self.figure.bbox.size
        bottom = self.height - box.top - box.height
        axes = self.figure.add_axes(
            (box.left / across, bottom / up, box.width / across, box.height / up)
        )
        axes.set_axis_off()
        self.boxes[axes] = box
        return axes

    def pixels(self) -> Bytes:
        """The picture as (height, width, 4)."""
        with self.type.fonts.in_use():
            self.canvas.draw()
        return np.array(self.canvas.buffer_rgba())

    def encoded(self, format_: str) -> bytes:
        file = BytesIO()
        if format_ == "png":
            Image.fromarray(self.pixels()).convert("RGB").save(file, "png")
            return file.getvalue()
        # Crowded layers are rasterised, at twice the resolution, to keep the file small.
        with self.type.fonts.in_use():
            dpi = 144 * self.scale
            self.figure.savefig(file, format=format_, dpi=dpi, metadata=_METADATA[format_])
        if format_ == "pdf":
            return file.getvalue()
        size = f'width="{self.width}" height="{self.height}"'.encode()
        return re.sub(rb'width="[\d.]+pt" height="[\d.]+pt"', size, file.getvalue(), count=1)

    def _text(
        self,
        text: str,
        is_maths: bool,
        at: tuple[float, float],
        size: float,
        colour: str,
        angle: int,
    ) -> None:
        self.figure.text(
            *at,
            text,
            transform=self.transform,
            fontproperties=self.type.fonts.at(size),
            color=colour,
            parse_math=is_maths,
            rotation=angle,
            rotation_mode="anchor",
        )
