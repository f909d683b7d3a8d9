"""The files that `site.posts` stands for."""

import os
from pathlib import Path

from mlfigs.config.root import POST_SUFFIXES, is_glob

_NO_POSTS = ("figures", "figures.kept", "results", "node_modules", ".venv")


def post_paths(home: Path, patterns: list[str]) -> list[Path]:
    """Each file that is named, even if it is missing, and the Markdown files that a glob finds."""
    found = dict[str, Path]()
    for pattern in patterns:
        paths = [home / pattern]
        if is_glob(pattern) and not paths[0].is_file():
            paths = [
                path
                for path in sorted(home.glob(f"{pattern}/*" if pattern.endswith("**") else pattern))
                if path.suffix.lower() in POST_SUFFIXES and path.is_file()
                if path.relative_to(home).parts[0] not in _NO_POSTS
            ]
        for path in paths:
            found.setdefault(os.path.realpath(path), path)
    return list(found.values())
