"""Where a table listens."""

import errno
import ipaddress
import os
import socket
import sys
from dataclasses import dataclass
from typing import Any

from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.runtime.files import cause

LOOPBACK = "127.0.0.1"
EVERYWHERE = "0.0.0.0"


@dataclass(frozen=True)
class Ports:
    """Port 0 takes any that is free."""

    red: int = 23336
    blue: int = 23337
    manage: int = 23338
    host: str = LOOPBACK
    manage_host: str = LOOPBACK
    allowed_hosts: tuple[str, ...] = ()  # names under which a proxy reaches them


def _bind(listener: socket.socket, address: Any) -> None:
    if os.name == "posix":  # on Windows this would let two servers share the port
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    listener.bind(address)


def listen(host: str, port: int) -> socket.socket:
    try:
        # Without IPPROTO_TCP, asyncio doesn't turn Nagle's algorithm off, and each reply takes 40 ms.
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM, proto=socket.IPPROTO_TCP)
    except (OSError, UnicodeError):
        raise FuzbaiError(f"Cannot listen on {host!r}: there is no such address.") from None
    family, kind, protocol, _, address = min(found)  # IPv4 first
    listener = socket.socket(family, kind, protocol)
    try:
        if sys.platform != "linux" and port and address[0] in (LOOPBACK, EVERYWHERE):
            # Windows and macOS let these two addresses share a port, and a second table would get the first's agents.
            with socket.socket() as probe:
                _bind(probe, (EVERYWHERE if address[0] == LOOPBACK else LOOPBACK, port))
        _bind(listener, address)
        listener.listen(512)
    except OSError as error:
        listener.close()
        if error.errno == errno.EADDRINUSE:
            raise FuzbaiError(f"Port {port} is taken. Close what is using it, or choose another.") from None
        raise FuzbaiError(f"Cannot listen on {host}, port {port}: {cause(error)}.") from None
    return listener


def address_of(listener: socket.socket) -> str:
    """Returns the address to type into an agent."""
    host, port = listener.getsockname()[:2]
    if ipaddress.ip_address(host).is_unspecified:
        host = socket.gethostname()
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
