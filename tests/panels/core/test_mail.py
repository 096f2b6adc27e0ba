"""Invitations through a real SMTP server on loopback."""

import socket
import ssl
from email import message_from_bytes, policy

import pytest
import trustme
from aiosmtpd.controller import Controller
from django.test import Client
from django.utils import timezone

from geo1000 import environment
from panels.core import jobs
from panels.core.models import Job
from tests.panels.core.account_steps import link_in

HOST = "127.0.0.1"


class Inbox(list):
    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        message = message_from_bytes(envelope.content, policy=policy.default)
        encrypted = bool(server.transport.get_extra_info("ssl_object"))
        self.append((envelope.rcpt_tos, message.get_content(), encrypted))
        return "250 OK"


@pytest.fixture
def port():
    with socket.socket() as free:
        free.bind((HOST, 0))
        return free.getsockname()[1]


@pytest.fixture
def tls(tmp_path, monkeypatch):
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert(HOST).configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
    return context


@pytest.fixture
def start_server(port, request):
    def start(**options):
        server = Controller(inbox := Inbox(), HOST, port, ready_timeout=30, **options)
        server.start()
        request.addfinalizer(server.stop)
        return inbox

    return start


@pytest.fixture
def invite(client, draft, lead, settings, port):
    def through(scheme):
        settings.EMAIL_URL = f"{scheme}://{HOST}:{port}"
        for name, value in environment.email(settings.EMAIL_URL).items():
            setattr(settings, name, value)
        client.force_login(lead)
        typed = {"email": "new@example.org", "roles": "viewer", "by_email": "on"}
        client.post(f"/audits/{draft.slug}/team/invite/", typed)

    return through


@pytest.mark.parametrize(
    ("scheme", "option"), [("smtp", None), ("smtp+tls", "tls_context"), ("smtps", "ssl_context")]
)
def test_an_invitation_arrives(start_server, invite, run_jobs, tls, scheme, option):
    inbox = start_server(**({option: tls} if option else {}))
    invite(scheme)
    run_jobs()
    [(recipients, text, encrypted)] = inbox
    assert (recipients, encrypted) == (["new@example.org"], bool(option))
    assert Client().get(link_in(text)).status_code == 200


@pytest.mark.parametrize("comes_back", [True, False])
def test_the_team_sees_that_the_server_is_down(
    api, client, draft, lead, start_server, invite, run_jobs, comes_back
):
    def seen(label):
        assert f">{label}<" in client.get(f"/audits/{draft.slug}/team/").text
        [listed] = api(lead).get(f"/api/v1/audits/{draft.slug}/invitations/").json()["results"]
        return listed["mail_state"]

    invite("smtp")
    run_jobs()
    assert seen("Sending failed, and will be tried again") == "failed_so_far"

    inbox = start_server() if comes_back else []
    Job.objects.update(heard_at=timezone.now(), attempts=jobs.MAX_ATTEMPTS - 1)
    run_jobs()
    if comes_back:
        assert (seen("Sent"), len(inbox)) == ("sent", 1)
    else:
        assert seen("Sending failed") == "failed"
