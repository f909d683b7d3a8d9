"""An axis for the values of a sweep."""

from dataclasses import replace
from typing import Any

import numpy as np

from mlfigs.arrays import Floats
from mlfigs.errors import shortened
from mlfigs.figure.axis import Axis, fitted
from mlfigs.figure.figure import Figure
from mlfigs.figure.items import Swatch
from mlfigs.figure.marks import Lines
from mlfigs.figure.panel import Label, Panel
from mlfigs.figure.theme import DOTS
from mlfigs.words import literal, sweep_value

_LEAST_EVENNESS = 0.2


def sweep_axis(values: list[Any], label: str, in_order: bool = False) -> tuple[Axis, Floats, bool]:
    """The axis, the values' places on it, and false if it spaces numbers otherwise than to scale.

    It is linear or logarithmic, whichever spreads the values better, unless both bunch them.
    `in_order` keeps values that neither rise nor fall in the order that they are played.
    """
    texts = [literal(shortened(sweep_value(value), 24)) for value in values]
    places = np.arange(len(values), dtype=np.float64)
    are_numbers = len({one for one in values if type(one) in (int, float)}) == len(values)
    is_zigzag = are_numbers and in_order and values not in (sorted(values), sorted(values)[::-1])
    if are_numbers and not is_zigzag and len(values) > 1:
        numbers = np.array(values, dtype=np.float64)
        linear = _evenness(numbers)
        by_ratio = _evenness(np.log(numbers)) if 0 < 10 * numbers.min() <= numbers.max() else 0
        marks = dict(sorted(zip(numbers.tolist(), texts, strict=True)))
        if by_ratio > max(linear, _LEAST_EVENNESS):
            pad = (numbers.max() / numbers.min()) ** 0.04
            ends = numbers.min() / pad, numbers.max() * pad
            axis = Axis(*ends, label, log=True, marks=marks if len(marks) < 10 else None)
            return axis, numbers, True
        if linear > _LEAST_EVENNESS:
            whole = all(type(value) is int for value in values)
            axis = replace(fitted(numbers, label, margin=0.04), whole=whole)
            return replace(axis, marks=marks if whole and len(marks) < 13 else None), numbers, True
        places = np.argsort(np.argsort(numbers)).astype(np.float64)
    marks = dict(sorted(zip(places.tolist(), texts, strict=True)))
    return Axis(-0.3, len(values) - 0.7, label, marks=marks), places, not are_numbers


def _evenness(places: Floats) -> float:
    """The smallest gap over the mean gap."""
    gaps = np.diff(np.sort(places))
    return float(gaps.min() / gaps.mean()) if gaps.any() else 0.0


def add_rings(figure: Figure, panel: Panel, places: Floats, text: str) -> None:
    """Ring (n, 2) places, and label them. With none to ring, the text is a note."""
    if not len(places):
        figure.note(text)
        return
    theme = figure.theme
    ring = DOTS | {"ms": 15, "mfc": "none", "mec": theme.fit, "mew": 2}
    panel.marks = [*panel.marks, Lines(places, ring | {"clip_on": False})]
    label = Label(text, theme.fit, Swatch.marker(**ring | {"ms": 12}), places, reach=26.0)
    panel.labelling = replace(
        panel.labelling, labels=[label, *panel.labelling.labels], clearance=9.0
    )
