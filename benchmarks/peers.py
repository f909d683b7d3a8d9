"""The usual ways to make the boundary GIF with matplotlib, each as well tuned as it can be."""

import subprocess
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np
from matplotlib.animation import FuncAnimation, PillowWriter
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from mlfigs.arrays import Bytes
from mlfigs.data.dataset import Dataset
from mlfigs.figure.theme import MARKERS, THEMES
from mlfigs.models.snapshots import Trajectory

FPS = 25
THEME = THEMES["light"]
LEVELS = np.log([1 / 9, 3 / 7, 1, 7 / 3, 9])  # Log odds at which the tint changes


class Scene:
    """What mlfigs draws. The layout is fixed by hand, and artists are updated in place."""

    def __init__(
        self,
        dataset: Dataset,
        trajectory: Trajectory,
        size: tuple[int, int],
        with_loss: bool = False,
    ) -> None:
        self._path, points = trajectory, dataset.points
        self.figure = Figure(figsize=(8, 8 * size[1] / size[0]), dpi=size[0] / 8)
        self.canvas = FigureCanvasAgg(self.figure)
        self._axes = axes = self.figure.add_axes((0.09, 0.11, 0.62 if with_loss else 0.68, 0.86))
        classes = range(len(dataset.classes))
        self._tints = [THEME.region(label, band) for label in classes for band in range(3)]
        self._points = [
            axes.plot(
                *points[dataset.targets == label].T,
                MARKERS[label],
                color=THEME.classes[label],
                mec="w",
                ms=8,
                zorder=5,
            )[0]
            for label in classes
        ]
        axes.set(xlim=axes.get_xlim(), ylim=axes.get_ylim(), xlabel="x₁", ylabel="x₂")
        self._names = [
            axes.text(*points[dataset.targets == label].mean(axis=0), f"Class {label}", fontsize=15)
            for label in classes
        ]
        # Laying out text is slow, so only the digits are drawn again.
        labels = ["Iteration", "Loss", "Accuracy", "w₁", "w₂", "b"]
        self._numbers = []
        for at, label in enumerate(labels if trajectory.network.has_one_unit else labels[:3]):
            x, y = 0.79, 0.93 - 0.06 * at
            self.figure.text(x, y, label, fontsize=15)
            self._numbers.append(self.figure.text(0.99, y, "", fontsize=15, ha="right"))
        self._loss = []
        if with_loss:
            losses = self.figure.add_axes((0.8, 0.11, 0.18, 0.45), yscale="log")
            losses.set(xlabel="Iteration", ylabel="Loss")
            self._loss = losses.plot(self._path.curves["loss"])
        self._regions: list[Artist] = []
        if self._path.network.has_one_unit:
            axes.set_facecolor(self._tints[2])
            tints = [*self._tints[1::-1], *self._tints[3:]]
            self._regions = [axes.fill([0], [0], fc=tint, lw=0)[0] for tint in tints]
            self._regions[2].set(ec=THEME.ink, lw=1.7)
        self._grid = np.meshgrid(
            *(np.linspace(*ends, 128) for ends in (axes.get_xlim(), axes.get_ylim()))
        )

    def update(self, step: int) -> list[Artist]:
        path = self._path
        texts = [
            str(step),
            f"{path.curves['loss'][step]:.2f}",
            f"{path.curves['accuracy'][step]:.1%}",
        ]
        if path.network.has_one_unit:
            w1, w2, b = path.parameters[step]
            texts += [f"{w1:.3f}", f"{w2:.3f}", f"{b:.2f}"]
            normal = np.array([w1, w2]) / np.hypot(w1, w2)
            along = 100 * normal[::-1] * [1, -1]
            corners = np.array([along, -along, 100 * normal - along, 100 * normal + along])
            for half_plane, level in zip(self._regions, LEVELS, strict=True):
                half_plane.set_xy(corners + (level - b) * normal / np.hypot(w1, w2))
        else:
            self._contour(step)
        for number, text in zip(self._numbers, texts, strict=True):
            number.set_text(text)
        for line in self._loss:
            line.set_data(np.arange(step + 1), path.curves["loss"][: step + 1])
        return [*self._regions, *self._points, *self._names, *self._loss, *self._numbers]

    def _contour(self, step: int) -> None:
        for old in self._regions:
            old.remove()
        inputs = np.reshape(self._grid, (2, -1))
        scores = self._path.network.scores(self._path.parameters[step], inputs, rough=True).reshape(
            -1, 128, 128
        )
        if len(scores) == 2:
            shade, levels = scores[1] - scores[0], np.r_[-1e9, LEVELS, 1e9]
            tints, height, lines = [*self._tints[2::-1], *self._tints[3:]], shade, [0]
        else:
            height, lines = scores.argmax(axis=0), np.arange(1, len(scores)) - 0.5
            sure = 1 / np.exp(scores - scores.max(axis=0)).sum(axis=0)
            shade, tints = 3 * height + np.digitize(sure, [0.7, 0.9]), self._tints
            levels = np.arange(len(tints) + 1) - 0.5
        self._regions = [
            self._axes.contourf(*self._grid, shade, levels, colors=tints),
            self._axes.contour(*self._grid, height, lines, colors=THEME.ink),
        ]

    def blitted(self, steps: Sequence[int]) -> Iterator[Bytes]:
        for artist in self.update(steps[0]):
            artist.set_animated(True)
        self.canvas.draw()
        background = self.canvas.copy_from_bbox(self.figure.bbox)
        for step in steps:
            self.canvas.restore_region(background)
            for artist in self.update(step):
                self.figure.draw_artist(artist)
            yield np.asarray(self.canvas.buffer_rgba())


def func_animation(scene: Scene, steps: Sequence[int], gif: Path) -> None:
    FuncAnimation(scene.figure, scene.update, steps).save(gif, PillowWriter(fps=FPS))


def blit_pillow(scene: Scene, steps: Sequence[int], gif: Path) -> None:
    palette = Image.fromarray(next(scene.blitted(steps[-1:]))).convert("RGB").quantize(255)
    first, *rest = (
        Image.fromarray(pixels).convert("RGB").quantize(palette=palette, dither=Image.Dither.NONE)
        for pixels in scene.blitted(steps)
    )
    first.save(gif, save_all=True, append_images=rest, duration=1000 / FPS, loop=0, optimize=False)


def blit_ffmpeg(scene: Scene, steps: Sequence[int], gif: Path) -> None:
    width, height = scene.canvas.get_width_height()
    command = [
        *f"ffmpeg -v error -y -f rawvideo -pix_fmt rgba -s {width}x{height} -r {FPS} -i -".split(),
        *("-vf", "split[a][b];[a]palettegen[p];[b][p]paletteuse=dither=none:diff_mode=rectangle"),
        str(gif),
    ]
    with subprocess.Popen(command, stdin=subprocess.PIPE) as ffmpeg:
        assert ffmpeg.stdin
        for pixels in scene.blitted(steps):
            ffmpeg.stdin.write(pixels.data)


PEERS: dict[str, Callable[[Scene, Sequence[int], Path], None]] = {
    "blitting + one Pillow palette": blit_pillow,
    "blitting + ffmpeg palettegen": blit_ffmpeg,
    "FuncAnimation + PillowWriter": func_animation,
}
