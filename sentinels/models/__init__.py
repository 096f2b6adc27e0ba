from sentinels.models.cycle import Cycle, FrequencyRaise, Priority

__all__ = ["Cycle", "FrequencyRaise", "Priority"]
