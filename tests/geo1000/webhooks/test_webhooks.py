import socket
import ssl
import subprocess
import sys
from contextlib import suppress
from datetime import timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread

import pytest
import standardwebhooks
from django.db import transaction
from django.utils import timezone
from playwright.sync_api import expect

from geo1000.operations.tasks import send_webhooks
from geo1000.webhooks import sending
from geo1000.webhooks.actions import add_webhook
from geo1000.webhooks.models import Attempt, Delivery
from panels.audits.models import Membership
from panels.core import addresses
from sentinels.alarms.escalating import decide
from tests.factories import make_draft, make_member, make_user
from tests.geo1000.publishing.helpers import close, judged_wave, publish
from tests.sentinels.alarming import LAW_FIRM, seen, walk
from tests.sidebar import go_to

EVENTS = ["alarm.raised", "escalation.decided", "card.published"]


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.received.append((body, dict(self.headers)))
        self.server.target = self.path
        if self.server.status is None:
            with suppress(OSError):
                while not self.server.ended.wait(0.02):
                    self.wfile.write(b"H")
            return
        self.send_response(self.server.status)
        self.send_header("Location", "/elsewhere")
        self.end_headers()


@pytest.fixture
def receiver(settings, monkeypatch):
    """A server on loopback. Its name is known to this test alone."""
    settings.WEBHOOK_TARGETS = ["127.0.0.1"]
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.received, server.status, server.ended = [], 204, Event()
        server.url = f"http://receiver.test:{server.server_port}/hook"
        monkeypatch.setattr(addresses, "look_up", {"receiver.test": ["127.0.0.1"]}.__getitem__)
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.ended.set()
        server.shutdown()


@pytest.fixture
def hook(api, lead, frozen, receiver):
    address = f"/api/v1/audits/{frozen.slug}/webhooks/"
    made = api(lead).post(address, {"url": receiver.url, "events": EVENTS}).json()
    return made | {"address": f"{address}{made['id']}/"}


def verified(hook, receiver):
    return [standardwebhooks.Webhook(hook["secret"]).verify(*sent) for sent in receiver.received]


def send_after_the_pause():
    Delivery.objects.exclude(due_at=None).update(due_at=timezone.now())
    send_webhooks()


def test_a_question_audit_tells_of_a_closed_wave_and_offers_no_alarms(
    question_audit, lead, receiver
):
    hook, secret = add_webhook(question_audit, receiver.url, [*EVENTS, "wave.closed"], actor=lead)
    assert hook.events == ["card.published", "wave.closed"]
    close(question_audit)
    send_webhooks()
    (message,) = verified({"secret": secret}, receiver)
    assert (message["type"], message["data"]["number"]) == ("wave.closed", 1)


def test_an_alarm_and_its_decision_arrive_signed_once_and_without_text(hook, frozen, receiver):
    reviewer = make_member(frozen, "reviewer")
    seen(frozen)
    seen(frozen)
    send_webhooks()
    escalation = walk(frozen, reviewer)
    decide(escalation, "SINGLE_EVENT", evidence=LAW_FIRM, critical_effect=True, actor=reviewer)

    send_webhooks()
    send_after_the_pause()

    alarm, decision = verified(hook, receiver)
    assert (alarm["type"], alarm["data"]["country"]) == ("alarm.raised", "US")
    assert (decision["type"], decision["data"]["alarms"]) == ("escalation.decided", [1])
    assert "law firm" not in str(receiver.received)


def test_a_card_arrives_with_its_fingerprint(hook, frozen, receiver, client):
    card = publish(judged_wave(frozen))

    send_webhooks()

    [message] = verified(hook, receiver)
    assert message["data"]["fingerprint"] == card.fingerprint
    assert client.get(message["data"]["url"]).json()["version"] == 1


def test_earlier_unchosen_and_undone_events_are_not_sent(frozen, lead, receiver):
    seen(frozen)
    add_webhook(frozen, receiver.url, ["alarm.raised"], actor=lead)
    with transaction.atomic():
        seen(frozen, country="TR")
        transaction.set_rollback(True)
    publish(judged_wave(frozen))

    send_webhooks()

    assert not Delivery.objects.exists()


def test_a_failure_is_tried_again_for_three_days_under_one_id(hook, frozen, receiver, api, lead):
    receiver.status, waited = 307, timedelta()
    seen(frozen)
    send_webhooks()
    while due := Delivery.objects.get().due_at:
        waited += due - timezone.now()
        send_after_the_pause()

    [logged] = api(lead).get(f"{hook['address']}deliveries/?state=failed").json()["results"]
    assert [attempt["status"] for attempt in logged["attempts"]] == [307] * 10
    assert [headers["webhook-id"] for _, headers in receiver.received] == [logged["message"]] * 10
    assert waited.days == 3

    receiver.status = 200
    api(lead).post(f"{hook['address']}deliveries/{logged['message']}/resend/")
    send_webhooks()
    assert Delivery.objects.get().state == "delivered"


def test_a_receiver_that_is_gone_stops_its_webhook(hook, frozen, receiver, api, lead):
    receiver.status = 410
    seen(frozen)
    seen(frozen, country="TR")

    send_webhooks()

    shown = api(lead).get(hook["address"]).json()
    assert (len(receiver.received), bool(shown["ended_at"]), shown["secret"]) == (1, True, None)


