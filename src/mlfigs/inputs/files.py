"""Reading the files that a config names."""

from pathlib import Path

from mlfigs import limits
from mlfigs.errors import InputError

_UNICODE = ["utf-8", "utf-8-sig", "utf-16"]
# What Excel writes in Japanese and in Western European locales.
_LEGACY = ["cp932", "cp1252"]


def read_bytes(path: Path, limit: str, *key: str | int) -> bytes:
    """A file's content, unless it is missing or larger than the named limit."""
    try:
        if not path.is_file():
            raise InputError(f"there is no file {path}", *key)
        limits.enforce(limit, path.stat().st_size, *key)
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}", *key) from None


def decode(content: bytes, encoding: str | None = None) -> tuple[str, bool]:
    """Bytes as text, in the given or detected encoding, and whether non-ASCII may be garbled."""
    found = [encoding] if encoding else _encodings_that_fit(content)
    try:
        text = content.decode(found[0]).removeprefix("\ufeff")
    except UnicodeError:
        raise InputError(f"not text in {encoding or 'a usual encoding'}") from None
    # Nearly any bytes are valid Windows-1252, so only its ruling out makes a legacy file sure.
    return text, not encoding and "cp1252" in found


def _encodings_that_fit(content: bytes) -> list[str]:
    """The likeliest first."""
    import chardet  # Most jobs read no text, and this takes a while.

    results = chardet.detect_all(
        content,
        ignore_threshold=True,
        max_bytes=len(content) + 1,
        compat_names=False,
        include_encodings=_UNICODE + _LEGACY,
        no_match_encoding="cp932",
    )
    return [result["encoding"] or "utf-8" for result in results]
