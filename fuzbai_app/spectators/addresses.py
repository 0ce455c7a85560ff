"""What to type into a browser."""

import ipaddress
import socket

import ifaddr

from fuzbai_app.network.rest.ports import LOOPBACK, address_of


def page_addresses(listener: socket.socket) -> list[str]:
    """The likeliest first. They are in numbers, since a phone seldom knows this computer's name."""
    host, port = listener.getsockname()[:2]
    if not ipaddress.ip_address(host).is_unspecified:
        return [f"{address_of(listener)}/"]
    found = [ipaddress.ip_address(ip.ip) for card in ifaddr.get_adapters() for ip in card.ips if isinstance(ip.ip, str)]
    reachable = [str(ip) for ip in found if not (ip.is_loopback or ip.is_link_local)]
    reachable.sort(key=lambda ip: ip.startswith("172."))  # as a rule a container's bridge
    return [f"http://{ip}:{port}/" for ip in reachable or [LOOPBACK]]
