"""Reading the files that a config names."""

import re
from pathlib import Path

import chardet

from mlfigs import limits
from mlfigs.errors import InputError

# What Excel, Notepad and pandas write in English, Western European and Japanese locales.
_USUAL_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "cp932", "cp1252"]
_NON_ASCII_WORDS = re.compile(rb"[A-Za-z]{0,20}+[\x80-\xff][^,;\t\r\n]*")


def read_bytes(path: Path, limit: str, *key: str | int) -> bytes:
    """A file's content, unless it is missing or larger than the named limit."""
    try:
        if not path.is_file():
            raise InputError(f"there is no file {path}", *key)
        limits.enforce(limit, path.stat().st_size, *key)
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}", *key) from None


def decode(content: bytes, encoding: str | None = None) -> str:
    """Bytes as text, in the encoding given or else the one that chardet finds."""
    # Only the words beyond ASCII tell encodings apart; a table's digits would drown them.
    words = b" ".join(dict.fromkeys(_NON_ASCII_WORDS.findall(content)))
    detected = chardet.detect(words, include_encodings=_USUAL_ENCODINGS, no_match_encoding="cp932")
    try:
        return content.decode(encoding or detected["encoding"] or "utf-8").removeprefix("\ufeff")
    except UnicodeError as error:
        raise InputError(f"not text in a usual encoding ({error}); save it as UTF-8") from None
