"""Adding, changing and removing a connection."""

from ipaddress import ip_address

from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import Http404
from django.utils import timezone
from django.utils.translation import gettext as _

from panels.audits import policies
from panels.audits.design.drafts import designing
from panels.audits.design.versions import Amendment, amending
from panels.audits.models import Audit, Product
from panels.audits.permissions import Permission, require
from panels.audits.waves import next_wave
from panels.collecting.adapters.failures import Failure
from panels.collecting.adapters.interface import Provider
from panels.collecting.connections import endpoints, keys
from panels.collecting.models import Connection, ModelChoice, StoredKey
from panels.core import addresses, editing
from panels.core.errors import Conflict, Refused
from panels.core.models import User

MEASURED = ("provider", "model", "web_search", "max_tokens")
SETTINGS = (
    *("base_url", "key_variable", "concurrency", "price_input", "price_output", "price_search"),
    *("search_agreed", "consent_covers"),
)


def save_connection(
    connection: Connection,
    choice: ModelChoice,
    *,
    actor: User,
    key: str = "",
    forget_key: bool = False,
    reason: str = "",
    operator: bool = False,
    amendment: Amendment | None = None,
) -> None:
    """Store a new or changed connection, whose model is as `choice` says.

    After the freeze, another model amends the design for `reason`, or joins an `amendment` that is
    under way. The `operator`, at the command line, may do what an administrator may.
    """
    require(actor, Permission.MANAGE, connection.audit)
    trusted = operator or actor.is_staff
    wanted = ModelChoice(audit=connection.audit, product=connection.product)
    for name in MEASURED:
        setattr(wanted, name, getattr(choice, name))
    connection.base_url = connection.base_url.rstrip("/").removesuffix("/chat/completions")
    _check_values(connection, wanted, key := key.strip())
    _check_address(connection, trusted=trusted)  # before any lock, since a look-up can be slow
    with transaction.atomic():
        audit = policies.lock(connection.audit)
        policies.require_own_records(audit)
        stored = _as_stored(connection)
        held = connection.choices.last()
        moved = (
            stored.base_url != connection.base_url or not held or held.provider != wanted.provider
        )
        named = connection.key_variable not in ("", stored.key_variable)
        if named and (key or not trusted):
            both = _("Give a key or a variable, not both.")
            message = both if trusted else _("Only an administrator may name a variable.")
            raise ValidationError({"key_variable": message})
        # A key goes only to the address that whoever gave it saw.
        if key or forget_key or (moved and not named and not operator):
            connection.key_variable = ""
        if key or forget_key or moved or connection.key_variable:
            connection.key_given_at = timezone.now() if key else None
            StoredKey.objects.filter(connection=stored.pk).delete()
        chosen = _choose(audit, held, wanted, actor=actor, reason=reason, amendment=amendment)
        fields = (*SETTINGS, "key_given_at", "private_allowed")
        if chosen or any(getattr(stored, one) != getattr(connection, one) for one in fields):
            # A new one starts at 1, so that a blank form that was opened before is a conflict.
            connection.revision += connection.pk is None
            editing.save(connection, actor=actor, reason=reason)
            if key:
                keys.store_key(connection, wanted.provider, key)
            audit.log("connection.saved", actor=actor, connection=connection.pk)


def remove_connection(connection: Connection, *, actor: User) -> None:
    with designing(connection.audit, "modelchoice", actor=actor):
        editing.delete_all(list(connection.choices), actor=actor)
        editing.delete(connection, actor=actor)


def _check_values(connection: Connection, choice: ModelChoice, key: str) -> None:
    product = connection.product
    if product and (product.audit_id, product.arrival) != (
        connection.audit_id,
        Product.Arrival.CONNECTION,
    ):
        message = _("Choose a product of this audit whose answers are collected through its API.")
        raise ValidationError({"product": message})
    choice.full_clean()
    keys.check_key(key, connection.key_variable)
    if choice.provider == Provider.COMPATIBLE and not connection.base_url:
        raise ValidationError({"base_url": _("Give the server’s address.")})
    if endpoints.lacks_agreement(connection, choice):
        raise ValidationError({"search_agreed": _(endpoints.NOT_AGREED)})
    if endpoints.lacks_consent(connection):
        raise ValidationError({"consent_covers": _(endpoints.NO_CONSENT)})


def _check_address(connection: Connection, *, trusted: bool) -> None:
    """What an administrator allowed holds for that address alone."""
    same = Connection.objects.filter(pk=connection.pk, base_url=connection.base_url)
    allowed = same.filter(private_allowed=True).exists()
    connection.private_allowed = allowed
    if not connection.base_url or allowed or (same.exists() and not trusted):
        return
    try:
        target = endpoints.target_of(connection.base_url, private=trusted)
    except Failure as failure:
        raise ValidationError({"base_url": failure.describe(_)}) from None
    connection.private_allowed = trusted and any(
        addresses.is_allowed(ip_address(one), addresses.PRIVATE, secure=target.secure)
        for one in target.addresses
    )


def _as_stored(connection: Connection) -> Connection:
    """A blank one, if it is new."""
    rows = Connection.objects.filter(audit=connection.audit_id, product=connection.product_id)
    stored = rows.first()
    if stored is None:
        if connection.pk:
            raise Http404
        return Connection()
    if (stored.pk, stored.revision) != (connection.pk, connection.revision):
        raise Conflict(stored.revision)
    return stored


def _choose(
    audit: Audit,
    held: ModelChoice | None,
    wanted: ModelChoice,
    *,
    actor: User,
    reason: str,
    amendment: Amendment | None,
) -> bool:
    """Whether the design changes."""
    if held and all(getattr(held, name) == getattr(wanted, name) for name in MEASURED):
        return False
    if not audit.frozen:
        if held:
            wanted.pk, wanted.revision, wanted._state.adding = held.pk, held.revision, False
        editing.save(wanted, actor=actor)
        return True
    if not (held or wanted.product):
        raise Refused(_("A judge model is chosen before the freeze."), rule="N07")
    if held and (held.provider, held.web_search) != (wanted.provider, wanted.web_search):
        message = _(
            "With another provider or search setting, this is another product. Add it as one."
        )
        raise Refused(message, rule="N07")
    # A first model can serve a wave that is open, since no other has answered in it.
    unclosed = None if held else audit.wave_set.filter(closed_at=None).first()
    wanted.from_wave = (unclosed or next_wave(audit)).number
    if amendment:
        amendment.add(wanted)
    else:
        with amending(audit, reason, actor=actor) as own:
            own.add(wanted)
    return True
