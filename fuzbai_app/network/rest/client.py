"""Calling a table. Each failure is a FuzbaiError that names its cause."""

import re
import time
from collections.abc import Iterable
from contextlib import closing, suppress
from urllib.parse import SplitResult, urlsplit

import httpx

from fuzbai_app.core.table.commands import Command
from fuzbai_app.core.table.table import FUZBAI, Table
from fuzbai_app.network.rest.ports import Ports
from fuzbai_app.network.wire.commands import write_commands
from fuzbai_app.network.wire.geometry import read_geometry
from fuzbai_app.network.wire.replies import Reading, Score, read_score, read_state
from fuzbai_app.runtime.errors import FuzbaiError

MAX_REPLY = 256 * 1024
_STATE_ROUTES = ("/State", "/Camera/State")
# The address at which each host last answered. Its first may be slow to refuse, as `localhost` is on Windows,
# and no later connection of this process should wait for that again, least of all the one that carries a stop.
_last_addresses: dict[str, str] = {}
_PASTED_ROUTE = re.compile(r"(/Camera/State|/State|/docs)?/*$", re.IGNORECASE)


def table_url(address: str) -> SplitResult:
    """Reads a table's address as people type or paste it."""
    address = address.strip()
    try:
        url = urlsplit(address if "://" in address else f"http://{address}")
        if "://" not in address and url.port is None:
            url = url._replace(netloc=f"{url.netloc}:{Ports.red}")
        sound = url.scheme in ("http", "https") and url.hostname and url.port != 0 and url.username is None
    except ValueError:
        sound = False
    if not sound or len(address) > 200 or re.search(r"\s", address):
        raise FuzbaiError(f"{address[:60]!r} is not a table's address. Write it like http://127.0.0.1:{Ports.red}.")
    return url._replace(path=_PASTED_ROUTE.sub("", url.path, count=1), fragment="")


class NoRoute(FuzbaiError):
    """The table is there, but doesn't know the route."""


class TableClient:
    """Only one thread may use a client."""

    def __init__(self, address: str, timeout: float) -> None:
        self._url, self._timeout = table_url(address), timeout
        # A proxy from the environment is never the way to a table, and a redirect could lead anywhere.
        headers = {"Accept-Encoding": "identity"}
        secure = self._url.scheme == "https"  # loading the certificates would delay a hold for nothing
        self._http = httpx.Client(
            timeout=timeout, trust_env=False, follow_redirects=False, headers=headers, verify=secure
        )
        self._routes = _STATE_ROUTES
        self._last: tuple[str, bytes] | None = None

    def close(self) -> None:
        self._http.close()

    def _open(self, route: str, content: object) -> httpx.Response:
        host, url = self._url.netloc, self._url._replace(path=self._url.path + route).geturl()
        request = self._http.build_request("GET" if content is None else "POST", url, json=content)
        if address := _last_addresses.get(host):
            request.extensions["sni_hostname"] = request.url.host  # like the Host header, it keeps the name
            request.url = request.url.copy_with(host=address)
        try:
            response = self._http.send(request, stream=True)
        except (httpx.ConnectError, httpx.ConnectTimeout):
            _last_addresses.pop(host, None)
            raise
        with suppress(OSError):  # it has hung up already
            address, _, *ipv6 = response.extensions["network_stream"].get_extra_info("server_addr")
            if not any(ipv6):  # a link-local address is nothing without its interface
                _last_addresses[host] = address
        return response

    def _call(self, route: str, content: object = None) -> tuple[str, bytes]:
        body = bytearray()
        try:
            with closing(self._open(route, content)) as response:
                deadline = time.perf_counter() + self._timeout
                for part in response.iter_raw():
                    body += part
                    if len(body) > MAX_REPLY:
                        raise FuzbaiError(
                            f"The reply is over {MAX_REPLY // 1024} KiB, which is too large to be a table's."
                        )
                    if time.perf_counter() > deadline:
                        raise httpx.ReadTimeout("too slow")
        except httpx.TimeoutException:
            raise FuzbaiError(f"{self._url.netloc} gave no answer within {self._timeout:g} s.") from None
        except httpx.ConnectError:
            raise FuzbaiError(f"Cannot connect to {self._url.netloc}.") from None
        except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
            raise FuzbaiError(f"The connection to {self._url.netloc} broke: {error}") from None
        if not response.is_success:
            kind = NoRoute if response.status_code in (404, 405) else FuzbaiError
            raise kind(f"{self._url.netloc} answered {route} with {response.status_code} {response.reason_phrase}.")
        return response.headers.get("etag", ""), bytes(body)

    def state(self) -> Reading | None:
        """Returns None if the table sends the last frame again. /State is preferred, since only it has motorsReady."""
        try:
            answer = self._call(self._routes[0])
        except NoRoute:
            answer = self._call(self._routes[1])
            self._routes = self._routes[1], self._routes[0]
        except FuzbaiError:
            self._routes = _STATE_ROUTES  # another table may come back
            raise
        if answer == self._last:
            return None
        reading = read_state(answer[1])
        self._last = answer
        return reading

    def score(self) -> Score | None:
        try:
            return read_score(self._call("/Competition")[1])
        except NoRoute:
            return None

    def table(self) -> Table:
        """FuzbAI's, if the table doesn't describe itself."""
        try:
            return read_geometry(self._call("/geometry.json")[1])
        except NoRoute:
            return FUZBAI

    def send(self, commands: Iterable[Command]) -> None:
        self._call("/Motors/SendCommand", write_commands(commands))
