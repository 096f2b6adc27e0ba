from sentinels.models.alarm import Alarm, Escalation, Note, Sighting, Step
from sentinels.models.cycle import Cycle, FrequencyRaise, Priority

__all__ = ["Alarm", "Cycle", "Escalation", "FrequencyRaise", "Note", "Priority", "Sighting", "Step"]
