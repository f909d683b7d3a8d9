"""figures/manifest.json: the files that mlfigs owns there, and what they were made from."""

import json
from dataclasses import dataclass, field
from typing import Any

from mlfigs.errors import InputError
from mlfigs.workflow.digests import sha256

NAME = "manifest.json"
FORMAT = 2


class NewerFormatError(InputError):
    pass


@dataclass(frozen=True)
class Manifest:
    # config, gallery, kind, settings, sources and libraries, by name
    figures: dict[str, dict[str, Any]] = field(default_factory=dict)
    files: dict[str, dict[str, Any]] = field(default_factory=dict)  # sha256 and bytes, by path

    def encoded(self) -> bytes:
        return as_json(
            {"format": FORMAT, "files": dict(sorted(self.files.items())), "figures": self.figures}
        )

    @classmethod
    def decoded(cls, content: bytes) -> "Manifest":
        """Parse a manifest of any format up to ours; raise ValueError for anything else."""
        match json.loads(content):
            case {"format": int(format_)} if format_ > FORMAT:
                raise NewerFormatError(f"{NAME} was written by a newer mlfigs; upgrade to use it")
            case {"format": int(), "figures": dict(figures), "files": dict(files)} if all(
                _stays_inside(path) and isinstance(entry, dict)
                for path, entry in [*figures.items(), *files.items()]
            ) and all(isinstance(entry.get("bytes"), int) for entry in files.values()):
                # Format 1 does not say whose a figure is, and has one gallery for all.
                unsaid = {"config": None, "gallery": "index.html" in files}
                return cls({name: unsaid | entry for name, entry in figures.items()}, files)
        raise ValueError("not a manifest")

    def files_of(self, name: str) -> dict[str, dict[str, Any]]:
        return {path: one for path, one in self.files.items() if path.startswith(f"{name}/")}

    def matches(self, path: str, content: bytes) -> bool:
        """Whether this is the file as we wrote it, but for line ends that git has changed."""
        recorded = self.files.get(path, {}).get("sha256")
        return recorded in (sha256(content), sha256(content.replace(b"\r\n", b"\n")))


def as_json(data: Any) -> bytes:
    return (json.dumps(data, indent=1, ensure_ascii=False) + "\n").encode()


def _stays_inside(path: str) -> bool:
    parts = path.split("/")
    return len(parts) <= 2 and all(
        part and not part.startswith(".") and "\\" not in part for part in parts
    )
