"""A run through its pages and its endpoints."""

import csv
import io
from zipfile import ZipFile

import pytest

from geo1000.publishing.full_bundle.actions import export
from panels.collecting.models import Connection, Run
from panels.collecting.runs import collector
from tests.factories import make_member
from tests.pages import untouched_form
from tests.panels.collecting.runs.helpers import PRICED, connected, finish, start
from tests.providers.fixtures import KEY

pytestmark = pytest.mark.usefixtures("hasty")
# A stored format: a renamed field must not change it unnoticed.
TABLES = {
    "run": "id wave started_by started_at on_site",
    "lane": """id run connection kind planned sent answered failures last_cause last_detail cost
        unseen_cost dearest window not_before failed_in_a_row waits pause told""",
    "pending_request": """id lane subject position state due_at sent failed failure collector
        reserved""",
    "receipt": """id lane observation state input_tokens output_tokens searches cost milliseconds
        repeated digest checksum""",
    "raw_reply": "receipt body salt",
}


def send(client, address, page=None, **typed):
    form = untouched_form(page or client.get(address), address)
    return client.post(address, form | typed, follow=True)


def test_a_lead_sees_the_cost_starts_pauses_and_resumes(client, lead, provider_server):
    audit = connected(lead, provider_server, **PRICED)
    base = f"/audits/{audit.slug}/collecting/"
    client.force_login(lead)
    assert f"{base}1/start/" in client.get(base).text
    assert "Close wave 1 first" in client.get(f"{base}2/start/").text
    old_page = client.get(f"{base}1/start/")
    assert "<dd>16</dd>" in old_page.text
    assert "$12.80" in old_page.text
    assert "could cost up to $1.00" in old_page.text

    Connection.objects.update(price_output=2000)
    assert "Nothing was saved" in send(client, f"{base}1/start/", old_page).text
    assert not Run.objects.exists()

    send(client, f"{base}1/start/", max_cost="4")
    assert "A lead has paused it." in send(client, f"{base}1/pause/").text
    collector.collect()
    assert provider_server.received == []

    send(client, f"{base}1/resume/")
    collector.collect()
    page = client.get(base).text
    assert "could pass the spending cap" in page
    assert "$2.10" in page

    send(client, f"{base}1/resume/", max_cost="")
    collector.collect()
    assert "16 / 16" in client.get(base).text
    assert "nothing left to send" in client.get(f"{base}1/resume/").text
    assert "Waves start by themselves" in send(client, f"{base}schedule/").text
    history = client.get(f"/audits/{audit.slug}/history/changes/").text
    assert "Spending cap for each wave" in history


def test_a_script_does_the_same(api, lead, provider_server):
    audit = connected(lead, provider_server, **PRICED)
    client, base = api(lead), f"/api/v1/audits/{audit.slug}"
    quote = client.get(f"{base}/quotes/1/").json()
    assert (quote["requests"], quote["likely_cost"]) == (16, pytest.approx(12.8))
    assert client.post(f"{base}/runs/", quote | {"likely_cost": 12}).status_code == 409
    assert client.post(f"{base}/runs/", quote | {"likely_cost": "NaN"}).status_code in (400, 409)
    assert client.post(f"{base}/collection-plan/cap/", {"max_cost": -1}).status_code == 400
    assert client.post(f"{base}/collection-plan/cap/", {"max_cost": 9}).json()["max_cost"] == 9
    assert client.post(f"{base}/runs/", quote).status_code == 201
    assert client.post(f"{base}/runs/", quote).status_code == 409
    assert client.post(f"{base}/runs/1/pause/").json()["state"] == "paused"
    assert client.post(f"{base}/runs/1/resume/").json()["state"] == "sending"
    collector.collect()
    [run] = client.get(f"{base}/runs/").json()["results"]
    assert (run["state"], run["answered"], run["cost"]) == ("done", 16, pytest.approx(2.4))
    plan = client.post(f"{base}/collection-plan/schedule/", client.get(f"{base}/quotes/2/").json())
    assert plan.json()["scheduled_by"] == lead.pk
    assert client.post(f"{base}/collection-plan/stop/").json()["scheduled_by"] is None


def test_a_cap_needs_a_price(api, lead, provider_server):
    audit = connected(lead, provider_server, provider="openai", model="not-in-the-list")
    client, base = api(lead), f"/api/v1/audits/{audit.slug}"
    client.post(f"{base}/collection-plan/cap/", {"max_cost": 9})
    refusal = client.post(f"{base}/runs/", client.get(f"{base}/quotes/1/").json())
    assert "Give one for: Orion AI" in refusal.json()["detail"]


def test_the_raw_reply_is_with_its_answer_and_in_the_full_bundle(
    client, api, lead, provider_server, settings, tmp_path
):
    settings.MEDIA_ROOT = tmp_path
    provider_server.text = lambda asked: f"<b>It makes telescopes.</b> {asked.key}"
    audit = connected(lead, provider_server)
    provider_server.scenes.extend(["cut"] * 16)
    finish(start(audit))
    address = f"/audits/{audit.slug}/observations/{audit.observations.first().pk}/"
    client.force_login(lead)
    page = client.get(address).text
    assert "Cut at the token limit" in page
    assert "&quot;finish_reason&quot;: &quot;length&quot;" in page
    assert "<b>It" not in page
    reply = api(lead).get(f"/api/v1{address}reply/").json()
    assert (reply["state"], reply["output_tokens"]) == ("cut", 150)
    assert api(make_member(audit, "judge")).get(f"/api/v1{address}reply/").status_code == 404

    with ZipFile(export(audit, actor=lead)) as bundle:
        table = bundle.read("data/evidence/raw_reply.csv").decode("utf-8-sig")
        for name, columns in TABLES.items():
            first_line = bundle.read(f"data/evidence/{name}.csv").decode("utf-8-sig").split()[0]
            assert next(csv.reader([first_line])) == columns.split()
        assert not any(KEY.encode() in bundle.read(name) for name in bundle.namelist())
    assert reply["raw"] in [row["body"] for row in csv.DictReader(io.StringIO(table))]
