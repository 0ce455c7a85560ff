"""The viewers' streams. Each gets the latest news when it is ready for more, so none has a queue."""

import asyncio
import socket
from collections.abc import AsyncIterator

from starlette.responses import PlainTextResponse, StreamingResponse
from starlette.types import Receive, Scope, Send

from fuzbai_app.network.rest.connection import Connection
from fuzbai_app.spectators.messages import MAX_VIEWERS

MAX_CONNECTIONS = 4 * MAX_VIEWERS  # a browser opens several while it loads the page
STALLED = 20.0  # s for which a connection may take nothing, or ask for nothing
_BUFFER = 16 * 1024  # bytes for each viewer, here and again in the kernel
_FULL = f"The page has its {MAX_VIEWERS} viewers. Try again later."


class ViewerConnection(Connection):
    """Holds little for a viewer that doesn't read, and hangs up on it in the end."""

    _deadline: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        transport.set_write_buffer_limits(_BUFFER)
        transport.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _BUFFER)
        self._hang_up_in(STALLED if len(self.connections) <= MAX_CONNECTIONS else 0.0)

    def connection_lost(self, exc: Exception | None) -> None:
        self._hang_up_in(None)
        super().connection_lost(exc)

    def on_headers_complete(self) -> None:
        if not self.flow.write_paused:
            self._hang_up_in(None)
        super().on_headers_complete()

    def pause_writing(self) -> None:
        super().pause_writing()
        self._hang_up_in(STALLED)

    def resume_writing(self) -> None:
        super().resume_writing()
        self._hang_up_in(None)

    def _hang_up_in(self, seconds: float | None) -> None:
        if self._deadline:
            self._deadline.cancel()
        self._deadline = None if seconds is None else self.loop.call_later(seconds, self.transport.abort)


class Streams:
    """The route of the server-sent events."""

    def __init__(self) -> None:
        self.viewers = 0
        self._facts = self._motion = b""
        self._published = asyncio.Event()

    def publish(self, facts: bytes, motion: bytes) -> None:
        self._facts = b"event: facts\ndata: %s\n\n" % facts
        self._motion = b"event: motion\ndata: %s\n\n" % motion
        self._published.set()
        self._published.clear()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if self.viewers >= MAX_VIEWERS:
            await PlainTextResponse(_FULL, 503, {"retry-after": "5"})(scope, receive, send)
            return
        self.viewers += 1
        try:
            unbuffered = {"x-accel-buffering": "no"}  # for a proxy
            await StreamingResponse(self._events(), 200, unbuffered, "text/event-stream")(scope, receive, send)
        finally:
            self.viewers -= 1

    async def _events(self) -> AsyncIterator[bytes]:
        known = b""
        while True:
            await self._published.wait()
            changed, known = self._facts != known, self._facts
            yield self._facts + self._motion if changed else self._motion
