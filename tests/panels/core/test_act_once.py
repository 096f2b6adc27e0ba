"""A double click or a reload gets the first reply again. Another test tries it on every form."""

from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy
from datetime import timedelta
from threading import Barrier

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test import Client
from django.utils import timezone

from geo1000.lifecycle.erasure.actions import erase
from geo1000.webhooks import actions as webhooks
from panels.audits.models import ApiToken, Audit, Invitation, Role
from panels.audits.team.members import set_roles
from panels.core.accounts.links import setup_link, sign_in_link
from panels.core.api import idempotency
from panels.core.models import KeptReply, Upload
from tests.factories import make_member
from tests.pages import hidden_fields, untouched_form
from tests.panels.core.account_steps import NEW_ACCOUNT, link_in, signed_in_as
from tests.panels.fieldwork.helpers import observe

TOKENS = "/account/tokens/"
TOKEN = {"name": "Script", "scope": "read", "days": 30}
INVITATION = {"email": "new@example.org", "roles": "viewer"}


@pytest.fixture
def client(lead):
    strict = Client(enforce_csrf_checks=True)
    strict.force_login(lead)
    return strict


def filled(client, address, values):
    return hidden_fields(client.get(address)) | values


def secret_in(response):
    return response.text.partition('id="secret">')[2].partition("<")[0]


def test_a_reload_shows_the_same_token_which_is_not_stored_readable(client):
    form = filled(client, TOKENS, TOKEN)
    first, second = (secret_in(client.post(TOKENS, form)) for _ in range(2))
    assert first == second != ""
    assert ApiToken.objects.count() == 1
    stored = str(list(KeptReply.objects.values()))
    assert first not in stored
    assert form["csrfmiddlewaretoken"] not in stored


def test_a_corrected_form_and_one_opened_anew_go_through(client):
    form = filled(client, TOKENS, TOKEN)
    assert "There is a problem" in client.post(TOKENS, form | {"days": 0}).text
    client.post(TOKENS, form)
    client.post(TOKENS, form | {"name": "Another"})
    client.post(TOKENS, filled(client, TOKENS, TOKEN))
    assert ApiToken.objects.count() == 3


def test_a_refused_form_goes_through_once_the_obstacle_has_gone(client, draft, lead):
    address = f"/audits/{draft.slug}/team/{lead.pk}/"
    form = filled(client, address, {"roles": "viewer"})
    assert "needs a lead" in client.post(address, form).text
    make_member(draft, Role.LEAD, "second-lead")
    assert client.post(address, form).url == client.post(address, form).url == "/"


def test_another_file_of_the_same_name_is_no_repeat(client, draft):
    address = f"/audits/{draft.slug}/countries/populations/"
    form = untouched_form(client.get(address), address)
    for people in (500_000, 500_000, 510_000):
        file = SimpleUploadedFile("people.csv", f"country,population\nMT,{people}\n".encode())
        client.post(address, form | {"file": file})
    assert Upload.objects.count() == 2


def test_a_secret_is_not_shown_again_after_losing_the_role_or_signing_out(client, draft, lead):
    address = f"/audits/{draft.slug}/team/invite/"
    form = filled(client, address, INVITATION)
    link = link_in(secret_in(client.post(address, form)))
    assert secret_in(client.post(address, form)) == link
    assert Client().get(link).status_code == 200

    set_roles(draft, lead, ["viewer"], actor=make_member(draft, Role.LEAD, "second-lead"))
    assert client.post(address, form).status_code == 403
    del client.cookies["sessionid"]
    assert client.post(address, form).url.startswith("/account/login/")


def test_after_an_erasure_a_repeat_is_told_so_and_does_nothing(client, frozen, lead):
    address = f"/audits/{frozen.slug}/team/invite/"
    form = filled(client, address, INVITATION)
    client.post(address, form)
    erase(observe(frozen).participant, actor=lead)
    assert "It took effect the first time" in client.post(address, form).text
    assert Invitation.objects.count() == 1


def test_a_post_that_was_cut_off_is_not_carried_out_again(client):
    form = filled(client, TOKENS, TOKEN)
    client.post(TOKENS, form)
    long_ago = timezone.now() - timedelta(hours=1)
    KeptReply.objects.update(sealed=idempotency.UNDER_WAY, made_at=long_ago)
    assert "was cut off" in client.post(TOKENS, form).text
    assert ApiToken.objects.count() == 1


def test_a_double_click_signs_in_only_the_browser_that_clicked(lead):
    link, browser, other = sign_in_link(lead), Client(enforce_csrf_checks=True), Client()
    form = filled(browser, link, {})
    before = deepcopy(browser.cookies)
    browser.post(link, form)
    assert browser.post(link, form).url == "/"
    browser.cookies = before  # The second click came before the first reply.
    browser.post(link, form)
    other.post(link, form)
    assert (signed_in_as(browser), signed_in_as(other)) == (lead.pk, 0)


def test_a_double_click_on_the_set_up_page_is_no_dead_link(db):
    link, browser = setup_link(), Client(enforce_csrf_checks=True)
    form = filled(browser, link, NEW_ACCOUNT | {"email": "first@example.org"})
    assert browser.post(link, form).url == browser.post(link, form).url == "/"


@pytest.mark.django_db(transaction=True)
def test_posts_at_the_same_moment_make_one_audit(client):
    values = {"name": "Vega audit", "entity": "Example Instruments", "product": "Vega AI"}
    form, together = filled(client, "/audits/new/", values), Barrier(4)

    def click(_):
        own = Client(enforce_csrf_checks=True)
        own.cookies = deepcopy(client.cookies)
        together.wait()
        try:
            return own.post("/audits/new/", form).url
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(click, range(4)))) == 1
    assert Audit.objects.count() == 1


@pytest.mark.django_db(transaction=True)
def test_slow_work_runs_outside_any_transaction(client, draft, monkeypatch):
    locked = []
    monkeypatch.setattr(webhooks, "target_of", lambda _: locked.append(connection.in_atomic_block))
    address = f"/audits/{draft.slug}/webhooks/"
    hook = {"url": "http://127.0.0.1:9/", "events": "card.published"}
    assert secret_in(client.post(address, filled(client, address, hook)))
    assert locked == [False]
