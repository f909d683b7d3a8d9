"""Settings narrowed to one language and theme, as plain data that is quick to load in a job."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from mlfigs.words import PARAMETERS, fixed, literal, say


@dataclass(frozen=True)
class Look:
    language: str = "en"
    theme: str = "light"
    width: int = 800
    height: int | None = None
    title: str | None = None
    xlabel: str | None = None
    ylabel: str | None = None
    class_names: dict[str, str] = field(default_factory=dict)  # By label, or "#position"
    names: dict[str, str] = field(default_factory=dict)
    colors: list[str] = field(default_factory=list)
    xlim: list[float] | None = None
    ylim: list[float] | None = None

    @classmethod
    def from_style(cls, style: dict[str, Any], language: str, theme: str = "light") -> "Look":
        """`style` is a figure's, with every key filled in."""
        own = {key: style[key] for key in ("width", "height", "xlim", "ylim")}
        own |= {key: (style[key] or {}).get(language) for key in ("title", "xlabel", "ylabel")}
        for key in ("class_names", "names"):
            own[key] = {
                name: text[language] for name, text in style[key].items() if text.get(language)
            }
        return cls(language, theme, colors=style["colors"].get(theme, []), **own)

    @property
    def suffix(self) -> str:
        return variant_suffix(self.language, self.theme)

    def say(self, key: str, **values: object) -> str:
        return say(self.language, key, **values)

    def say_those(self, applies: dict[str, bool], **values: object) -> list[str]:
        return [self.say(key, **values) for key in applies if applies[key]]

    def parameter(self, param: str, capital: bool = False) -> str:
        """A `set_params` name in words, if it is a usual one."""
        name = param.split("__")[-1]
        if name not in PARAMETERS:
            return literal(name)
        words = self.say(name)
        return words[0].upper() + words[1:] if capital else words

    def name(self, key: str) -> str:
        return self.names.get(key, key)

    def class_name(self, position: int, label: str, is_generated: bool) -> str:
        default = self.say("class", name=label) if is_generated else literal(label)
        return self.class_names.get(label) or self.class_names.get(f"#{position}") or default


@dataclass(frozen=True)
class Timing:
    frames: int | str = "auto"
    fps: float = 25.0
    hold_seconds: float = 2.0
    loop: bool = True
    formats: list[str] = field(default_factory=lambda: ["gif"])
    max_mb: float | None = None
    may_shrink: bool = False  # Whether the size was left to us, so that a budget may reduce it


def variant_suffix(language: str, theme: str = "light") -> str:
    return "".join(f".{part}" for part in (language, theme) if part not in ("en", "light"))


def summed_terms(entry: dict[str, Any]) -> list[str]:
    """The terms of a model's entry in metrics.json that add up to its error."""
    terms = ("bias2", "variance", "noise") if "bias2" in entry else ("bias", "net_variance")
    return [term for term in terms if entry[term] is not None]


def shown_terms(entry: dict[str, Any]) -> list[str]:
    """With plain variance, which the 0-1 loss leaves out of its sum."""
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


def is_loss_per_point(sizes: Sequence[tuple[int, int]]) -> bool:
    """From each run's points and test points: sums over different numbers do not compare."""
    return len(set(sizes)) > 1 or any(tests for _, tests in sizes)
