from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext
from rest_framework.test import APIClient

from geo1000.lifecycle.erasure.actions import erase
from panels.audits.models import ApiToken, Audit, ReferenceFact
from panels.core.api import idempotency
from panels.core.models import Job, KeptReply
from tests.factories import make_user
from tests.panels.fieldwork.helpers import invited, observe
from tests.panels.judging.helpers import make_judge

KEY = {"Idempotency-Key": "first try"}
AUDIT = {"name": "Vega audit", "entity": "Example Instruments", "product": "Vega AI"}
FACT = {"statement": "It has one factory.", "source": "Register", "as_of": "2026-01-01"}


@pytest.fixture
def add_fact(api, lead, draft):
    def post(**changes):
        return api(lead).post(f"/api/v1/audits/{draft.slug}/facts/", FACT | changes, headers=KEY)

    return post


def facts():
    return ReferenceFact.objects.filter(source="Register").count()


def test_a_repeat_gives_the_first_reply_and_does_nothing(add_fact):
    first, second = add_fact(), add_fact()

    assert (second.status_code, second.content) == (201, first.content)
    assert [reply.get("Idempotent-Replayed") for reply in (first, second)] == [None, "true"]
    assert facts() == 1


def test_another_body_or_address_under_the_same_key_is_refused(add_fact, api, lead):
    add_fact()

    assert add_fact(statement="It has two.").status_code == 422
    assert api(lead).post("/api/v1/audits/", FACT, headers=KEY).status_code == 422
    assert facts() == 1


def test_a_refused_request_leaves_its_key_free(add_fact):
    assert [add_fact(as_of="soon").status_code, add_fact().status_code] == [400, 201]


def test_a_key_belongs_to_its_user(api, lead):
    other = make_user("other", may_create_audits=True)

    replies = [api(user).post("/api/v1/audits/", AUDIT, headers=KEY) for user in (lead, other)]

    assert len({reply.json()["slug"] for reply in replies}) == Audit.objects.count() == 2


def test_a_key_belongs_to_its_link(frozen):
    for link in (invited(frozen), "unknown"):
        reply = APIClient().post("/api/v1/participation/", headers=KEY | {"Link-Key": link})

        assert reply.status_code == (409 if link == "unknown" else 200)


def test_a_repeat_needs_the_right_that_the_first_had(add_fact, draft):
    add_fact()
    draft.memberships.all().delete()

    assert add_fact().status_code == 404


def test_an_upload_is_told_by_its_content(api, lead, draft, run_jobs):
    def upload(population):
        file = SimpleUploadedFile("frame.csv", b"country,language,population\nUS,en," + population)
        address = f"/api/v1/audits/{draft.slug}/frame/import/"
        return api(lead).post(address, {"file": file}, format="multipart", headers=KEY)

    statuses = [upload(population).status_code for population in (b"5", b"5", b"6")]
    run_jobs()

    assert statuses == [202, 202, 422]
    assert Job.objects.get().state == "done"


@pytest.mark.django_db(transaction=True)
def test_requests_at_once_all_get_the_one_reply(add_fact):
    def post(_number):
        try:
            reply = add_fact()
            return reply.status_code, reply.content
        finally:
            connection.close()

    with ThreadPoolExecutor(6) as pool:
        [(status, _content)] = set(pool.map(post, range(6)))

    assert (status, facts()) == (201, 1)


@pytest.mark.django_db(transaction=True)
def test_work_whose_reply_could_not_be_kept_is_undone(add_fact, monkeypatch):
    with monkeypatch.context() as broken, pytest.raises(ZeroDivisionError):  # noqa: PT012
        broken.setattr(idempotency.Fernet, "encrypt", lambda *_arguments: 1 / 0)
        add_fact()

    assert facts() == 0
    assert (add_fact().status_code, facts()) == (201, 1)


def test_neither_the_key_nor_a_secret_is_stored(api, lead):
    first, second = (
        api(lead).post("/api/v1/tokens/", {"name": "Script"}, headers=KEY).json() for _ in range(2)
    )

    stored = str(KeptReply.objects.values().get())
    assert (second, ApiToken.objects.count()) == (first, 1)
    assert not any(text in stored for text in (first["token"], "Script", "first try"))


def test_an_erasure_reaches_kept_replies(api, lead, frozen):
    observation = observe(frozen, "My name is in this answer.")
    judge = api(make_judge(frozen, "judge"))
    assert "My name" in judge.post("/api/v1/judging/items/", headers=KEY).json()["answer"]

    erase(observation.participant, actor=lead)

    assert judge.post("/api/v1/judging/items/", headers=KEY).status_code == 410


def test_keys_are_forgotten_after_a_day(add_fact):
    add_fact()
    idempotency.discard_expired()
    kept = KeptReply.objects.get()

    KeptReply.objects.update(made_at=kept.made_at - timedelta(hours=25))
    idempotency.discard_expired()

    assert not KeptReply.objects.exists()


def test_a_request_without_a_key_pays_nothing_for_it(api, lead, draft):
    with CaptureQueriesContext(connection) as queries:
        assert api(lead).post(f"/api/v1/audits/{draft.slug}/facts/", FACT).status_code == 201

    assert not [query for query in queries if KeptReply._meta.db_table in query["sql"]]
