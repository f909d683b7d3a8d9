"""Writing files so that each is whole or absent, and none is lost."""

import os
from contextlib import suppress
from itertools import count
from pathlib import Path

_UNFINISHED = ".mlfigs-new-"


def keep_copy(folder: Path, path: str, content: bytes) -> Path:
    """Save content in figures.kept/, under a name that no other content has; return the path."""
    usual = folder.with_name("figures.kept") / path
    names = (usual.with_stem(f"{usual.stem}-{at}") if at > 1 else usual for at in count(1))
    copy = next(name for name in names if not name.exists() or read_if_present(name) == content)
    write_staged(copy, content).replace(copy)
    return copy


def write_staged(target: Path, content: bytes) -> Path:
    """Write a temporary file beside its target, since a rename cannot cross file systems."""
    target.parent.mkdir(parents=True, exist_ok=True)
    path = target.with_name(_UNFINISHED + target.name)
    with path.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    return path


def overwrite(path: Path, old: bytes, new: bytes) -> bool:
    """Write a file in place, unless it no longer holds `old`; return whether it was written.

    A rename would lose its hard links, owner and extended attributes.
    """
    with path.open("r+b") as file:
        if file.read() != old:
            return False
        # Padding keeps the text whole throughout, should the disk fill or the process be killed.
        file.write(b"\n" * (len(new) - len(old)))
        file.seek(0)
        file.write(new.ljust(len(old), b"\n"))
        file.truncate(len(new))
        os.fsync(file.fileno())
    return True


def clear_unfinished(*folders: Path) -> None:
    patterns = f"{_UNFINISHED}*", f"*/{_UNFINISHED}*"
    for file in [file for folder in folders for one in patterns for file in folder.glob(one)]:
        file.unlink()


def read_if_present(path: Path) -> bytes | None:
    return path.read_bytes() if path.is_file() else None


def remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()
