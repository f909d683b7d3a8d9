"""Fingerprints of all that a result depends on: settings, files, our code and our libraries."""

import hashlib
import json
from functools import cache
from importlib import metadata
from typing import Any

from mlfigs import PACKAGE, WORKFLOW

NUMERIC = ("numpy", "scipy", "scikit-learn", "chardet", "liac-arff", "openpyxl")
DRAWING = (
    "numpy",
    "matplotlib",
    "matplotlib-fontja",
    "font-source-sans-pro",
    "contourpy",
    "fonttools",
    "pillow",
)
VIDEO = ("imageio", "imageio-ffmpeg")


def sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def digest(*parts: Any) -> str:
    return sha256(json.dumps([code_digest(), *parts], sort_keys=True).encode())[:20]


@cache
def code_digest() -> str:
    files = [
        *sorted(file for pattern in ("*.py", "*.toml") for file in PACKAGE.rglob(pattern)),
        *sorted((WORKFLOW / "scripts").glob("*.py")),
    ]
    return sha256(b"\0".join(file.read_bytes() for file in files))


@cache
def version(library: str) -> str | None:
    try:
        return metadata.version(library)
    except metadata.PackageNotFoundError:
        return None


def versions(libraries: tuple[str, ...]) -> dict[str, str]:
    return {library: version(library) or "not installed" for library in libraries}