def test_a_reply_that_trickles_is_cut_off_and_the_rest_wait(hook, frozen, receiver, monkeypatch):
    receiver.status = None
    monkeypatch.setattr(sending, "SECONDS", 0.3)
    seen(frozen)
    seen(frozen, country="TR")

    send_webhooks()

    assert Attempt.objects.get().fault == "no_reply"


def test_the_address_is_checked_when_saved_and_again_when_sent(
    hook, frozen, receiver, settings, api, lead
):
    settings.WEBHOOK_TARGETS = ["public"]
    seen(frozen)

    send_webhooks()
    again = api(lead).post(f"/api/v1/audits/{frozen.slug}/webhooks/", hook)

    assert (Attempt.objects.get().fault, receiver.received) == ("refused", [])
    assert again.json()["errors"][0]["field"] == "url"


@pytest.mark.skipif(sys.platform == "darwin", reason="It has only one loopback address")
def test_the_next_address_is_tried_and_no_proxy(frozen, lead, receiver, settings, monkeypatch):
    settings.WEBHOOK_TARGETS = both = ["127.0.0.2", "127.0.0.1"]
    monkeypatch.setattr(addresses, "look_up", {"receiver.test": both}.__getitem__)
    monkeypatch.setenv("HTTP_PROXY", f"http://127.0.0.2:{receiver.server_port}")
    add_webhook(frozen, receiver.url + "/../{in}?a=%2f", EVENTS, actor=lead)
    seen(frozen)

    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.2", receiver.server_port))
        send_webhooks()

    assert (Attempt.objects.get().status, receiver.target) == (204, "/hook/../{in}?a=%2f")


def serve_tls(receiver, name, folder):
    """Returns the certificate, which nobody trusts yet."""
    key, certificate = folder / "key.pem", folder / "certificate.pem"
    request = f"openssl req -x509 -newkey ed25519 -nodes -subj /CN={name}"
    subprocess.run([*request.split(), "-keyout", key, "-out", certificate], check=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    accept = receiver.socket.accept
    receiver.get_request = lambda: (tls.wrap_socket(accept()[0], server_side=True), ("", 0))
    return certificate


def test_a_trusted_certificate_of_another_name_is_refused(
    frozen, lead, receiver, tmp_path, monkeypatch
):
    monkeypatch.setenv("SSL_CERT_FILE", str(serve_tls(receiver, "other.test", tmp_path)))
    add_webhook(frozen, receiver.url.replace("http", "https"), EVENTS, actor=lead)
    seen(frozen)

    send_webhooks()

    assert (Attempt.objects.get().fault, receiver.received) == ("certificate", [])


def test_the_certificate_must_be_trusted_for_the_name(
    frozen, lead, receiver, tmp_path, monkeypatch
):
    certificate = serve_tls(receiver, "receiver.test", tmp_path)
    add_webhook(frozen, receiver.url.replace("http", "https"), EVENTS, actor=lead)
    seen(frozen)

    send_webhooks()
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    send_after_the_pause()

    assert list(Attempt.objects.values_list("fault", "status")) == [
        ("certificate", None),
        ("", 204),
    ]
    assert receiver.received[0][1]["Host"] == f"receiver.test:{receiver.server_port}"


def test_an_alarm_waits_while_its_lead_is_blinded(hook, frozen, lead, receiver, api):
    Membership.objects.create(audit=frozen, user=lead, role="auditor")
    seen(frozen)

    send_webhooks()
    assert (
        receiver.received == api(lead).get(f"{hook['address']}deliveries/").json()["results"] == []
    )

    close(frozen)
    send_after_the_pause()
    assert len(receiver.received) == 1


def test_a_lead_who_left_hears_nothing_more(hook, frozen, lead, receiver, api):
    successor = make_member(frozen, "lead", "successor")
    seen(frozen)
    frozen.memberships.filter(user=lead).delete()

    send_webhooks()

    assert (receiver.received, api(successor).get(hook["address"]).json()["paused"]) == ([], True)


def test_only_this_audits_leads_see_or_stop_a_webhook(hook, frozen, lead, api):
    stranger = make_user("stranger", may_create_audits=True)
    borrowed = hook["address"].replace(frozen.slug, make_draft(stranger).slug)

    assert api(make_member(frozen, "reviewer")).get(hook["address"]).status_code == 403
    assert api(stranger).delete(borrowed).status_code == 404
    assert api(stranger).get(f"{borrowed}deliveries/").status_code == 404
    assert api(lead).delete(hook["address"]).status_code == 204


@pytest.mark.slow
def test_a_lead_manages_a_webhook_in_a_browser(visit, frozen, lead, receiver):
    page = visit(frozen.get_absolute_url(), lead)
    go_to(page, "Webhooks")
    page.get_by_label("Address to send to").fill(receiver.url)
    page.get_by_role("button", name="Add the webhook").click()
    secret = page.locator("#secret").inner_text()
    seen(frozen)
    send_webhooks()

    page.get_by_role("link", name="Done").click()
    page.get_by_role("link", name=receiver.url).click()
    expect(page.get_by_role("main")).to_contain_text("HTTP 204")
    page.get_by_role("button", name="Send again").click()
    expect(page.get_by_role("main")).to_contain_text("Waiting")
    page.get_by_role("link", name="Stop this webhook").click()
    page.get_by_role("button", name="Stop the webhook").click()

    expect(page.get_by_text("Stopped", exact=True)).to_be_visible()
    assert len(verified({"secret": secret}, receiver)) == 1
