"""The page's process. News comes down one pipe, and only the number of viewers goes back."""

import asyncio
import os
import socket

import uvicorn
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from fuzbai_app.network.rest.connection import PLAIN_SERVER
from fuzbai_app.runtime.folders import RESOURCES
from fuzbai_app.runtime.pipes import ChildEnd
from fuzbai_app.spectators import messages as m
from fuzbai_app.spectators.event_stream import EventStream
from fuzbai_app.spectators.viewers import Streams, ViewerConnection

_PUBLISH_EVERY = 0.05  # s
_NICENESS = 5  # added to the process's own
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_HEADERS = [
    ("content-security-policy", "default-src 'self'; base-uri 'none'; form-action 'none'"),
    ("x-content-type-options", "nosniff"),
    ("cache-control", "no-store"),
]


def _app(stream: EventStream, viewer_streams: Streams) -> Starlette:
    folder = RESOURCES / "watching"
    paths = {f"/{path.name}": path for path in folder.iterdir() if path.suffix in _TYPES}
    paths |= {"/": folder / "index.html", "/scoreboard": folder / "index.html"}
    paths["/icon.svg"] = RESOURCES / "icons" / "fuzbai.svg"

    async def replay(request: Request) -> Response:
        if clip := stream.replays.get(request.path_params["id"]):
            return Response(clip, media_type="application/json")
        return PlainTextResponse("That replay is no longer kept.", 404)

    routes = [Route("/events", viewer_streams, methods=["GET"]), Route("/replays/{id}", replay)]
    for route, path in paths.items():
        routes.append(Route(route, Response(path.read_bytes(), media_type=_TYPES[path.suffix]), methods=["GET"]))
    return Starlette(routes=routes)


async def _serve(listener: socket.socket, feed: ChildEnd[m.News, None], parent: ChildEnd[None, int]) -> None:
    stream, viewer_streams, told = EventStream(), Streams(), 0
    config = uvicorn.Config(_app(stream, viewer_streams), http=ViewerConnection, headers=_HEADERS, **PLAIN_SERVER)
    server = uvicorn.Server(config)
    serving = asyncio.create_task(server.serve([listener]))
    while feed.open and not serving.done():
        while (news := feed.receive(0.0)) is not None:
            stream.take(news)
        viewer_streams.publish(stream.facts(), stream.motion())
        if viewer_streams.viewers != told and not parent.backed_up:
            told = viewer_streams.viewers
            parent.send(told)
        await asyncio.sleep(_PUBLISH_EVERY)
    server.should_exit = True
    await serving


def serve_page(listener: socket.socket, feed: ChildEnd[m.News, None], parent: ChildEnd[None, int]) -> None:
    """Until the feed is closed."""
    if hasattr(os, "nice"):
        os.nice(_NICENESS)  # where cores are short, the table goes first
    asyncio.run(_serve(listener, feed, parent))
