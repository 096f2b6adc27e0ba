from datetime import timedelta
from io import StringIO
from smtplib import SMTPException

import pytest
from allauth.mfa.models import Authenticator
from django.core.management import CommandError, call_command
from django.test import Client
from django.utils import timezone

from panels.core import jobs
from panels.core.accounts.links import DeadLink, claim_site, setup_link, sign_in_link
from panels.core.models import Job, User
from tests.factories import PASSWORD, make_user
from tests.panels.core.account_steps import (
    NEW_ACCOUNT,
    NEW_PASSWORD,
    add_authenticator,
    current_code,
    link_in,
    reset_password,
    sign_in,
    signed_in_as,
)

pytestmark = pytest.mark.django_db
FIRST = NEW_ACCOUNT | {"email": "First@Example.org"}


def printed_reset_link(*arguments):
    out = StringIO()
    call_command("reset_link", *arguments, stdout=out)
    return out.getvalue().strip()


def test_only_the_newest_setup_link_claims_the_site_and_only_once(client):
    assert "geo1000 serve" in client.get("/account/", follow=True).text
    old, link = setup_link(), setup_link()
    for wrong in (old, "/account/setup/guess/"):
        assert client.post(wrong, FIRST).status_code == 404
    client.post(link, FIRST)
    user = User.objects.get(email="first@example.org", is_staff=True, may_create_audits=True)
    assert signed_in_as(client) == user.pk
    assert Client().post(link, FIRST | {"email": "second@example.org"}).status_code == 404
    assert setup_link() is None


@pytest.mark.parametrize("password", ["too short", "123456789012345", "first@example.org"])
def test_a_weak_password_is_refused_and_the_link_still_works(client, password):
    link = setup_link()
    page = client.post(link, FIRST | {"password": password, "again": password})
    assert list(page.context["form"].errors) == ["password"]
    assert client.post(link, FIRST).status_code == 302


def test_createsuperuser_works_and_ends_the_setup(client, monkeypatch):
    key = setup_link().split("/")[-2]
    monkeypatch.setenv("DJANGO_SUPERUSER_PASSWORD", NEW_PASSWORD)
    call_command("createsuperuser", "--noinput", email="Op@Example.org", name="Operator")
    sign_in(client, "OP@example.org", NEW_PASSWORD)
    assert signed_in_as(client) == User.objects.get(is_staff=True).pk
    with pytest.raises(DeadLink):
        claim_site(key, email="late@example.org", name="Late", password=NEW_PASSWORD)


@pytest.mark.parametrize("page", ["signup", "email"])
def test_nobody_can_sign_up_or_claim_another_address(client, lead, page):
    client.force_login(lead)
    assert client.post(f"/account/{page}/").status_code == 404


def test_guessing_a_password_is_throttled(client, lead):
    for _ in range(5):
        sign_in(client, lead.email, "wrong")
    assert "Too many failed" in sign_in(client, lead.email).text
    assert not signed_in_as(client)


def test_a_sign_in_link_survives_fetching_and_works_once(client, lead):
    link = sign_in_link(lead)
    assert "Sign in as Lead" in client.get(link).text
    assert not signed_in_as(client)
    client.force_login(make_user("other"))
    client.post(link)
    assert signed_in_as(client) == lead.pk
    assert Client().post(link).status_code == 404


def test_changing_a_password_signs_out_only_the_other_browsers(client, lead):
    elsewhere = Client()
    for browser in (client, elsewhere):
        sign_in(browser, lead.email)
    typed = {"oldpassword": PASSWORD, "password1": NEW_PASSWORD, "password2": NEW_PASSWORD}
    client.post("/account/password/change/", typed)
    assert [browser.get("/account/").status_code for browser in (client, elsewhere)] == [200, 302]


def test_someone_with_no_password_can_choose_one(client):
    user = User.objects.create_user("viewer@example.org", "Viewer", None)
    client.post(sign_in_link(user))
    assert "Choose a password" in client.get("/account/").text
    client.post("/account/password/set/", {"password1": NEW_PASSWORD, "password2": NEW_PASSWORD})
    assert "Change your password" in client.get("/account/").text


def test_a_sign_in_link_expires(client, lead):
    assert client.post(sign_in_link(lead, timedelta(0))).status_code == 404


def test_neither_a_sign_in_link_nor_a_reset_gets_around_the_second_step(client, lead):
    secret = add_authenticator(lead)
    reset_password(client, printed_reset_link(lead.email))
    assert not signed_in_as(client)
    second_step = client.post(sign_in_link(lead)).url
    assert not signed_in_as(client)
    client.post(second_step, {"code": current_code(secret)})
    assert signed_in_as(client) == lead.pk


def test_the_operator_can_let_someone_back_in(client, lead):
    add_authenticator(lead)
    earlier = sign_in_link(lead)
    link = printed_reset_link("LEAD@example.org", "--remove-second-step")
    reset_password(client, link)
    assert "does not work" in Client().get(link).text
    assert Client().post(earlier).status_code == 404
    sign_in(client, lead.email, NEW_PASSWORD)
    assert signed_in_as(client) == lead.pk
    with pytest.raises(CommandError):
        printed_reset_link("nobody@example.org")


def test_a_reset_by_email_tells_nobody_who_has_an_account(client, lead, outbox, settings):
    known, unknown = (
        client.post("/account/password/reset/", {"email": email}, follow=True).text
        for email in (lead.email, "nobody@example.org")
    )
    assert known == unknown
    (message,) = outbox()
    link = link_in(message.body)
    assert link.startswith(settings.SITE_URL)
    assert link not in str(Job.objects.get().arguments)
    reset_password(client, link)
    assert User.objects.get().check_password(NEW_PASSWORD)


def test_without_email_a_reset_says_whom_to_ask(client, lead):
    assert "Ask its administrator" in client.get("/account/password/reset/").text
    client.post("/account/password/reset/", {"email": lead.email})
    assert not Job.objects.exists()


def test_a_broken_mail_server_fails_no_request_and_leaves_no_link(
    client, lead, outbox, monkeypatch
):
    def refuse(message):
        raise SMTPException

    monkeypatch.setattr("django.core.mail.EmailMessage.send", refuse)
    assert client.post("/account/password/reset/", {"email": lead.email}).status_code == 302
    assert outbox() == []
    Job.objects.update(attempts=jobs.MAX_ATTEMPTS - 1, heard_at=timezone.now())
    assert outbox() == []
    assert Job.objects.get(state=Job.State.FAILED).arguments == {"message": None}


def test_an_authenticators_secret_is_of_no_use_without_the_sites_key(client, lead, settings):
    secret = add_authenticator(lead)
    assert secret not in str(Authenticator.objects.get().data)
    settings.SECRET_KEY = "another key " * 5
    refused = client.post(client.post(sign_in_link(lead)).url, {"code": current_code(secret)})
    assert (refused.status_code, "secret key has changed" in refused.text) == (403, True)
    assert not signed_in_as(client)
