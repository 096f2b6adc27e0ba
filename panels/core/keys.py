"""Secrets. Those in links and tokens are stored as digests, and others encrypted."""

import secrets
from base64 import urlsafe_b64encode
from hashlib import sha256

from cryptography.fernet import Fernet
from django.conf import settings
from django.urls import reverse
from django.utils.crypto import salted_hmac


def new_key() -> str:
    return secrets.token_urlsafe(32)


def digest_of(key: str) -> str:
    """A key is random and long, so it needs neither salt nor a slow hash."""
    return sha256(key.encode()).hexdigest()


def cipher_for(purpose: str, secret: str = "") -> Fernet:
    """It takes the site's secret key to decrypt, and `secret` too if one is given."""
    return Fernet(urlsafe_b64encode(salted_hmac(purpose, secret, algorithm="sha256").digest()))


def site_link(route: str, *args: object) -> str:
    """A whole address, which never depends on a request's Host header."""
    return settings.SITE_URL + reverse(route, args=args)
