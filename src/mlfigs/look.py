"""Settings narrowed to one language and theme, as plain data that is quick to load in a job."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from mlfigs.errors import InputError, suggestion
from mlfigs.locales import phrases
from mlfigs.words import literal, those

THEME_NAMES = ("light", "dark")
# Formats, best first: what the most platforms show in place.
STILLS, FILMS = ("png", "svg", "pdf"), ("gif", "webp", "mp4")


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
    preset: str = "article"
    heading: bool = True
    text_scale: float = 1.0

    @classmethod
    def from_style(cls, style: dict[str, Any], language: str, theme: str = "light") -> "Look":
        """The look of a figure's stored style, in which every key is filled in."""
        own = {key: style[key] for key in ("width", "height", "xlim", "ylim")}
        # A figure that release 0.1.0 built has none of these.
        own |= {key: style[key] for key in ("preset", "heading", "text_scale") if key in style}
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
        return str(phrases(self.language)[key]).format(**values)

    def say_those(self, applies: Mapping[str, object], **values: object) -> list[str]:
        return [self.say(key, **values) for key in those(applies)]

    def parameter(self, param: str, capital: bool = False) -> str:
        """A `set_params` name in words, if it is a usual one."""
        name = param.split("__")[-1].split(".")[-1]
        if (words := phrases(self.language)["parameters"].get(name)) is None:
            return literal(name)
        return words[0].upper() + words[1:] if capital else words

    def check_class_names(self, classes: Sequence[str]) -> None:
        """Refuse names that are meant for classes which the data does not have."""
        for key in self.class_names.keys() - {*classes, *(f"#{at}" for at in range(len(classes)))}:
            if key.startswith("#"):
                raise InputError(
                    f"the data has only {len(classes)} classes", "style", "class_names"
                )
            hint = suggestion(key, classes)
            raise InputError(f"no class has this label; {hint}", "style", "class_names", key)

    def name(self, key: str) -> str:
        return self.names.get(key, key)

    def class_name(self, position: int, label: str) -> str:
        is_number = label.removeprefix("-").isdecimal()
        default = self.say("class", name=label.replace("-", "−")) if is_number else literal(label)
        return self.class_names.get(label) or self.class_names.get(f"#{position}") or default


def variant_suffix(language: str, theme: str = "light") -> str:
    return "".join(f".{part}" for part in (language, theme) if part not in ("en", "light"))
