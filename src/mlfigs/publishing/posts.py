"""The posts whose marked spans are kept current."""

import re
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from mlfigs.errors import InputError, located, under
from mlfigs.inputs.files import read_bytes
from mlfigs.locales import LANGUAGES
from mlfigs.publishing.cards import Card
from mlfigs.publishing.disk import staged
from mlfigs.publishing.quoting import quoted
from mlfigs.publishing.spans import Span, filled, front_matter, spans_in
from mlfigs.workflow.plan import Plan

_SUFFIXES = (".md", ".markdown", ".qmd", ".rmd")
_NO_POSTS = ("figures", "figures.kept", "results", "node_modules", ".venv")
_MOST_TRIES = 20


@dataclass(frozen=True)
class Revision:
    path: Path
    old: bytes
    new: bytes
    stale: list[tuple[Span, str, str]]  # With what each holds, and what it should


def post_paths(plan: Plan, may_be_missing: bool = False) -> list[Path]:
    home, found = Path(plan.config_folder), dict[Path, Path]()
    for pattern in plan.site["posts"]:
        own = [home / pattern] if (home / pattern).is_file() else sorted(home.glob(pattern))
        if not (own or may_be_missing or set(pattern) & set("*?[")):
            raise InputError(located(f"there is no file {pattern}", ("site", "posts"), plan.places))
        for path in own:
            is_ours = path.relative_to(home).parts[0] in _NO_POSTS
            if path.suffix.lower() in _SUFFIXES and not is_ours and path.is_file():
                found.setdefault(path.resolve(), path)
    return list(found.values())


class Posts:
    def __init__(self, plan: Plan, cards: list[Card]) -> None:
        self._plan, self._cards = plan, {card.name: card for card in cards}

    def revisions(self) -> list[Revision]:
        """Of those that are not current. Raises every fault in any of them at once."""
        found, faults = [], []
        for path in post_paths(self._plan):
            try:
                found.append(self._revision(path))
            except InputError as error:
                faults.append(error.message)
        if faults:
            raise InputError("\n".join(faults))
        return [revision for revision in found if revision.stale]

    def write(self, revision: Revision) -> None:
        """A post that was saved since it was read is read again."""
        target = revision.path.resolve()
        for _ in range(_MOST_TRIES):
            file = staged(target, revision.new)
            try:
                shutil.copymode(target, file)
                if target.read_bytes() == revision.old:
                    file.replace(target)
                    return
            finally:
                file.unlink(missing_ok=True)
            revision = self._revision(revision.path)
        raise InputError(f"{revision.path} keeps changing; build again")

    def _revision(self, path: Path) -> Revision:
        old = read_bytes(path, "DATA_BYTES")
        if old.startswith((b"\xff\xfe", b"\xfe\xff")):
            raise InputError(f"{path} is UTF-16; save it as UTF-8")
        text = old.decode(errors="surrogateescape")
        try:
            fillings = dict(self._fillings(text, path))
        except InputError as error:
            raise InputError(f"{path}:{error.key[0]}: {error.message}") from None
        stale = [(one, text[one.start : one.end], new) for one, new in fillings.items()]
        stale = [(span, held, new) for span, held, new in stale if held != new]
        return Revision(path, old, filled(text, fillings).encode(errors="surrogateescape"), stale)

    def _fillings(self, text: str, path: Path) -> Iterator[tuple[Span, str]]:
        spans = list(spans_in(text))
        own = filled(text, dict.fromkeys(spans, ""))
        language, is_utf8 = _language(own, path), not re.search("[\udc80-\udcff]", own)
        for span in spans:
            with under(span.line):
                content = quoted(span.name, self._cards, self._plan.figures, language)
                if content is None:
                    continue
                if "\n" in content and not (span.indent is not None and span.ends_line):
                    raise InputError("a table's markers need lines of their own")
                if not (is_utf8 or content.isascii()):
                    raise InputError("this post is not UTF-8; save it as that")
            yield span, span.filling(content)


def _language(text: str, path: Path) -> str:
    """As its front matter or its name says, or else as its script suggests."""
    declared = re.findall(r"(?m)^lang(?:uage)?\s*[:=]\s*['\"]?([a-z]{2})", front_matter(text))
    for language in [*declared, *reversed(path.name.split(".")[1:-1])]:
        if language in LANGUAGES:
            return str(language)
    return "ja" if 30 * len(re.findall("[ぁ-ヶ]", text)) > len(re.findall("[a-z]", text)) else "en"
