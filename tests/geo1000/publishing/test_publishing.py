import json
import re
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import pytest
from django.core.exceptions import PermissionDenied, ValidationError
from playwright.sync_api import expect

from geo1000.lifecycle.erasure.actions import erase
from geo1000.lifecycle.home.queues import queues_of
from geo1000.publishing import actions as publication
from geo1000.publishing.actions import approve, ask
from geo1000.publishing.bundle.verifying import verify
from geo1000.publishing.bundle.writing import Draft
from geo1000.publishing.requests import awaiting_approval, reject
from geo1000.publishing.versions import withdraw
from geo1000.results.recompute import recompute
from geo1000.results.studies import study_of
from panels.audits.models import Membership, Role
from panels.audits.waves import open_wave
from panels.core.errors import Refused
from panels.fieldwork.models import Contact
from panels.fieldwork.validity import decide_request
from panels.method.card import compute_card
from panels.method.study_format import read_study
from tests.chromium import PHONE
from tests.factories import make_frozen, make_member, make_user
from tests.geo1000.publishing.helpers import (
    close,
    corrected,
    judged_wave,
    publish,
    remove_an_answer,
)
from tests.panels.fieldwork.helpers import ANSWER, auditor_of, observe, screenshot
from tests.panels.judging.helpers import judge


@pytest.fixture
def reviewer(judged):
    return make_member(judged, Role.REVIEWER)


@pytest.fixture
def asked(judged, lead, reviewer):
    return ask(judged, actor=lead)


def test_a_closed_wave_waits_for_its_lead_until_they_ask_to_publish_it(judged, lead, reviewer):
    def waits():
        return "Publish the closed waves" in [queue.title for queue in queues_of(lead, judged)]

    assert waits()
    request = ask(judged, actor=lead)
    assert not waits()
    approve(request, actor=reviewer)
    assert not waits()


def test_a_reviewer_approves_exactly_the_card_that_goes_out(client, judged, lead, reviewer, asked):
    assert client.get(f"/cards/{judged.slug}/").status_code == 404
    assert [awaiting_approval(user, judged) for user in (lead, reviewer)] == [None, asked]
    card = approve(asked, actor=reviewer)
    assert card.card == asked.card == compute_card(study_of(judged))
    assert (
        "A reviewer other than its publisher approved it"
        in client.get(card.get_absolute_url()).text
    )
    assert verify(Path(card.bundle.path), card.fingerprint).seal["independently_approved"]
    assert awaiting_approval(reviewer, judged) is None
    with pytest.raises(Refused, match="has ended"):
        approve(asked, actor=reviewer)


def test_nobody_approves_their_own_request(judged, lead, asked):
    Membership.objects.create(audit=judged, user=lead, role=Role.REVIEWER)
    with pytest.raises(PermissionDenied, match="Another reviewer"):
        approve(asked, actor=lead)
    assert awaiting_approval(lead, judged) is None


def test_with_no_other_reviewer_the_card_says_so(client, judged, lead):
    Membership.objects.create(audit=judged, user=lead, role=Role.REVIEWER)
    assert "Not independently approved" in client.get(publish(judged).get_absolute_url()).text


def test_changed_figures_must_be_asked_for_again(judged, lead, reviewer, asked):
    decide_request(remove_an_answer(judged), approve=True, actor=reviewer)
    with pytest.raises(Refused, match="must ask again"):
        approve(asked, actor=reviewer)
    assert not judged.cards.exists()
    assert approve(ask(judged, actor=lead), actor=reviewer).card["counts"]["observations"] == 2


def test_work_in_a_later_wave_neither_blocks_nor_enters_the_card(judged, lead, reviewer, asked):
    open_wave(judged.wave_set.get(number=2), actor=lead)
    observe(judged)
    judge(observe(judged), "CRITICAL")
    assert approve(asked, actor=reviewer).card["waves"] == [1]


def test_a_rejected_or_replaced_request_cannot_be_approved(judged, lead, reviewer, asked):
    second = ask(judged, actor=lead)
    with pytest.raises(ValidationError, match="Say why"):
        reject(second, " ", actor=reviewer)
    reject(second, "The guide was not followed.", actor=reviewer)
    for request in (asked, second):
        with pytest.raises(Refused, match="has ended"):
            approve(request, actor=reviewer)


def test_the_page_needs_a_reason_to_reject_and_does_not_call_it_optional(client, reviewer, asked):
    address = asked.get_absolute_url()
    client.force_login(reviewer)
    assert "optional" not in client.get(address).text
    assert client.post(address, {"decision": "reject"}).context["form"].has_error("reason")
    assert client.post(address, {"decision": "reject", "reason": "Too early"}).status_code == 302


