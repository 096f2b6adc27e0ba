import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from panels.audits.models import Role
from sentinels.alarms.escalating import recode
from tests.factories import make_member
from tests.sentinels.alarming import escalate, seen


@pytest.fixture
def inbox(frozen, reviewer, client):
    client.force_login(reviewer)
    return f"/audits/{frozen.slug}/alarms/"


def listed(client, address):
    return re.findall(r'muted">Alarm (\d+)', client.get(address).text)


def test_the_inbox_is_ordered_by_severity_and_then_age(frozen, client, inbox):
    seen(frozen, "ACCESS_FAILURE")
    with CaptureQueriesContext(connection) as captured:
        client.get(inbox)
    with_one = len(captured)
    seen(frozen, country="TR")
    seen(frozen)
    with CaptureQueriesContext(connection) as captured:
        assert listed(client, inbox) == ["2", "3", "1"]
    assert len(captured) == with_one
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


@pytest.mark.parametrize(
    "path", ["9/", f"{10**30}/", "escalate/?alarm=x", "escalations/9/", "escalations/1/validity/"]
)
def test_an_address_that_names_nothing_is_not_found(frozen, reviewer, client, inbox, path):
    seen(frozen)
    escalate(frozen, reviewer)
    assert client.get(inbox + path).status_code == 404


def test_a_lead_reads_an_escalation_but_takes_no_step(frozen, reviewer, lead, client, inbox):
    seen(frozen)
    escalate(frozen, reviewer)
    client.force_login(lead)
    assert "A reviewer takes this step." in client.get(f"{inbox}escalations/1/").text
    step = {"source": "PROMPT", "evidence": "Mine."}
    assert client.post(f"{inbox}escalations/1/recoding/", step).status_code == 403
    client.force_login(make_member(frozen, Role.VIEWER))
    assert client.get(inbox).status_code == 403
