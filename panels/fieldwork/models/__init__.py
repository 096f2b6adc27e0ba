from panels.fieldwork.models.answer import ErasedAnswer, Hold
from panels.fieldwork.models.observation import Evidence, Observation, ObservationText, Tag
from panels.fieldwork.models.participant import Contact, Participant
from panels.fieldwork.models.slot import Assignment, Replacement, Slot
from panels.fieldwork.models.validity import ValidityCheck, ValidityNote
from panels.fieldwork.models.vendor import Claim, EntryLink, ErasedId

__all__ = [
    "Assignment",
    "Claim",
    "Contact",
    "EntryLink",
    "ErasedAnswer",
    "ErasedId",
    "Evidence",
    "Hold",
    "Observation",
    "ObservationText",
    "Participant",
    "Replacement",
    "Slot",
    "Tag",
    "ValidityCheck",
    "ValidityNote",
]
