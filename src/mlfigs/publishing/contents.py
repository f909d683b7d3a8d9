"""Every file that figures/ should hold, one at a time, with the manifest last."""

import json
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from mlfigs.look import variant_suffix
from mlfigs.methods import METHODS
from mlfigs.narration import Stored
from mlfigs.publishing import gallery, manifest
from mlfigs.publishing.built import BuiltFigure, describe, shape_of
from mlfigs.publishing.disk import read_if_present
from mlfigs.publishing.manifest import Manifest, as_json
from mlfigs.publishing.ownership import Ownership
from mlfigs.workflow.digests import sha256
from mlfigs.workflow.plan import Plan, PlannedFigure
from mlfigs.workflow.store import PUBLIC, Store

METRICS = "metrics.json"


class Contents:
    """Iterates over the path and bytes of each file to publish.

    `is_current` tells whether the file in figures/ is as good as a fresh one. If so it stays,
    and what is derived from it follows the one that was first published there.
    """

    def __init__(
        self,
        plan: Plan,
        store: Store,
        ownership: Ownership,
        is_current: Callable[[str, bytes], bool] = lambda path, content: False,
    ) -> None:
        self._plan, self._store, self._is_current = plan, store, is_current
        self._folder, self._earlier = ownership.folder, ownership.recorded
        self._foreign = ownership.foreign.figures
        self.manifest = Manifest()
        self.figures: list[BuiltFigure] = []

    def __iter__(self) -> Iterator[tuple[str, bytes]]:
        plan, earlier = self._plan, self._earlier.figures
        names = [*plan.figures, *self._foreign]
        if not plan.figures.keys() <= set(plan.selected):
            names += [name for name in earlier if name not in names]

        def config_of(name: str) -> str:
            return str(self._foreign[name]["config"]) if name in self._foreign else plan.config_name

        for name in sorted(names, key=config_of):  # Whichever config was built last.
            if name in plan.selected:
                yield from self._built(name, plan.figures[name])
            elif name in earlier:
                self._keep(name)
        figures = [built for built in self.figures if self.manifest.figures[built.name]["gallery"]]
        if plan.gallery or figures:
            yield self._listed(gallery.NAME, gallery.gallery(figures))
        yield manifest.NAME, self.manifest.encoded()

    def published(self) -> tuple[dict[str, BuiltFigure], list[str]]:
        """The figures that figures/ holds now, by name, and their snippets."""
        figures = {}
        for name in self._earlier.figures:
            # Another release's settings or numbers may not fit our prose.
            with suppress(LookupError, TypeError, ValueError):
                if numbers := self._intact(f"{name}/{METRICS}"):
                    figures[name] = _built_figure(self._earlier, name, json.loads(numbers), {})
        snippets = [path for path in self._earlier.files if path.endswith(".md")]
        return figures, [self._intact(path).decode() for path in snippets]

    def _built(self, name: str, figure: PlannedFigure) -> Iterator[tuple[str, bytes]]:
        entry: dict[str, Any] = {
            "config": self._plan.config_name,
            "gallery": self._plan.gallery,
            "kind": figure.kind,
            "settings": figure.settings,
            "sources": figure.sources,
            "libraries": self._plan.libraries,
        }
        self.manifest.figures[name] = entry
        # Only where they are set, so that other manifests stay as they were.
        site, shapes = self._plan.site, {}
        entry |= {"images": site["images"]} if site["images"] else {}
        entry |= {} if site["html"] else {"html": False}
        for key in figure.jobs:
            for made in sorted((self._store.path(key) / PUBLIC).glob("[!.]*")):
                shapes[made.name] = shape_of(made.name, content := made.read_bytes())
                yield self._listed(f"{name}/{made.name}", content)
        numbers = metrics(figure, self._store)
        yield self._listed(f"{name}/{METRICS}", as_json(numbers))
        built = _built_figure(self.manifest, name, numbers, shapes)
        for language in built.prose:
            file = f"snippet{variant_suffix(language)}.md"
            yield self._listed(f"{name}/{file}", built.snippet(language, built.themes).encode())
            built.files[file] = self.manifest.files[f"{name}/{file}"]
        self.figures.append(built)

    def _keep(self, name: str) -> None:
        self.manifest.figures[name] = entry = self._earlier.figures[name]
        self.manifest.files.update(self._earlier.files_of(name))
        # A figure that was damaged since is left out of the gallery until it is built again.
        if (content := self._intact(f"{name}/{METRICS}")) and entry["kind"] in METHODS:
            files = (self._folder / path for path in self._earlier.files_of(name))
            shapes = {
                file.name: shape_of(file.name, read_if_present(file) or b"") for file in files
            }
            self.figures.append(_built_figure(self.manifest, name, json.loads(content), shapes))

    def _intact(self, path: str) -> bytes:
        """The bytes of a file in figures/, or none if it is not as we wrote it."""
        content = read_if_present(self._folder / path) or b""
        return content if self._earlier.matches(path, content) else b""

    def _listed(self, path: str, content: bytes) -> tuple[str, bytes]:
        recorded = self._is_current(path, content) and self._earlier.files.get(path)
        self.manifest.files[path] = recorded or {"sha256": sha256(content), "bytes": len(content)}
        return path, content


def _built_figure(
    listing: Manifest, name: str, numbers: dict[str, Any], shapes: dict[str, Any]
) -> BuiltFigure:
    entry = listing.figures[name]
    files = {path.split("/")[1]: one for path, one in listing.files_of(name).items()}
    prose = {
        language: describe(name, entry["kind"], entry["settings"], numbers, language)
        for language in entry["settings"]["style"]["languages"]
    }
    return BuiltFigure(
        name, entry["settings"], numbers, files, shapes, prose, entry.get("html", True)
    )


def metrics(figure: PlannedFigure, store: Store) -> Stored:
    found = {name: store.facts(key).metrics for name, key in figure.numbers.items()}
    numbers = METHODS[figure.kind].prose.metrics(figure.settings, found)
    frames = {name: steps for key in figure.jobs for name, steps in store.facts(key).frames.items()}
    numbers["frames"] = next(iter(frames.values()), [])
    # A size budget can thin one language's or theme's animation more than another's.
    if any(steps != numbers["frames"] for steps in frames.values()):
        numbers["frames_by_animation"] = frames
    return numbers
