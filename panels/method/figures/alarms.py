"""What record.json says of alarms, and what a card makes of it. The record is a user's input."""

from collections import Counter, defaultdict
from datetime import date
from itertools import pairwise
from typing import Annotated, Any, TypedDict

import msgspec

from panels.method.figures.countries import with_alarm_types
from panels.method.figures.escalations import PEOPLE_IN_A_PATTERN, TRANSITIONS
from panels.method.record import Count, Part, damaged, read_part
from panels.method.tally import Tally
from panels.method.vocabulary import (
    AlarmEnding,
    AlarmSource,
    AlarmType,
    EscalationStep,
    EventFinding,
)

Place = tuple[str, str, str]  # type, country and language


def _require(holds: object, otherwise: str) -> None:
    if not holds:
        raise ValueError(otherwise)


class StepTaken(Part):
    step: EscalationStep
    on: date


class Sample(Part):
    slots: Count
    people: Count
    recurred: Count

    def __post_init__(self) -> None:
        _require(self.recurred <= self.people, "an event recurs for more people than answered")


class Decision(Part):
    finding: EventFinding
    people: Count
    country_rates: list[str]
    critical_effect: bool

    def __post_init__(self) -> None:
        if self.finding == EventFinding.PATTERN or self.country_rates:
            _require(self.people >= PEOPLE_IN_A_PATTERN, "one event is no pattern (CH07-N09)")


class RecordedEscalation(Part):
    number: Count
    steps: Annotated[list[StepTaken], msgspec.Meta(min_length=1)]
    source: AlarmSource | None = None
    replication: Sample | None = None
    targeted: Sample | None = None
    decision: Decision | None = None

    def __post_init__(self) -> None:
        steps = [taken.step for taken in self.steps]
        in_order = all(after in TRANSITIONS[step] for step, after in pairwise([None, *steps]))
        _require(in_order, "the steps are out of order (CH07-N09)")
        decided = EscalationStep.DECISION in steps
        _require(decided == bool(self.decision), "the decision does not match the steps")


class RecordedAlarm(Part):
    type: AlarmType
    country: str
    language: str
    raised_on: date
    # Its observations by wave: those that raise it by rule, and those that only a reviewer named.
    by_rule: dict[Count, Count]
    by_reviewer: dict[Count, Count]
    escalation: Count | None = None
    ending: AlarmEnding | None = None
    ended_on: date | None = None

    def __post_init__(self) -> None:
        _require(bool(self.ending) == bool(self.ended_on), "an ending needs its reason and date")
        if self.ending == AlarmEnding.LAPSED:
            _require(not self.by_rule and not self.by_reviewer, "a lapsed alarm has observations")
        if self.ending and self.type == AlarmType.CRITICAL:
            escalated = self.escalation is not None and self.ending != AlarmEnding.EXPLAINED
            _require(escalated, "a Critical alarm was waved away (CH07-N10)")

    @property
    def place(self) -> Place:
        return self.type.value, self.country, self.language


class AlarmRecord(msgspec.Struct):
    alarms: list[RecordedAlarm] = []
    escalations: list[RecordedEscalation] = []

    def __post_init__(self) -> None:
        last_step = {one.number: one.steps[-1].step for one in self.escalations}
        _require(len(last_step) == len(self.escalations), "an escalation is repeated")
        named = {alarm.escalation for alarm in self.alarms} - {None}
        _require(named == last_step.keys(), "alarms and escalations do not name each other")
        still_open = [alarm.place for alarm in self.alarms if not alarm.ending]
        _require(len(set(still_open)) == len(still_open), "an open alarm is repeated")
        for alarm in self.alarms:
            step = None if alarm.escalation is None else last_step[alarm.escalation]
            decided = alarm.ending == AlarmEnding.DECIDED
            agrees = decided == (step == EscalationStep.DECISION) and (
                step is None or bool(alarm.ending) != bool(TRANSITIONS[step])
            )
            _require(agrees, "an alarm’s ending does not match its escalation")


class Alarm(TypedDict):
    type: str
    country: str
    language: str
    observations: int
    first_wave: int | None
    last_wave: int | None
    escalation: int | None


class EndedAlarm(Alarm):
    ending: str
    ended_on: str


class AlarmFigures(TypedDict):
    open_alarms: dict[str, int]
    alarms: list[Alarm]
    ended_alarms: list[EndedAlarm]
    escalations: list[dict[str, Any]]


def alarm_figures(tally: Tally) -> AlarmFigures:
    """An alarm is open while any observation that raises it belongs to no ended alarm."""
    record = _read(tally)
    waves = _unaccounted(tally, record)
    escalation_at = {}
    for alarm in record.alarms:
        if not alarm.ending:
            waves[alarm.place].update(alarm.by_reviewer)
            escalation_at[alarm.place] = alarm.escalation
    alarms = [_alarm(place, waves[place], escalation_at.get(place)) for place in sorted(waves)]
    of_type = Counter(alarm["type"] for alarm in alarms)
    return {
        "open_alarms": {kind.value: of_type[kind] for kind in AlarmType},
        "alarms": alarms,
        "ended_alarms": [
            {
                **_alarm(
                    one.place, Counter(one.by_rule) + Counter(one.by_reviewer), one.escalation
                ),
                "ending": one.ending.value,
                "ended_on": str(one.ended_on),
            }
            for one in record.alarms
            if one.ending
        ],
        "escalations": msgspec.to_builtins(record.escalations),
    }


def _unaccounted(tally: Tally, record: AlarmRecord) -> defaultdict[Place, Counter[int]]:
    """By wave, the observations that raise an alarm by rule, less those of ended alarms."""
    ended: defaultdict[Place, Counter[int]] = defaultdict(Counter)
    for alarm in record.alarms:
        if alarm.ending:
            ended[alarm.place].update(alarm.by_rule)
    raised = with_alarm_types(tally.checked).group_by("type", "country", "language", "wave").len()
    waves: defaultdict[Place, Counter[int]] = defaultdict(Counter)
    for kind, country, language, wave, found in raised.iter_rows():
        place = kind, country, language
        claimed = ended[place][wave]
        # A record that claims more observations than there are is not about these ones.
        if left := found - claimed if claimed <= found else found:
            waves[place][wave] = left
    return waves


def _alarm(place: Place, waves: Counter[int], escalation: int | None) -> Alarm:
    return {
        "type": place[0],
        "country": place[1],
        "language": place[2],
        "observations": waves.total(),
        "first_wave": min(waves, default=None),
        "last_wave": max(waves, default=None),
        "escalation": escalation,
    }


def _read(tally: Tally) -> AlarmRecord:
    record = read_part(tally.study.record, AlarmRecord)
    countries = {alarm.country for alarm in record.alarms}.union(
        *(one.decision.country_rates for one in record.escalations if one.decision)
    )
    if countries.difference(tally.weights.countries):
        raise damaged("an alarm’s country is not eligible")
    if {alarm.language for alarm in record.alarms}.difference(tally.weights.languages):
        raise damaged("an alarm’s language is not in scope")
    return record
