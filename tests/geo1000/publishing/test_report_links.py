"""Who outside the team reads a report: the holder of a link, or everyone."""

import logging
import re
from datetime import timedelta
from html import unescape
from unittest.mock import patch
from urllib.parse import urljoin, urlsplit

import pytest
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.utils import timezone

from geo1000.operations.logs import WithoutSecrets
from geo1000.publishing.models import ReportLink
from geo1000.publishing.reports import sharing
from geo1000.publishing.versions import withdraw
from panels.core.errors import Refused
from panels.core.models import KeptReply
from tests.geo1000.publishing.helpers import corrected, publish
from tests.geo1000.publishing.reporting import (
    PAGE,
    fetch,
    link_to,
    sealed_report,
    wave_with_a_claim,
)
from tests.question_audits import make_question_audit
from tests.system.access.visitor import Visitor

pytestmark = pytest.mark.django_db

PARTS = ("", "report.html", "bundle.zip")


@pytest.fixture
def report(lead):
    audit = make_question_audit(lead, languages=["en"])
    wave_with_a_claim(audit)
    return sealed_report(audit, client="Example Bank")


def statuses(address):
    return {fetch(address, part).status_code for part in PARTS}


def test_a_link_shows_its_report_and_nothing_else(report, lead, client):
    other = sealed_report(report.audit, client="Another client")
    client.force_login(lead)
    made = client.post(f"{report.get_absolute_url()}links/new/", {"recipient": "Board", "days": 7})
    link = re.search('id="secret">(.*?)<', made.text)[1]
    key = link.partition("key=")[2]

    page = fetch(link).text
    assert "Example Bank" in page
    assert not any(words in page for words in ("Board", lead.email, other.sealing.fingerprint))
    assert client.get(link).text == page, "Being signed in must add nothing."
    addresses = map(unescape, re.findall('(?:href|src|action)="(?!#|data:)(.*?)"', page))
    paths = {urlsplit(urljoin(link, address)).path for address in addresses}
    assert paths == {f"/report/{part}" for part in PARTS}
    for part in PARTS:
        reply = fetch(link, part)
        assert reply.status_code == 200
        assert (reply["Referrer-Policy"], reply["X-Robots-Tag"]) == ("no-referrer", "noindex")
        assert {"private", "no-store"} <= set(reply["Cache-Control"].split(", "))
        assert not reply.cookies
    assert fetch(link)["Content-Security-Policy"].startswith("default-src 'none'")
    for address in (report.get_absolute_url(), f"/api/v1{report.get_absolute_url()}"):
        assert fetch(f"{address}?key={key}").status_code in (302, 401)

    assert key not in fetch(link, "report.html").text
    for rows in (ReportLink.objects, KeptReply.objects, report.audit.ledger.entries):
        assert key not in str(list(rows.values()))
    assert key not in WithoutSecrets().format(logging.makeLogRecord({"msg": f"GET {link} 500"}))


def test_each_link_stops_when_it_is_revoked_or_expires(report, lead, client):
    revoked, brief, lasting = link_to(report), link_to(report, days=1), link_to(report, days=3)
    client.force_login(lead)
    revoke = f"{report.get_absolute_url()}links/{report.links.earliest('pk').pk}/revoke/"
    client.post(revoke)
    client.post(revoke)
    assert report.audit.ledger.entries.filter(kind="report.link_revoked").count() == 1
    assert [statuses(link) for link in (revoked, brief, lasting)] == [{410}, {200}, {200}]

    with patch.object(timezone, "now", return_value=timezone.now() + timedelta(days=2)):
        assert [statuses(link) for link in (revoked, brief, lasting)] == [{410}, {410}, {200}]
        assert [link.state for link in report.links.order_by("pk")] == [
            "revoked",
            "expired",
            "live",
        ]
        dead = [fetch(link).text.replace(link[-43:], "") for link in (revoked, brief)]
    assert dead[0] == dead[1] == fetch("/report/?key=").text
    assert not re.findall('<a [^>]*href="[^#?]', dead[0])

    for change in ({"ended_at": None}, {"expires_at": timezone.now() + timedelta(days=900)}):
        with pytest.raises(IntegrityError), transaction.atomic():
            report.links.update(**change)
    with pytest.raises(ValidationError, match="1 to 365 days"):
        link_to(report, days=366)
    with patch.object(sharing, "MOST_LINKS", 2), pytest.raises(Refused, match="Revoke one first"):
        link_to(report)


def test_it_becomes_public_only_with_its_card_and_its_quotes_only_by_choice(report, lead):
    audit, address = report.audit, f"/reports/{report.sealing.fingerprint}/"

    def quoted():
        replies = [Visitor().send("GET", address + part) for part in PARTS]
        assert {reply.status for reply in replies} == {200}
        return {words in reply.text for reply in replies for words in ("It gives", PAGE)}

    with pytest.raises(Refused, match="Publish the same waves first"):
        sharing.make_public(report, actor=lead)
    card = publish(audit)
    assert statuses(address) == {404}
    sharing.make_public(report, actor=lead)
    assert quoted() == {False}
    assert "Erased" not in fetch(address).text
    sharing.make_public(report, with_quotes=True, actor=lead)
    assert quoted() == {True}
    sharing.make_private(report, actor=lead)
    assert statuses(address) == {404}

    sharing.make_public(report, actor=lead)
    corrected(audit)
    assert "Its figures have been superseded." in fetch(address).text
    withdraw(card, "It was wrong.", actor=lead)
    assert statuses(address) == {404}
    with pytest.raises(Refused, match="exactly its figures"):
        sharing.make_public(report, actor=lead)
