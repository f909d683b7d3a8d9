"""Each way in which figures/ is not what a clean build gives."""

import shlex
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from mlfigs.checking.compare import Change, compare, text_change
from mlfigs.checking.numbers import json_changes
from mlfigs.errors import InputError
from mlfigs.publishing import manifest
from mlfigs.publishing.contents import Contents
from mlfigs.publishing.disk import read_if_present
from mlfigs.publishing.manifest import Manifest, as_json
from mlfigs.publishing.mirror import Mirror
from mlfigs.publishing.ownership import Ownership
from mlfigs.publishing.posts import Posts
from mlfigs.workflow.plan import Plan
from mlfigs.workflow.store import Store


@dataclass(frozen=True)
class Finding:
    path: str
    state: str  # stale, edited, missing or left over
    change: Change | None = None
    old: bytes | None = None
    new: bytes | None = None
    figure: str = ""  # The figure that it belongs to, if any

    @property
    def headline(self) -> str:
        return f"{self.state}: {self.path}" + (f" ({self.change.what})" if self.change else "")


class CheckResult:
    """Every difference between figures/ and a clean build.

    The manifest only decides whether a file is called stale or edited; it never makes one pass.
    """

    def __init__(self, folder: Path, plan: Plan, store: Store) -> None:
        self._folder, self._ownership = folder, Ownership(folder, plan)
        self._recorded = self._ownership.recorded
        self._by_path: dict[str, Finding | None] = {}
        self._differing: list[str] = []
        self._mirror, self._copies = Mirror(plan, self._ownership), list[Path]()
        contents, copies = Contents(plan, store, self._ownership, self._is_current), []
        for path, fresh in contents:
            if path == manifest.NAME:
                self._is_current(path, self._with_recorded_provenance(contents.manifest).encoded())
            elif path not in self._by_path:
                self._is_current(path, fresh)
            if copy := self._mirror.place_of(path):
                copies.append(self._compare_copy(copy, path, fresh))
        self.compared = len(self._by_path)
        self.findings = [
            *filter(None, [*self._by_path.values(), *copies]),
            *(
                Finding(
                    path, "left over", old=(folder / path).read_bytes(), figure=_figure_of(path)
                )
                for path in self._ownership.unwanted(contents.manifest)
            ),
            *(Finding(str(copy), "left over") for copy in self._mirror.unwanted(contents.manifest)),
            *(
                Finding(
                    f"{post.path}:{span.line}", "stale", Change(span.name, [text_change(held, new)])
                )
                for post in Posts(plan, contents).revisions()
                for span, held, new in post.stale
            ),
        ]
        self.causes = {
            name: _causes(self._recorded.figures.get(name), contents.manifest.figures.get(name))
            for name in dict.fromkeys(one.figure for one in self.findings if one.figure)
        }
        found = (file.relative_to(folder) for file in folder.glob("**/[!.]*") if file.is_file())
        known = self._by_path.keys() | self._recorded.files.keys()
        self.unknown = sorted({file.as_posix() for file in found} - known)
        self.other_figures = list(self._ownership.foreign.figures)

    def advice(self, config: Path) -> str:
        """A sentence that tells the user how to make the check pass."""
        command = "mlfigs build"
        if config != Path("config.yaml"):
            command += f" --config {shlex.quote(str(config))}"
        try:
            self._ownership.refuse_to_write(self._differing, force=False)
            self._mirror.refuse_to_write(self._copies)
        except InputError as error:
            return f"A build would stop: {error.message.replace('mlfigs build', command)}."
        return f"Run `{command}`."

    def _is_current(self, path: str, fresh: bytes) -> bool:
        file = self._folder / path
        committed = file.read_bytes() if file.is_file() else None
        if committed != fresh:
            self._differing.append(path)
        self._by_path[path] = None
        if committed is None:
            self._by_path[path] = Finding(path, "missing", new=fresh, figure=_figure_of(path))
        elif change := compare(path, committed, fresh):
            is_edited = path in self._recorded.files and not self._recorded.matches(path, committed)
            state = "edited" if is_edited else "stale"
            self._by_path[path] = Finding(path, state, change, committed, fresh, _figure_of(path))
        return self._by_path[path] is None

    def _compare_copy(self, copy: Path, path: str, fresh: bytes) -> Finding | None:
        """Compare a copy in `site.images`. Pictures are left to the original's finding."""
        if (committed := read_if_present(copy)) == fresh:
            return None
        self._copies.append(copy)
        if committed is None:
            return Finding(str(copy), "missing", figure=_figure_of(path))
        if (change := compare(path, committed, fresh)) is None:
            return None
        state = "stale" if self._mirror.is_as_written(copy) else "edited"
        return Finding(str(copy), state, replace(change, mismatch=None), figure=_figure_of(path))

    def _with_recorded_provenance(self, fresh: Manifest) -> Manifest:
        """The fresh manifest with the recorded libraries and sources, which may differ freely."""
        figures = {}
        for name, entry in fresh.figures.items():
            recorded = self._recorded.figures.get(name, entry)
            figures[name] = entry | {key: recorded.get(key) for key in ("libraries", "sources")}
        return replace(fresh, figures=figures)


def _figure_of(path: str) -> str:
    return path.rpartition("/")[0]


def _causes(old: dict[str, Any] | None, new: dict[str, Any] | None) -> list[str]:
    """The settings, input files and libraries that changed since a figure was built."""
    if old is None or new is None:
        return ["it is no longer in the config" if old else "it has not been built"]
    causes = list(json_changes(*(as_json(one.get("settings")) for one in (old, new))))
    known = old.get("sources", {})
    causes += [
        f"{path} has changed" for path, own in new["sources"].items() if known.get(path, own) != own
    ]
    return causes + list(json_changes(*(as_json(one.get("libraries")) for one in (old, new))))
