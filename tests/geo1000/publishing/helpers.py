"""Audits that are ready to publish, made through the product's own actions."""

from geo1000.publishing.actions import ask
from panels.audits.waves import close_wave
from panels.fieldwork.validity import check_validity
from tests.factories import lead_of
from tests.panels.fieldwork.helpers import observe
from tests.panels.judging.helpers import judge
from tests.question_audits import answer_all


def close(audit):
    wave = audit.wave_set.get(opened_at__isnull=False, closed_at=None)
    close_wave(wave, actor=lead_of(audit), reason="The test is over.")


def judged_wave(audit, outcomes=("PASS", "PASS", "ISSUE")):
    """Gives the open wave these verdicts, and closes it."""
    for outcome in outcomes:
        judge(observe(audit), outcome)
    close(audit)
    return audit


def publish(audit, reason=""):
    """In an audit without a reviewer."""
    return ask(audit, reason=reason, actor=lead_of(audit)).published


def remove_an_answer(audit):
    answer = audit.observations.filter(invalid="").earliest("pk")
    return check_validity(answer, "WRONG_PROMPT", note="Another prompt", actor=lead_of(audit))


def corrected(audit):
    remove_an_answer(audit)
    return publish(audit, "One answer was to another prompt.")


def judged_questions(audit, outcome=lambda answer: "PASS"):
    """Answers the open wave of a question audit, gives these verdicts, and closes it."""
    for answer in answer_all(audit, audit.wave_set.under_way().number):
        judge(answer, outcome(answer))
    close(audit)
    return audit
