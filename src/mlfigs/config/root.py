"""The whole config, and the checks that span its figures."""

import re
import unicodedata
from collections.abc import Iterator
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field

from mlfigs import limits
from mlfigs.config.bias_variance import BiasVariance
from mlfigs.config.classification import Classification, Comparison
from mlfigs.config.fields import Flag, Name, Number, Section
from mlfigs.config.style import Style
from mlfigs.errors import InputError, Key, suggestion

SECTIONS = ("classification", "comparisons", "bias_variance")
Figure = Classification | Comparison | BiasVariance

_OF_THE_DATA = {"xlabel", "ylabel", "class_names", "colors", "xlim", "ylim", "font"}
_RESERVED = r"index\.html|manifest\.json|(con|prn|aux|nul|com\d|lpt\d)(\..*)?"


def _folder_name(name: str) -> str:
    if re.search(r'[/\\:*?"<>|]|^\.|\.$', name) or not name.replace("\u3000", " ").isprintable():
        raise ValueError(
            "a figure's name becomes a folder, so it cannot start or end with a dot, "
            'or hold any of / \\ : * ? " < > |'
        )
    if re.fullmatch(_RESERVED, name, re.IGNORECASE):
        raise ValueError("this name is reserved; choose another")
    if len(name) > 60:
        raise ValueError("a figure's name is limited to 60 characters")
    return name


FigureName = Annotated[Name, AfterValidator(_folder_name)]
MayBeEmpty = BeforeValidator(lambda figures: {} if figures is None else figures)


Allowance = Annotated[float, Number(0, 10**6, above=True)]


class Budget(Section):
    """A job that passes one of these is stopped, with an error that names its figure or model."""

    fit_seconds: Allowance = 60.0
    """For one fit of a scikit-learn model."""
    minutes: Allowance = 30.0
    """For all the jobs of one build, added up. Finished jobs are kept for the next."""
    memory_gb: Allowance = 4.0
    """For one job, with its workers."""


class Config(Section):
    """Every section may be left out. Top-level keys that start with `x-` can hold anchors."""

    style: Style = Field(default_factory=Style)
    classification: Annotated[dict[FigureName, Classification], MayBeEmpty] = {}
    """Figures by name."""
    comparisons: Annotated[dict[FigureName, Comparison], MayBeEmpty] = {}
    """Figures by name."""
    bias_variance: Annotated[dict[FigureName, BiasVariance], MayBeEmpty] = {}
    """Figures by name."""
    gallery: Flag = True
    """Whether to write `figures/index.html`, and the `.frames.js` files that its player loads."""
    limits: Budget = Field(default_factory=Budget)

    def figures(self) -> Iterator[tuple[str, str, Figure]]:
        """Each figure after its section and its name."""
        for section in SECTIONS:
            for name, figure in getattr(self, section).items():
                yield section, name, figure

    def style_of(self, figure: Figure) -> Style:
        """A figure's style over the top-level one. Comparisons label data as their first run."""
        style = self.style
        if isinstance(figure, Comparison):
            style = self.classification[figure.of[0]].style.over(style, only=_OF_THE_DATA)
        return figure.style.over(style)

    def steps(self, figure: Figure) -> int:
        """How many states a figure's animation chooses its frames from."""
        if isinstance(figure, Comparison):
            return max(self.steps(self.classification[name]) for name in figure.of)
        if isinstance(figure, Classification):
            return figure.train.iterations + 1
        return figure.data.n_repeat


def naming_faults(data: dict[str, Any]) -> Iterator[tuple[Key, str]]:
    """Clashing and dangling names. Takes unvalidated data, to be reported with other faults."""
    sections: dict[str, Any] = {
        key: data[key] if isinstance(data.get(key), dict) else {} for key in SECTIONS
    }
    seen: dict[str, str] = {}
    for section, figures in sections.items():
        for name in figures:
            if (folded := _folded(name)) in seen:
                yield (section, name), f"would share a folder with {seen[folded]}; rename one"
            seen.setdefault(folded, f"{section}.{name}")
    if len(seen) > limits.FIGURES:
        yield (), f"{len(seen):,} figures are over the limit of {limits.FIGURES}"
    runs = [_composed(name) for name in sections["classification"]]
    for name, comparison in sections["comparisons"].items():
        of = comparison.get("of") if isinstance(comparison, dict) else None
        for at, run in enumerate(of if isinstance(of, list) else []):
            if _composed(str(run)) not in runs:
                hint = suggestion(str(run), runs)
                yield (
                    ("comparisons", name, "of", at),
                    f"no classification figure has this name; {hint}",
                )


def size_faults(config: Config) -> Iterator[tuple[Key, str]]:
    """Animations that are too large, which depends on the style and the runs that they inherit."""
    for section, name, figure in config.figures():
        try:
            if figure.animation:
                figure.animation.check_size(config.steps(figure), config.style_of(figure))
        except InputError as error:
            yield (section, name, *error.key), error.message


def _composed(name: str) -> str:
    return unicodedata.normalize("NFC", name).strip()


def _folded(name: str) -> str:
    return _composed(name).casefold()
