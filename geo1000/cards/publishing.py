"""Making a card public."""

import json
from hashlib import sha256

from django.db import transaction
from django.utils.translation import gettext as _

from geo1000.cards.compute import Card
from geo1000.cards.models import PublishedCard
from panels.audits import policies
from panels.audits.models import Audit
from panels.audits.permissions import Permission, require
from panels.core.errors import Refused
from panels.core.models import User


@transaction.atomic
def publish_card(audit: Audit, card: Card, *, actor: User | None) -> PublishedCard:
    """Store the next version, unless the newest is the same. The command line has no actor."""
    if actor:
        require(actor, Permission.MANAGE, audit)
    if policies.lock(audit).kind == Audit.Kind.REHEARSAL:
        raise Refused(_("A rehearsal is never published."))
    card_json = json.dumps(card)
    digest = sha256(card_json.encode()).hexdigest()
    newest = audit.cards.last()
    if newest and newest.digest == digest:
        return newest
    published = audit.cards.create(
        version=newest.version + 1 if newest else 1,
        card_json=card_json,
        digest=digest,
        published_by=actor,
    )
    audit.log("card.published", actor=actor, version=published.version, card=digest)
    return published
