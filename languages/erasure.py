"""Erasing the evidence that names or quotes a participant.

A gate's evidence is about a whole language, so only the notes that hold their words go.
"""

from collections.abc import Iterator

from panels.fieldwork.models import Claim, Contact, ObservationText, Participant
from panels.tables.spelling import loose

# In characters. Shorter runs turn up in unrelated sentences, and a shorter name in other words.
SHORTEST_QUOTE = 20
SHORTEST_NAME = 6


def erase_quoting_evidence(participant: Participant) -> None:
    """Part of an erasure, while their text is still there. The statements stay."""
    texts = [text for text in map(loose, _texts_of(participant)) if len(text) >= SHORTEST_NAME]
    short = [text for text in texts if len(text) < SHORTEST_QUOTE]
    notes = {note: loose(note.evidence) for note in participant.audit.statement_notes.all()}
    # The notes are short and the answers may be long, so only the notes' runs are held.
    written = {run for evidence in notes.values() for run in _runs(evidence)}
    quoted = written.intersection(run for text in texts for run in _runs(text))
    for note, evidence in notes.items():
        if quoted.intersection(_runs(evidence)) or any(text in evidence for text in short):
            note.delete()


def _texts_of(participant: Participant) -> list[str]:
    answers = ObservationText.objects.filter(observation__participant=participant)
    claims = Claim.objects.filter(participant=participant)
    return [
        *Contact.objects.filter(participant=participant).values_list("details", flat=True),
        *claims.values_list("vendor_id", flat=True),
        *(text for one in answers for text in (one.answer, *one.links)),
    ]


def _runs(text: str) -> Iterator[str]:
    return (text[at : at + SHORTEST_QUOTE] for at in range(len(text) - SHORTEST_QUOTE + 1))
