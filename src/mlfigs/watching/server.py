"""The web server of the live gallery, which listens only on localhost."""

import asyncio
import json
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path

from aiohttp import web

from mlfigs.publishing.built import BuiltFigure
from mlfigs.publishing.gallery import gallery

_LOOPBACK = "127.0.0.1"
Handler = Callable[[web.Request], Awaitable[web.StreamResponse]]


class Server:
    def __init__(self, folder: Path, player: Path) -> None:
        self._folder, self._player = folder, player
        self._figures: list[BuiltFigure] = []
        self._page: bytes | None = None
        self._error, self._changed = "", asyncio.Event()
        self._hosts: list[str] = []

        @web.middleware
        async def only_by_our_name(request: web.Request, handler: Handler) -> web.StreamResponse:
            """Refuse other host names, or any site could read the figures by DNS rebinding."""
            if request.headers.get("Host", "").lower() not in self._hosts:
                raise web.HTTPForbidden(text="unknown host name")
            return await handler(request)

        application = web.Application(middlewares=[only_by_our_name])
        application.router.add_get("/", self._index)
        application.router.add_get("/events", self._events)
        application.router.add_get(r"/results/mlfigs/player/{file:\w+\.js}", self._script)
        application.router.add_get("/{figure:[^/]+}/{file}", self._file)
        self._runner = web.AppRunner(
            application, access_log=None, handler_cancellation=True, shutdown_timeout=0.1
        )

    async def start(self, port: int) -> str:
        """Start serving, and return the gallery's URL."""
        await self._runner.setup()
        await web.TCPSite(self._runner, _LOOPBACK, port).start()
        port = self._runner.addresses[0][1]
        self._hosts = [f"{name}:{port}" for name in (_LOOPBACK, "localhost")]
        return f"http://{self._hosts[0]}/"

    async def stop(self) -> None:
        await self._runner.cleanup()

    def show(self, figures: list[BuiltFigure]) -> None:
        self._figures, self._page = figures, None
        self.set_error("")

    def set_error(self, error: str) -> None:
        self._error, changed, self._changed = error, self._changed, asyncio.Event()
        changed.set()

    async def _index(self, request: web.Request) -> web.StreamResponse:
        self._page = self._page or gallery(self._figures, is_live=True)
        return web.Response(
            body=self._page, content_type="text/html", headers={"Cache-Control": "no-store"}
        )

    async def _events(self, request: web.Request) -> web.StreamResponse:
        response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
        await response.prepare(request)
        with suppress(ConnectionError):
            while True:
                changed = self._changed
                await response.write(f"data: {json.dumps({'error': self._error})}\n\n".encode())
                await changed.wait()
        return response

    async def _file(self, request: web.Request) -> web.StreamResponse:
        figure, file = request.match_info["figure"], request.match_info["file"]
        if not any(built.name == figure and file in built.files for built in self._figures):
            raise web.HTTPNotFound
        return web.FileResponse(self._folder / figure / file, headers={"Cache-Control": "no-cache"})

    async def _script(self, request: web.Request) -> web.StreamResponse:
        return web.FileResponse(self._player / request.match_info["file"])
