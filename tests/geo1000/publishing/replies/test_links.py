"""What a link for a reply shows, what it takes, and when it stops."""

import re
from datetime import timedelta
from html import unescape
from urllib.parse import urljoin

import pytest
from django.test import Client
from django.utils import timezone

from geo1000.publishing.replies import replying
from geo1000.publishing.replies.offering import revoke
from panels.judging.labels.drawing import draw
from tests.factories import make_member
from tests.geo1000.publishing.helpers import close
from tests.geo1000.publishing.replies.helpers import (
    EVIDENCE,
    STATEMENT,
    disputed,
    failures,
    judged_audit,
    offer,
)
from tests.panels.fieldwork.helpers import observe
from tests.panels.judging.helpers import judge
from tests.panels.judging.labels.helpers import GLOSS, labelled_audit
from tests.reading import words_of

API = "/api/v1/reply/"


def holder(link):
    return Client(headers={"Link-Key": link.key}, enforce_csrf_checks=True)


def post(client, part, **body):
    return client.post(f"{API}{part}/", body, content_type="application/json")


def crawl(link):
    """Every page that the link leads to, and every endpoint that its key opens."""
    client, pages = holder(link), {}
    waiting = [f"/reply/?key={link.key}", API, f"{API}answers/"]
    while waiting:
        address = waiting.pop()
        reply = client.get(address)
        assert reply.status_code == 200, address
        pages[address] = reply.text
        for target in re.findall(r'<a [^>]*href="([^"#]+)', reply.text):
            following = urljoin(address, unescape(target))
            assert following.startswith("/reply/"), following
            if following not in {*pages, *waiting} and "lang=" not in following:
                waiting.append(following)
    return pages


def test_a_vendors_link_shows_no_other_product_and_nobody_on_the_team(lead):
    audit = judged_audit(lead, name="Orion against Vega")
    link, others = offer(audit), offer(audit, "Vega Chat")
    theirs = failures(audit, "Vega Chat")[0]
    replying.dispute(others, theirs.pk, "A rival's evidence.")
    replying.give_statement(others, "A rival's statement.")

    pages = crawl(link)

    everything = " ".join(pages.values()).replace(link.key, "")
    assert len(pages) > 8
    for shown in ("Orion AI says that it makes bicycles (1).", "offers no legal services"):
        assert shown in everything
    for secret in ("vega", "rival", "first-judge", "judge-", "hush", audit.slug, lead.email):
        assert secret not in everything.lower()
    client, address = holder(link), f"/reply/dispute/{theirs.pk}/?key={link.key}"
    assert client.get(address).status_code == 404
    assert client.post(address, {"evidence": "No."}).status_code == 404
    assert post(client, "disputes", answer=theirs.pk, evidence="No.").status_code == 404
    assert client.get(f"/audits/{audit.slug}/replies/?key={link.key}").status_code == 302


def test_an_entitys_link_shows_every_products_answers_about_it_alone(lead):
    audit = judged_audit(lead, entities=["Example Instruments", "Rival Optics"], repeats=1)

    pages = crawl(offer(audit, "Example Instruments", "entity"))

    assert "Rival Optics" not in " ".join(pages.values())
    assert pages[f"{API}answers/"].count('"product":"Vega Chat"') == 2


def test_a_link_stops_when_it_is_revoked_or_expired(lead, monkeypatch):
    audit = judged_audit(lead)
    revoked, expiring = offer(audit), offer(audit, "Vega Chat")

    def statuses(link):
        client, answer = holder(link), failures(audit, link.name)[0].pk
        pages = ["", "statement/", "finish/", f"dispute/{answer}/"]
        return {
            *(client.get(f"/reply/{page}?key={link.key}").status_code for page in pages),
            *(client.get(API + part).status_code for part in ("", "answers/")),
            post(client, "statement", statement="Late.").status_code,
        }

    revoke(revoked, actor=lead)
    assert (statuses(revoked), statuses(expiring)) == ({404, 410}, {200, 204})
    monkeypatch.setattr(timezone, "now", lambda: expiring.expires_at + timedelta(seconds=1))
    assert statuses(expiring) == {404, 410}


