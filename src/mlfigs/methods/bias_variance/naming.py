"""Which terms an error has, what they are called, and how their numbers are written."""

import math
from collections.abc import Sequence
from typing import Any

from mlfigs.words import fixed


def summed_terms(entry: dict[str, Any]) -> list[str]:
    """The terms of a model's entry in metrics.json that add up to its error."""
    terms = ("bias2", "variance", "noise") if "bias2" in entry else ("bias", "net_variance")
    return [term for term in terms if entry.get(term) is not None]


def shown_terms(entry: dict[str, Any]) -> list[str]:
    """The summed terms, and plain variance, which the 0-1 loss leaves out of its sum."""
    return list(dict.fromkeys([*summed_terms(entry), "variance"]))


def term_word(term: str, is_real: bool) -> str:
    """What a term is called: on real data the bias holds the noise too."""
    return f"{term}_and_noise" if is_real and term.startswith("bias") else term


class TermFormat:
    """Terms to the decimals that suit the lowest error, so that they line up and none reads 0."""

    def __init__(self, entries: Sequence[dict[str, Any]]) -> None:
        sizes = [size for one in entries for size in (one["error"], 10 * (one["noise"] or 0))]
        self._last_digit = _third_digit(min(filter(None, sizes), default=1.0))

    def text(self, value: float) -> str:
        return self._to_digit(value, self._digit_for(value), value)

    def with_error(self, entry: dict[str, Any], term: str) -> str:
        """A term ± any standard error, with up to three more decimals where that would read 0."""
        value, reach = entry[term], entry["standard_error"].get(term)
        if not reach:
            return self.text(value)
        digit = self._digit_for(value)
        digit = max(min(digit, _third_digit(2 * reach) + 2), digit - 3)
        return " ± ".join(self._to_digit(one, digit, value) for one in (value, reach))

    def _digit_for(self, value: float) -> int:
        """The power of ten of the last digit to show."""
        if not value:
            return self._last_digit
        is_lost = abs(value) < 0.5 * 10.0**self._last_digit
        return _third_digit(value) + 2 if is_lost else max(self._last_digit, _third_digit(value))

    @staticmethod
    def _to_digit(value: float, digit: int, like: float) -> str:
        if digit >= -7 and abs(like) < 1e7:
            return fixed(value, max(-digit, 0))
        exponent = _third_digit(like) + 2 if like else digit
        return f"{fixed(value / 10.0**exponent, max(exponent - digit, 0))}e{fixed(exponent, 0)}"


def _third_digit(value: float) -> int:
    return math.floor(math.log10(abs(value))) - 2
