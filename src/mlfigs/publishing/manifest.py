"""figures/manifest.json: the files that mlfigs owns there, and what they were made from."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from mlfigs.errors import InputError

NAME = "manifest.json"
FORMAT = 1


class NewerFormatError(InputError):
    pass


@dataclass(frozen=True)
class Manifest:
    figures: dict[str, dict[str, Any]] = field(
        default_factory=dict
    )  # kind, settings, sources, libraries
    files: dict[str, dict[str, Any]] = field(default_factory=dict)  # sha256 and bytes, by path

    def encoded(self) -> bytes:
        return as_json(
            {"format": FORMAT, "files": dict(sorted(self.files.items())), "figures": self.figures}
        )

    def sha256(self, path: str) -> str | None:
        return self.files.get(path, {}).get("sha256")


def as_json(data: Any) -> bytes:
    return (json.dumps(data, indent=1, ensure_ascii=False) + "\n").encode()


def read_manifest(folder: Path) -> Manifest:
    """An empty one if there is none."""
    path = folder / NAME
    if not path.exists():
        return Manifest()
    try:
        data = json.loads(path.read_bytes())
        if data["format"] > FORMAT:
            raise NewerFormatError(f"{path} was written by a newer mlfigs; upgrade to build here")
        manifest = Manifest(dict(data["figures"]), dict(data["files"]))
        entries = [*manifest.figures.values(), *manifest.files.values()]
        if all(map(_stays_inside, manifest.files)) and all(
            isinstance(one, dict) for one in entries
        ):
            return manifest
    except (ValueError, KeyError, TypeError):
        pass
    raise InputError(
        f"{path} is damaged or not ours; restore it, or replace it with `mlfigs build --force`"
    )


def _stays_inside(path: str) -> bool:
    parts = path.split("/")
    return len(parts) <= 2 and all(
        part and not part.startswith(".") and "\\" not in part for part in parts
    )
