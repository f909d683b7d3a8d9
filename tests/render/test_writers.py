"""Our own file writers and artists, against Pillow's readers and matplotlib's own."""

from io import BytesIO

import numpy as np
import pytest
from matplotlib.font_manager import findfont, get_font
from matplotlib.text import Text
from PIL import Image
from support import frames, milliseconds

from mlfigs.figure.theme import THEMES
from mlfigs.film.gif import write_gif
from mlfigs.film.patches import patches
from mlfigs.film.webp import Webp
from mlfigs.render import sheet as sheet_module
from mlfigs.render.fonts import Fonts
from mlfigs.render.png import as_png
from mlfigs.render.sheet import Sheet
from mlfigs.render.text import typesetter


@pytest.mark.parametrize("seed", range(30))
def test_any_frames_come_back_from_a_gif_and_a_webp(tmp_path, seed):
    stream = np.random.RandomState(seed)
    (height, width), colours = stream.randint(1, 60, 2).tolist(), stream.choice([2, 5, 40, 255])
    film = [stream.randint(colours, size=(height, width), dtype=np.uint8)]
    for _ in range(20):
        film.append(frame := film[-1].copy())
        for _ in range(stream.randint(4)):
            top, left = stream.randint(height), stream.randint(width)
            part = frame[top : top + stream.randint(1, 30), left : left + stream.randint(1, 30)]
            part[:, :: stream.randint(1, 4)] = stream.randint(colours)
    palette, lengths = stream.randint(256, size=(colours, 3)), 10 * stream.randint(2, 99, 21)
    gif, webp = tmp_path / "a.gif", Webp(palette)
    with gif.open("wb") as file:
        write_gif(file, (width, height), palette, webp.passing(patches(film)), lengths, True)
    (tmp_path / "a.webp").write_bytes(webp.file((width, height), lengths.tolist(), True))
    for path in (gif, tmp_path / "a.webp"):
        np.testing.assert_array_equal(frames(path), palette[np.array(film)])
        assert milliseconds(path) == lengths.sum()


@pytest.mark.parametrize("shape", [(1, 1), (7, 33), (200, 101)])
def test_any_pixels_come_back_from_a_png(shape):
    pixels = np.random.RandomState(0).randint(256, size=(*shape, 4), dtype=np.uint8)
    Image.open(BytesIO(as_png(pixels))).verify()
    np.testing.assert_array_equal(Image.open(BytesIO(as_png(pixels))), pixels[..., :3])


def test_lettering_is_drawn_as_matplotlib_draws_text(monkeypatch):
    def drawn():
        type_ = typesetter()
        with type_.fonts.in_use():
            sheet = Sheet(300, 200, 1.3, THEMES["dark"], type_)
            sheet.write(type_.paragraph("Away 学習率 x₂", 17), 40.3, 10.6, "#ff8800")
            sheet.write_upward(type_.paragraph("Petal (cm)", 17), 5, 80, "#ffffff")
        return sheet.pixels(), sheet.encoded("pdf")

    pixels, pdf = drawn()
    monkeypatch.setattr(sheet_module, "Lettering", Text)
    assert len(np.unique(pixels)) > 100
    np.testing.assert_array_equal(pixels, drawn()[0])
    assert pdf == drawn()[1]


@pytest.mark.parametrize("is_strong", [False, True])
def test_ascii_needs_only_the_first_font(is_strong):
    fonts, every = Fonts(), "".join(map(chr, range(32, 127)))
    with fonts.in_use():
        face = get_font(findfont(fonts.at(10, is_strong, every)))
    assert all(face.get_char_index(ord(char)) for char in every)
