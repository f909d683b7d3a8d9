"""`site.images`: copies of the pictures and nothing else, so figures/ keeps its records."""

import os
from pathlib import Path

from mlfigs.errors import InputError, listed
from mlfigs.look import FILMS, STILLS
from mlfigs.publishing.manifest import Manifest
from mlfigs.publishing.ownership import Ownership
from mlfigs.workflow.plan import Plan


class Mirror:
    def __init__(self, plan: Plan, ownership: Ownership) -> None:
        self._plan, self._recorded = plan, ownership.recorded
        self.folder = self._inside(plan.site["images"])
        self._earlier = self._copies(self._recorded)
        if self.folder and self.folder.resolve().is_relative_to(ownership.folder.resolve()):
            raise InputError(f"site.images: {self.folder} lies in {ownership.folder}")

    def place_of(self, path: str) -> Path | None:
        """Where a file of figures/ is copied to, or None if it gets no copy."""
        return self.folder / path if self.folder and _is_picture(path) else None

    def is_as_written(self, copy: Path) -> bool:
        return copy in self._earlier and self._recorded.matches(
            self._earlier[copy], copy.read_bytes()
        )

    def unwanted(self, wanted: Manifest) -> list[Path]:
        kept = [copy for copy in self._copies(wanted) if copy.exists()]
        left = [copy for copy in self._earlier.keys() - set(kept) if copy.is_file()]
        return sorted(copy for copy in left if not any(map(copy.samefile, kept)))

    def refuse_to_write(self, copies: list[Path]) -> None:
        unknown = [one for one in copies if os.path.lexists(one) and one not in self._earlier]
        if any(one.is_dir() for one in copies) or (unknown and not self._plan.force):
            raise InputError(
                f"mlfigs has no record of writing {listed(map(str, unknown or copies), most=5)}; "
                "move them away, or run `mlfigs build --force`, which keeps copies"
            )

    def _copies(self, manifest: Manifest) -> dict[Path, str]:
        found: dict[Path, str] = {}
        for name, entry in manifest.figures.items():
            if folder := self._inside(entry.get("images")):
                found |= {
                    folder / path: path for path in manifest.files_of(name) if _is_picture(path)
                }
        return found

    def _inside(self, folder: object) -> Path | None:
        home = self._plan.config_folder
        return (
            Path(os.path.normpath(Path(home, folder)))
            if folder and isinstance(folder, str)
            else None
        )


def _is_picture(path: str) -> bool:
    return path.rpartition(".")[2] in (*STILLS, *FILMS)
