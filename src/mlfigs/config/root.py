"""The whole config, and the checks that span its figures."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field, create_model

from mlfigs import limits
from mlfigs.errors import InputError, Key
from mlfigs.methods import METHODS
from mlfigs.settings.fields import Flag, Name, Number, Section, as_text
from mlfigs.settings.figure import AllFigures, FigureSettings
from mlfigs.settings.style import Style
from mlfigs.timing import check_size, frame_count

_POST_SUFFIXES = (".md", ".markdown", ".mdx", ".qmd", ".rmd", ".rmarkdown")
_FOLDERS_WITHOUT_POSTS = ("figures", "figures.kept", "results", "node_modules", ".venv")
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


class JobLimits(Section):
    """A job that passes one of these is stopped, with an error that names its figure or model."""

    fit_seconds: Allowance = 60.0
    """The seconds for one fit of a scikit-learn model, and for its predictions at one step."""
    minutes: Allowance = 30.0
    """The minutes for all the jobs of one build, added up. Finished jobs are kept for the next."""
    memory_gb: Allowance = 4.0
    """The memory for one job, with its workers."""


def _is_glob(pattern: str) -> bool:
    return bool(set(pattern) & set("*?["))


def post_paths(home: Path, patterns: list[str]) -> list[Path]:
    """Each file that is named, even if it is missing, and the Markdown files that a glob finds."""
    found = dict[str, Path]()
    for pattern in patterns:
        paths = [home / pattern]
        if _is_glob(pattern) and not paths[0].is_file():
            paths = [
                path
                for path in sorted(home.glob(f"{pattern}/*" if pattern.endswith("**") else pattern))
                if path.suffix.lower() in _POST_SUFFIXES and path.is_file()
                if path.relative_to(home).parts[0] not in _FOLDERS_WITHOUT_POSTS
            ]
        for path in paths:
            found.setdefault(os.path.realpath(path), path)
    return list(found.values())


class Site(Section):
    """Where figures are published. Paths are relative to the config."""

    posts: Annotated[
        list[Name], BeforeValidator(lambda one: [one] if isinstance(one, str) else one)
    ] = []
    """Markdown files of any kind, as `articles/*.md`, whose [spans](posts.md) are kept current."""
    images: Name | None = None
    """A folder that gets a copy of each picture, as `NAME/FILE`, and nothing else."""
    html: Flag = True
    """`false` for a site that shows no HTML, as Zenn: pictures then have only their first theme."""

    def check(self) -> None:
        for key, path in [*(("posts", one) for one in self.posts), ("images", self.images or "x")]:
            if Path(path).is_absolute() or Path(os.path.normpath(path)).parts[:1] in (
                (),
                ("figures",),
                ("results",),
            ):
                raise InputError("must be a relative path, outside figures/ and results/", key)
            if re.search(r"[^/]\*\*|\*\*[^/]", path):
                raise InputError("`**` must stand alone between slashes, as in posts/**/*.md", key)
        for pattern in self.posts:
            suffix = Path(pattern).suffix.lower()
            if suffix not in _POST_SUFFIXES and not _is_glob(suffix or Path(pattern).name):
                kinds = ", ".join(_POST_SUFFIXES)
                raise InputError(f"{pattern} is no Markdown file; a post ends in {kinds}", "posts")


class _Defaults(Section):
    style: Style = Field(default_factory=Style)


def _section(figure: Any) -> tuple[Any, Any]:
    return Annotated[dict[FigureName, figure], MayBeEmpty], Field(
        {}, description="Figures by name."
    )


_sections: dict[str, Any] = {key: _section(kind.settings) for key, kind in METHODS.items()}
_Sections: Any = create_model("_Sections", __base__=_Defaults, **_sections)


class Config(_Sections):  # type: ignore[misc]
    """Every section may be left out. Top-level keys that start with `x-` can hold anchors."""

    gallery: Flag = True
    """Whether to write `figures/index.html`."""
    site: Site = Field(default_factory=Site)
    limits: JobLimits = Field(default_factory=JobLimits)

    @property
    def figures(self) -> AllFigures:
        return {name: figure for _, name, figure in self.by_section()}

    def by_section(self) -> Iterator[tuple[str, str, FigureSettings]]:
        """Yield the section, name and settings of each figure."""
        for section in METHODS:
            for name, figure in getattr(self, section).items():
                yield section, name, figure


def naming_faults(data: dict[str, Any]) -> Iterator[tuple[Key, str]]:
    """Clashing and dangling names. Takes unvalidated data, to be reported with other faults."""
    sections: dict[str, Any] = {
        key: data[key] if isinstance(data.get(key), dict) else {} for key in METHODS
    }
    seen: dict[str, str] = {}
    for section, figures in sections.items():
        for name in figures:
            if (folded := as_text(name).casefold()) in seen:
                yield (section, name), f"would share a folder with {seen[folded]}; rename one"
            seen.setdefault(folded, f"{section}.{name}")
    if len(seen) > limits.FIGURES:
        yield (), f"{len(seen):,} figures are over the limit of {limits.FIGURES}"
    names = {section: list(map(as_text, figures)) for section, figures in sections.items()}
    for section, figures in sections.items():
        for name, written in figures.items():
            for key, message in METHODS[section].settings.dangling(written, names):
                yield (section, name, *key), message


def size_faults(config: Config) -> Iterator[tuple[Key, str]]:
    """Faults that depend on the style and the runs that a figure inherits."""
    figures = config.figures
    for section, name, figure in config.by_section():
        try:
            figure = figure.resolved(figures)
            if figure.animation:
                style = figure.full_style(config.style, figures)
                frames = frame_count(figure.animation.frames, figure.step_count(figures))
                check_size(frames, style.width, style.height)
        except InputError as error:
            yield (section, name, *error.key), error.message
