"""How a figure looks, and how its animation plays."""

import re
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from mlfigs import limits
from mlfigs.errors import InputError, suggestion
from mlfigs.inputs.dates import cell_day
from mlfigs.look import THEME_NAMES
from mlfigs.settings.fields import (
    BoundedText,
    Coordinate,
    Flag,
    Keyword,
    Keywords,
    LanguageName,
    Name,
    Number,
    Section,
    Translated,
    keyword,
    shown,
)
from mlfigs.timing import Timing

_PRESETS: dict[str, dict[str, Any]] = {
    "article": {"width": 800, "height": None, "heading": True, "text_scale": 1.0},
    "slide": {"width": 1600, "height": 900, "heading": True, "text_scale": 0.8},
    "paper": {
        "width": 1020,
        "height": None,
        "heading": False,
        "text_scale": 1.15,
        "formats": ["pdf", "png"],
    },
}
NO_FFMPEG = "mp4 needs ffmpeg, which is optional; get it with `pip install imageio-ffmpeg`"


def _as_hex(colour: str) -> str:
    if re.fullmatch("#?[0-9a-fA-F]{6}", colour):
        return "#" + colour.removeprefix("#").lower()
    from PIL import ImageColor

    try:
        red, green, blue = ImageColor.getrgb(colour)  # type: ignore[misc]
        return "#" + bytes([red, green, blue]).hex()
    except ValueError:
        hint = suggestion(colour, ImageColor.colormap)
        raise ValueError(
            f'{shown(colour)} is not a colour such as "#0072b2" or teal'
            + (f"; {hint}" if hint.endswith("?") else "")
        ) from None


def _in_both_themes(value: Any) -> Any:
    return value if isinstance(value, dict) else dict.fromkeys(THEME_NAMES, value)


def _day_if_date(value: Any) -> Any:
    day = cell_day(value) if isinstance(value, str) and re.match(r"\d{4}[-/]", value) else None
    return value if day is None else day


def _rising(ends: tuple[float, float]) -> tuple[float, float]:
    low, high = ends
    if not high - low > 1e-13 * max(abs(low), abs(high), 1e-20):
        raise ValueError("must be [low, high], with low below high")
    return ends


def _by_position(names: Any) -> Any:
    """Key a list of class names by position, as `#0`, which cannot be mistaken for a label."""
    return {f"#{at}": name for at, name in enumerate(names)} if isinstance(names, list) else names


def _off_or_on(value: Any) -> Any:
    switch = {"false": False, "no": False, "off": False, "true": {}, "yes": {}, "on": {}}
    if isinstance(value, dict) or value is None:
        return value or {}
    if (word := keyword(str(value))) not in switch:
        raise ValueError(f"must be false, or a mapping such as {{fps: 10}}, not {shown(value)}")
    return None if switch[word] is False else {}


ThemeName: Any = Literal[THEME_NAMES]
Colours = Annotated[list[Annotated[Name, AfterValidator(_as_hex)]], Field(max_length=12)]
End = Annotated[Coordinate, BeforeValidator(_day_if_date, json_schema_input_type=Coordinate | str)]
Limits = Annotated[tuple[End, End], AfterValidator(_rising)]
Pixels = Annotated[int, Number(200, limits.SIDE_PIXELS, whole=True)]
NonEmpty = Field(min_length=1)


