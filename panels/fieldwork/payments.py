"""What each participant sent, for paying them. Pay never depends on an outcome, so none is here."""

from collections.abc import Iterator

from django.db.models import Count, OuterRef, Q, Subquery

from panels.audits.models import Audit
from panels.audits.permissions import Permission, require
from panels.core.database.bulk import key_batches
from panels.core.models import User
from panels.fieldwork.keys import completion_code
from panels.fieldwork.models import Claim

COLUMNS = ("participant", "contact", "vendor_id", "sent", "valid", "completion_code")
BATCH = 2_000


def payment_rows(audit: Audit, *, actor: User) -> Iterator[tuple[object, ...]]:
    require(actor, Permission.MANAGE, audit)
    return _rows(audit)


def _rows(audit: Audit) -> Iterator[tuple[object, ...]]:
    claims = Claim.objects.filter(assignment__participant=OuterRef("pk"), expired=False)
    people = audit.participants.order_by("pseudonym")
    counted = people.annotate(
        vendor_id=Subquery(claims.values("vendor_id")[:1]),
        sent=Count("observations"),
        valid=Count("observations", filter=Q(observations__invalid="")),
    ).values_list("pseudonym", "contact__details", "vendor_id", "sent", "valid")
    for names in key_batches(people, BATCH, "pseudonym"):
        batch = counted.filter(pseudonym__range=(names[0], names[-1]), sent__gt=0)
        for name, contact, vendor_id, sent, valid in batch:
            code = completion_code(name, audit.slug) if vendor_id else ""
            yield name, contact or "", vendor_id or "", sent, valid, code
