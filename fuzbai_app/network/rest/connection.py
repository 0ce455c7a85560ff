"""One client's connection: uvicorn's httptools protocol, with what it lacks.

Its own choices won't do: httptools loses the body of an upgrade offer, and h11 gives no 431 and needs a Host header.
"""

from typing import Any

import httptools
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

MAX_HEAD = 64 * 1024
# uvicorn's settings for plain HTTP, with no talk on the terminal.
PLAIN_SERVER: dict[str, Any] = {
    "ws": "none",
    "lifespan": "off",
    "log_config": None,
    "log_level": "error",
    "access_log": False,
    "proxy_headers": False,
}
_LINGER = 2.0  # s for a refused client to finish sending, as closing on it would wipe the reply out
_TOO_LARGE = f'{{"detail":"The headers are too large: the limit is {MAX_HEAD // 1024} KiB."}}'
_REFUSAL = (
    "HTTP/1.1 431 Request Header Fields Too Large\r\ncontent-type: application/json\r\n"
    f"content-length: {len(_TOO_LARGE)}\r\nconnection: close\r\n\r\n{_TOO_LARGE}"
).encode()


class Connection(HttpToolsProtocol):
    """Declines an `Upgrade` and keeps the body, limits the headers, and hangs up when the table closes.

    httptools stops at the headers of a request that offers an upgrade, as Java's client does. So such a request is
    parsed again without the offer.
    """

    _head_size = 0  # bytes since the last part of a request was handed on
    _refused = False

    def data_received(self, data: bytes) -> None:
        self._unset_keepalive_if_required()
        while data and not (self._refused or self.transport.is_closing()):
            room = MAX_HEAD - self._head_size
            data = self._parse(data[:room]) + data[room:]
            if self._head_size >= MAX_HEAD:
                self._refused = True
                self.transport.write(_REFUSAL)
                self.loop.call_later(_LINGER, self.transport.abort)

    def _parse(self, data: bytes) -> bytes:
        """Returns what must be parsed again."""
        self._head_size += len(data)
        try:
            self.parser.feed_data(data)
        except httptools.HttpParserError:
            self.send_400_response("Invalid HTTP request received.")
        except httptools.HttpParserUpgrade as upgrade:
            if self.parser.get_method() == b"CONNECT":
                self.send_400_response("This is not a proxy.")
                return b""
            end_of_head: int = upgrade.args[0]
            head = self._head_without_upgrade()
            self.parser = httptools.HttpRequestParser(self)
            return head + data[end_of_head:]
        return b""

    def _head_without_upgrade(self) -> bytes:
        version = self.parser.get_http_version().encode()
        first = b"%s %s HTTP/%s\r\n" % (self.parser.get_method(), self.url, version)
        headers = [b"%s: %s\r\n" % (name, value) for name, value in self.headers if name != b"upgrade"]
        return b"".join([first, *headers, b"\r\n"])

    def on_headers_complete(self) -> None:
        self._head_size = 0
        if not self.parser.should_upgrade():
            super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        self._head_size = 0
        super().on_body(body)

    def on_message_complete(self) -> None:
        self._head_size = 0
        if not self.parser.should_upgrade():
            super().on_message_complete()

    def shutdown(self) -> None:
        """The table has stopped, so no request is worth waiting for."""
        self.transport.abort()
