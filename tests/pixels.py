"""Reading regions back from a picture's pixels."""

import numpy as np
from scipy import ndimage
from support import rgb

from mlfigs.kinds.classification.pictures.marks import halo_colour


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
    solids = [halo_colour(sheet.theme, at) for at in range(classes)] + list(
        sheet.theme.classes[:classes]
    )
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
