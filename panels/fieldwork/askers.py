"""Who asked. An auditor who asks is one participant, however many slots they fill."""

from hashlib import sha256

from django.db.models import Count, QuerySet
from django.utils.translation import gettext as _

from panels.audits.models import Audit
from panels.core.errors import Refused
from panels.core.models import User
from panels.fieldwork.models import Observation, Participant, Slot
from panels.method.vocabulary import Panel

# An export keeps it, perhaps behind a prefix, so an import knows who may ask many times.
AUDITORS_PSEUDONYM = r"A-[0-9A-F]{14}$"


def as_participant(auditor: User, audit: Audit) -> Participant:
    """Locked, since they are in no slot's line, through which an erasure would wait for them."""
    name = sha256(f"{audit.slug}/{auditor.pk}".encode()).hexdigest()[:14].upper()
    people = Participant.objects.select_for_update(no_key=True)
    return people.get_or_create(audit=audit, pseudonym=f"A-{name}")[0]


def in_slot(auditor: User, slot: Slot) -> Participant:
    participant = as_participant(auditor, slot.audit)
    if slot.panel == Panel.REPLICATION and participant.observations.exclude(slot=slot).exists():
        raise Refused(_("A replication needs new people, and you have asked in this audit before."))
    return participant


def unattributed(observations: QuerySet[Observation]) -> dict[str, int]:
    """The slots that count as a person each though nobody said who asked, and their auditors."""
    unsaid = observations.filter(origin=Observation.Origin.AUDITOR, asker="", invalid="")
    return unsaid.aggregate(
        unattributed_slots=Count("slot", distinct=True),
        unattributed_auditors=Count("recorded_by", distinct=True),
    )
