"""What the snapshot keeps for findings, sources and mentions."""

from django.db.models import Count, Q, Sum

from geo1000.results.mentions import keeping
from languages.findings.frames import packed
from languages.findings.reading import NewPart, finding_parts
from languages.sources import citations
from panels.audits.models import Audit, SnapshotPart
from panels.fieldwork.models import ErasedAnswer
from panels.method.digests import digest
from panels.method.study import Study
from panels.method.vocabulary import Outcome


def evidence_parts(audit: Audit, study: Study) -> list[NewPart]:
    """A wave's texts are read again only if they have changed."""
    parts, basis = finding_parts(audit, study), _text_fingerprints(audit)
    readers = {citations.PART: citations.read_citations}
    if audit.is_question_audit:
        readers[keeping.PART] = keeping.read_mentions
    for name, read in readers.items():
        waves = SnapshotPart.objects.outdated(audit, name, basis)
        parts.append((name, {(wave, ""): packed(read(audit, wave)) for wave in waves}, basis))
    return parts


def _text_fingerprints(audit: Audit) -> dict[int, str]:
    """One changes when its wave gains or loses an answer. All do with an erasure or an entity."""
    erased = [
        ErasedAnswer.objects.filter(observation__audit=audit).count(),
        audit.participants.filter(erased_at__isnull=False).count(),
    ]
    entities = list(audit.entities.values_list("name", "aliases", "domains"))
    lost = ~Q(invalid="") | Q(outcome=Outcome.ACCESS_FAILURE)
    counts = audit.observations.values_list("wave").annotate(
        Count("pk"), lost=Sum("pk", filter=lost)
    )
    return {wave: digest(str([numbers, erased, entities])) for wave, *numbers in counts}
