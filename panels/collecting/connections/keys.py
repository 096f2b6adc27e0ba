"""A connection's key: from the environment, or stored encrypted."""

import os
import re

from cryptography.fernet import Fernet, InvalidToken
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from panels.collecting.adapters.failures import BadKey
from panels.collecting.adapters.interface import Provider
from panels.collecting.models import Connection, StoredKey
from panels.core.keys import cipher_for
from panels.tables.faults import N_

KEY = re.compile(r"[!-~]{1,4000}")  # It goes into a header.
SITES_OWN = re.compile(r"GEO1000_|DJANGO_|AWS_|POSTGRES_|PG[A-Z]|(DATABASE|REDIS|EMAIL)_URL")


def check_key(key: str, variable: str) -> None:
    if key and not KEY.fullmatch(key):
        raise ValidationError({"key": _("A key is one word in ASCII. Copy it again.")})
    if SITES_OWN.match(variable):
        message = _("This variable holds a setting of the site, which is never sent anywhere.")
        raise ValidationError({"key_variable": message})


def store_key(connection: Connection, provider: str, key: str) -> None:
    encrypted = _cipher(connection, provider).encrypt(key.encode()).decode()
    StoredKey.objects.update_or_create(connection=connection, defaults={"encrypted": encrypted})


def key_of(connection: Connection, provider: str) -> str:
    """Raises `BadKey` if there is none. Only a compatible server may need none."""
    if connection.key_variable:
        key = os.environ.get(connection.key_variable, "").strip()
        if not KEY.fullmatch(key):
            cause = N_("The site’s environment has no key in this variable.")
            raise BadKey(cause, detail=connection.key_variable)
        return key
    if connection.key_given_at:
        try:
            stored = StoredKey.objects.get(connection=connection)
            return _cipher(connection, provider).decrypt(stored.encrypted).decode()
        except (StoredKey.DoesNotExist, InvalidToken):
            cause = N_(
                "Give the key again. It is lost with a restore, or a new secret of the site."
            )
            raise BadKey(cause) from None
    if provider != Provider.COMPATIBLE:
        raise BadKey(N_("The connection has no key."))
    return ""


def _cipher(connection: Connection, provider: str) -> Fernet:
    """A key opens only for the address that it was given for, however that was changed."""
    return cipher_for("connection key", f"{connection.pk} {provider} {connection.base_url}")
