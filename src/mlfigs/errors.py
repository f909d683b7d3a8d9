"""The one error that users see, and how it is worded."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from difflib import get_close_matches

Key = tuple[str | int, ...]

# Starts every message, so that it can be picked out of Snakemake's log.
PREFIX = "mlfigs: error: "
EXIT_BAD_INPUT = 2
EXIT_INTERRUPTED = 130
TEMPLATES_REFUSED = "templates run code, so they are refused; delete this"


class InputError(Exception):
    """Something that the user can put right; `key` is the setting to look at."""

    def __init__(self, message: str, *key: str | int) -> None:
        super().__init__(message, *key)
        self.message = message
        self.key: Key = key

    def __str__(self) -> str:
        return self.message

    def report(self) -> str:
        return "\n".join(PREFIX + line for line in self.message.splitlines())


@contextmanager
def under(*key: str | int) -> Iterator[None]:
    """Make the keys of errors raised inside relative to this one."""
    try:
        yield
    except InputError as error:
        raise InputError(error.message, *key, *error.key) from None


def dotted(key: Key) -> str:
    return "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in key)[1:]


def located(message: str, key: Key, places: Mapping[str, str]) -> str:
    """Put `file:line: key.path:` before a message, at the nearest key that was written."""
    prefixes = (dotted(key[:length]) for length in range(len(key), -1, -1))
    place = next(places[prefix] for prefix in prefixes if prefix in places)
    return " ".join(": ".join(filter(None, [place, dotted(key), message])).splitlines())


def suggestion(word: str, choices: Iterable[str]) -> str:
    """A hint for a word that is not among the choices: the closest one, or else all of them."""
    by_folded = {choice.casefold(): choice for choice in choices}
    if close := get_close_matches(word.casefold(), by_folded, n=1, cutoff=0.6):
        return f"did you mean {by_folded[close[0]]}?"
    return f"choose from {listed(by_folded.values())}" if by_folded else "there are none"


def listed(words: Iterable[str], most: int = 20) -> str:
    names = [shortened(word) for word in words]
    return ", ".join(names[:most]) + (", …" if len(names) > most else "")


def shortened(text: str, most: int = 60) -> str:
    """The user's text, escaped and cut to fit one line of a terminal."""
    printable = "".join(
        char if char.isprintable() else repr(char)[1:-1] for char in text[: most + 1]
    )
    return printable if len(text) <= most else printable[:most] + "…"
