"""What each participant sent, for paying them. Pay never depends on an outcome, so none is here."""

from collections.abc import Iterator

from django.db.models import Count, Exists, OuterRef, Q
from django.http import StreamingHttpResponse

from panels.audits.models import Audit
from panels.audits.permissions import Permission, require
from panels.core.database.bulk import key_batches
from panels.core.downloads import table_download
from panels.core.models import User
from panels.fieldwork.keys import completion_code
from panels.fieldwork.models import Assignment
from panels.fieldwork.participation import FINISHED
from panels.fieldwork.validity import marked_as_duplicates
from panels.method.vocabulary import Invalidity

COLUMNS = ("participant", "contact", "vendor_id", "sent", "valid", "completion_code")
BATCH = 2_000


def export_payments(audit: Audit, extension: str, *, actor: User) -> StreamingHttpResponse:
    require(actor, Permission.MANAGE, audit)
    return table_download(f"{audit.slug}-participants", extension, COLUMNS, _rows(audit))


def _rows(audit: Audit) -> Iterator[tuple[object, ...]]:
    # A reserve's answer beside an earlier one that stands is no fault of the reserve's.
    marked = marked_as_duplicates().filter(observation=OuterRef("observations"))
    spare = Q(
        ~Exists(marked),
        observations__invalid=Invalidity.DUPLICATE,
        observations__slot__isnull=False,
    )
    people = audit.participants.order_by("pseudonym")
    counted = people.annotate(
        sent=Count("observations"),
        valid=Count("observations", filter=Q(observations__invalid="") | spare),
        finished=Exists(Assignment.objects.filter(FINISHED, pk=OuterRef("claim__place"))),
    ).values_list(
        *("pseudonym", "contact__details", "claim__vendor_id", "sent", "valid"),
        *("finished", "claim__entry__fixed_code"),
    )
    for names in key_batches(people, BATCH, "pseudonym"):
        batch = counted.filter(pseudonym__range=(names[0], names[-1]), sent__gt=0)
        for name, contact, vendor_id, sent, valid, finished, fixed_code in batch:
            code = (fixed_code or completion_code(name, audit.slug)) if finished else ""
            yield name, contact or "", vendor_id or "", sent, valid, code
