"""Erasing the evidence that names or quotes a participant.

A gate's evidence is about a whole language, so only the notes that hold their words go.
"""

from collections.abc import Iterator

from django.db.models import QuerySet

from panels.audits.models import Audit
from panels.fieldwork.models import Claim, Contact, Observation, ObservationText, Participant
from panels.tables.spelling import loose

# In characters. Shorter runs turn up in unrelated sentences, and a shorter name in other words.
SHORTEST_QUOTE = 20
SHORTEST_NAME = 6


def erase_quoting_evidence(
    audit: Audit, answers: QuerySet[Observation], participant: Participant | None
) -> None:
    """Part of an erasure, while their text is still there. The statements stay."""
    theirs = map(loose, _texts_of(answers, participant))
    texts = [text for text in theirs if len(text) >= SHORTEST_NAME]
    short = [text for text in texts if len(text) < SHORTEST_QUOTE]
    notes = {note: loose(note.evidence) for note in audit.statement_notes.all()}
    # The notes are short and the answers may be long, so only the notes' runs are held.
    written = {run for evidence in notes.values() for run in _runs(evidence)}
    quoted = written.intersection(run for text in texts for run in _runs(text))
    for note, evidence in notes.items():
        if quoted.intersection(_runs(evidence)) or any(text in evidence for text in short):
            note.delete()


def _texts_of(observations: QuerySet[Observation], participant: Participant | None) -> list[str]:
    answers = ObservationText.objects.filter(observation__in=observations)
    claims = Claim.objects.filter(participant=participant)
    return [
        *Contact.objects.filter(participant=participant).values_list("details", flat=True),
        *claims.values_list("vendor_id", flat=True),
        *(text for one in answers for text in (one.answer, *one.links)),
    ]


def _runs(text: str) -> Iterator[str]:
    return (text[at : at + SHORTEST_QUOTE] for at in range(len(text) - SHORTEST_QUOTE + 1))
