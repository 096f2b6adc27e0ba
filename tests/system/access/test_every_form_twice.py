"""Every form is sent again, as by a double click and by a reload, and that changes nothing."""

import re
from copy import deepcopy
from urllib.parse import urlsplit

import pytest
from django.contrib.messages import WARNING, get_messages
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test import Client
from django.urls import get_resolver, resolve

from tests.pages import untouched_form
from tests.reading import words_of
from tests.system.access.forms import FORMS, WRITE_NOTHING, File
from tests.system.access.table import ROWS
from tests.system.access.test_every_route import methods_of, views_under

pytestmark = pytest.mark.slow

# PostgreSQL's FOR NO KEY UPDATE OF only locks.
WRITE = re.compile(r'\s*(?:INSERT INTO|(?<!KEY )(?<!FOR )UPDATE|DELETE FROM) "?(\w+)')
PAGES = {
    row.address: row
    for row in ROWS
    if "POST" in row.allowed and not row.address.startswith("/api/")
}


def test_every_route_that_takes_a_form_is_tried(world):
    assert set(FORMS) == {address for address, row in PAGES.items() if row.allowed["POST"]}
    listed = {resolve(urlsplit(world.addresses(row)[0]).path).func for row in PAGES.values()}
    assert not [
        pattern
        for pattern in views_under(get_resolver().url_patterns)
        if "POST" in (methods_of(pattern.callback) or ())
        and not hasattr(pattern.callback, "cls")  # an endpoint
        and pattern.callback not in listed
    ]


def send(client, address, values):
    """The reply, which must show no error, and the tables written, but for that of replies."""
    tables = set()

    def watch(execute, sql, *arguments):
        tables.update(WRITE.findall(sql))
        return execute(sql, *arguments)

    files = {
        name: SimpleUploadedFile(value.name, value.text.encode())
        for name, value in values.items()
        if isinstance(value, File)
    }
    with connection.execute_wrapper(watch):
        reply = client.post(address, values | files)
    said = words_of(reply.text.partition("<main")[2])[:400]
    assert reply.status_code in (200, 302), said
    assert not re.search("<title>Error|sent already", reply.text), said
    assert not [str(one) for one in get_messages(reply.wsgi_request) if one.level >= WARNING]
    return reply, tables - {"core_keptreply"}


def outcome(reply):
    return reply.get("Location"), re.findall('id="secret">(.*?)<', reply.text)


def acts_once(client, address, values):
    before = deepcopy(client.cookies)
    first, written = send(client, address, values)
    for cookies in (before, deepcopy(client.cookies)):
        client.cookies = cookies
        again, rewritten = send(client, address, values)
        assert not rewritten
        assert outcome(again) == outcome(first)
    return first.get("Location", ""), written


@pytest.mark.parametrize("route", FORMS)
def test_a_form_acts_once(world, settings, route):
    settings.EMAIL_URL, settings.WEBHOOK_TARGETS = "memorymail://", ["127.0.0.1/32"]
    settings.TIMESTAMP_URL = "http://127.0.0.1:9/"  # No job is run, so nothing is sent there.
    settings.TIMESTAMP_CERTIFICATE = "authority.pem"
    form, client = FORMS[route], Client()
    if user := world.callers[PAGES[route].usual_caller("POST")].user:
        client.force_login(user)
    ids = world.ids | ((form.before and form.before(world, client)) or {})
    address = route.format(**ids)
    page = client.get((form.page or route).format(**ids), follow=True)
    if page.redirect_chain:
        address = page.redirect_chain[-1][0]
    typed = {
        name: value(page)
        if callable(value)
        else value.format(**ids)
        if isinstance(value, str)
        else value
        for name, value in form.typed.items()
    }
    values = untouched_form(page, address) | typed
    if hasattr(view := (page.context or {}).get("view"), "shown") and not form.page:
        assert view.shown() is None or "shown" in values, "Its template lacks view.shown_field."

    client.handler.enforce_csrf_checks = True
    following, written = acts_once(client, address, values)
    assert written or route in WRITE_NOTHING
    if "upload=" in following:
        preview = untouched_form(client.get(following), following)
        assert acts_once(client, following, preview | {"import": ""})[0].startswith("/jobs/")
