"""matplotlib's Axes and Text, without the work that our own layout has done already."""

from typing import Any

from matplotlib.axes import Axes
from matplotlib.axis import XAxis, YAxis
from matplotlib.backend_bases import RendererBase
from matplotlib.text import Text


def _skipped(*_: Any, **__: Any) -> None:
    """Do nothing, in place of a method that would make ticks."""


class _XAxis(XAxis):
    set_clip_path = _skipped


class _YAxis(YAxis):
    set_clip_path = _skipped


class BareAxes(Axes):
    """Axes with only a scale and a frame to clip to, since ticks are slow to make."""

    grid = tick_params = _skipped

    def _init_axis(self) -> None:
        self.xaxis, self.yaxis = _XAxis(self, clear=False), _YAxis(self, clear=False)


class Lettering(Text):
    """One line of plain text, which starts on its baseline and so needs no measuring."""

    def draw(self, renderer: RendererBase) -> None:
        if not self.get_visible():
            return
        x, y = self.get_transform().transform(self.get_position()).tolist()
        y = renderer.get_canvas_width_height()[1] - y if renderer.flipy() else y
        ink = renderer.new_gc()
        ink.set_foreground(self.get_color())
        renderer.draw_text(
            ink, x, y, self.get_text(), self.get_fontproperties(), self.get_rotation(), mtext=self
        )
        ink.restore()
