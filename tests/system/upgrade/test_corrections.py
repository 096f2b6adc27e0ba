"""Cards that were published with a fault that is known today."""

from django.test import Client

from geo1000.publishing.actions import ask
from geo1000.publishing.outdated import reasons_to_correct
from geo1000.results.recompute import catch_up
from panels.audits.models import Audit

FAULT = "The overall score ignores"


def told():
    """By audit: what its lead is told, and whether its newest card's page names the fault."""
    catch_up()
    visitor = Client(SERVER_NAME="localhost")
    return {
        audit.name: [reasons_to_correct(audit), FAULT in visitor.get(f"/cards/{audit.slug}/").text]
        for audit in Audit.objects.filter(cards__version=1)
    }


def told_before_and_after_correcting():
    before = told()
    for audit in Audit.objects.filter(name__startswith="Mandarin"):
        ask(audit, reason="The score ignored Mandarin.", actor=None)
    return before, told()


def test_the_lead_is_told_to_correct_a_card_that_ignores_a_language(upgraded_site):
    before, after = upgraded_site().inside("told_before_and_after_correcting", module=__name__)
    for name, (reasons, on_the_page) in before.items():
        assert (FAULT in " ".join(reasons)) == on_the_page == name.startswith("Mandarin")
    assert after["Mandarin audit"] == after["Mandarin study"] == [[], False]
