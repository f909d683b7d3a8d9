"""Dates in a table's cells, as days since 1970."""

import re
from datetime import UTC, datetime, timedelta

from mlfigs.inputs.numbers import plain

_EPOCH = datetime(1970, 1, 1)
_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()  # noqa: SIM905
_TIME = r"(?:[ T]+(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d))? ?(?P<half>[ap]m)?)?"
_YEAR_FIRST = (
    r"(?P<year>\d{4})(?:[-/年]|\.(?=\d\d?\.))(?P<month>\d\d?)(?:[-/.月](?P<day>\d\d?)日?|月)?"
)
_NAMED = (
    r"(?P<day>\d\d?)[- ](?P<month>[a-z]{3,9})\.?[- ](?P<year>\d{4})",
    r"(?P<month>[a-z]{3,9})\.? (?P<day>\d\d?),? (?P<year>\d{4})",
)
_ORDERS = {
    "dmy": r"(?P<day>\d\d?)[-/.](?P<month>\d\d?)[-/.](?P<year>\d{4})",
    "mdy": r"(?P<month>\d\d?)[-/](?P<day>\d\d?)[-/](?P<year>\d{4})",
}
_FORMS = {
    order: [re.compile(form + _TIME, re.I | re.A) for form in (_YEAR_FIRST, own, *_NAMED)]
    for order, own in _ORDERS.items()
}
ORDERS = tuple(_ORDERS)


def cell_day(cell: str, order: str = "dmy") -> float | None:
    """A cell's date as days since 1970, or None. `order` decides what 01/02/2024 is."""
    text = plain(cell)
    try:
        if text[4:5] == text[7:8] == "-" and len(text) > 9 and text[5].isdigit():
            moment = _from_iso(text) or _from_parts(text, order)
        else:
            moment = _from_parts(text, order)
    except (ValueError, OverflowError):
        return None
    return (moment - _EPOCH) / timedelta(days=1) if moment else None


def day_text(day: float) -> str:
    moment = _EPOCH + timedelta(milliseconds=round(day * 86_400_000))
    return moment.isoformat(" ").removesuffix(" 00:00:00")


def _from_iso(text: str) -> datetime | None:
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        return None
    return moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment


def _from_parts(text: str, order: str) -> datetime | None:
    parts = next(filter(None, (form.fullmatch(text) for form in _FORMS[order])), None)
    if parts is None:
        return None
    name = parts["month"].lower()
    month = int(name) if name.isdigit() else _MONTHS.index(name[:3]) + 1
    hour, minute, second = (int(parts[key] or 0) for key in ("hour", "minute", "second"))
    if parts["half"]:
        hour = hour % 12 + 12 * (parts["half"].lower() == "pm")
    return datetime(int(parts["year"]), month, int(parts["day"] or 1), hour, minute, second)
