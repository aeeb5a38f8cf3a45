"""Where the page listens, and by which names a phone may call it."""

import ipaddress
import re
import socket
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

import ifaddr

from sharkboard.protocol.errors import SharkboardError

HOME_DOMAINS = ("", ".local", ".lan", ".home.arpa", ".internal")
STALLED_SECONDS = 20
UNSENT_BYTES = 65536  # Left alone, the kernel would buffer megabytes of old events for a stalled phone.
HOME_INTERFACES = ("wl", "en", "eth")  # as Linux and macOS name them


@dataclass(frozen=True)
class Address:
    bound: str
    port: int

    @property
    def everywhere(self) -> bool:
        return ipaddress.ip_address(self.bound).is_unspecified

    @property
    def host(self) -> str:
        return f"{_own_name()}.local" if self.everywhere else self.bound

    @property
    def ip(self) -> str | None:
        return _home_ip() if self.everywhere else self.bound

    def url(self, host: str) -> str:
        return f"http://{f'[{host}]' if ':' in host else host}{'' if self.port == 80 else f':{self.port}'}"


def listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        cause = (error.strerror or str(error)).partition(" (")[0]
        raise SharkboardError(
            f"The page cannot listen on {host}:{port}: {cause}. Choose another with --listen or web.listen."
        ) from error
    # asyncio does this only for sockets that name their protocol. Without it each reply can wait 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, UNSENT_BYTES)
    if hasattr(socket, "TCP_USER_TIMEOUT"):  # Drops a phone that has stopped reading or left the house.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, STALLED_SECONDS * 1000)
    return listener


def is_our_host(header: str, more: Iterable[str]) -> bool:
    """A name that anyone could register may be pointed at the Pi by another site. A number cannot."""
    name = header[1:].partition("]")[0] if header.startswith("[") else header.partition(":")[0]
    with suppress(ValueError):
        ipaddress.ip_address(name)
        return True
    name = name.lower().rstrip(".")
    # Avahi counts NAME-2, NAME-3 and on when it finds the name taken, even by its own echo.
    renamed = re.fullmatch(rf"{re.escape(_own_name())}-[0-9]+\.local", name) is not None
    return renamed or name in {"localhost", *more, *(_own_name() + end for end in HOME_DOMAINS)}


def _own_name() -> str:
    return socket.gethostname().partition(".")[0].lower()


def own_ips() -> list[str]:
    return [one.ip for adapter in ifaddr.get_adapters() for one in adapter.ips if isinstance(one.ip, str)]


def _home_ip() -> str | None:
    """Of Wi-Fi or Ethernet rather than a VPN or a container. Nothing is sent to find out."""
    found = [
        (not adapter.name.startswith(HOME_INTERFACES), not ip.is_private, str(ip))
        for adapter in ifaddr.get_adapters()
        for ip in (ipaddress.ip_address(one.ip) for one in adapter.ips if isinstance(one.ip, str))
        if not (ip.is_loopback or ip.is_link_local)
    ]
    return min(found, key=lambda one: one[:2])[2] if found else None
