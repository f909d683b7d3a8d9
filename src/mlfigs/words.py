"""Numbers and users' text, as pictures and snippets write them."""

import math
import re
from collections.abc import Mapping

# Pandoc's rule: no space inside either dollar and no digit after the second, so prices stay text.
_MATHS = re.compile(r"(?<!\\)(\$(?!\s)(?:[^$\\\n]|\\.)+?(?<!\s)\$)(?!\d)")


_SPLITS = {
    **dict.fromkeys(["train", "training"], "training"),
    **dict.fromkeys(["val", "valid", "validation", "dev"], "validation"),
    "test": "test",
}
_SPLIT = re.compile(f"^({'|'.join(_SPLITS)})_|_({'|'.join(_SPLITS)})$")


def split_of(key: str) -> tuple[str, str]:
    """Split a curve's name such as `val_loss` into its part of the data, if any, and quantity."""
    found = _SPLIT.search(key)
    return _SPLITS[found[1] or found[2]] if found else "", _SPLIT.sub("", key)


def split_maths(text: str) -> list[tuple[str, bool]]:
    r"""The pieces of a text, each with whether it is $maths$. Elsewhere `\$` is a dollar."""
    pieces = enumerate(_MATHS.split(text))
    return [
        (piece, True) if at % 2 else (piece.replace(r"\$", "$"), False)
        for at, piece in pieces
        if piece
    ]


def literal(text: str) -> str:
    """Escape the dollars in text from a data file, so that none starts maths."""
    return text.replace("$", r"\$")


def decimals_for(size: float, digits: int) -> int | None:
    """Decimals that show so many digits of a number this size; None if it needs an exponent."""
    if size and not 1e-5 <= abs(size) < 1e7:
        return None
    return max(digits - 1 - math.floor(math.log10(abs(size) or 1)), 0)


def fixed(value: float, decimals: int | None) -> str:
    text = f"{value:z.2e}" if decimals is None else f"{value:z,.{decimals}f}"
    return re.sub(r"e\+?(-?)0*(?=\d)", r"e\1", text).replace("-", "−")


def number(value: float, digits: int = 3) -> str:
    return fixed(value, decimals_for(value, digits))


def percent(share: float) -> str:
    """A share as a percentage, which is 100.0% or 0.0% only if it is exactly that."""
    return f"{min(max(share, 0.001), 0.999) if 0 < share < 1 else share:.1%}"


def score_text(key: str, value: float, digits: int = 3) -> str:
    """An accuracy as a percentage, or an error as a number."""
    return percent(value) if "accuracy" in key else number(value, digits)


def sweep_value(value: object) -> str:
    if isinstance(value, dict) and "class" in value:
        return str(value["class"])
    if isinstance(value, list):
        return "–".join(map(sweep_value, value))
    return f"{value:.15g}" if isinstance(value, float) else str(value)


def count_text(count: float) -> str:
    """Format a step's number, which may be a fraction of an epoch."""
    return f"{count:,.4f}".rstrip("0").rstrip(".")


def file_size(size: int) -> str:
    return f"{size / 1e6:.1f} MB" if size >= 999_500 else f"{max(size / 1e3, 1):.0f} kB"


def so_many(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def those(applies: Mapping[str, object]) -> list[str]:
    """The keys whose values are true."""
    return [key for key, value in applies.items() if value]
