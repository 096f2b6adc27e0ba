"""A lead with no team is led from a model's labels to a report."""

import pytest
from django.urls import reverse

from geo1000.results.recompute import recompute
from panels.audits.models import Role
from panels.judging.alone import hold_up
from panels.judging.labels.drawing import draw
from panels.judging.labels.reading import open_labels, waive_blinding
from panels.judging.queue import next_item
from panels.judging.ratings import rate
from tests.panels.judging.helpers import assessment, make_judge
from tests.panels.judging.labels.helpers import check_all, labelled_audit


@pytest.fixture
def audit(lead, client):
    client.force_login(lead)
    return labelled_audit(lead, waves=1, judging_plan="sampled")


def test_the_overview_offers_the_next_step_and_no_other(audit, client):
    recompute(audit)
    page = client.get(audit.get_absolute_url()).text
    assert "See what is probably wrong" in page
    for too_early in ("Results appear here", "Start the next cycle", "Prepare a private report"):
        assert too_early not in page
    check_all(audit, 8)
    page = client.get(audit.get_absolute_url()).text
    assert "Prepare a private report" in page
    assert "Start the next cycle" in page


@pytest.mark.parametrize(("repeats", "warned"), [(2, True), (20, False)])
def test_the_draw_says_when_no_budget_buys_a_score(lead, client, repeats, warned):
    audit = labelled_audit(lead, waves=1, repeats=repeats)
    client.force_login(lead)
    page = client.get(reverse("labels:draw", args=[audit.slug, 1])).text
    assert ("No budget here buys a score" in page) == warned


def test_a_lead_is_shown_how_to_become_the_missing_judge(audit, lead, client):
    roles = reverse("audits:member", args=[audit.slug, lead.pk])
    declaration = reverse("judging:declare", args=[audit.code_name])
    assert roles in client.get(audit.get_absolute_url()).text
    audit.memberships.create(user=lead, role=Role.JUDGE)
    assert declaration in client.get(audit.get_absolute_url()).text


def test_the_only_judge_is_led_past_read_labels_and_second_ratings(audit, lead, client):
    waiver = reverse("labels:waive", args=[audit.slug, 1])
    closure = reverse("judging:close", args=[audit.slug])

    def offered():
        pages = [client.get(one).text for one in (audit.get_absolute_url(), "/judging/")]
        return [address for page in pages for address in (waiver, closure) if address in page]

    make_judge(audit, "lead")
    open_labels(audit, 1, ["en", "tr"], actor=lead)
    draw(audit, 1, 8, actor=lead)
    assert offered() == [waiver, waiver]
    waive_blinding(audit, 1, actor=lead)
    assert offered() == []
    while item := next_item(actor=lead):
        assert "towards no fact" in client.get(reverse("judging:item", args=[item.pk])).text
        rate(item.pk, assessment("CRITICAL"), actor=lead)
    assert offered() == [closure, closure]
    make_judge(audit, "second")
    assert offered() == []


def test_a_judge_who_does_not_lead_is_not_told_the_audits_name(audit, lead, client):
    judge = make_judge(audit)
    draw(audit, 1, 8, actor=lead)
    while item := next_item(actor=judge):
        rate(item.pk, assessment("CRITICAL"), actor=judge)
    assert hold_up(lead, audit) is None
    client.force_login(judge)
    page = client.get("/judging/").text
    assert audit.slug not in page
    assert "No answer is waiting" in page
