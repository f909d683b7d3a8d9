"""Every file that figures/ should hold, one at a time, with the manifest last."""

import json
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from mlfigs.presentation import variant_suffix
from mlfigs.publishing import gallery, manifest
from mlfigs.publishing.gallery import Card
from mlfigs.publishing.manifest import Manifest, as_json
from mlfigs.publishing.metrics import facts, metrics
from mlfigs.publishing.prose import describe
from mlfigs.publishing.snippet import snippet
from mlfigs.workflow.digests import sha256
from mlfigs.workflow.plan import Plan, PlannedFigure
from mlfigs.workflow.store import MASTER_GIF, PUBLIC, Store

METRICS = "metrics.json"


class Contents:
    """`earlier` supplies the figures that a partial build leaves as they are.

    `adopt` may swap a file for an equivalent one; what is derived from it then follows suit.
    """

    def __init__(
        self,
        plan: Plan,
        store: Store,
        earlier: Manifest,
        adopt: Callable[[str, bytes], bytes] = lambda path, content: content,
    ) -> None:
        self._plan, self._store, self._earlier, self._adopt = plan, store, earlier, adopt
        self.manifest = Manifest()

    def __iter__(self) -> Iterator[tuple[str, bytes]]:
        plan = self._plan
        is_partial = not plan.figures.keys() <= set(plan.selected)
        cards: list[Card] = []
        for name in plan.figures | (self._earlier.figures if is_partial else {}):
            if name in plan.selected:
                yield from self._built(name, plan.figures[name], cards)
            elif name in self._earlier.figures:
                self._keep(name, cards)
        if plan.gallery:
            yield self._listed(gallery.NAME, gallery.gallery(cards))
        yield manifest.NAME, self.manifest.encoded()

    def _built(
        self, name: str, figure: PlannedFigure, cards: list[Card]
    ) -> Iterator[tuple[str, bytes]]:
        self.manifest.figures[name] = entry = {
            "kind": figure.kind,
            "settings": figure.settings,
            "sources": figure.sources,
            "libraries": self._plan.libraries,
        }
        for file, content in self._made_by_jobs(figure):
            content = self._adopt(f"{name}/{file}", content)
            if file == METRICS:
                numbers = json.loads(content)
            yield self._listed(f"{name}/{file}", content)
        card = self._card(name, entry, numbers)
        for language, text in card.snippets.items():
            file = f"snippet{variant_suffix(language)}.md"
            card.sizes[file] = len(text.encode())
            yield self._listed(f"{name}/{file}", text.encode())
        cards.append(card)

    def _made_by_jobs(self, figure: PlannedFigure) -> Iterator[tuple[str, bytes]]:
        for key in figure.jobs:
            result = self._store.path(key)
            for file in sorted((result / PUBLIC).glob("[!.]*")):
                yield file.name, file.read_bytes()
            if self._plan.gallery and (stem := facts(self._store, key).get("animation")):
                gif = next(
                    filter(Path.exists, [result / PUBLIC / f"{stem}.gif", result / MASTER_GIF])
                )
                yield stem + gallery.FRAMES_SUFFIX, gallery.frames_script(gif.read_bytes())
        yield METRICS, as_json(metrics(figure, self._store))

    def _keep(self, name: str, cards: list[Card]) -> None:
        self.manifest.figures[name] = entry = self._earlier.figures[name]
        files = self._earlier.files.items()
        self.manifest.files.update(
            {path: one for path, one in files if path.startswith(f"{name}/")}
        )
        # A figure that was damaged since is left out of the gallery until it is built again.
        with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
            numbers = json.loads((Path(self._plan.figures_folder) / name / METRICS).read_bytes())
            cards.append(self._card(name, entry, numbers))

    def _card(self, name: str, entry: dict[str, Any], numbers: dict[str, Any]) -> Card:
        settings, style = entry["settings"], entry["settings"]["style"]
        files = self.manifest.files.items()
        sizes = {
            path.split("/")[1]: one["bytes"] for path, one in files if path.startswith(f"{name}/")
        }
        prose = {
            at: describe(name, entry["kind"], settings, numbers, at) for at in style["languages"]
        }
        theme = style["themes"][0]
        snippets = {
            at: snippet(name, prose[at], sizes, at, theme, style["url_prefix"]) for at in prose
        }
        return Card(name, settings, sizes, prose, snippets)

    def _listed(self, path: str, content: bytes) -> tuple[str, bytes]:
        self.manifest.files[path] = {"sha256": sha256(content), "bytes": len(content)}
        return path, content
