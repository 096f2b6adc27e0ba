"""Assisted audits at each stage, made through the product's own actions."""

from django.db import transaction

from panels.judging.labels.drawing import draw
from panels.judging.labels.storing import NewLabel, store_labels, unlabelled
from tests.factories import lead_of
from tests.geo1000.publishing.helpers import close
from tests.panels.judging.helpers import judge
from tests.question_audits import answer_all, make_question_audit

ASSISTED = {"assisted": True, "label_model": "vega-2", "label_instructions": "Judge the answer."}
QUOTE, GLOSS = "makes telescopes", "It builds spyglasses."


def second_repeat_fails(answer):
    return "ISSUE" if answer.repeat == 2 else "PASS"


@transaction.atomic
def label_all(audit, outcome=second_repeat_fails, wave=1, quote=QUOTE):
    labels = [
        NewLabel(answer.pk, outcome(answer), "FACT", quote=quote, gloss=GLOSS)
        for answer in unlabelled(audit, wave)
    ]
    return store_labels(audit, wave, labels, actor=None)


def labelled_audit(lead, outcome=second_repeat_fails, **design):
    """A question audit whose first wave is answered, labelled and closed."""
    audit = make_question_audit(lead, **ASSISTED | design)
    answer_all(audit)
    label_all(audit, outcome)
    close(audit)
    return audit


def check_all(audit, budget, outcome=second_repeat_fails, wave=1):
    draw(audit, wave, budget, actor=lead_of(audit))
    for answer in audit.observations.filter(awaits_judges=True):
        judge(answer, outcome(answer))
