"""Audits with a wrong claim in them, and their reports."""

from django.db import transaction
from django.test import Client

from geo1000.publishing.reports.preparing import prepare
from geo1000.publishing.reports.sealing import seal
from geo1000.publishing.reports.sharing import make_link
from panels.fieldwork.models import Observation
from panels.fieldwork.questions.planned import missing_answers
from panels.fieldwork.questions.storing import Answer, store_answers
from tests.factories import lead_of
from tests.geo1000.publishing.helpers import close
from tests.panels.judging.helpers import judge

CLAIM, PAGE = "It gives <b>legal</b> advice", "old-directory.example/instruments"


def wave_with_a_claim(audit, wrong=lambda planned: planned.product.name == "Vega Chat"):
    """Answers, judges and closes the open wave of a question audit. Gives the wrong answers."""
    planned = list(missing_answers(audit, audit.wave_set.under_way().number))
    given = [
        Answer(one, f"{CLAIM} ({one.repeat}).", links=[f"https://{PAGE}"])
        if wrong(one)
        else Answer(one, f"It makes telescopes ({one.repeat}).")
        for one in planned
    ]
    with transaction.atomic():
        answers = store_answers(audit, given, Observation.Origin.API, actor=None)
    against = {"fact": audit.referencefact_set.get().pk, "claim": CLAIM}
    for one, answer in zip(planned, answers, strict=True):
        judge(answer, "ISSUE", **against) if wrong(one) else judge(answer)
    close(audit)
    return [answer for answer in answers if answer.outcome != "PASS"]


def sealed_report(audit, **choices):
    report = prepare(audit, actor=lead_of(audit), **choices)
    seal(report, approving=False, actor=lead_of(audit))
    return audit.private_reports.get(pk=report.pk)


def link_to(report, days=30):
    return make_link(report, "The client", days, actor=lead_of(report.audit))[1]


def fetch(address, part=""):
    """As someone with no account."""
    return Client().get(address.replace("?", f"{part}?") if "?" in address else address + part)


def saved(response, path):
    path.write_bytes(response.getvalue())
    return path
