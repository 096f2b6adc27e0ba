import logging
import sqlite3
from contextlib import closing

import pytest
from django.conf import settings as site_settings
from django.core.exceptions import ImproperlyConfigured
from django.db import connection

from geo1000 import environment
from geo1000.operations.logs import WithoutSecrets
from panels.audits.tokens.actions import create_token
from panels.core import disk
from panels.core.accounts.links import reset_link, setup_link, sign_in_link
from panels.core.keys import new_key, site_link
from panels.fieldwork.keys import private_url
from tests.panels.fieldwork.helpers import invited, open_slot

MULTIPART = "multipart/form-data; boundary=x"


def logged(text):
    error = ValueError(text)
    record = logging.makeLogRecord({"msg": "At %s", "args": (text,)})
    record.exc_info = (ValueError, error, None)
    return WithoutSecrets().format(record)


def test_the_log_holds_no_key_of_any_link(frozen, lead):
    slot = open_slot(frozen)
    invited(frozen, slot)
    links = [
        sign_in_link(lead),
        reset_link(lead),
        site_link("team:join", new_key()),
        private_url(slot.assignments.get(rank=0)),
        create_token(name="Script", actor=lead)[1],
    ]
    for link in links:
        assert link[-20:-1] not in logged(link)
        assert logged(link).count("[hidden]") == 2


def test_the_log_holds_no_set_up_link(db):
    assert logged(setup_link()).startswith(f"At {site_settings.SITE_URL}/account/setup/[hidden]/")


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("postgres://geo:p@ss@db/name", "postgres://geo:[hidden]@db/name"),
        ("redis://:word@redis:6379/0", "redis://:[hidden]@redis:6379/0"),
        ("/login/?next=/take-part/%3Fkey%3D1-0-ab", "/login/?next=/take-part/%3Fkey%3D[hidden]"),
        ("http://127.0.0.1:8000/audits/orion/", "http://127.0.0.1:8000/audits/orion/"),
    ],
)
def test_the_log_hides_passwords_and_keeps_the_rest(text, shown):
    assert logged(text).splitlines()[0] == f"At {shown}"


def test_private_pages_are_not_cached_but_static_files_are(client, lead):
    client.force_login(lead)
    for path in ("/", "/api/v1/audits/", "/audits/missing/"):
        assert client.get(path)["Cache-Control"] == "private, no-store"
    assert "public" in client.get("/static/site.css")["Cache-Control"]


def post(client, path, length, content_type=MULTIPART, **headers):
    return client.generic("POST", path, b"-", content_type, CONTENT_LENGTH=str(length), **headers)


def test_a_large_body_is_refused_unread(client, db):
    reply = post(client, "/api/v1/arrivals/", 10**7 + 1, "application/json")
    assert (reply.status_code, reply["Content-Type"]) == (413, "application/problem+json")
    assert "larger than 60 MB" in post(client, "/account/login/", 10**8).text


def test_only_known_people_may_send_large_files(client, lead, settings):
    settings.MAX_UPLOAD_SIZE = 200 * 10**6
    token = create_token(name="Script", actor=lead)[1]
    assert post(client, "/healthz", 10**8, HTTP_AUTHORIZATION="Bearer wrong").status_code == 413
    assert post(client, "/healthz", 10**8, HTTP_AUTHORIZATION=f"Bearer {token}").status_code == 405
    client.force_login(lead)
    assert post(client, "/healthz", 10**8).status_code == 405
    assert "larger than 200 MB" in post(client, "/healthz", 10**9).text


def test_a_page_says_that_the_disk_has_no_room_and_health_agrees(client, lead, monkeypatch):
    monkeypatch.setattr(disk, "RESERVE", 10**18)
    client.force_login(lead)
    reply = post(client, "/healthz", 1)
    assert (reply.status_code, "disk has no room" in reply.text) == (507, True)
    assert client.get("/healthz").status_code == 503
    assert client.get("/").status_code == 200


@pytest.mark.skipif(connection.vendor != "sqlite", reason="Only SQLite has one writer")
@pytest.mark.django_db(transaction=True)
def test_a_form_that_waits_too_long_for_the_database_says_so(client, lead):
    client.force_login(lead)
    connection.cursor().execute("PRAGMA busy_timeout=0")
    with closing(sqlite3.connect(connection.settings_dict["NAME"])) as writer:
        writer.execute("BEGIN IMMEDIATE")
        reply = client.post("/account/logout/")
    connection.close()
    assert (reply.status_code, "The site is busy" in reply.text) == (503, True)


def test_a_body_of_unstated_length_is_not_taken_for_empty(client, db):
    reply = post(client, "/api/v1/arrivals/", "", HTTP_TRANSFER_ENCODING="chunked")
    assert reply.status_code == 411


@pytest.mark.parametrize(
    ("parse", "value"),
    [
        (environment.site_url, "audits.example.org"),
        (environment.site_url, "https://example.org/audits"),
        (environment.site_url, "https://example.org:port"),
        (environment.database, "mysql://user:word@host/name"),
        (environment.database, "postgres://user:word@host"),
        (environment.database, "postgres://user:word@host:port/name"),
        (environment.redis_url, "localhost:6379"),
        (environment.redis_url, "redis://localhost/first"),
        (environment.email, "mail.example.org"),
        (environment.secret, "short"),
        (environment.whole_number, "-1"),
        (environment.time_zone, "Istanbul"),
    ],
)
def test_a_malformed_setting_is_named_but_not_shown(monkeypatch, parse, value):
    monkeypatch.setenv("SETTING", value)
    with pytest.raises(ImproperlyConfigured, match=r"^SETTING must be right\.$") as refusal:
        environment.read("SETTING", parse, "right")
    assert refusal.value.__context__ is None


def test_the_sites_address_is_taken_as_people_type_it(monkeypatch):
    monkeypatch.setenv("SETTING", " HTTPS://Audits.Example.org/ ")
    assert environment.read("SETTING", environment.site_url, "") == "https://audits.example.org"
