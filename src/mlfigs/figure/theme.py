"""Colours, markers and sizes. Lengths are points on a page that is 600 wide."""

from dataclasses import dataclass, replace
from typing import Any

from matplotlib.colors import to_hex, to_rgb

from mlfigs.look import Look

Ink = dict[str, Any]  # Keyword arguments for a matplotlib artist

PAGE_WIDTH = 600
# At 375 CSS pixels wide, a small x in the smallest of these is still over 5 pixels high.
TITLE_SIZE = 22.0
LABEL_SIZE = 17.5
SMALL_SIZE = 17.0

BOUNDARY_WIDTH = 1.8
CURVE_WIDTH = 2.2
MARKERS = ("o", "s", "^", "D", "v", "P", "X", "p", "*", "<", ">", "h")
# Sizes at which these markers look as large as a circle.
MARKER_SCALES = {"s": 0.88, "D": 0.8, "*": 1.45, "h": 1.05, "o": 1.0}
DASHES = ("-", (0, (3.5, 1.4)), (0, (1, 1.2)), (0, (4, 1.2, 1, 1.2)))
DOTS: Ink = {"linestyle": "none", "marker": "o"}
UNSNAPPED: Ink = {"snap": False}  # For lines that move, which would jump from pixel to pixel
MARGIN_STYLE: Ink = {"linewidth": 1.2, "linestyle": DASHES[1]}


@dataclass(frozen=True)
class Theme:
    paper: str
    ink: str
    muted: str
    rule: str
    # Blue and red as in the article, then colours after Okabe-Ito's and Paul Tol's schemes.
    classes: tuple[str, ...]
    runs: tuple[str, ...]
    terms: dict[str, str]
    fit: str
    mean: str
    tints: tuple[float, float, float]  # Strength of a region, from unsure to sure

    def tint(self, colour: str, strength: float) -> str:
        return mix(colour, self.paper, strength)

    def region(self, label: int, band: int = 1) -> str:
        return self.tint(self.classes[label], self.tints[band])

    def styled(self, style: Ink) -> Ink:
        """A style with our colour in place of any role that it names, such as "fit" or "muted"."""
        roles = ("ink", "muted", "rule", "fit", "mean")
        own = {key: style[key] for key in ("color", "facecolor") if style.get(key) in roles}
        return style | {key: getattr(self, role) for key, role in own.items()}

    def halo(self, label: int) -> str:
        return self.tint(self.classes[label], self.tints[-1] + 0.22)

    def legible(self, colour: str) -> str:
        """A mark's colour moved towards the ink, until text in it stands out on any tint."""
        ground = _luminance(self.tint(self.ink, 0.14))
        shades = (mix(self.ink, colour, tenths / 10) for tenths in range(11))
        return next(one for one in shades if not 1 / 3.6 < _luminance(one) / ground < 3.6)

    @property
    def neutral(self) -> str:
        return self.tint(self.muted, 0.12)


def _terms(bias: str, variance: str, third: str, error: str, residual: str) -> dict[str, str]:
    """Noise and net variance never appear together."""
    colours = {"error": error, "variance": variance, "residual": residual, "train_error": residual}
    return colours | {"bias2": bias, "bias": bias, "noise": third, "net_variance": third}


# fmt: off
THEMES = {
    "light": Theme(
        paper="#ffffff", ink="#1f2430", muted="#596070", rule="#b9bec8",
        classes=("#0868b5", "#d93a26", "#00966e", "#e8a000", "#8a4fc4", "#27bde0",
                 "#e868b0", "#8aa615", "#8a5218", "#6d7480", "#2b1f85", "#85153f"),
        runs=("#7b3fb8", "#1f2430", "#d98a00", "#12a3b8"),
        terms=_terms("#7b3fb8", "#e08e00", "#7fb8ae", "#1f2430", "#a9aeb9"),
        fit="#d93a26", mean="#0868b5", tints=(0.09, 0.2, 0.3),
    ),
    "dark": Theme(
        paper="#14171d", ink="#eceff4", muted="#a7afbd", rule="#4b5261",
        classes=("#4fa3f7", "#ff6f59", "#2fc99a", "#f5c02e", "#b68cf2", "#6fe6f2",
                 "#ff8fcb", "#b5d944", "#c98f52", "#b4bac4", "#6d6bf5", "#e0356f"),
        runs=("#b68cf2", "#eceff4", "#f5c02e", "#4fd3e3"),
        terms=_terms("#b68cf2", "#f5b32e", "#4f948a", "#eceff4", "#6b7384"),
        fit="#ff6f59", mean="#4fa3f7", tints=(0.17, 0.27, 0.38),
    ),
}
# For print: colours that also differ in lightness, so that they survive greyscale.
_IN_PRINT = replace(
    THEMES["light"], ink="#111111", muted="#444444", rule="#999999",
    classes=("#0b3f82", "#f28e1c", "#0b8a68", *THEMES["light"].classes[4:], "#d93a26"),
    runs=("#6a2fa8", "#111111", "#e89a18", "#0e8799"),
    terms=_terms("#4d2182", "#e8961a", "#c5e4de", "#111111", "#70757f"),
    fit="#e8701a", mean="#0b3f82", tints=(0.08, 0.17, 0.26),
)
# fmt: on


def theme_for(look: Look) -> Theme:
    theme = _IN_PRINT if (look.preset, look.theme) == ("paper", "light") else THEMES[look.theme]
    return replace(theme, classes=(*look.colors, *theme.classes[len(look.colors) :]))


def mix(top: str, under: str, strength: float) -> str:
    red, green, blue = (
        strength * a + (1 - strength) * b for a, b in zip(to_rgb(top), to_rgb(under), strict=True)
    )
    return to_hex((red, green, blue))


def _luminance(colour: str) -> float:
    """A colour's luminance, plus the 0.05 that makes the ratio of two a contrast ratio."""
    red, green, blue = (channel**2.2 for channel in to_rgb(colour))
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05
