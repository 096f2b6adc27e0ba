"""Reviewers and what they review, made through the product's own actions."""

from datetime import date
from html import unescape

from django.utils.html import strip_tags

from languages.assessments.actions import assess_gates
from panels.audits.design.versions import amending
from panels.audits.models import Membership, ReferenceFact, Role
from panels.audits.waves import close_wave, open_wave
from panels.method.vocabulary import Gate
from tests.factories import lead_of, make_member
from tests.panels.fieldwork.helpers import observe
from tests.panels.judging.helpers import judge, make_judge


def reviewer_of(audit):
    found = Membership.objects.filter(audit=audit, role=Role.REVIEWER).order_by("pk").first()
    return found.user if found else make_member(audit, Role.REVIEWER, f"reviewer-{audit.pk}")


def set_gates(audit, *tags, **states):
    """Every gate of these languages passes, unless it is named with another state."""
    if not audit.declarations.exists():
        make_judge(audit, "first-judge")
    for gate in Gate:
        state = states.get(gate, "PASSED")
        assess_gates(audit, tags, [gate], state, "Checked.", actor=reviewer_of(audit))


def wrong(audit, language, outcome="ISSUE", *, fact=True, claim="", **capture):
    """An answer that contradicts `fact`: by default the audit's first, with None no fact."""
    fact = audit.referencefact_set.first() if fact is True else fact
    answer = observe(audit, "It is a law firm.", language=language, **capture)
    return judge(answer, outcome, fact=fact and fact.pk, claim=claim)


def add_fact(audit, statement="Telescopes are not sold here.", **fields):
    fact = ReferenceFact(statement=statement, source="Price list", as_of=date(2027, 1, 1), **fields)
    with amending(audit, "A local fact was missing.", actor=lead_of(audit)) as amendment:
        amendment.add(fact)
    return fact


def next_wave(audit):
    current = audit.wave_set.get(opened_at__isnull=False, closed_at=None)
    close_wave(current, reason="Enough answers came in.", actor=lead_of(audit))
    open_wave(audit.wave_set.get(number=current.number + 1), actor=lead_of(audit))


def text_of(response):
    return " ".join(unescape(strip_tags(response.text.replace("><", "> <"))).split())
