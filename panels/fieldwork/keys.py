"""The secrets in links. They are derived from the site's secret key, and stored nowhere.

A key travels in the query string, which the site never logs.
"""

import re
from functools import cache

from django.conf import settings
from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac
from django.utils.translation import gettext as _

from panels.core.errors import Refused
from panels.fieldwork.models import Assignment, Claim, EntryLink
from panels.fieldwork.slots import place_with_id

KEY = re.compile(r"([0-9]{1,18})-([0-9]{1,9})-[0-9a-f]{32}")
_path = cache(reverse)  # Finding it takes longer than signing a link.


class DeadLink(Refused):
    """A link that never worked, or no longer does."""


class Displaced(Refused):
    """The link is that of an idle arrival, whose place went to someone else."""

    def __init__(self, claim: Claim) -> None:
        self.claim = claim
        super().__init__(_("Your place went to someone else just now. Try again for another."))


def private_key(person: Assignment, version: int | None = None) -> str:
    version = person.link_version if version is None else version
    return _signed("participant", person.pk, version, person.signed_name)


def private_url(person: Assignment) -> str:
    return f"{settings.SITE_URL}{_path('fieldwork:take-part')}?key={private_key(person)}"


def entry_key(entry: EntryLink) -> str:
    return _signed("entry", entry.pk, 0, entry.audit.slug)


def entry_url(entry: EntryLink) -> str:
    """The vendor adds its participant's id to the end."""
    return f"{settings.SITE_URL}{_path('fieldwork:enter')}?key={entry_key(entry)}&id="


def completion_code(pseudonym: str, audit_slug: str) -> str:
    return _mac("completion", f"{audit_slug} {pseudonym}")[:10].upper()


def id_digest(audit_id: int, vendor_id: str) -> str:
    return _mac("vendor id", f"{audit_id} {vendor_id.lower()}")


def person_with(key: str) -> Assignment:
    """The place that the link's holder has now."""
    pk, version = _parts(key)
    person = next(iter(place_with_id(pk)), None)
    if not person or not constant_time_compare(key, private_key(person, version)):
        raise _unknown()
    if version != person.link_version:
        claim = person.claims.filter(link_version=version, revoked=False).first()
        if not claim:
            raise withdrawn()
        people = Assignment.objects.select_related("participant", "slot__wave", "slot__audit")
        person = people.filter(arrival=claim).first()
        if not person:
            raise Displaced(claim)
    if person.participant.erased_at:
        raise withdrawn()
    return person


def entry_with(key: str, *, or_revoked: bool = False) -> EntryLink:
    entry = EntryLink.objects.select_related("audit", "wave").filter(pk=_parts(key)[0]).first()
    if not entry or not constant_time_compare(key, entry_key(entry)):
        raise _unknown()
    if entry.revoked_at and not or_revoked:
        raise withdrawn()
    return entry


def _signed(purpose: str, pk: int, version: int, name: str) -> str:
    # Hexadecimal, since chat apps drop the punctuation at the end of an address.
    return f"{pk}-{version}-{_mac(purpose, f'{pk} {version} {name}')[:32]}"


def _mac(purpose: str, message: str) -> str:
    return salted_hmac(f"geo1000.fieldwork.{purpose}", message, algorithm="sha256").hexdigest()


def _parts(key: str) -> tuple[int, int]:
    if not (found := KEY.fullmatch(key)):
        raise _unknown()
    return int(found[1]), int(found[2])


def _unknown() -> DeadLink:
    return DeadLink(_("This link is not known. Check that you copied all of it."))


def withdrawn() -> DeadLink:
    return DeadLink(_("This link was revoked or has expired. Ask the person who sent it to you."))
