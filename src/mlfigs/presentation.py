"""Settings narrowed to one language and theme, as plain data that is quick to load in a job."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from mlfigs.words import decimals_for, fixed, literal, say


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


def term_word(term: str, is_real: bool) -> str:
    """What a term is called: on real data the bias holds the noise too."""
    return f"{term}_and_noise" if is_real and term.startswith("bias") else term


def term_text(entry: dict[str, Any], value: float, extra: int = 0) -> str:
    """A value to the decimals, and any exponent, that suit a model's error: so terms line up."""
    decimals = decimals_for(entry["error"], 3)
    if decimals is not None:
        return fixed(value, decimals + extra)
    exponent = math.floor(math.log10(entry["error"]))
    return f"{fixed(value / 10.0**exponent, 2 + extra)}e{fixed(exponent, 0)}"


def with_error(entry: dict[str, Any], term: str) -> str:
    """A term ± its standard error, with up to three more decimals where that would read as 0."""
    reach = entry["standard_error"][term]
    visible = (n for n in range(4) if term_text(entry, reach, n) != term_text(entry, 0, n))
    extra = next(visible, 0)
    return f"{term_text(entry, entry[term], extra)} ± {term_text(entry, reach, extra)}"


def is_loss_per_point(sizes: Sequence[tuple[int, int]]) -> bool:
    """From each run's points and test points: sums over different numbers do not compare."""
    return len(set(sizes)) > 1 or any(tests for _, tests in sizes)