def test_a_population_audits_link_only_counts_participants_answers(frozen):
    theirs = judge(observe(frozen, "A participant's own words.", asker="participant"), "ISSUE")
    own = judge(observe(frozen, "The auditor asked this.", asker="auditor"), "ISSUE")
    close(frozen)
    link = offer(frozen, frozen.product)

    everything = " ".join(crawl(link).values())

    assert "The auditor asked this." in everything
    assert "You can read 1 of the 2 answers." in everything
    for secret in ("own words", theirs.code, theirs.participant.pseudonym):
        assert secret not in everything
    assert post(holder(link), "disputes", answer=theirs.pk, evidence="No.").status_code == 404
    assert post(holder(link), "disputes", answer=own.pk, evidence="No.").status_code == 204


def test_a_models_label_is_no_verdict_and_cannot_be_disputed(lead, api):
    audit = labelled_audit(lead, lambda answer: "ISSUE")
    vendor = {"party": "product", "name": "Orion AI"}
    assert api(lead).post(f"/api/v1/audits/{audit.slug}/replies/", vendor).status_code == 409
    draw(audit, 1, 1, actor=lead)
    for answer in audit.observations.filter(awaits_judges=True):
        judge(answer)
    link = offer(audit)

    everything = " ".join(crawl(link).values())

    assert "ISSUE" not in everything
    assert GLOSS not in everything
    unchecked = audit.observations.filter(product__name="Orion AI", outcome="")[0]
    assert post(holder(link), "disputes", answer=unchecked.pk, evidence="No.").status_code == 409


def test_what_a_holder_sends_is_limited_final_and_safe_to_repeat(lead, monkeypatch):
    monkeypatch.setattr(replying, "MOST_DISPUTES", 1)
    audit = judged_audit(lead)
    link, (first, second) = offer(audit), failures(audit)
    client, passed = holder(link), audit.observations.filter(product__name="Orion AI", repeat=1)[0]
    page = f"/reply/statement/?key={link.key}"

    for part, body, status in [
        ("disputes", {"answer": passed.pk, "evidence": EVIDENCE}, 409),
        ("disputes", {"answer": first.pk, "evidence": " "}, 400),
        ("disputes", {"answer": first.pk, "evidence": "x" * 2001}, 400),
        *[("disputes", {"answer": first.pk, "evidence": EVIDENCE}, 204)] * 2,
        ("disputes", {"answer": first.pk, "evidence": "Other words."}, 409),
        ("disputes", {"answer": second.pk, "evidence": EVIDENCE}, 409),
    ]:
        assert post(client, part, **body).status_code == status, body
    assert "longer than 3,000" in client.post(page, {"statement": "x" * 3001}).text
    for _ in range(2):
        assert client.post(page, {"statement": STATEMENT.replace("\n", "\r\n")}).status_code == 302
    assert post(client, "statement", statement="We take it back.").status_code == 409
    assert [post(client, "finish").status_code for _ in range(2)] == [204, 204]

    kinds = audit.ledger.entries.filter(kind__startswith="reply.").order_by("sequence")
    assert [one.kind[6:] for one in kinds] == ["offered", "disputed", "stated", "finished"]
    assert "price list" not in str([one.details for one in kinds])
    assert client.get(API).json()["statement"] == STATEMENT
    assert "&lt;b&gt;this" in client.get(f"/reply/?key={link.key}").text
    monkeypatch.setattr(replying, "MOST_DISPUTES", 2)
    assert "finished" in post(client, "disputes", answer=second.pk, evidence="Late.").text


@pytest.mark.parametrize("by_api", [False, True])
def test_the_lead_makes_one_open_link_for_a_party_and_a_reviewer_reads_it(lead, api, by_api):
    audit, client = judged_audit(lead), Client()
    client.force_login(lead)
    endpoint, page = f"/api/v1/audits/{audit.slug}/replies/", f"/audits/{audit.slug}/replies/"

    def make(name="Orion AI", days=7):
        if by_api:
            return api(lead).post(endpoint, {"party": "product", "name": name, "days": days})
        return client.post(f"{page}new/", {"name": f"product:{name}", "days": days})

    assert "/reply/?key=" not in make("Lyra").text + make(days=91).text
    assert "/reply/?key=" in make().text
    assert "has an open link" in make().text
    link = audit.reply_links.get()
    disputed(link, failures(audit)[0])
    client.force_login(reviewer := make_member(audit, "reviewer"))
    assert "Disputes that lack a judge: 1." in words_of(client.get(page).text)
    assert EVIDENCE in client.get(f"{page}{link.pk}/").text
    [listed] = api(reviewer).get(f"{endpoint}{link.pk}/disputes/").json()["results"]
    assert (listed["evidence"], listed["state"]) == (EVIDENCE, "waiting")
    assert api(lead).post(f"{endpoint}{link.pk}/revoke/").json()["status"] == "revoked"
