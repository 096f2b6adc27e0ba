"""Where a webhook may point. A lead must not reach the server's own network through one."""

import re
import socket
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from urllib.parse import urlsplit

from django.conf import settings
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from geo1000.webhooks.models import Attempt

PUBLIC = "public"
PORTS = {"http": 80, "https": 443}
# Other IPv6 ranges, and these two, can stand for any IPv4 address, a private one too.
UNICAST = ip_network("2000::/3")
TUNNELS = (ip_network("2002::/16"), ip_network("2001::/32"))
# Older releases of Python take most of this block for global.
PROTOCOL_ASSIGNMENTS = ip_network("192.0.0.0/24")

Address = IPv4Address | IPv6Address


@dataclass(frozen=True)
class Target:
    secure: bool
    host: str
    port: int
    path: str
    addresses: list[str]


def target_of(url: str) -> Target:
    """With the addresses that were checked. Connect to these: a name can change its answer."""
    if not settings.WEBHOOK_TARGETS:
        raise _refusal(_("The operator of this site has turned webhooks off."))
    try:
        parts = urlsplit(url)
        port = parts.port or PORTS[parts.scheme]
        host = (parts.hostname or "").encode("idna").decode()
    except (KeyError, ValueError):
        host = ""
    if not host or parts.scheme not in PORTS or "@" in parts.netloc or re.search("[^!-~]", url):
        raise _refusal(_("Give an address like https://example.org/hook, in ASCII, with no login."))
    secure, addresses = parts.scheme == "https", look_up(host)
    if not all(is_allowed(ip_address(address), secure=secure) for address in addresses):
        raise _refusal(
            _("Use a public https address, or ask the site’s operator to allow this one.")
        )
    path = (parts.path or "/") + (f"?{parts.query}" if parts.query else "")
    return Target(secure, host, port, path, addresses)


def look_up(host: str) -> list[str]:
    try:
        found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    except OSError:
        message = _("This host’s name is unknown.")
        raise _refusal(message, Attempt.Fault.UNKNOWN_HOST) from None
    return [str(address[0]) for *_kind, address in found]


def is_allowed(address: Address, *, secure: bool) -> bool:
    return any(
        secure and _is_public(address) if allowed == PUBLIC else address in ip_network(allowed)
        for allowed in settings.WEBHOOK_TARGETS
    )


def _is_public(address: Address) -> bool:
    if address.version == 6 and address not in UNICAST:
        return False
    special = any(address in network for network in (*TUNNELS, PROTOCOL_ASSIGNMENTS))
    return address.is_global and not address.is_multicast and not special


def _refusal(message: str, fault: str = Attempt.Fault.REFUSED) -> ValidationError:
    return ValidationError({"url": ValidationError(message, code=fault)})
