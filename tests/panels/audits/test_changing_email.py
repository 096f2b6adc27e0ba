from datetime import timedelta

import pytest
from allauth.account.models import EmailAddress
from django.test import Client

from panels.audits.team import changing_email, invitations
from tests.factories import PASSWORD, make_member, make_user
from tests.panels.core.account_steps import link_in, sign_in, signed_in_as

NEW = "moved@example.org"


def give_password(client, user):
    client.force_login(user)
    client.post("/account/reauthenticate/", {"password": PASSWORD})


@pytest.fixture
def ask(client, lead, outbox):
    """The lead asks for an address, and gets the link that was sent to it."""
    give_password(client, lead)

    def link_to(email):
        assert client.post("/account/address/", {"email": email}).url == "/account/"
        assert outbox()[-1].to == [email.lower()]
        return link_in(outbox()[-1].body)

    return link_to


def opens(email, user):
    sign_in(visitor := Client(), email)
    return signed_in_as(visitor) == user.pk


def test_the_address_changes_once_its_link_is_used(client, ask, draft, lead, outbox):
    old = lead.email
    EmailAddress.objects.create(user=lead, email=old, primary=True)
    invitation, _link = invitations.invite(draft, old, roles=["judge"], actor=lead)
    link = ask("Moved@Example.org")
    assert NEW in client.get(link).text
    assert (opens(old, lead), opens(NEW, lead)) == (True, False)

    assert client.post(link).url == "/account/"
    assert (opens(old, lead), opens(NEW, lead)) == (False, True)
    assert (outbox()[-1].to, NEW in outbox()[-1].body) == ([old], True)
    assert draft.ledger.entries.latest("sequence").kind == "team.email_changed"
    assert {version.email for version in lead.history.all()} == {NEW, old}
    assert invitation not in invitations.pending()

    assert client.post(ask(old)).url == "/account/"
    assert client.get(link).status_code == 404


def test_a_link_is_for_one_account_and_one_day(client, ask, monkeypatch):
    link = ask(NEW)
    (other := Client()).force_login(make_user("other"))
    assert other.post(link).status_code == 404
    assert [client.get(wrong).status_code for wrong in (link[:-9], link + "é")] == [404, 404]
    monkeypatch.setattr(changing_email, "LIFETIME", timedelta(seconds=-1))
    assert client.post(link).status_code == 404


def test_only_its_reader_learns_that_an_address_is_taken(client, ask, lead):
    link = ask(make_user("other").email)
    assert "Another account has this address" in client.post(link).text
    assert opens(lead.email, lead)


def test_the_password_is_asked_for_first(client, lead):
    client.force_login(lead)
    assert client.post("/account/address/", {"email": NEW}).url.startswith("/account/reauth")


def test_without_mail_an_administrator_is_not_told_to_ask_one(client, administrator):
    give_password(client, administrator)
    assert "Change your address under “People”" in client.get("/account/address/").text


def test_without_mail_an_administrator_changes_it(client, api, draft, lead, administrator):
    give_password(client, lead)
    assert "Ask an administrator" in client.get("/account/address/").text
    viewer = make_member(draft, "viewer")
    address = f"/api/v1/users/{viewer.pk}/email/"
    assert api(lead).put(address, {"email": NEW}).status_code == 403
    assert api(administrator).put(address, {"email": lead.email.upper()}).status_code == 400
    assert api(administrator).put(address, {"email": NEW}).json()["email"] == NEW
    entry = draft.ledger.entries.latest("sequence")
    assert (entry.kind, entry.actor) == ("team.email_changed", administrator)
    assert opens(NEW, viewer)
