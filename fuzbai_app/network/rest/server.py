"""One uvicorn server, in a thread, for any number of ports."""

import asyncio
import re
import socket
import threading
from collections.abc import Mapping
from contextlib import suppress

import uvicorn
from fastapi import FastAPI, Request
from fastapi.routing import APIRoute
from starlette.types import ASGIApp, Receive, Scope, Send

from fuzbai_app.network.rest.app import refused
from fuzbai_app.network.rest.connection import PLAIN_SERVER, Connection
from fuzbai_app.network.rest.guard import HostGuard
from fuzbai_app.network.rest.mailbox import TeamMailbox
from fuzbai_app.network.rest.team_routes import team_app
from fuzbai_app.runtime.errors import FuzbaiError

_POLLED = ("/Camera/State", "/State", "/Motors/SendCommand")
_BLUE = re.compile(rb"(^|&)blue=(true|1)/?(&|$)", re.IGNORECASE)


def with_lenient_paths(app: FastAPI) -> ASGIApp:
    """Takes a path in any letter case and with stray slashes. A redirect would lose a client's POST."""
    paths = {path.lower().strip("/"): path for route in app.routes if (path := getattr(route, "path", ""))}

    async def call(scope: Scope, receive: Receive, send: Send) -> None:
        scope["path"] = paths.get(scope["path"].lower().strip("/"), scope["path"])
        await app(scope, receive, send)

    return call


def with_fast_polls(api: FastAPI) -> ASGIApp:
    """The routes that agents poll skip FastAPI's middleware, which takes longer than they do."""
    app = with_lenient_paths(api)
    polled = {
        (min(r.methods or ""), r.path): r.endpoint for r in api.routes if isinstance(r, APIRoute) and r.path in _POLLED
    }

    async def call(scope: Scope, receive: Receive, send: Send) -> None:
        answer = app
        if endpoint := polled.get((scope["method"], scope["path"])):
            request = Request(scope, receive)
            try:
                answer = await endpoint(request)
            except FuzbaiError as error:
                answer = await refused(request, error)
        await answer(scope, receive, send)

    return call


def asks_for_blue(scope: Scope) -> bool:
    return _BLUE.search(scope["query_string"]) is not None


def team_port(mailbox: TeamMailbox, blue: TeamMailbox | None = None) -> ASGIApp:
    """If `blue` is given, callers that add ?blue=True reach it."""
    app = with_fast_polls(team_app())

    async def call(scope: Scope, receive: Receive, send: Send) -> None:
        reached = blue if blue and asks_for_blue(scope) else mailbox
        reached.count_request()
        scope["mailbox"], scope["rerouted"] = reached, reached is not mailbox
        await app(scope, receive, send)

    return call


class Server:
    """Takes over sockets that are already listening."""

    def __init__(self, apps: Mapping[socket.socket, ASGIApp], guard: HostGuard) -> None:
        by_port = {listener.getsockname()[1]: app for listener, app in apps.items()}

        async def dispatch(scope: Scope, receive: Receive, send: Send) -> None:
            scope["guard"] = guard
            with suppress(asyncio.CancelledError):  # closing ends a request that still waits for the table
                await by_port[scope["server"][1]](scope, receive, send)

        config = uvicorn.Config(dispatch, loop="asyncio", http=Connection, timeout_keep_alive=600, **PLAIN_SERVER)
        self._listeners = list(apps)
        self._server = uvicorn.Server(config)
        self._thread = threading.Thread(target=self._server.run, args=(self._listeners,), daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._server.should_exit = self._server.force_exit = True
        self._thread.join(3)
        for listener in self._listeners:
            listener.close()
