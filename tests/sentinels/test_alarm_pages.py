import re

import pytest

from geo1000.results.studies import study_of
from panels.audits.models import Role
from sentinels.alarms.escalating import recode, replicate, target
from tests.factories import make_member
from tests.queries import queries_in
from tests.sentinels.alarming import close_every_wave, escalate, seen, walk


@pytest.fixture
def inbox(frozen, reviewer, client):
    client.force_login(reviewer)
    return f"/audits/{frozen.slug}/alarms/"


def listed(client, address):
    return re.findall(r'muted">Alarm (\d+)', client.get(address).text)


def test_the_inbox_is_ordered_by_severity_and_then_age(frozen, client, inbox):
    seen(frozen, "ACCESS_FAILURE")
    with_one = queries_in(client.get, inbox)
    seen(frozen, country="TR")
    seen(frozen)
    assert listed(client, inbox) == ["2", "3", "1"]
    assert queries_in(client.get, inbox) == with_one
    assert listed(client, f"{inbox}?type=SA-5&country=US") == ["3"]
    assert listed(client, f"{inbox}?state=ended") == []


def test_a_reviewer_raises_and_ends_an_alarm(frozen, client, inbox):
    code = seen(frozen, "ISSUE").code
    raising = {"observation": code, "kind": "SA-6", "evidence": "<b>An odd prompt</b>"}
    assert "&lt;b&gt;An odd" in client.post(f"{inbox}raise/", raising, follow=True).text
    assert "CH07-N09" in client.post(f"{inbox}end/?alarm=1", {"ending": "AUDIT_FAULT"}).text
    client.post(f"{inbox}end/?alarm=1", {"ending": "AUDIT_FAULT", "evidence": "It is mended."})
    assert "It is mended." in client.get(f"{inbox}1/").text


def test_a_form_from_an_earlier_step_takes_no_later_one(frozen, reviewer, client, inbox):
    seen(frozen)
    escalation = escalate(frozen, reviewer)
    recode(escalation, "PRODUCT", evidence="Read.", actor=reviewer)
    page = client.post(f"{inbox}escalations/1/recoding/", {"source": "PROMPT", "evidence": "Mine"})
    assert re.search(r"CH07-N09.*Mine</textarea>", page.text, re.DOTALL)
    assert escalation.steps.count() == 2


def test_an_address_that_names_nothing_is_not_found(frozen, reviewer, client, inbox):
    seen(frozen)
    escalate(frozen, reviewer)
    paths = ["9/", f"{10**30}/", "escalate/?alarm=x", "escalations/9/", "escalations/1/validity/"]
    assert [client.get(inbox + path).status_code for path in paths] == [404] * 5


def test_a_lead_reads_an_escalation_but_takes_no_step(frozen, reviewer, lead, client, inbox):
    seen(frozen)
    escalate(frozen, reviewer)
    client.force_login(lead)
    assert "A reviewer takes this step." in client.get(f"{inbox}escalations/1/").text
    step = {"source": "PROMPT", "evidence": "Mine."}
    assert client.post(f"{inbox}escalations/1/recoding/", step).status_code == 403
    client.force_login(make_member(frozen, Role.VIEWER))
    assert client.get(inbox).status_code == 403


def test_a_sample_that_nobody_answered_is_not_shown_as_done(frozen, reviewer, client, inbox):
    seen(frozen)
    escalation, signed = escalate(frozen, reviewer), {"evidence": "Read.", "actor": reviewer}
    recode(escalation, "PRODUCT", **signed)
    replicate(escalation, **signed)
    close_every_wave(frozen)
    target(escalation, **signed)
    page = client.get(f"{inbox}escalations/1/").text
    states = re.findall(r">([\w ]+)</span>\s*</h2>", page)
    assert states == ["Done", "Done", "No result", "No sample"]
    assert "0 of 0" not in page


def test_each_escalation_has_its_own_sample_and_costs_no_query(frozen, reviewer, client, inbox):
    def queries():
        pages = [queries_in(client.get, address) for address in (inbox, escalations)]
        return [*pages, queries_in(study_of, frozen)]

    escalations = f"/api/v1/audits/{frozen.slug}/escalations/"
    seen(frozen)
    walk(frozen, reviewer, "CRITICAL")
    with_one = queries()
    seen(frozen, "ACCESS_FAILURE", "TR")
    walk(frozen, reviewer, "CRITICAL")
    assert queries() == with_one
    samples = [one["steps"][2]["sample"] for one in client.get(escalations).json()["results"]]
    assert [(sample["people"], sample["recurred"]) for sample in samples] == [(2, 1), (2, 0)]
