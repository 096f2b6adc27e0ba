"""The demo from its design to its open wave, in the order that a real audit takes."""

from collections.abc import Callable
from typing import NamedTuple

from django.db import transaction

from completion_eval.actions import create_evaluation
from completion_eval.imports import import_for
from completion_eval.models import Evaluation
from geo1000.demo import review, script
from geo1000.demo.answers import Answers
from geo1000.demo.design import design_audit
from geo1000.demo.importing import import_rows
from geo1000.demo.monitor import build_monitor
from geo1000.demo.script import SMALL, Size
from geo1000.demo.team import Team, bring_in, create_team, declare_languages
from geo1000.demo.waiting import leave_work
from geo1000.lifecycle.freezing.actions import freeze
from geo1000.lifecycle.starting.actions import Purpose, copy_audit
from geo1000.publishing import actions as publication
from geo1000.results.recompute import recompute
from panels.audits.design.registration import show_registration
from panels.audits.models import Audit
from panels.audits.waves import close_wave, open_wave
from panels.core.models import User
from panels.method.vocabulary import Outcome, Panel

OUTCOMES = ("correct", "wrong", "unanswered")
SETTINGS = {"A": (15, 3, 2), "B": (10, 0, 10), "C": (14, 1, 5)}


class Demo(NamedTuple):
    team: Team
    audit: Audit
    draft: Audit
    evaluation: Evaluation


@transaction.atomic
def build_demo(size: Size = SMALL, announce: Callable[[str], None] = lambda _step: None) -> Demo:
    """All of it or nothing. The default size is the one for tests."""
    announce("Designing and freezing the audit")
    team = create_team()
    lead, reviewer = team.lead, team.reviewer
    audit = design_audit(size, lead)
    bring_in(team, audit)
    declare_languages(team, audit)
    freeze(audit, actor=lead)
    show_registration(audit, public=True, actor=lead)
    review.pass_gates(audit, reviewer)
    answers = Answers(audit, team, size)
    first, second, third, *_later = audit.wave_set.all()

    announce("Wave 1, with a Critical answer in a small country")
    open_wave(first, actor=lead)
    sentinel = audit.slots.get(wave=first, panel=Panel.SENTINEL, country=script.SMALL_COUNTRY)
    answers.record(sentinel, Outcome.CRITICAL)
    answers.judge()
    review.walk_to_decision(review.escalate_criticals(audit, reviewer), answers, team)
    answers.import_wave(first.number)
    close_wave(first, actor=lead)

    announce("Wave 2, and the review of each language")
    open_wave(second, actor=lead)
    answers.import_wave(second.number)
    close_wave(second, actor=lead)
    review.escalate_criticals(audit, reviewer)
    review.trace_shortfalls(audit, reviewer)
    review.mend_mistranslation(audit, lead)

    announce("Publishing the card")
    publication.approve(publication.ask(audit, actor=lead), actor=reviewer)

    announce("Wave 3, with work for each role")
    open_wave(third, actor=lead)
    leave_work(answers, third.number)
    recompute(audit)
    product = "Imaginary Chatbot"
    name = f"Demo: {script.ENTITY} in {product}"
    draft = copy_audit(audit, Purpose.PRODUCT, name=name, product=product, actor=lead)
    evaluation = evaluate_settings(audit, lead)

    announce("A question audit of three waves")
    build_monitor(size, team)
    return Demo(team, audit, draft, evaluation)


def evaluate_settings(audit: Audit, lead: User) -> Evaluation:
    name = "Three settings on 20 synthetic questions"
    evaluation = Evaluation(name=name, audit=audit, min_coverage=0.7, max_wrong=1)
    create_evaluation(evaluation, actor=lead)
    rows = []
    for setting, counts in SETTINGS.items():
        outcomes = [o for o, times in zip(OUTCOMES, counts, strict=True) for _ in range(times)]
        rows += [
            {"setting": setting, "question": f"Q{number}", "outcome": outcome}
            for number, outcome in enumerate(outcomes, 1)
        ]
    import_rows(import_for(evaluation), "settings", rows, actor=lead, pk=evaluation.pk)
    return evaluation
