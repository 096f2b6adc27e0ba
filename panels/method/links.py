"""The page and the domain that a cited link stands for. Nothing here fetches an address."""

import re
from collections.abc import Mapping
from hashlib import blake2b
from typing import NamedTuple, TypeVar
from urllib.parse import SplitResult, parse_qs, unquote, urlsplit, urlunsplit

TRACKING = re.compile(
    r"(?:utm_\w+|[dfgy]b?clid|msclkid|srsltid|[gw]braid|gad_source|igshid|mc_[ce]id|_g[al]"
    r"|ref_src|referrer)(?:=|$)",
    re.IGNORECASE,
)
HOST = re.compile(r"[\w-]+(?:\.[\w-]+)+")
GOOGLE = re.compile(r"google(?:\.com?)?(?:\.[a-z]{2})?")
# Gemini's links lead through this host, and say nothing of where they end.
HIDING = "vertexaisearch.cloud.google.com"
LONGEST_HOST = 253
LONGEST_TEXT = 300

Owner = TypeVar("Owner")


class Address(NamedTuple):
    """Links to one page have the same `page`. What is no web address has no domain or link."""

    domain: str
    page: str
    link: str

    @property
    def is_hidden(self) -> bool:
        return self.domain == HIDING


def address_of(cited: str) -> Address:
    parts, domain = _split(cited)
    if parts and GOOGLE.fullmatch(domain) and parts.path == "/url":
        values = parse_qs(parts.query)
        if target := values.get("url") or values.get("q"):
            parts, domain = _split(target[0])
    if not parts:
        return Address("", " ".join(cited.split())[:LONGEST_TEXT], "")
    if domain == HIDING:
        return Address(domain, domain, "")
    query = [pair for pair in parts.query.split("&") if pair and not TRACKING.match(pair)]
    # Only some applications keep a page's name after the hash.
    fragment = parts.fragment if parts.fragment.startswith(("/", "!")) else ""
    port = "" if parts.port in (None, 80, 443) else f":{parts.port}"
    page = urlunsplit(("", "", parts.path.rstrip("/"), "&".join(sorted(query)), fragment))
    host = parts.netloc.rpartition("@")[2].lower()
    link = urlunsplit((parts.scheme, host, parts.path, "&".join(query), fragment))
    return Address(domain, f"{domain}{port}{unquote(page)}", link)


def _split(cited: str) -> tuple[SplitResult | None, str]:
    text = cited.strip().replace("\\", "/")  # as a browser reads it
    is_bare = "://" not in text.partition("?")[0]
    try:
        parts = urlsplit(f"https://{text}" if is_bare else text)
        parts.port  # noqa: B018  (it raises if it is no number)
    except ValueError:
        return None, ""
    domain = domain_of(parts.hostname or "")
    is_web = domain and parts.scheme in ("http", "https") and not (is_bare and parts.username)
    return (parts, domain) if is_web else (None, "")


def domain_of(host: str) -> str:
    """In ASCII, so that a look-alike in another script cannot pass for an entity's own."""
    try:
        plain = host[: LONGEST_HOST + 1].rstrip(".").encode("idna").decode().lower()
    except UnicodeError:
        return ""
    return plain.removeprefix("www.") if HOST.fullmatch(plain) and len(host) <= LONGEST_HOST else ""


def owner_of(domain: str, owners: Mapping[str, Owner]) -> Owner | None:
    """A subdomain belongs to the nearest domain above it that is listed."""
    while domain and domain not in owners:
        domain = domain.partition(".")[2]
    return owners.get(domain) if domain else None


def number_of(name: str) -> int:
    """Stands for a page or a domain where its text may not be kept. JavaScript can hold it."""
    return int.from_bytes(blake2b(name.encode(errors="replace"), digest_size=6).digest())