def test_an_open_wave_or_an_unjudged_answer_blocks_publishing(frozen, lead):
    answer = observe(frozen)
    with pytest.raises(Refused, match="Close a wave first"):
        publish(frozen)
    close(frozen)
    with pytest.raises(Refused, match="1 answer in these waves has no verdict"):
        publish(frozen)
    judge(answer)
    with pytest.raises(ValidationError, match="has closed"):
        ask(frozen, 2, actor=lead)
    assert publish(frozen).version == 1


def test_the_page_offers_only_the_waves_whose_answers_all_have_a_verdict(client, frozen, lead):
    def page():
        return client.get(f"/audits/{frozen.slug}/publish/").text

    client.force_login(lead)
    first = observe(frozen)
    close(frozen)
    assert "Wave 1: 1 answer has none yet." in page()
    assert "Publish without approval" not in page()
    judge(first)
    open_wave(frozen.wave_set.get(number=2), actor=lead)
    observe(frozen)
    assert "none yet" not in page()
    observe(frozen)
    close(frozen)
    assert "Wave 2: 2 answers have none yet." in page()
    assert re.findall(r'<option value="(\d)"', page()) == ["1"]


def test_a_new_version_needs_a_reason_and_a_change_and_drops_no_wave(client, published, lead):
    audit = published.audit
    with pytest.raises(ValidationError, match="Say why"):
        publish(audit)
    with pytest.raises(Refused, match="Nothing has changed"):
        publish(audit, "Once more")
    open_wave(audit.wave_set.get(number=2), actor=lead)
    second = publish(judged_wave(audit, ["PASS"]), "Adds <wave> 2")
    page = client.get(second.get_absolute_url()).text
    assert "Adds &lt;wave&gt; 2" in page
    assert "covers waves 1 to 2" in page
    assert verify(Path(second.bundle.path)).faults == []
    with pytest.raises(Refused, match="cannot leave out"):
        ask(audit, 1, "Wave 2 was bad", actor=lead)


def test_a_withdrawn_version_stays_readable_and_says_so_everywhere(client, published, lead):
    address = published.get_absolute_url()
    assert "withdrawn" not in client.get(address).text
    withdraw(published, "The wrong product was asked.", actor=lead)
    assert "The wrong product was asked." in client.get(address).text
    figures = client.get(f"{address}card.json")
    assert (figures.json(), figures["Card-Status"]) == (published.card, "withdrawn")
    assert "Withdrawn" in client.get("/cards/").text
    assert client.get(f"{address}bundle.zip").status_code == 200
    with pytest.raises(Refused, match="already"):
        withdraw(published, "Again", actor=lead)


def test_a_card_outlasts_later_observations_an_erasure_and_a_recompute(client, published, lead):
    audit, address = published.audit, f"/cards/{published.audit.slug}/"

    def served():
        return [client.get(address + rest).getvalue() for rest in ("", "card.json", "bundle.zip")]

    before = served()
    open_wave(audit.wave_set.get(number=2), actor=lead)
    judge(observe(audit), "CRITICAL")
    erase(audit.observations.earliest("pk").participant, actor=lead)
    assert recompute(audit).card != published.card
    assert served() == before
    assert verify(Path(published.bundle.path), published.fingerprint).faults == []


def test_the_public_bundle_holds_no_text_and_no_identity(client, frozen, lead):
    answer = observe(frozen, screenshots=[screenshot()], links=["https://example.org/cited"])
    judge(answer, "CRITICAL", claim="makes telescopes", note="A private note")
    Contact.objects.create(participant=answer.participant, details="participant@example.org")
    close(frozen)
    card = publish(frozen)
    with ZipFile(BytesIO(client.get(f"/cards/{frozen.slug}/bundle.zip").getvalue())) as archive:
        files = {name: archive.read(name).decode() for name in archive.namelist()}
    everything = "".join(files.values())
    private = [ANSWER, "example.org", "A private note", "First judge", auditor_of(frozen).name]
    identities = [answer.participant.pseudonym, answer.code]
    assert [word for word in private + identities if word in everything] == []
    entries = map(json.loads, files["data/ledger.jsonl"].splitlines())
    assert [e["kind"] for e in entries if "details" in e] == ["design.frozen", "card.published"]
    assert compute_card(read_study(Path(card.bundle.path))) == card.card


