"""Moving numbers and growing lines."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import RendererAgg

from mlfigs.animation.palette import OPAQUE
from mlfigs.animation.stage import Layer, Stage
from mlfigs.arrays import Bytes, Floats
from mlfigs.plots.flow import Counter
from mlfigs.plots.sheet import Slot
from mlfigs.plots.traces import Trace
from mlfigs.words import decimals_for, fixed, number


def steady_counter(steps: Sequence[int], values: Floats, like: float = 0.0) -> Counter:
    """With the same decimals at every step: those that suit the last value, or a near `like`."""
    largest = float(np.abs(values).max())
    last = abs(values[-1])
    size = max(last, like if like < 10 * last else 0, largest / 1000)
    decimals = decimals_for(size, 3) if largest < 1e7 else None
    if decimals is not None and values.min() > 0 and last < 10.0**-decimals:  # It would read 0.
        return Counter(dict(zip(steps, map(number, values.tolist()), strict=True)))
    return Counter(
        {step: fixed(value, decimals) for step, value in zip(steps, values.tolist(), strict=True)}
    )


def counters(stage: Stage) -> Layer:
    """Every counter on the sheet, from glyphs that are drawn once, set flush right."""
    sheet, palette = stage.sheet, stage.palette
    paper, ink = palette.index(sheet.theme.paper), palette.index(sheet.theme.ink)

    @cache
    def glyph(char: str, size: float, height: int, baseline: int) -> Bytes:
        width = max(int(sheet.type.width(char, size) * sheet.scale + 0.3), 1)
        renderer = RendererAgg(width, height, sheet.figure.dpi)
        renderer.draw_text(renderer.new_gc(), 0, baseline, char, sheet.type.fonts.at(size), 0)
        coverage = np.asarray(renderer.buffer_rgba())[..., 3] / 255
        return palette.blend(ink, np.rint(coverage * 8) * (OPAQUE // 8), paper)

    slots: dict[Counter, Slot] = sheet.slots  # type: ignore[assignment]
    written: dict[Counter, str] = {}

    def paint(canvas: Bytes, step: int) -> None:
        for counter, slot in slots.items():
            if (text := counter.texts[step]) != written.get(counter):
                written[counter] = text
                glyphs = [glyph(char, slot.size, slot.box.height, slot.baseline) for char in text]
                strip = np.concatenate(glyphs, axis=1)[:, -slot.box.width :]
                place = canvas[slot.box.region]
                place[:] = paper
                place[:, -strip.shape[1] :] = strip

    return paint


def growing(stage: Stage, axes: Axes, traces: Sequence[Trace]) -> Layer:
    region = stage.sheet.boxes[axes].region
    lines = [trace.plot(axes) for trace in traces]

    def paint(canvas: Bytes, step: int) -> None:
        for line, trace in zip(lines, traces, strict=True):
            line.set_data(*trace.until(step))
            # Simplifying would redraw the old part slightly differently in every frame.
            line.get_path().should_simplify = False
        canvas[region] = stage.backdrop[region]
        stage.lay(stage.drawn(lines)[region], canvas[region])

    return paint
