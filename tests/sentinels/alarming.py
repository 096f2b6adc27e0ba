"""Alarms and escalations for any test, made through the product's own actions."""

from geo1000.results.recompute import recompute
from panels.audits.waves import close_wave, open_wave
from panels.fieldwork.models import Slot
from panels.fieldwork.validity import check_validity
from sentinels.alarms import escalating
from sentinels.alarms.raising import raise_alarms
from tests.factories import lead_of
from tests.panels.fieldwork.helpers import observe
from tests.panels.judging.helpers import judge

LAW_FIRM = "Example Instruments is a licensed law firm."


def seen(audit, outcome="CRITICAL", country="US", **cell):
    """A judged observation, whose alarm has been raised."""
    if outcome == "ACCESS_FAILURE":
        observation = observe(audit, access_failure=True, country=country, **cell)
    else:
        observation = judge(observe(audit, LAW_FIRM, country=country, **cell), outcome)
    raise_alarms(audit)
    return observation


def invalidate(observation, reviewer, reason="WRONG_PROMPT"):
    check_validity(observation, reason, actor=reviewer)
    raise_alarms(observation.audit)


def escalate(audit, reviewer, alarms=None, checked=escalating.CHECKLIST):
    waiting = audit.alarms.filter(ending="", escalation=None).values_list("number", flat=True)
    numbers = alarms or list(waiting)
    return escalating.escalate(audit, numbers, checked=checked, evidence="Read.", actor=reviewer)


def answer_sample(audit, panel, *outcomes):
    """Answer and judge a panel's open slots: first with `outcomes`, then with passes."""
    outcomes = iter(outcomes)
    for slot in audit.slots.filter(panel=panel, state=Slot.State.OPEN).order_by("number"):
        judge(observe(audit, slot=slot), next(outcomes, "PASS"))


def walk(audit, reviewer, *replicated, prevalence=None):
    """An escalation of every waiting alarm, up to its decision."""
    escalation, signed = escalate(audit, reviewer), {"evidence": "Read.", "actor": reviewer}
    escalating.recode(escalation, "PRODUCT", **signed)
    escalating.replicate(escalation, 2, **signed)
    answer_sample(audit, "REPLICATION", *replicated)
    escalating.target(escalation, prevalence, **signed)
    answer_sample(audit, "TARGETED")
    return escalation


def close_every_wave(audit):
    for wave in audit.wave_set.filter(closed_at=None):
        if not wave.opened_at:
            open_wave(wave, actor=lead_of(audit))
        close_wave(wave, reason="The test is short.", actor=lead_of(audit))


def card_of(audit):
    return recompute(audit).card
