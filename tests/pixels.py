"""Reading regions back from a picture's pixels."""

import itertools
import re

import numpy as np
from matplotlib.text import Text
from matplotlib.textpath import TextPath
from scipy import ndimage
from support import rgb

from mlfigs.render.sheet import FOREGROUND


def pixel_places(sheet, axes):
    box, (left, right), (bottom, top) = sheet.boxes[axes], axes.get_xlim(), axes.get_ylim()
    x = left + (np.arange(box.width) + 0.5) / box.width * (right - left)
    y = top - (np.arange(box.height) + 0.5) / box.height * (top - bottom)
    return np.stack(np.meshgrid(x, y), axis=-1).reshape(-1, 2)


def decoded(sheet, axes, picture, classes):
    """Each pixel's class and band, by its exact tint; −1 on a line or a marker."""
    pixels = picture[sheet.boxes[axes].region][..., :3].reshape(-1, 3)
    labels, bands = np.full((2, len(pixels)), -1)
    for label, band in np.ndindex(classes, 3):
        is_it = (pixels == rgb(sheet.theme.region(label, band))).all(axis=1)
        labels[is_it], bands[is_it] = label, band
    # Near a marker or a letter, a blend can be any tint.
    box = sheet.boxes[axes]
    solids = [sheet.theme.halo(at) for at in range(classes)] + list(sheet.theme.classes[:classes])
    is_solid = np.any([(pixels == rgb(colour)).all(axis=1) for colour in solids], axis=0)
    near = ndimage.binary_dilation(is_solid.reshape(box.height, -1), iterations=3)
    for left, top, width, height in sheet.labels[axes]:
        near[top - box.top : top - box.top + height, left - box.left : left - box.left + width] = (
            True
        )
    labels[near.ravel()] = bands[near.ravel()] = -1
    assert np.mean(labels >= 0) > 0.6
    return labels, bands


def agreement(sheet, picture, model, to_features=lambda places: places):
    axes = next(iter(sheet.boxes))
    labels, _ = decoded(sheet, axes, picture, len(model.classes_))
    predicted = model.predict(to_features(pixel_places(sheet, axes)[labels >= 0]))
    return np.mean(model.classes_[labels[labels >= 0]] == predicted)


def x_height(text):
    """In points: that of the first font, or for Japanese, half the em."""
    if re.search("[ぁ-鿿]", text.get_text()):
        return 0.5 * text.get_fontsize()
    return TextPath((0, 0), "x", prop=text.get_fontproperties()).get_extents().height


def assert_tidy(sheet, least_x_height=5.1):
    """No text leaves the page or touches another. Only labels stand in a panel, clear of points.

    The x-height is in pixels on a phone; DejaVu Sans at 15 points of 600 has 5.13.
    """
    renderer, boxes = sheet.canvas.get_renderer(), {}
    for text in sheet.figure.texts:
        left, bottom, right, top = text.get_window_extent(renderer).extents
        boxes[text] = left, sheet.height - top, right, sheet.height - bottom
    for text in {
        (one.get_fontsize(), one.get_text().isascii()): one for one in sheet.figure.texts
    }.values():
        assert x_height(text) * sheet.scale * 375 / sheet.width >= least_x_height
    for axes, panel in sheet.boxes.items():
        dots = [one.get_xydata() for one in axes.lines if one.get_linestyle() == "None"]
        across, up = axes.transData.transform(np.vstack([*dots, np.empty((0, 2))])).T
        for left, top, width, height in sheet.labels[axes]:
            assert panel.left <= left <= panel.left + panel.width - width
            assert panel.top <= top <= panel.top + panel.height - height
            reach = 4 * sheet.scale
            is_level = np.abs(sheet.height - up - top - height / 2) < height / 2 + reach - 2
            assert not (is_level & (np.abs(across - left - width / 2) < width / 2 + reach)).any()
    # In a still, counters are among the texts.
    slots = [(key, slot.box) for key, slot in sheet.slots.items() if len(key.texts) > 1]
    for key, box in [*sheet.boxes.items(), *slots]:
        boxes[key] = box.left, box.top, box.left + box.width, box.top + box.height
    for key, (left, top, right, bottom) in boxes.items():
        assert 0 <= left < right <= sheet.width, key
        assert 0 <= top < bottom <= sheet.height, key
    for (one, a), (two, b) in itertools.combinations(boxes.items(), 2):
        if isinstance(one, Text) and one.get_zorder() > FOREGROUND and two in sheet.boxes:
            continue
        across, down = min(a[2], b[2]) - max(a[0], b[0]), min(a[3], b[3]) - max(a[1], b[1])
        assert across < 1.2 * sheet.scale or down < 2 * max(sheet.scale, 1.25), (one, two)