def test_what_is_captured_while_a_bundle_is_packed_is_in_its_ledger(monkeypatch, judged, lead):
    def pack_then_capture(draft, pack=Draft.pack):
        pack(draft)
        observe(judged)

    open_wave(judged.wave_set.get(number=2), actor=lead)
    monkeypatch.setattr(Draft, "pack", pack_then_capture)
    card = publish(judged)
    assert verify(Path(card.bundle.path), card.fingerprint).faults == []
    assert ZipFile(card.bundle).read("data/ledger.jsonl").count(b"observation.recorded") == 4


def test_jobs_that_run_twice_publish_once(judged, lead, reviewer):
    asking = publication.start_asking(judged, actor=lead)
    results = [publication.ask_job(asking, **asking.arguments) for _ in range(2)]
    approving = publication.start_approving(judged.publication_requests.get(), actor=reviewer)
    results += [publication.approve_job(approving, **approving.arguments) for _ in range(2)]
    assert [result.get("version") for result in results] == [None, None, 1, 1]


def test_an_auditor_who_reviews_sees_no_request_while_a_wave_is_open(client, judged, lead, asked):
    Membership.objects.create(audit=judged, user=auditor_of(judged), role=Role.REVIEWER)
    open_wave(judged.wave_set.get(number=2), actor=lead)
    client.force_login(auditor_of(judged))
    assert client.get(asked.get_absolute_url()).status_code == 403
    assert client.post(asked.get_absolute_url(), {"decision": "approve"}).status_code == 403


def test_the_api_asks_rejects_approves_and_withdraws(api, run_jobs, judged, lead, reviewer):
    base = f"/api/v1/audits/{judged.slug}/"

    def new_request():
        assert api(lead).post(f"{base}publications/").status_code == 202
        run_jobs()
        latest = api(reviewer).get(f"{base}publications/").json()["results"][-1]
        assert latest["result"] is None
        return f"{base}publications/{latest['id']}/"

    assert api(reviewer).post(f"{base}publications/").status_code == 403
    assert api(lead).post(f"{new_request()}cancel/").json()["result"] == "cancelled"
    rejected = api(reviewer).post(f"{new_request()}reject/", {"reason": "Too early"}).json()
    assert (rejected["result"], rejected["note"]) == ("rejected", "Too early")
    request = new_request()
    assert api(lead).post(f"{request}approve/").status_code == 403
    assert api(reviewer).post(f"{request}approve/").status_code == 202
    run_jobs()
    assert api(reviewer).get(f"{request}card/").json() == judged.cards.get().card
    assert api(reviewer).post(f"{base}cards/1/withdraw/", {"reason": "No"}).status_code == 403
    withdrawn = api(lead).post(f"{base}cards/1/withdraw/", {"reason": "A mistake"}).json()
    assert (withdrawn["status"], withdrawn["withdrawal"]["reason"]) == ("withdrawn", "A mistake")


def test_any_site_may_read_the_public_api(client, published):
    slug, correction = published.audit.slug, corrected(published.audit)
    card = f"/api/v1/cards/{slug}/"
    responses = [client.get(a) for a in ("/api/v1/cards/", card, f"{card}versions/")]
    listed, newest, versions = (response.json() for response in responses)
    assert listed["results"] == [newest]
    assert newest["fingerprint"] == correction.fingerprint
    assert [one["status"] for one in versions["results"]] == ["superseded", "current"]
    for response in (*responses, client.get(newest["links"]["card"])):
        assert response["Access-Control-Allow-Origin"] == "*"
    assert client.post("/api/v1/cards/").status_code == 405


def test_a_lead_and_a_reviewer_publish_and_withdraw_in_the_browser(visit):
    lead = make_user("lead", may_create_audits=True)
    audit = judged_wave(make_frozen(lead))
    reviewer = make_member(audit, Role.REVIEWER)
    leading = visit(f"/audits/{audit.slug}/publish/", lead)
    leading.get_by_role("button", name="Ask a reviewer to approve").click()
    expect(leading.get_by_role("status")).to_contain_text("waits for a reviewer")

    page = visit(f"/audits/{audit.slug}/publish/", reviewer, PHONE)
    page.get_by_role("link", name="See the card that would go out").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("Too few people")
    page.get_by_role("button", name="Approve and publish").click()
    page.get_by_role("link", name="Version 1").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the bundle").click()
    shown = page.locator("#cite .digest").inner_text()
    assert verify(download.value.path(), shown).fingerprint_matches
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]

    leading.reload()
    leading.get_by_role("link", name="Withdraw").click()
    leading.get_by_label("Why is it withdrawn?").fill("The wrong product was asked.")
    leading.get_by_role("button", name="Withdraw this version").click()
    leading.get_by_role("link", name="Version 1").click()
    expect(leading.get_by_text("Do not rely on it.")).to_be_visible()
