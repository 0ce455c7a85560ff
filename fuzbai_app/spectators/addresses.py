"""The addresses under which a browser finds the page."""

import ipaddress
import socket
from contextlib import suppress

import ifaddr

from fuzbai_app.network.rest.ports import LOOPBACK, address_of

_OUTSIDE = "192.0.2.1", 9  # an address for documentation (RFC 5737), which only the default route leads to
_VIRTUAL_ADAPTERS = "docker", "br-", "virbr", "veth", "vmnet", "vboxnet", "hyper-v", "vmware", "virtualbox"


def default_route_address() -> str | None:
    """Connecting a UDP socket sends nothing, but makes the system choose the address that it would send from."""
    with suppress(OSError), socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        probe.connect(_OUTSIDE)
        return str(probe.getsockname()[0])
    return None


def page_addresses(listener: socket.socket) -> list[str]:
    """The default route's first, and those of virtual adapters last. They are numbers, which any phone can use."""
    host, port = listener.getsockname()[:2]
    if not ipaddress.ip_address(host).is_unspecified:
        return [f"{address_of(listener)}/"]
    cards = sorted(ifaddr.get_adapters(), key=lambda card: card.nice_name.lower().startswith(_VIRTUAL_ADAPTERS))
    found = [ipaddress.ip_address(ip.ip) for card in cards for ip in card.ips if isinstance(ip.ip, str)]
    reachable = [str(ip) for ip in found if not (ip.is_loopback or ip.is_link_local)]
    default = default_route_address()
    return [f"http://{ip}:{port}/" for ip in sorted(reachable, key=lambda ip: ip != default) or [LOOPBACK]]