class Style(Section):
    """The defaults at the top level; a figure's own `style` overrides them key by key."""

    preset: Annotated[Literal["article", "slide", "paper"], Keyword] = "article"
    """`slide` is 1600×900. `paper` is a column for print, with no heading, as PDF and PNG."""
    width: Pixels = 800
    """The width in pixels. Text and lines scale with it."""
    height: Pixels | None = None
    """The height in pixels. Left out, it follows the layout."""
    formats: Annotated[list[Literal["png", "svg", "pdf"]], NonEmpty, Keywords] = ["png"]
    """The file formats of the stills."""
    languages: Annotated[list[LanguageName], NonEmpty, Keywords] = ["en"]
    """Every picture is drawn in each."""
    themes: Annotated[list[ThemeName], NonEmpty, Keywords] = ["light"]
    """Every picture is drawn in each."""
    title: Translated | None = None
    """Heads each picture, in place of the built-in line that says what it shows."""
    heading: Flag = True
    """`false` leaves out the title, for pictures that get a caption elsewhere."""
    text_scale: Annotated[float, Number(0.4, 2)] = 1.0
    """A factor on all text, and on lines and markers with it."""
    caption: Translated | None = None
    """The caption in the snippet and the gallery. Left out, one is written from the numbers."""
    alt: Translated | None = None
    """Starts the alt text of each picture, before the built-in description."""
    xlabel: Translated | None = None
    """The label of the data's horizontal axis."""
    ylabel: Translated | None = None
    """The label of the data's vertical axis."""
    class_names: Annotated[
        dict[Name, Translated],
        BeforeValidator(
            _by_position, json_schema_input_type=list[Translated] | dict[Name, Translated]
        ),
    ] = {}
    """A list in class order, or a mapping from labels."""
    names: dict[Name, Translated] = {}
    """What to call models, and the runs of a comparison, by their keys."""
    colors: Annotated[
        dict[ThemeName, Colours],
        BeforeValidator(_in_both_themes, json_schema_input_type=Colours | dict[ThemeName, Colours]),
    ] = {}
    """The classes' colours in order: `["#0072b2", teal]`, or a list each for `light` and `dark`."""
    xlim: Limits | None = None
    """The range of the data's horizontal axis, as numbers or dates. Left out, it fits the data."""
    ylim: Limits | None = None
    """The range of the data's vertical axis."""
    font: Name | None = None
    """A .ttf or .otf file, relative to the config. The shipped fonts fill its gaps."""
    url_prefix: BoundedText = "figures"
    """Where the snippet's image links expect `figures/`, such as `/images`."""

    def over(self, defaults: "Style", only: set[str] | None = None) -> "Style":
        """This style laid over the defaults. A preset counts as keys of the style that names it."""
        own = self.with_preset()
        keys = own.model_fields_set & only if only else own.model_fields_set
        return defaults.with_preset().model_copy(update={key: getattr(own, key) for key in keys})

    def with_preset(self) -> "Style":
        if "preset" not in self.model_fields_set:
            return self
        usual = _PRESETS[self.preset]
        if usual["height"] and "width" in self.model_fields_set:
            usual = usual | {
                "height": max(2 * round(self.width * usual["height"] / usual["width"] / 2), 200)
            }
        return self.model_copy(
            update={key: usual[key] for key in usual.keys() - self.model_fields_set}
        )


class Playback(Section):
    frames: Annotated[
        int | Literal["auto", "all"], Number(2, limits.FRAMES, whole=True, words=("auto", "all"))
    ] = "auto"
    """`auto` shows the first steps one by one and thins later ones, to at most 150."""
    fps: Annotated[float, Number(0.1, 50, why="a GIF cannot play faster")] = 25.0
    """Frames a second."""
    hold_seconds: Annotated[float, Number(0, 60)] = 2.0
    """How long the last frame stays."""
    intro_seconds: Annotated[float, Number(0, 10)] = 0.5
    """How long the first frame stays. The next ones speed up to `fps`."""
    loop: Flag = True
    """Whether it starts again."""
    formats: Annotated[list[Literal["gif", "webp", "mp4"]], NonEmpty, Keywords] = ["gif"]
    """`mp4` needs the `mp4` extra."""
    max_mb: Annotated[float, Number(0, 10_000, above=True)] | None = None
    """The largest file, in millions of bytes. Left out: 3 with `frames: auto`, else no limit."""

    def timing(self, style: Style) -> Timing:
        may_shrink = "width" not in style.model_fields_set and not style.height
        return Timing(**self.model_dump(include=set(Playback.model_fields)), may_shrink=may_shrink)


def switchable(section: type[Playback]) -> BeforeValidator:
    """Let `false` turn an animation off."""
    return BeforeValidator(_off_or_on, json_schema_input_type=section | bool)


def check_names(style: Style, known: list[str]) -> None:
    for name in sorted(style.names.keys() - set(known)):
        raise InputError(
            f"nothing here has this name; {suggestion(name, known)}", "style", "names", name
        )
