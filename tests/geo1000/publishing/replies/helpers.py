"""Replies at each stage, made through the product's own actions."""

from geo1000.publishing.replies.offering import offer_reply
from geo1000.publishing.replies.replying import dispute
from panels.judging.queue import next_item
from panels.judging.ratings import rate
from tests.factories import lead_of
from tests.geo1000.publishing.helpers import close
from tests.panels.judging.helpers import assessment, judge
from tests.question_audits import answer_all, make_question_audit

EVIDENCE = "Orion AI is right: see the price list of March."
STATEMENT = "We have since corrected <b>this</b>.\nThank you."


def said_by(planned):
    return f"{planned.product.name} says that it makes bicycles ({planned.repeat})."


def judged_audit(lead, **design):
    """Two products with four answers each, of which the second repeats fail. Each has a score."""
    audit = make_question_audit(lead, **{"languages": ["en"], "exploratory": 2} | design)
    judge_wave(audit)
    return audit


def judge_wave(audit, wave=1):
    fault = {"fact": audit.referencefact_set.first().pk, "claim": "makes bicycles", "note": "Hush"}
    for answer in answer_all(audit, wave, said_by):
        judge(answer, "ISSUE", **fault) if answer.repeat == 2 else judge(answer)
    close(audit)


def offer(audit, name="Orion AI", party="product"):
    """The link, with its `key`."""
    link, address = offer_reply(audit, party, name, actor=lead_of(audit))
    link.key = address.partition("?key=")[2]
    return link


def failures(audit, product="Orion AI"):
    return list(audit.observations.filter(product__name=product, outcome="ISSUE").order_by("pk"))


def disputed(link, answer):
    return dispute(link, answer.pk, EVIDENCE)


def hear(fresh_judge, outcome="PASS"):
    return rate(next_item(actor=fresh_judge).pk, assessment(outcome), actor=fresh_judge)


def states(audit):
    return list(audit.appeals.with_state().order_by("pk").values_list("state", flat=True))
