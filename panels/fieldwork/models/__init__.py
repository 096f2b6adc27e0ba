from panels.fieldwork.models.observation import Observation, ObservationText
from panels.fieldwork.models.participant import Participant
from panels.fieldwork.models.slot import Slot

__all__ = ["Observation", "ObservationText", "Participant", "Slot"]
