"""An axis: its range, and ticks that fit the room it is given."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import count

import numpy as np
from numpy.typing import ArrayLike

from mlfigs.arrays import Floats
from mlfigs.errors import InputError, shortened
from mlfigs.figure.dates import date_ticks, shared_date
from mlfigs.inputs.features import Feature
from mlfigs.words import fixed, literal

Ticks = dict[float, str]


@dataclass(frozen=True, eq=False)
class Axis:
    """Neighbouring panels that hold the very same Axis share its ticks and label."""

    low: float
    high: float
    label: str = ""
    log: bool = False
    whole: bool = False
    marks: Ticks | None = None  # The only places where ticks may stand
    widest: float = math.inf  # The span beyond which nothing is known
    is_dates: bool = False
    is_categories: bool = False  # Marks are then cut short before any is left out.

    @property
    def origin(self) -> float:
        """A round number that the ticks leave out, where they would differ only in last digits."""
        span = self.high - self.low
        if (
            self.log
            or self.is_dates
            or self.marks is not None
            or max(self.low, -self.high) < 1e5 * span
        ):
            return 0.0
        unit = 10.0 ** math.ceil(math.log10(span))
        return round((self.low + 0.1 * span) / unit) * unit

    @property
    def title(self) -> str:
        if self.is_dates and (shared := shared_date(self.low, self.high)):
            return f"{self.label} ({shared})"
        if not self.origin:
            return self.label
        return f"{self.label} {'−' if self.origin > 0 else '+'} {abs(self.origin):,.15g}"

    def in_reach(self, values: Floats) -> Floats:
        """Far outside the frame is as good as farther, and renderers overflow beyond it."""
        if self.log:
            return np.maximum(values, self.low * (self.low / self.high) ** 4)
        reach = 100 * (self.high - self.low)
        return np.clip(values, self.low - reach, self.high + reach)

    def share(self, value: float) -> float:
        """How far along the axis a value lies, from 0 to 1."""
        low, high, at = (math.log(v) if self.log else v for v in (self.low, self.high, value))
        return (at - low) / (high - low)

    def shares(self, values: Floats) -> Floats:
        if not self.log:
            return (values - self.low) / (self.high - self.low)
        return np.log(self.in_reach(values) / self.low) / math.log(self.high / self.low)

    def widened(self, span: float) -> "Axis":
        """The axis widened towards a span, but not so far that the data would be lost in it."""
        own = self.high - self.low
        extra = min(max(min(span, self.widest) - own, 0), 0.6 * own) / 2
        return replace(self, low=self.low - extra, high=self.high + extra)

    def ticks(self, length: float, room: Callable[[str], float]) -> Ticks:
        """The densest round ticks whose labels each get the room that they need."""
        fitting: Ticks = {}
        for ticks in self._candidates():
            places = np.array([length * self.share(value) for value in ticks])
            needs = np.array([room(label) for label in ticks.values()])
            if (np.abs(np.diff(places)) >= (needs[1:] + needs[:-1]) / 2).all():
                return ticks or fitting
            fitting = dict(list(ticks.items())[:1])
        return fitting

    def _candidates(self) -> Iterator[Ticks]:
        if origin := self.origin:
            shifted = replace(self, low=self.low - origin, high=self.high - origin)
            for ticks in shifted._candidates():
                yield {origin + value: text for value, text in ticks.items()}
        elif self.is_dates:
            yield from date_ticks(self.low, self.high)
        elif self.marks is not None:
            marks = [mark for mark in self.marks.items() if self.low <= mark[0] <= self.high]
            for most in (16, 12, 9, 7, 5, 4, 3) if self.is_categories else ():
                cut = {value: literal(shortened(text, most)) for value, text in marks}
                if len(set(cut.values())) == len(cut):
                    yield cut
            marks = (
                [(at, literal(shortened(text, 16))) for at, text in marks]
                if self.is_categories
                else marks
            )
            yield from (dict(marks[::stride]) for stride in range(1, len(marks) + 1))
        elif self.log and self.high > 8 * self.low:
            decades = range(math.floor(math.log10(self.low)), math.ceil(math.log10(self.high)) + 1)
            patterns = [((1, 2, 5), 1), ((1, 3), 1)] if len(decades) < 5 else []
            for multiples, stride in patterns + [
                ((1,), stride) for stride in range(1, len(decades))
            ]:
                values = [
                    m * 10.0**power for power in decades if power % stride == 0 for m in multiples
                ]
                yield {v: _compact(v, v) for v in values if self.low <= v <= self.high}
        else:
            span = self.high - self.low
            for power in count(math.floor(math.log10(span / 9))):
                # Less round steps are for where the next round one would leave too few ticks.
                for multiple, rounder in ((1, 1), (2, 2), (3, 5), (4, 5), (5, 5), (6, 10), (8, 10)):
                    step = multiple * 10.0**power
                    is_needed = multiple == rounder or len(self._evenly(rounder * 10.0**power)) < 2
                    if is_needed and span / step <= 9 and (step >= 1 or not self.whole):
                        yield self._evenly(step)

    def _evenly(self, step: float) -> Ticks:
        first, last = math.ceil(self.low / step - 1e-9), math.floor(self.high / step + 1e-9)
        largest = max(abs(self.low), abs(self.high))
        return {k * step: _compact(k * step, step, largest) for k in range(first, last + 1)}


def fitted(values: ArrayLike, label: str = "", margin: float = 0.06) -> Axis:
    low, high = float(np.min(values)), float(np.max(values))
    pad = margin * (high - low)
    if high - low <= max(1e-14 * abs(high), 1e-60):
        pad = 0.1 * abs(high) if abs(high) > 1e-50 else 1.0
    return Axis(low - pad, high + pad, label)


def feature_axis(
    feature: Feature, values: ArrayLike, label: str | None, margin: float = 0.06
) -> Axis:
    label = label or literal(feature.name)
    if feature.categories:
        marks = {float(at): name for at, name in enumerate(feature.categories)}
        return Axis(-0.5, len(marks) - 0.5, label, marks=marks, is_categories=True)
    if feature.first_day is None:
        return fitted(values, label, margin)
    days = np.asarray(values)
    return replace(
        fitted(days if np.ptp(days) else [days[0] - 1, days[0] + 1], label, margin), is_dates=True
    )


def magnitudes(values: ArrayLike, label: str, log: bool, decades: int = 16) -> Axis:
    """An axis for losses and errors: from zero, or logarithmic over at most so many decades."""
    values = np.asarray(values)
    high = float(values.max()) if values.max() > 1e-60 else 1.0
    if not log:
        return Axis(0, 1.06 * high, label)
    low = max(float(values[values > 0].min(initial=high)), high / 10**decades, 1e-70)
    pad = max((high / low) ** 0.06, 1.1)
    return Axis(low / pad, high * pad**1.5, label, log=True)


def limited(axis: Axis, limits: list[float] | None) -> Axis:
    return replace(axis, low=limits[0], high=limits[1]) if limits else axis


def within(axis: Axis, known: list[float], asked: list[float] | None, key: str) -> Axis:
    """Kept inside the range where a model is known, however it is widened."""
    slack = 1e-9 * (known[1] - known[0])
    low, high = max(axis.low, known[0]), min(axis.high, known[1])
    if low >= high or (asked and (asked[0] < known[0] - slack or asked[1] > known[1] + slack)):
        raise InputError(
            f"the model was seen only from {known[0]:.4g} to {known[1]:.4g}; "
            f"for more, give {key} where the model is given",
            "style",
            key,
        )
    room = min(low - known[0], known[1] - high)
    return replace(axis, low=low, high=high, widest=min(axis.widest, high - low + 2 * room))


def _compact(value: float, step: float, largest: float | None = None) -> str:
    """Format ticks with the digits that the step needs, and a prefix or exponent if far off."""
    last_digit = math.floor(math.log10(step) + 1e-9)
    largest = largest or value
    if not value:
        return "0"
    if not 1e-4 <= largest < 1e15:
        # Along a linear axis all ticks share one exponent.
        exponent = math.floor(math.log10(largest) + 1e-9)
        return (
            f"{fixed(value / 10.0**exponent, max(exponent - last_digit, 0))}e{fixed(exponent, 0)}"
        )
    for power, prefix in ((12, "T"), (9, "G"), (6, "M"), (3, "k")):
        if largest >= max(10.0**power, 20_000) and last_digit >= power - 1:
            return fixed(value / 10.0**power, max(power - last_digit, 0)) + prefix
    return fixed(value, max(-last_digit, 0))
