"""The secrets in private links and tokens. Only their digests are stored."""

import secrets
from hashlib import sha256

from django.conf import settings
from django.urls import reverse


def new_key() -> str:
    return secrets.token_urlsafe(32)


def digest_of(key: str) -> str:
    """A key is random and long, so it needs neither salt nor a slow hash."""
    return sha256(key.encode()).hexdigest()


def site_link(route: str, *args: object) -> str:
    """A whole address, which never depends on a request's Host header."""
    return settings.SITE_URL + reverse(route, args=args)
