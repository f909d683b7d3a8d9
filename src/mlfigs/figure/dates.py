"""Ticks for an axis of days since 1970."""

from collections.abc import Iterator

import numpy as np

from mlfigs.inputs.dates import day_text

# From fine to coarse: NumPy's unit, its length in days, and the round multiples of it.
_STEPS = (
    ("s", 1 / 86_400, (1, 5, 15, 30)),
    ("m", 1 / 1440, (1, 5, 15, 30)),
    ("h", 1 / 24, (1, 3, 6, 12)),
    ("D", 1, (1, 2, 4, 7, 14)),
    ("M", 30.4, (1, 2, 3, 6)),
    ("Y", 365.25, (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 5000)),
)


def shared_date(low: float, high: float) -> str:
    """The day, or the year of a short span, that the axis's label states and ticks leave out."""
    first, last = day_text(low), day_text(high)
    if first[:10] == last[:10]:
        return first[:10]
    return first[:4] if first[:4] == last[:4] and high - low < 100 else ""


def date_ticks(low: float, high: float) -> Iterator[dict[float, str]]:
    """Ever sparser sets of round moments."""
    shared = shared_date(low, high)
    cut = len(shared) + 1 if shared else 0
    for unit, length, multiples in _STEPS:
        for multiple in (one for one in multiples if (high - low) / (one * length) <= 10):
            ends = np.array([low, high]) * 86_400
            first, last = ends.astype("datetime64[s]").astype(f"datetime64[{unit}]").astype(int)
            counts = np.arange(first, last + 1)
            # NumPy counts years from 1970.
            moments = counts[(counts + 1970 * (unit == "Y")) % multiple == 0].astype(f"M8[{unit}]")
            days = moments.astype("datetime64[s]").astype(int) / 86_400
            texts = np.datetime_as_string(moments, unit="m" if unit == "h" else unit)  # type: ignore[call-overload]
            yield {
                day: text.replace("T", " ")[cut if unit not in "MY" else 0 :]
                for day, text in zip(days.tolist(), texts.tolist(), strict=True)
                if low <= day <= high
            }
