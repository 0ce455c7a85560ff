"""Telling an agent's request from one that a foreign web page made the user's browser send."""

import ipaddress
import re
import socket
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache

from fuzbai_app.runtime.errors import FuzbaiError

_HOST = re.compile(r"(?:https?://)?(?:\[(?P<ip>[\w:.%]{2,60})\]|(?P<name>\w[\w.-]{0,252}))(?::\d*)?/?", re.ASCII)
_FOREIGN_PAGE = "Refused: the request comes from a foreign web page."
_MOST_WARNINGS = 20


def _name_in(host: str) -> str | None:
    found = _HOST.fullmatch(host.lower())
    return (found["ip"] or found["name"]).rstrip(".") if found else None


def host_names(texts: Iterable[str]) -> tuple[str, ...]:
    """Reads names as people type them: several to a text, in any letter case, perhaps with a scheme and a port."""
    names = []
    for word in " ".join(texts).replace(",", " ").split():
        if (name := _name_in(word)) is None:
            raise FuzbaiError(f"{word[:60]!r} is not a host name. Write it like table.lab.example.")
        names.append(name)
    return tuple(names)


@lru_cache(64)
def _is_ours(name: str) -> bool:
    """Any other name may be one that a page's owner pointed at this machine."""
    machine = socket.gethostname().lower()
    if name in ("localhost", "host.docker.internal", machine, f"{machine}.local"):
        return True
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return False
    return True


class HostGuard:
    """`warn` is told once of each name that is refused, from the server's thread."""

    def __init__(self, allowed: tuple[str, ...] = (), warn: Callable[[str], None] = lambda _: None) -> None:
        self.allowed, self._warn = allowed, warn
        self._warned: set[str] = set()

    def refusal_reason(self, headers: Mapping[str, str], on_loopback: bool) -> str | None:
        """Says why this request may change nothing, or returns None if it may."""
        host, site = headers.get("host", ""), headers.get("sec-fetch-site")
        page = headers.get("origin") or headers.get("referer")
        browser = "accept-language" in headers and headers.get("user-agent", "").startswith("Mozilla/")
        if page and not f"{page}/".startswith(f"http://{host}/"):
            return _FOREIGN_PAGE
        if site and site not in ("same-origin", "none"):
            return _FOREIGN_PAGE
        if browser and not (page or site):  # a page can hide where a plain GET comes from
            return _FOREIGN_PAGE
        return self._host_refusal_reason(host) if on_loopback or page or site else None

    def _host_refusal_reason(self, host: str) -> str | None:
        name = _name_in(host or "localhost")
        if name is None:
            return "Refused: the Host header holds no host name."
        if name in self.allowed or _is_ours(name):
            return None
        text = (
            f"Refused a request under an unknown host name. If it is your proxy's, add --allow-host {name} to the "
            'command, or enter it under "Allowed host names" in the window.'
        )
        if name not in self._warned and len(self._warned) < _MOST_WARNINGS:
            self._warned.add(name)
            self._warn(text)
        return text
