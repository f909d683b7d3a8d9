"""The same matplotlib on every machine: our settings, our fonts, and no missing glyph."""

import hashlib
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

import matplotlib
from matplotlib.font_manager import FontEntry, FontProperties, fontManager, get_font

from mlfigs.errors import InputError, shortened

_BUNDLED = Path(matplotlib.get_data_path()) / "fonts"
_SETTINGS = {
    "text.hinting": "no_hinting",
    "lines.solid_capstyle": "round",
    "agg.path.chunksize": 20_000,
    "mathtext.fontset": "stixsans",
    "pdf.fonttype": 42,
    "svg.hashsalt": "mlfigs",
}


class Fonts:
    """The user's font, if any, then Source Sans, and DejaVu Sans and IPAexGothic for the rest."""

    def __init__(self, own: Path | None = None) -> None:
        latin = _folder_of("font_source_sans_pro") / "files"
        japanese = _folder_of("matplotlib_fontja") / "fonts" / "ipaexg.ttf"
        paths = [latin / "SourceSansPro-Regular.ttf", _BUNDLED / "ttf" / "DejaVuSans.ttf", japanese]
        try:
            paths = [own, *paths] if own else paths
            self._faces = [get_font(path) for path in paths]
        except (RuntimeError, OSError):
            raise InputError(
                "this is not a font file; use a .ttf or .otf", "style", "font"
            ) from None
        self._is_own = own is not None
        # Under names of our own, and without the system's fonts, nothing installed can stand in.
        every = [*paths, own or latin / "SourceSansPro-Semibold.ttf"]
        names = {path: hashlib.sha256(bytes(path)).hexdigest()[:16] for path in every}
        self._families = [names[path] for path in paths]
        self._strong_families = [names[every[-1]], *self._families[1:]]
        self._entries = [
            FontEntry(fname=str(path), name=family, size="scalable")
            for path, family in names.items()
        ]

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """matplotlib with our settings and fonts, and afterwards as it was."""
        theirs = fontManager.ttflist
        if self._entries[0] in theirs[-len(self._entries) :]:
            yield
            return
        bundled = [entry for entry in theirs if entry.fname.startswith(str(_BUNDLED))]
        fontManager.ttflist = bundled + self._entries
        try:
            with matplotlib.rc_context():
                matplotlib.rcdefaults()
                matplotlib.rcParams.update(_SETTINGS)  # type: ignore[arg-type]
                yield
        finally:
            fontManager.ttflist = theirs

    def at(self, size: float, is_strong: bool = False, text: str = "") -> FontProperties:
        """The fonts at a size; given a text, only those it needs, as each is slow to look up."""
        families = self._strong_families if is_strong else self._families
        is_plain = text.isascii() and text and not self._is_own
        return FontProperties(family=families[:1] if is_plain else families, size=size)

    def require_glyphs(self, text: str, within: str) -> None:
        for char in sorted(set(text)):
            if not any(face.get_char_index(ord(char)) for face in self._faces):
                name = unicodedata.name(char, "a control character").lower()
                raise InputError(
                    f"no font has {shortened(char)} (U+{ord(char):04X}, {name}), in "
                    f"'{shortened(within)}'; remove it, or set `font` to a font file that has it",
                    "style",
                    "font",
                )


def _folder_of(name: str) -> Path:
    # Found without importing the package, which may change matplotlib's global font.
    package = find_spec(name)
    assert package is not None
    return Path(str(package.origin)).parent
