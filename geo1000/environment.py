"""Reading the operator's settings. A refusal names the variable, but never shows its value."""

import os
from collections.abc import Callable
from contextlib import suppress
from importlib.util import find_spec
from ipaddress import ip_network
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

from django.core.exceptions import ImproperlyConfigured
from environ import Env

from geo1000.site_languages import SITE_LANGUAGES

SHORTEST_SECRET = 50
MAIL_PORTS = {"smtp": 25, "smtp+tls": 587, "smtp+ssl": 465, "smtps": 465}

T = TypeVar("T")


def text(name: str, default: str = "") -> str:
    """Empty counts as unset, since that is how Compose passes on what is missing."""
    return os.environ.get(name, "").strip() or default


def read(name: str, parse: Callable[[str], T], expected: str, default: str = "") -> T:
    with suppress(ValueError, LookupError, OSError, ImproperlyConfigured):
        return parse(text(name, default))
    raise ImproperlyConfigured(f"{name} must be {expected}.")


def folder(value: str) -> Path:
    path = Path(value).expanduser().resolve()
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    return path


def address(value: str, *schemes: str) -> str:
    parts = urlsplit(value)
    if value and (parts.scheme not in schemes or not parts.hostname or parts.port == 0):
        raise ValueError
    return value


def web_address(value: str) -> str:
    return address(value, "http", "https")


def site_url(value: str) -> str:
    parts = urlsplit(web_address(value))
    if parts.path.strip("/") or parts.query or parts.fragment or parts.username:
        raise ValueError
    return f"{parts.scheme}://{parts.netloc.lower()}"


def redis_url(value: str) -> str:
    int(urlsplit(value).path.strip("/") or 0)
    return address(value, "redis", "rediss")


def database(value: str) -> dict[str, Any]:
    if not value:
        return {}
    if urlsplit(value).scheme not in ("postgres", "postgresql", "sqlite"):
        raise ValueError
    config: dict[str, Any] = Env.db_url_config(value)
    if config["NAME"] in ("", ":memory:"):
        raise ValueError
    return config


def email(value: str) -> dict[str, Any]:
    scheme = urlsplit(value).scheme
    if scheme not in Env.EMAIL_SCHEMES:
        raise ValueError
    config = dict(Env.email_url_config(value))
    if scheme == "smtps":
        # It means TLS from the first byte, which django-environ takes for STARTTLS.
        config |= {"EMAIL_USE_SSL": True, "EMAIL_USE_TLS": False}
    return config | {"EMAIL_PORT": config["EMAIL_PORT"] or MAIL_PORTS.get(scheme)}


def secret(value: str) -> str:
    if 0 < len(value) < SHORTEST_SECRET:
        raise ValueError
    return value


def whole_number(value: str) -> int:
    if int(value) < 0:
        raise ValueError
    return int(value)


def site_language(value: str) -> str:
    if value.lower() not in SITE_LANGUAGES:
        raise ValueError(value)
    return value.lower()


def time_zone(value: str) -> str:
    return ZoneInfo(value).key


def targets(value: str) -> list[str]:
    words = value.lower().replace(",", " ").split()
    if words == ["none"]:
        return []
    return [word if word == "public" else str(ip_network(word)) for word in words]


def file_storage() -> dict[str, Any]:
    bucket, _, prefix = text("GEO1000_S3_BUCKET").partition("/")
    if not bucket:
        return {"BACKEND": "panels.core.storage.Folder"}
    if not find_spec("storages"):
        raise ImproperlyConfigured("GEO1000_S3_BUCKET needs the extra: install geo1000[s3].")
    # Without keys, boto3 would ask other hosts for some.
    if not (text("AWS_ACCESS_KEY_ID") and text("AWS_SECRET_ACCESS_KEY")):
        raise ImproperlyConfigured(
            "GEO1000_S3_BUCKET needs AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY."
        )
    from botocore.config import Config

    endpoint = read("GEO1000_S3_URL", web_address, "a web address")
    options = {
        "bucket_name": bucket,
        "location": prefix.strip("/"),
        "endpoint_url": endpoint or None,
        "region_name": text("GEO1000_S3_REGION") or None,
        "file_overwrite": False,
        "max_memory_size": 2**24,  # a larger download goes to a temporary file
        # Other S3 services refuse, or store as content, the checksums that boto3 adds unasked.
        "client_config": Config(
            request_checksum_calculation="when_required",
            response_checksum_validation="when_required",
        ),
    }
    return {"BACKEND": "storages.backends.s3.S3Storage", "OPTIONS": options}
