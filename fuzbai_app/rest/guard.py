"""Telling an agent's request from one that a foreign web page made the user's browser send."""

import ipaddress
import socket
from collections.abc import Mapping
from functools import lru_cache
from urllib.parse import urlsplit


@lru_cache(64)
def _is_ours(host: str) -> bool:
    """Any other name may be one that a page's owner pointed at this machine."""
    try:
        name = urlsplit(f"//{host}").hostname or "localhost"
        machine = socket.gethostname().lower()
        return name in ("localhost", "host.docker.internal", machine, f"{machine}.local") or bool(
            ipaddress.ip_address(name)
        )
    except ValueError:
        return False


def is_foreign(headers: Mapping[str, str], on_loopback: bool) -> bool:
    host, site = headers.get("host", ""), headers.get("sec-fetch-site")
    page = headers.get("origin") or headers.get("referer")
    browser = "accept-language" in headers and headers.get("user-agent", "").startswith("Mozilla/")
    if (on_loopback or browser or page or site) and not _is_ours(host):
        return True
    if page and not f"{page}/".startswith(f"http://{host}/"):
        return True
    if site:
        return site not in ("same-origin", "none")
    return browser and not page  # a page can hide where a plain GET comes from
