"""What the demo's reviewer and lead make of the answers."""

from geo1000.demo import script
from geo1000.demo.answers import OLD_PAGE, Answers
from geo1000.demo.script import ENTITY, VOICES
from geo1000.demo.team import Team
from geo1000.lifecycle.amendments.actions import mend_prompt
from languages.assessments.actions import assess_gates
from languages.crossings.actions import explain
from languages.findings.actions import trace
from panels.audits.models import Audit, PromptText
from panels.core.models import User
from panels.method.vocabulary import (
    AlarmSource,
    AlarmType,
    EventFinding,
    FixOwner,
    Gate,
    GateState,
    Outcome,
    Panel,
)
from sentinels.alarms import escalating
from sentinels.alarms.monitoring import accept_proposal
from sentinels.alarms.raising import raise_alarms
from sentinels.models import Escalation

MISTRANSLATED = "Translated back, the prompt asks what the entity buys, not what it makes."
OUTDATED = f"The entity’s own page, {OLD_PAGE}, still lists bicycles."
SOUND = "The prompt translates back, the entity’s pages are current, and the judges are qualified."
RECURRING = 2  # people in each of the escalation's samples who get the Critical answer again
FEARED_PREVALENCE = 0.5


def pass_gates(audit: Audit, reviewer: User) -> None:
    tags = list(audit.language_set.values_list("tag", flat=True))
    assess_gates(audit, tags, list(Gate), GateState.PASSED, SOUND, actor=reviewer)


def trace_shortfalls(audit: Audit, reviewer: User) -> None:
    """Three low scores that look alike, each with another owner of the fix."""
    failed = [
        (script.PROMPT_AT_FAULT, Gate.PROMPT, MISTRANSLATED),
        (script.SOURCE_AT_FAULT, Gate.REFERENCE, OUTDATED),
    ]
    for tag, gate, evidence in failed:
        assess_gates(audit, [tag], [gate], GateState.FAILED, evidence, actor=reviewer)
    facts = {fact.statement: fact for fact in audit.referencefact_set.all()}
    for tag, owner, evidence in [
        (script.PRODUCT_AT_FAULT, FixOwner.PROVIDER, SOUND),
        (script.PROMPT_AT_FAULT, FixOwner.AUDIT, MISTRANSLATED),
        (script.SOURCE_AT_FAULT, FixOwner.ENTITY, OUTDATED),
    ]:
        # Imported ratings cite no fact, so their answers are a finding of their own.
        for fact in (facts[script.MAKES], None):
            trace(audit, fact, [tag], owner, evidence, actor=reviewer)
    place, evidence = (script.LOCAL_COUNTRY, script.FALLBACK), "Only here does it offer repairs."
    explain(audit, *place, facts[script.LOCAL_FACT], evidence, actor=reviewer)


def mend_mistranslation(audit: Audit, lead: User) -> None:
    tag = script.PROMPT_AT_FAULT
    text = VOICES[tag].mended_prompt.format(ENTITY)
    wording = PromptText(prompt=audit.prompt_set.get(), language=tag, text=text)
    mend_prompt(audit, wording, reason="The Swahili prompt asked what the entity buys.", actor=lead)


def escalate_criticals(audit: Audit, reviewer: User) -> Escalation:
    """The first two steps, for every Critical alarm that waits."""
    raise_alarms(audit)
    waiting = audit.alarms.filter(type=AlarmType.CRITICAL, ending="", escalation=None)
    escalation = escalating.escalate(
        audit,
        list(waiting.values_list("number", flat=True)),
        checked=escalating.CHECKLIST,
        evidence="Each capture follows the protocol.",
        actor=reviewer,
    )
    evidence = "No source of the entity’s calls it a bank."
    escalating.recode(escalation, AlarmSource.PRODUCT, evidence=evidence, actor=reviewer)
    return escalation


def walk_to_decision(escalation: Escalation, answers: Answers, team: Team) -> None:
    """The last three steps, and the incident monitoring (SF-4) that they propose."""
    audit, reviewer = escalation.audit, team.reviewer
    escalating.replicate(escalation, evidence="New people, in new chats.", actor=reviewer)
    _answer_sample(answers, Panel.REPLICATION)
    evidence = "The replication suggests that it is common."
    escalating.target(escalation, FEARED_PREVALENCE, evidence=evidence, actor=reviewer)
    _answer_sample(answers, Panel.TARGETED)
    escalating.decide(
        escalation,
        EventFinding.PATTERN,
        critical_effect=True,
        evidence="Several people were told that their savings are insured.",
        actor=reviewer,
    )
    accept_proposal(audit, script.SMALL_COUNTRY, actor=team.lead)


def _answer_sample(answers: Answers, panel: Panel) -> None:
    slots = answers.audit.slots.filter(panel=panel).order_by("number")
    recurring = slots.filter(language=script.FALLBACK)[:RECURRING]
    for slot in slots:
        answers.record(slot, Outcome.CRITICAL if slot in recurring else Outcome.PASS)
    answers.judge()
