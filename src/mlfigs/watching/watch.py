"""Noticing saves, and starting a build for the latest."""

import asyncio
import os
import signal
import sys
import time
import traceback
from contextlib import aclosing, suppress
from pathlib import Path

from watchfiles import awatch

from mlfigs.config.root import post_paths
from mlfigs.errors import InputError
from mlfigs.processes import tell
from mlfigs.publishing.disk import read_if_present
from mlfigs.publishing.install import PublishResult
from mlfigs.watching.builder import Builder
from mlfigs.watching.server import Server
from mlfigs.workflow.plan import Plan
from mlfigs.workflow.request import Request
from mlfigs.workflow.store import Store

Stamp = tuple[int, int, int] | None


def watch(config: Path, names: list[str], port: int) -> int:
    os.chdir(config.parent)
    asyncio.run(_Watcher(Request([Path(config.name)], only=names)).run(port))
    return 0


class _Watcher:
    def __init__(self, request: Request) -> None:
        self._request, self._store = request, Store.beside(request.home)
        self._plan: Plan | None = None
        self._sources: set[Path] = set()
        self._stamps: dict[Path, Stamp] = {}  # Of the inputs, as the latest build found them
        self._building: asyncio.Task[None] | None = None

    async def run(self, port: int) -> None:
        stopping = asyncio.Event()
        for how in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            asyncio.get_running_loop().add_signal_handler(how, stopping.set)
        self._server = Server(self._request.home / "figures", self._store.player)
        self._builder = Builder(self._store, self._show)
        try:
            tell(f"Watching. The gallery is at {await self._server.start(port)}")
            while not stopping.is_set():
                await self._follow(stopping)
        finally:
            await self._cancel()
            self._builder.close()
            await self._server.stop()

    async def _follow(self, stopping: asyncio.Event) -> None:
        """Build on each save until the inputs' folders change. Editors save by renaming."""
        await self._build_if_saved()
        folders = self._folders()
        changes = awatch(
            *folders,
            watch_filter=None,
            recursive=False,
            step=12,
            debounce=200,
            rust_timeout=500,
            yield_on_timeout=True,
            stop_event=stopping,
        )
        with suppress(FileNotFoundError):
            async with aclosing(changes):
                async for _ in changes:
                    await self._build_if_saved()
                    if self._folders() != folders:
                        return

    async def _build_if_saved(self) -> None:
        if self._current_stamps() == self._stamps:
            return
        await self._cancel()
        self._stamps = self._current_stamps()
        started = time.monotonic()
        try:
            self._plan = self._request.plan(self._note_sources)
            self._building = asyncio.create_task(self._build(self._plan, started))
        except InputError as error:
            self._fail(error)
        # The config may name other files now.
        self._stamps = {path: self._stamps.get(path, _stamp(path)) for path in self._inputs()}

    async def _build(self, plan: Plan, started: float) -> None:
        try:
            await self._builder.build(plan)
        except (InputError, OSError) as error:
            self._fail(InputError(str(error)))
        except Exception:  # A fault of ours, which the task would keep to itself
            self._fail(InputError(traceback.format_exc()))
        else:
            tell(f"Current, after {time.monotonic() - started:.1f} s.")

    async def _cancel(self) -> None:
        if self._building:
            self._building.cancel()
            with suppress(asyncio.CancelledError):
                await self._building

    def _show(self, outcome: PublishResult) -> None:
        for post in outcome.posts:  # Our own writing is no save.
            if read_if_present(post.path) == post.new:
                self._stamps[post.path] = _stamp(post.path)
        self._server.show(outcome.figures)

    def _fail(self, error: InputError) -> None:
        print(error.report(), file=sys.stderr, flush=True)
        self._server.set_error(error.message)

    def _note_sources(self, paths: set[Path]) -> None:
        self._sources = paths

    def _inputs(self) -> set[Path]:
        posts = post_paths(self._request.home, self._plan.site["posts"] if self._plan else [])
        return {*self._request.files, *self._sources, *posts}

    def _current_stamps(self) -> dict[Path, Stamp]:
        return {path: _stamp(path) for path in self._inputs()}

    def _folders(self) -> list[Path]:
        return sorted(
            {path.resolve().parent for path in self._stamps if path.resolve().parent.is_dir()}
        )


def _stamp(path: Path) -> Stamp:
    with suppress(OSError):
        status = path.stat()
        return status.st_mtime_ns, status.st_size, status.st_ino
    return None
