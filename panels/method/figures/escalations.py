"""The order of an escalation's steps, and the size of its targeted sample."""

import math
from collections.abc import Mapping

from panels.method.draws.survey import largest_remainder
from panels.method.vocabulary import AlarmSource, AlarmType
from panels.method.vocabulary import EscalationStep as Step

# After each step, those that may follow: first the way on, then the way out.
TRANSITIONS: dict[Step | None, tuple[Step, ...]] = {
    None: (Step.VALIDITY,),
    Step.VALIDITY: (Step.RECODING, Step.EARLY_END),
    Step.RECODING: (Step.REPLICATION, Step.EARLY_END),
    Step.REPLICATION: (Step.TARGETED, Step.EARLY_END),
    Step.TARGETED: (Step.DECISION, Step.EARLY_END),
    Step.DECISION: (),
    Step.EARLY_END: (),
}
FIVE_STEPS = tuple(following[0] for following in TRANSITIONS.values() if following)

BY_SEVERITY = (
    AlarmType.CRITICAL,
    AlarmType.ENTITY,
    AlarmType.FACT,
    AlarmType.LANGUAGE,
    AlarmType.ACCESS,
    AlarmType.REFERENCE,
)
AUDIT_SOURCES = (AlarmSource.REFERENCE, AlarmSource.PROMPT, AlarmSource.PARTICIPANT)
PEOPLE_IN_A_PATTERN = 2


def assurance(*, critical: bool) -> float:
    """The chance with which a targeted sample must meet the event, if it is as common as feared."""
    return 0.99 if critical else 0.95


def respondents_needed(prevalence: float, *, critical: bool) -> int:
    """The least n for which 1 − (1 − prevalence)ⁿ reaches the assurance."""
    exact = math.log1p(-assurance(critical=critical)) / math.log1p(-prevalence)
    return math.ceil(round(exact, 9))


def targeted_slots(
    respondents: int, response_rate: float, populations: Mapping[str, int]
) -> dict[str, int]:
    """A country's slots by language: in proportion, at least one each, at most its people."""
    shares = largest_remainder(math.ceil(round(respondents / response_rate, 9)), populations)
    return {tag: min(max(slots, 1), populations[tag]) for tag, slots in shares.items()}
