"""Where the site may send a request. A lead must not reach the server's own network through it."""

import re
import socket
from collections.abc import Collection
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from urllib.parse import urlsplit

PUBLIC = "public"
# Without the link-local ranges, where a cloud's machines find their own credentials.
PRIVATE = (
    *("127.0.0.0/8", "10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "100.64.0.0/10"),
    *("::1", "fc00::/7"),
)
PORTS = {"http": 80, "https": 443}
# Other IPv6 ranges, and these two, can stand for any IPv4 address, a private one too.
UNICAST = ip_network("2000::/3")
TUNNELS = (ip_network("2002::/16"), ip_network("2001::/32"))
# Older releases of Python take most of this block for global.
PROTOCOL_ASSIGNMENTS = ip_network("192.0.0.0/24")

Address = IPv4Address | IPv6Address


class BadAddress(Exception):
    pass


class Malformed(BadAddress):
    pass


class UnknownHost(BadAddress):
    pass


class NotAllowed(BadAddress):
    pass


@dataclass(frozen=True)
class Target:
    """A request goes to one of `addresses`, while its Host header and TLS go by the name."""

    secure: bool
    host: str
    port: int
    path: str
    addresses: list[str]

    def origin(self, address: str) -> str:
        return f"{self._scheme}://{self._authority(address)}"

    @property
    def host_header(self) -> str:
        return self._authority(self.host)

    @property
    def _scheme(self) -> str:
        return "https" if self.secure else "http"

    def _authority(self, host: str) -> str:
        port = "" if self.port == PORTS[self._scheme] else f":{self.port}"
        return (f"[{host}]" if ":" in host else host) + port


def resolve(url: str, allowed: Collection[str]) -> Target:
    """With the addresses that were checked. Connect to these: a name can change its answer.

    `allowed` lists networks, and `PUBLIC` for every public address with TLS.
    """
    try:
        parts = urlsplit(url)
        port = parts.port or PORTS[parts.scheme]
        host = (parts.hostname or "").encode("idna").decode()
    except (KeyError, ValueError):
        host = ""
    if not host or parts.scheme not in PORTS or "@" in parts.netloc or re.search("[^!-~]", url):
        raise Malformed
    secure, addresses = parts.scheme == "https", look_up(host)
    if not all(is_allowed(ip_address(one), allowed, secure=secure) for one in addresses):
        raise NotAllowed
    path = (parts.path or "/") + (f"?{parts.query}" if parts.query else "")
    return Target(secure, host, port, path, addresses)


def look_up(host: str) -> list[str]:
    try:
        found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    except OSError:
        raise UnknownHost from None
    return [str(address[0]) for *_kind, address in found]


def is_allowed(address: Address, allowed: Collection[str], *, secure: bool) -> bool:
    return any(
        secure and _is_public(address) if one == PUBLIC else address in ip_network(one)
        for one in allowed
    )


def _is_public(address: Address) -> bool:
    if address.version == 6 and address not in UNICAST:
        return False
    special = any(address in network for network in (*TUNNELS, PROTOCOL_ASSIGNMENTS))
    return address.is_global and not address.is_multicast and not special
